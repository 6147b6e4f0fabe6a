use std::net::{IpAddr, Ipv4Addr};
use std::ops::Deref;
use std::sync::Arc;
use std::time::{Duration, Instant};

use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use sqlx::postgres::PgPoolOptions;
use sqlx::{AssertSqlSafe, ConnectOptions, PgPool};
use stallmanite_arena::*;
use stallmanite_postgres::TestDatabase;
use stallmanite_referee::{Compiler, Referee};
use tokio_util::sync::CancellationToken;

pub const HERE: IpAddr = IpAddr::V4(Ipv4Addr::LOCALHOST);
pub const PASSWORD: &str = "correct horse";
pub const CUT_CONNECTIONS: &str = "SELECT pg_terminate_backend(pid, 60000) FROM pg_stat_activity
    WHERE datname = current_database() AND pid <> pg_backend_pid()
      AND backend_type = 'client backend'";
pub static STRANGER: &Caller = &Caller::stranger();

/// An arena on its own database. No game is played until [`World::work`].
pub struct World {
    arena: Arena,
    pub admin: Caller,
    pub sql: PgPool,
    database: TestDatabase,
}

impl Deref for World {
    type Target = Arena;

    fn deref(&self) -> &Arena {
        &self.arena
    }
}

fn options() -> Options {
    Options::new(Arc::new(
        Referee::new(None, Compiler::InProcess, stallmanite_languages::runtime).unwrap(),
    ))
}

impl World {
    pub async fn new() -> Self {
        Self::with(|_| {}).await
    }

    pub async fn with(adjust: impl FnOnce(&mut Options)) -> Self {
        Self::on(TestDatabase::create(), adjust).await
    }

    pub async fn on(database: TestDatabase, adjust: impl FnOnce(&mut Options)) -> Self {
        let mut options = options();
        adjust(&mut options);
        let arena = Arena::open(database.url(), options).await.unwrap();
        let sql = PgPoolOptions::new().max_connections(2).connect(database.url()).await.unwrap();
        Self { arena, admin: Caller::operator(), sql, database }
    }

    /// A world with the contest `cup`.
    pub async fn cup(fields: Value) -> Self {
        let world = Self::new().await;
        world.open_cup(fields).await;
        world
    }

    /// Short games of conveyor, with no house bots and no ladder unless `fields` say otherwise.
    pub async fn open_cup(&self, fields: Value) {
        let mut new = json!({"slug": "cup", "name": "Cup", "game": "conveyor", "ladder": false,
            "house_bots": false, "settings": {"duration": 40, "fuel": 200_000}});
        new.as_object_mut().unwrap().extend(fields.as_object().unwrap().clone());
        self.competitions.create_contest(&self.admin, request(new)).await.unwrap();
    }

    /// Another process on the same database, which remembers nothing.
    pub async fn another(&self) -> Arena {
        Arena::open(self.database.url(), options()).await.unwrap()
    }

    pub async fn patch(&self, changes: Value) -> Contest {
        self.competitions.update_contest(&self.admin, "cup", request(changes)).await.unwrap()
    }

    pub async fn contestant(&self, login: &str) -> Caller {
        let signed = self.people.sign_up(STRANGER, credentials(login), HERE, TokenKind::Api).await;
        self.people.authenticate(&signed.unwrap().token).await.unwrap()
    }

    pub async fn send(&self, who: &Caller, name: &str, file: Vec<u8>) -> Result<Accepted> {
        self.upload(who, module(name, file, None)).await
    }

    /// Hands something in, and waits for its verdict.
    pub async fn upload(&self, who: &Caller, new: NewHandIn) -> Result<Accepted> {
        let HandIn { name, version, sha256, .. } =
            self.entries.accepted(who, self.entries.hand_in(who, "cup", new).await?.id).await?;
        Ok(Accepted { name, version: version.unwrap(), sha256: sha256.unwrap() })
    }

    pub async fn sources(&self, who: &Caller) -> Result<Vec<u8>> {
        self.reports.sources_zip(who, "cup").await?.whole().await
    }

    pub async fn import_users(&self, who: &Caller, list: &[u8]) -> Result<Vec<ImportedUser>> {
        self.entries.import_class(who, list, &ImportOptions::default()).await?.accounts
    }

