//! The workers, their compilers, and the confinement of those.

use std::collections::BTreeMap;

use sqlx::PgConnection;
use sqlx::types::Json;
use stallmanite_cause::{Cause, cause};
use stallmanite_kit::{Builder, Toolset};
use stallmanite_types::{Check, Result};

use super::{failure, ok, unknown, warning};

/// What a worker has found out about its machine.
#[derive(Default, sqlx::FromRow)]
pub struct Worker {
    name: String,
    /// 0 for a machine that was only tried.
    threads: i32,
    builds: Vec<String>,
    lacks: Json<BTreeMap<String, String>>,
    unconfined: Option<String>,
}

impl Worker {
    /// Those that have reported in lately.
    pub async fn live(db: &mut PgConnection) -> Result<Vec<Self>> {
        let query = sqlx::query_as("SELECT * FROM live_workers ORDER BY name");
        Ok(query.fetch_all(db).await?)
    }

    /// What a worker here would find. It builds a starter in each language.
    pub fn this_machine(builder: &Builder) -> Self {
        let name = rustix::system::uname().nodename().to_string_lossy().into_owned();
        let mut machine =
            Self { name, unconfined: Builder::can_confine().err(), ..Self::default() };
        for tools in Toolset::ALL {
            let language = tools.languages()[0].to_owned();
            match builder.prepare(tools) {
                Ok(()) => machine.builds.push(language),
                Err(error) => drop(machine.lacks.insert(language, error.to_string())),
            }
        }
        machine
    }
}

/// The checks of compilers, confinement and workers.
pub fn workers(all: &[Worker], is_running: bool) -> Vec<Check> {
    let mut checks = Vec::new();
    if !all.is_empty() {
        checks.extend(Toolset::ALL.map(|tools| compiler(all, tools)));
        checks.push(confinement(all));
    }
    let (count, threads) = (all.len(), all.iter().map(|it| it.threads).sum::<i32>());
    checks.push(if threads > 0 {
        ok(
            "workers",
            cause!(
                "check-workers",
                "Workers alive: {count}. Games that they can play at once: {threads}.",
                count,
                threads
            ),
        )
    } else if is_running {
        let remedy = cause!(
            "check-no-workers-do",
            "Start `stallmanite worker`, or start the server without `--workers 0`."
        );
        failure(
            "workers",
            cause!("check-no-workers", "No worker is alive, so no game is played."),
            remedy,
        )
    } else {
        warning(
            "workers",
            cause!("check-stopped", "The server is not running."),
            cause!("check-stopped-do", "Start it with `stallmanite serve`."),
        )
    });
    checks
}

fn compiler(all: &[Worker], tools: Toolset) -> Check {
    let language = tools.languages()[0];
    let kind = match tools {
        Toolset::Clang => cause!("check-clang", "C and C++ bots"),
        Toolset::Rustc => cause!("check-rustc", "Rust bots for the built-in games"),
        Toolset::RustcWithSerde => cause!("check-serde", "Rust bots for packaged games"),
    };
    let lacking = Vec::from_iter(all.iter().filter(|it| it.lacks.contains_key(language)));
    let Some(first) = lacking.first() else {
        let is_built = all.iter().any(|it| it.builds.iter().any(|built| built == language));
        return match is_built {
            true => ok("compilers", cause!("check-builds", "{kind} can be built.", kind)),
            false => unknown(
                "compilers",
                cause!("check-untried", "{kind} have not been tried yet.", kind),
            ),
        };
    };
    let finding = if lacking.len() == all.len() {
        cause!("check-lacks", "{kind} cannot be built, so their source is refused.", kind)
    } else {
        cause!(
            "check-some-lack",
            "{kind} cannot be built on {names}, and are passed on to the other workers.",
            kind,
            names = names(&lacking)
        )
    };
    let remedy = cause!(
        "check-lacks-do",
        "Mend the cause below on {names}. A worker notices within about a minute.",
        names = names(&lacking)
    );
    Check { detail: first.lacks.get(language).cloned(), ..warning("compilers", finding, remedy) }
}

fn confinement(all: &[Worker]) -> Check {
    let open = Vec::from_iter(all.iter().filter(|it| it.unconfined.is_some()));
    let Some(first) = open.first() else {
        return ok(
            "confinement",
            cause!("check-confined", "Landlock is there to confine the compilers."),
        );
    };
    let finding = cause!(
        "check-unconfined",
        "Compilers cannot be confined on {names}, so none is run there.",
        names = names(&open)
    );
    let remedy = cause!(
        "check-unconfined-do",
        "Turn Landlock on, or start a worker on a machine that has it."
    );
    Check { detail: first.unconfined.clone(), ..warning("confinement", finding, remedy) }
}

fn names(workers: &[&Worker]) -> Cause {
    Cause::verbatim(Vec::from_iter(workers.iter().map(|it| format!("`{}`", it.name))).join(", "))
}
