//! This process's compilers and interpreters: readying them, and telling admins what is missing.

use stallmanite_kit::Toolset;
use std::collections::BTreeMap;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use stallmanite_kit::{BuildLimits, Builder};
use stallmanite_referee::ScriptLanguage;
use stallmanite_types::{MissingCompiler, Result};

use crate::People;

#[derive(Default)]
pub struct Compilers {
    folder: OnceLock<PathBuf>,
    builder: OnceLock<Builder>,
}

impl Compilers {
    pub fn builder(&self) -> io::Result<&Builder> {
        if let Some(builder) = self.builder.get() {
            return Ok(builder);
        }
        let builder = Builder::new(self.folder.get().map(|it| &**it), BuildLimits::default())?;
        Ok(self.builder.get_or_init(|| builder))
    }

    /// The languages found missing so far, each with what to install.
    pub fn lacks(&self) -> BTreeMap<&'static str, String> {
        self.builder.get().map(Builder::missing).unwrap_or_default()
    }
}

impl People {
    /// Keeps built modules and the compiled SDK in a folder, instead of a temporary one. Call it
    /// before `Arena::run`.
    pub fn keep_builds_in(&self, folder: &Path) {
        self.compilers.folder.get_or_init(|| folder.to_owned());
    }

    /// Readies every language, so that no contestant waits for that. It blocks, for a minute or so
    /// the first time on a machine.
    pub fn prepare_languages(&self) {
        for language in ScriptLanguage::all() {
            if let Err(error) = self.referee.prepare(language) {
                tracing::warn!(%error, "the runtime of {} is not ready", language.title());
            }
        }
        for tools in [Toolset::Clang, Toolset::Rustc] {
            let builder = self.compilers.builder().map_err(Into::into);
            if let Err(error) = builder.and_then(|builder| builder.prepare(tools)) {
                tracing::warn!(?tools, "source that needs these tools is refused here: {error}");
            }
        }
        for language in ScriptLanguage::all() {
            if let Err(error) = self.referee.prepare_to_profile(language) {
                tracing::warn!(%error, "{language} cannot be profiled");
            }
        }
    }

    /// What the live workers cannot build.
    pub async fn missing_compilers(&self) -> Result<Vec<MissingCompiler>> {
        let query = sqlx::query_as(
            "SELECT name AS worker, key AS language, value AS advice
             FROM workers, jsonb_each_text(lacks)
             WHERE seen_at > now() - interval '15 seconds' ORDER BY 1, 2",
        );
        Ok(query.fetch_all(&mut *self.db.connection().await?).await?)
    }
}
