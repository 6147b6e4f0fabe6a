//! Rust shares the bot's heap.

use std::alloc::{GlobalAlloc, Layout};

unsafe extern "C" {
    safe fn malloc(size: usize) -> *mut u8;
    fn free(block: *mut u8);
}

struct Malloc;

#[global_allocator]
static HEAP: Malloc = Malloc;

// SAFETY: wasi-libc aligns blocks to 16 bytes, and no type of the rules asks for more.
unsafe impl GlobalAlloc for Malloc {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        let block = malloc(layout.size());
        if block.is_null() { crate::refuse("no memory is left to look ahead with") } else { block }
    }

    unsafe fn dealloc(&self, block: *mut u8, _: Layout) {
        // SAFETY: the block came from `malloc`.
        unsafe { free(block) }
    }
}