    /// Enters `bot0`, `bot1` and so on as the admin's, and returns their names.
    pub async fn enter(&self, modules: impl IntoIterator<Item = Vec<u8>>) -> Vec<String> {
        let mut names = Vec::new();
        for module in modules {
            names.push(format!("bot{}", names.len()));
            self.send(&self.admin, &names[names.len() - 1], module).await.unwrap();
        }
        names
    }

    pub async fn start(&self, new: Value) -> i64 {
        self.competitions
            .start_tournament(&self.admin, "cup", request(new), None)
            .await
            .unwrap()
            .id
            .unwrap()
    }

    pub async fn reaches(&self, id: i64, status: TournamentStatus) -> Tournament {
        let now = async || self.competitions.tournament_summary(&self.admin, id).await.ok();
        until(async || now().await.filter(|summary| summary.status == status)).await;
        self.competitions.tournament(&self.admin, id).await.unwrap()
    }

    pub async fn finished(&self, id: i64) -> Tournament {
        self.reaches(id, TournamentStatus::Finished).await
    }

    pub async fn trial(&self, name: &str) -> Trial {
        until(async || {
            let trial =
                self.reports.bot(STRANGER, "cup", name).await.unwrap().versions.pop()?.trial;
            trial.filter(|trial| trial.status == MatchStatus::Finished)
        })
        .await
    }

    /// Waits until nothing is queued or due.
    pub async fn rests(&self) {
        let busy = "SELECT (SELECT count(*) FROM queue WHERE NOT failed) + count(*)
                    FROM contest_counters WHERE refit_asked > refit_done OR ladder_asked > ladder_done";
        until(async || (self.count(busy).await == 0).then_some(())).await;
    }

    /// Plays what is queued, and then turns the ladder on, with no worker left to play it.
    pub async fn open_ladder_after_trials(&self) {
        let workers = self.work(1);
        self.rests().await;
        workers.stop().await;
        self.patch(json!({"ladder": true})).await;
    }

    pub async fn board(&self) -> Vec<LeaderboardRow> {
        self.reports.leaderboard(STRANGER, "cup", &Paging::default()).await.unwrap().items
    }

    /// Reads a list seven at a time, so that pages end inside matches.
    pub async fn all_games(&self, who: &Caller, of: GamesOf<'_>) -> Vec<Game> {
        let (mut games, mut paging) = (Vec::new(), Paging::first(7));
        loop {
            let page = self.competitions.games(who, of, &paging).await.unwrap();
            games.extend(page.items);
            paging.after = page.next;
            if paging.after.is_none() {
                return games;
            }
        }
    }

    pub async fn count(&self, query: &'static str) -> i64 {
        sqlx::query_scalar(query).fetch_one(&self.sql).await.unwrap()
    }

    /// How often graphile_worker has started the jobs that hold work now.
    pub async fn starts(&self) -> i64 {
        self.count("SELECT coalesce(sum(attempts), 0) FROM graphile_worker.jobs WHERE id IN (SELECT job FROM queue)").await
    }

    /// Takes every worker for dead, as when it has been silent for its whole lease.
    pub async fn end_leases(&self) {
        self.recover_jobs(Duration::ZERO).await.unwrap();
    }

    pub async fn execute(&self, statements: &'static str) {
        sqlx::raw_sql(statements).execute(&self.sql).await.unwrap();
    }

    pub async fn allow_connections(&self, allow: bool) {
        let address = self.sql.connect_options();
        let name = address.get_database().unwrap();
        let mut outside = (*address).clone().database("postgres").connect().await.unwrap();
        let alter = AssertSqlSafe(format!("ALTER DATABASE {name} ALLOW_CONNECTIONS {allow}"));
        sqlx::raw_sql(alter).execute(&mut outside).await.unwrap();
    }

    /// Starts workers as another process would: with their own runtime, connections and caches.
    pub fn work(&self, threads: usize) -> Workers {
        let runtime =
            tokio::runtime::Builder::new_multi_thread().worker_threads(1).enable_all().build();
        let (runtime, stop) = (runtime.unwrap(), CancellationToken::new());
        let (url, stopped) = (self.database.url().to_owned(), stop.clone());
        let run =
            async move { Arena::open(&url, options()).await.unwrap().run(threads, stopped).await };
        Workers { task: runtime.spawn(run), runtime: Some(runtime), stop }
    }
}

