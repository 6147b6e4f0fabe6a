//! The house bots.
