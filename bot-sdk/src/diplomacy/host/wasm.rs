//! The imports of `stallmanite_diplomacy_v1`, and the buffer that the host writes the view into.

use stallmanite_rules::diplomacy::view::{SIZE, View};

mod abi {
    #[link(wasm_import_module = "stallmanite_diplomacy_v1")]
    unsafe extern "C" {
        pub fn watch(buffer: *mut u8, capacity: usize);
        pub safe fn order(code: u64);
    }
}

pub use abi::order;

static mut BUFFER: [u8; SIZE] = [0; SIZE];

#[inline]
pub fn with_view<T>(read: impl FnOnce(View) -> T) -> T {
    let buffer = &raw mut BUFFER;
    // SAFETY: a bot has one thread, and the host writes only in `watch` and between turns. No
    // reference lives through either: `read` cannot return one, and once it runs, `watch` is past.
    unsafe {
        if View(&*buffer).last_year() == 0 {
            abi::watch(buffer.cast(), SIZE);
        }
        read(View(&*buffer))
    }
}
