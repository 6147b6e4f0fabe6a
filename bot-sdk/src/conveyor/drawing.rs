use super::{Pos, global};

/// A colour to draw in: red, green and blue.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Rgb(pub u8, pub u8, pub u8);

/// Outlines a cell in the viewer for this turn.
///
/// Marks are private, as logs are, and count towards the log's limits.
#[inline]
pub fn mark(pos: Pos, colour: Rgb) {
    global::mark(global::to_global(pos), colour);
}

/// Writes a short text on a cell in the viewer for this turn, as privately as [`mark`].
#[inline]
pub fn label(pos: Pos, colour: Rgb, text: &str) {
    global::label(global::to_global(pos), colour, text);
}
