//! Does nothing. Some packets find their way regardless, so this is the score to beat.

/// Plays one turn: a bot that sets no action passes.
pub fn play() {}
