//! The imports of `stallmanite_conveyor_v1`, and the buffer that the host writes the view into.

use stallmanite_rules::conveyor::view::{SIZE, View};

use super::{Action, Pos, Rgb};

mod abi {
    #[link(wasm_import_module = "stallmanite_conveyor_v1")]
    unsafe extern "C" {
        pub fn watch(buffer: *mut u8, capacity: usize);
        pub safe fn act(code: i32);
        pub fn mark(x: i32, y: i32, colour: u32, text: *const u8, text_len: usize);
    }
}

#[repr(align(8))]
struct Buffer([u8; SIZE]);

static mut BUFFER: Buffer = Buffer([0; SIZE]);

#[inline(always)]
pub fn with_view<T>(read: impl FnOnce(View) -> T) -> T {
    // SAFETY: only a pointer is taken.
    let buffer = unsafe { &raw mut BUFFER.0 };
    // SAFETY: a bot has one thread, and the host writes only in `watch` and between turns. No
    // reference lives through either: `read` cannot return one, and once it runs, `watch` is past.
    unsafe {
        if View(&*buffer).local_size() == 0 {
            abi::watch(buffer.cast(), SIZE);
        }
        read(View(&*buffer))
    }
}

#[inline]
pub fn act(action: Action) {
    abi::act(action.code().into());
}

#[inline]
pub fn mark(global: Pos, Rgb(red, green, blue): Rgb, text: &str) {
    let colour = u32::from_be_bytes([0, red, green, blue]);
    // SAFETY: the host only reads the text.
    unsafe { abi::mark(global.x, global.y, colour, text.as_ptr(), text.len()) }
}
