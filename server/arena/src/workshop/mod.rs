//! Bots as source: building them, keeping drafts, and playing a draft without handing it in.

mod compilers;
mod module;
mod play;
mod runs;
mod sources;

pub(crate) use compilers::Compilers;
pub(crate) use module::{Playable, Refusal, known_languages, module_language};
pub(crate) use play::RunJob;
