//! From an uploaded file to native code: recognise, check, rewrite, compile, cache.

pub mod cache;
pub mod compiler;
pub mod file_kind;
pub mod interface;
pub mod loader;
mod parts;
pub mod rewrite;
pub mod runtimes;
