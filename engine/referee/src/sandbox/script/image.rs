//! What a script's start-up changed in its runtime's memory.

use wasmtime::{AsContextMut, Memory};

/// Memory is compared in pieces of this many bytes.
const PIECE: usize = 1024;

pub struct Image {
    bytes: usize,
    /// Runs of changed pieces, by address.
    changes: Vec<(usize, Vec<u8>)>,
}

impl Image {
    /// Below `stack_top` is the stack, which is empty between calls.
    pub fn of(memory: &[u8], pristine: &[u8], stack_top: usize) -> Image {
        let mut changes: Vec<(usize, Vec<u8>)> = Vec::new();
        for (index, piece) in memory.chunks(PIECE).enumerate().skip(stack_top / PIECE) {
            let at = index * PIECE;
            if piece == pristine.get(at..at + PIECE).unwrap_or(&[0; PIECE]) {
                continue;
            }
            match changes.last_mut() {
                Some((start, run)) if *start + run.len() == at => run.extend_from_slice(piece),
                _ => changes.push((at, piece.to_vec())),
            }
        }
        Image { bytes: memory.len(), changes }
    }

    pub fn size(&self) -> usize {
        self.changes.iter().map(|(_, run)| run.len()).sum()
    }

    /// `memory` must be pristine.
    pub fn restore(&self, memory: Memory, mut store: impl AsContextMut) -> wasmtime::Result<()> {
        let missing = self.bytes - memory.data_size(&store);
        if missing > 0 {
            memory.grow(&mut store, missing as u64 >> 16)?;
        }
        let memory = memory.data_mut(&mut store);
        for (at, run) in &self.changes {
            memory[*at..][..run.len()].copy_from_slice(run);
        }
        Ok(())
    }
}

/// Unmaps the pages of an instance that is done with. Comparing has mapped them all, and wasmtime
/// would look through them each time that it resets this memory for another bot.
pub fn forget_pages(memory: Memory, mut store: impl AsContextMut) {
    // SAFETY: nothing else borrows it, and its pages would go back in the same way when it is reset.
    unsafe { crate::sys::forget_pages(memory.data_mut(&mut store)) }
}
