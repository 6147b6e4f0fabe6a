//! Gives no orders: its units hold, disband when dislodged, and are never replaced.

/// Plays one turn.
pub fn play() {}
