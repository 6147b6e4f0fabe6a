//! The games' rules as C functions, which `stallmanite_model.h` and `stallmanite_diplomacy.h` wrap.
//!
//! Only those headers call them, and they pass what the signatures here ask for: references that
//! are valid, and that alias nothing being written. Numbers are the bot's, and are checked.

#![cfg(target_arch = "wasm32")]

mod conveyor;
mod diplomacy;
mod heap;

use std::mem::MaybeUninit;

/// Loses the turn as a bad call.
#[cold]
fn refuse(message: &str) -> ! {
    #[link(wasm_import_module = "stallmanite_v1")]
    unsafe extern "C" {
        fn bad_call(text: *const u8, length: usize) -> !;
    }
    // SAFETY: the host only reads the text.
    unsafe { bad_call(message.as_ptr(), message.len()) }
}

/// Room for a list or a text, which the caller asks for again if it was too small.
#[repr(C)]
struct Room<T> {
    start: *mut MaybeUninit<T>,
    capacity: usize,
}

impl<T> Room<T> {
    /// Writes the items that fit, and returns how many there are.
    fn fill(&self, items: impl IntoIterator<Item = T>) -> usize {
        // SAFETY: the header made room for that many.
        let room = unsafe { std::slice::from_raw_parts_mut(self.start, self.capacity) };
        let mut count = 0;
        for item in items {
            if let Some(slot) = room.get_mut(count) {
                slot.write(item);
            }
            count += 1;
        }
        count
    }
}