#[derive(Debug)]
pub struct Accepted {
    pub name: String,
    pub version: i32,
    pub sha256: String,
}

/// Dropping them is a crash: nothing is handed back.
pub struct Workers {
    runtime: Option<tokio::runtime::Runtime>,
    task: tokio::task::JoinHandle<()>,
    stop: CancellationToken,
}

impl Workers {
    pub async fn stop(mut self) {
        self.stop.cancel();
        (&mut self.task).await.unwrap();
    }
}

impl Drop for Workers {
    fn drop(&mut self) {
        self.runtime.take().unwrap().shutdown_background();
    }
}

pub async fn until<T>(mut ready: impl AsyncFnMut() -> Option<T>) -> T {
    let started = Instant::now();
    loop {
        if let Some(value) = ready().await {
            return value;
        }
        assert!(started.elapsed() < Duration::from_secs(120), "waited in vain");
        tokio::time::sleep(Duration::from_millis(50)).await;
    }
}

pub fn request<T: DeserializeOwned>(body: Value) -> T {
    serde_json::from_value(body).unwrap()
}

pub fn module(name: &str, bytes: Vec<u8>, source: Option<NamedFile>) -> NewHandIn {
    NewHandIn::new(name.into(), NamedFile { name: "bot.wasm".into(), bytes }, source)
}

pub fn credentials(login: &str) -> Credentials {
    Credentials { login: login.into(), password: PASSWORD.into() }
}

#[track_caller]
pub fn refusal<T>(result: Result<T>) -> Error {
    result.err().expect("the call should have been refused")
}

#[track_caller]
pub fn code<T>(result: Result<T>) -> &'static str {
    refusal(result).code()
}

/// The field that a 422 names.
#[track_caller]
pub fn field<T>(result: Result<T>) -> String {
    let error = refusal(result);
    assert_eq!(error.kind(), ErrorKind::Invalid, "{}", error.detail());
    error.field().unwrap().into()
}

fn bot(imports: &str, body: &str) -> Vec<u8> {
    let memory = r#"(memory (export "memory") 1) (data (i32.const 0) "hello")"#;
    wat::parse_str(format!(r#"(module {imports} {memory} (func (export "IaMain") {body}))"#))
        .unwrap()
}

pub fn idle() -> Vec<u8> {
    bot("", "")
}

pub fn spin() -> Vec<u8> {
    bot("", "(loop (br 0))")
}

/// Makes the kernel map fresh memory every other turn, which takes far longer than its fuel allows.
pub fn sluggish() -> Vec<u8> {
    let body = "(local $at i32) (if (i32.lt_s (memory.grow (i32.const 500)) (i32.const 0)) (then unreachable))
        (loop (i32.store (local.get $at) (i32.const 1))
          (local.set $at (i32.add (local.get $at) (i32.const 4096)))
          (br_if 0 (i32.lt_u (local.get $at) (i32.const 32000000))))";
    bot("", body)
}

pub fn chatty() -> Vec<u8> {
    let log = r#"(import "stallmanite_v1" "log" (func $log (param i32 i32)))"#;
    bot(log, "(call $log (i32.const 0) (i32.const 6))")
}

/// Acts at random. Each `style` plays its own game.
pub fn restless(style: u32) -> Vec<u8> {
    let imports = r#"(import "stallmanite_v1" "random" (func $random (param i32) (result i32)))
        (import "stallmanite_conveyor_v1" "act" (func $act (param i32)))"#;
    bot(imports, &format!("(call $act (call $random (i32.const {})))", 6 + style))
}

/// Runs out of fuel on about half its turns, which does not bench it.
pub fn unsteady() -> Vec<u8> {
    let random = r#"(import "stallmanite_v1" "random" (func $random (param i32) (result i32)))"#;
    bot(random, "(if (call $random (i32.const 2)) (then (loop (br 0))))")
}

/// Uses five units of fuel for each of so many `rounds`, on every turn.
pub fn thinking(rounds: u32) -> Vec<u8> {
    let count_down = "(loop (br_if 0 (local.tee $n (i32.sub (local.get $n) (i32.const 1)))))";
    bot("", &format!("(local $n i32) (local.set $n (i32.const {rounds})) {count_down}"))
}
