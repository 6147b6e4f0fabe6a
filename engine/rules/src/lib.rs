//! The games as pure state machines.
//!
//! Nothing here does I/O or holds a seed: a step takes chance as an argument. The referee, the
//! SDK's look-ahead and the viewer's frames therefore all run this one copy of the rules.

pub mod conveyor;
pub mod diplomacy;
