//! Write a Stallmanite bot in Rust.
