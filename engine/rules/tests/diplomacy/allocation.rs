use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;

use crate::support::Dice;

thread_local!(static ALLOCATIONS: Cell<usize> = const { Cell::new(0) });

struct Counting;

// SAFETY: every call goes to the system allocator unchanged.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        ALLOCATIONS.set(ALLOCATIONS.get() + 1);
        // SAFETY: the caller's promises are passed on.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        // SAFETY: as above.
        unsafe { System.dealloc(pointer, layout) }
    }
}

#[global_allocator]
static ALLOCATOR: Counting = Counting;

fn allocations<T>(work: impl FnOnce() -> T) -> usize {
    let before = ALLOCATIONS.get();
    std::hint::black_box(work());
    ALLOCATIONS.get() - before
}

#[test]
fn trying_a_phase_allocates_nothing() {
    for seed in 0..100 {
        let mut dice = Dice::new(seed);
        let mut position = dice.crowded_board();
        for _ in 0..5 {
            let orders = dice.lively_orders(&position);
            let search = || {
                let mut copy = position.clone();
                copy.advance(&orders);
                copy
            };
            assert_eq!(allocations(search), 0, "{position:?}");
            position.advance(&orders);
        }
    }
}

#[test]
fn the_counter_sees_an_allocation() {
    let mut position = stallmanite_rules::diplomacy::Position::opening();
    assert_eq!(allocations(|| position.adjudicate(&[])), 1);
}
