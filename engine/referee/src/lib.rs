//! The sandbox, the game loop and replays.
