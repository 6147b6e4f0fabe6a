//! This process's compilers and interpreters, and what the other workers can build.

use std::collections::BTreeMap;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use sqlx::types::Json;
use stallmanite_kit::{BuildLimits, Builder, Toolset, Tried};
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

    fn tried(&self) -> Tried {
        self.builder.get().map(Builder::tried).unwrap_or_default()
    }

    /// The languages found missing so far, each with what to install.
    pub fn lacks(&self) -> Json<BTreeMap<&'static str, String>> {
        let mut lacks = BTreeMap::new();
        for (tools, outcome) in self.tried() {
            lacks.extend(
                tools.languages().iter().filter_map(|&it| Some((it, outcome.clone().err()?))),
            );
        }
        Json(lacks)
    }

    /// The languages in which it has built a bot.
    pub fn builds(&self) -> Vec<&'static str> {
        let good = self.tried().into_iter().filter(|(_, outcome)| outcome.is_ok());
        good.flat_map(|(tools, _)| tools.languages()).copied().collect()
    }

    /// Looks again for the tools that were missing. It blocks.
    pub fn look_again(&self) {
        for (tools, _) in self.tried().into_iter().filter(|(_, outcome)| outcome.is_err()) {
            let _ = self.builder.get().map(|builder| builder.prepare(tools));
        }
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
        for tools in Toolset::ALL {
            let builder = self.compilers.builder().map_err(Into::into);
            if let Err(error) = builder.and_then(|builder| builder.prepare(tools)) {
                tracing::warn!(?tools, "source that needs these tools is not built here: {error}");
            }
        }
        for language in ScriptLanguage::all() {
            if let Err(error) = self.referee.prepare_to_profile(language) {
                tracing::warn!(%error, "{language} cannot be profiled");
            }
        }
    }

    /// The process id of a live worker that may have the tools that this process lacks.
    pub async fn other_builder(&self, tools: Toolset) -> Result<Option<i64>> {
        // Our own lack is noted at once, or that worker might pass the work back.
        let query = sqlx::query_scalar(
            "WITH own AS (UPDATE workers SET lacks = $3 WHERE id = $1)
             SELECT id FROM live_workers WHERE id <> $1 AND NOT lacks ? $2
             ORDER BY $2 = ANY(builds) DESC, random() LIMIT 1",
        );
        let query = query.bind(self.db.process_id).bind(tools.languages()[0]);
        let query = query.bind(self.compilers.lacks());
        Ok(query.fetch_optional(&mut *self.db.connection().await?).await?)
    }

    /// The tools that every live worker has found it lacks.
    pub async fn tools_that_all_lack(&self) -> Result<Vec<Toolset>> {
        let query = sqlx::query_scalar(
            "SELECT lacked FROM live_workers, jsonb_object_keys(lacks) lacked
             GROUP BY lacked HAVING count(*) = (SELECT count(*) FROM live_workers)",
        );
        let lacked: Vec<String> = query.fetch_all(&mut *self.db.connection().await?).await?;
        let is_lacked = |tools: &Toolset| lacked.iter().any(|it| it == tools.languages()[0]);
        Ok(Toolset::ALL.into_iter().filter(is_lacked).collect())
    }

    /// What the live workers cannot build.
    pub async fn missing_compilers(&self) -> Result<Vec<MissingCompiler>> {
        let query = sqlx::query_as(
            "SELECT name AS worker, key AS language, value AS advice
             FROM live_workers, jsonb_each_text(lacks) ORDER BY 1, 2",
        );
        Ok(query.fetch_all(&mut *self.db.connection().await?).await?)
    }
}
