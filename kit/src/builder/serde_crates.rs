//! The SDK with serde, for Rust bots of JSON games.
//!
//! Those crates have build scripts and macros, so Cargo builds them, once, from a starter of our own
//! with its lock file. No stranger's source is involved.

use std::fs;
use std::path::Path;

use super::{BuilderError, private_folder};
use crate::{BotFiles, Profile, Starter, cargo};

/// The crates that such a bot may name.
pub(super) const CRATES: [&str; 3] = ["stallmanite_sdk", "serde", "serde_json"];

pub(super) fn are_needed_by(bot: &BotFiles) -> bool {
    bot.sources().any(|(path, text)| path.ends_with(".rs") && text.contains("json_bot!"))
}

/// Puts each of [`CRATES`] in `folder` as `libNAME.rlib`, beside all that they need.
pub(super) fn build(starter: &Starter, folder: &Path) -> Result<(), BuilderError> {
    let project = private_folder()?;
    starter.write(project.path()).map_err(std::io::Error::other)?;
    let built = project.path().join("target");
    cargo::build_in(project.path(), Profile::Contest, Some(&built)).map_err(|error| {
        BuilderError::Unavailable(format!(
            "Rust bots of a packaged game need the crates serde and serde_json, which Cargo must \
             fetch once. Without a network, see `stallmanite prebuild --help`. Cargo said: {error}"
        ))
    })?;
    let libraries = [(built.join(cargo::TARGET), "rlib"), (built, std::env::consts::DLL_EXTENSION)];
    for (place, extension) in libraries {
        for file in fs::read_dir(place.join("release/deps"))? {
            let file = file?.path();
            let name = file.file_name().unwrap_or_default().to_string_lossy().into_owned();
            let own = CRATES.into_iter().find(|own| name.starts_with(&format!("lib{own}-")));
            if name.ends_with(extension) {
                fs::copy(&file, folder.join(own.map_or(name, |own| format!("lib{own}.rlib"))))?;
            }
        }
    }
    Ok(())
}
