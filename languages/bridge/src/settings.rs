//! The game's settings during start-up.
//!
//! A start-up that calls the host cannot be kept as a snapshot, and many only ask how wide the
//! board is. So the host hands over a view of some first turn, from which just settings are read.

use std::cell::Cell;

unsafe extern "C" {
    static script_salt: u32;
}

thread_local! {
    static OPENING: Cell<&'static [u8]> = const { Cell::new(&[]) };
}

/// # Safety
///
/// The bytes are never freed or changed.
#[unsafe(no_mangle)]
unsafe extern "C" fn bridge_settings(view: *const u8, length: usize) {
    // SAFETY: the caller's promise.
    OPENING.set(unsafe { std::slice::from_raw_parts(view, length) });
}

/// That view, until start-up is over.
pub fn opening<const SIZE: usize>() -> Option<&'static [u8; SIZE]> {
    // SAFETY: a runtime has one thread.
    OPENING.get().try_into().ok().filter(|_| unsafe { script_salt } == 0)
}
