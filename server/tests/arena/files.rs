//! Bots' bytes in the database: stored once, bounded, swept, and moved from where 0.2.0 had them.

use std::sync::atomic::{AtomicBool, Ordering};

use futures_util::future::join_all;
use serde_json::json;
use sqlx::{Connection, PgConnection};
use stallmanite_arena::*;
use stallmanite_postgres::TestDatabase;
use stallmanite_referee::{Digest, Script, ScriptLanguage};

use crate::support::*;

const STORED: &str = "SELECT coalesce(sum(length(bytes)), 0) FROM chunks";
const MIB: usize = 1 << 20;

/// Bytes that nothing can shrink, and that each seed shares with no other.
fn noise(seed: u64, size: usize) -> Vec<u8> {
    let block = |at: usize| Digest::of(format!("{seed}/{at}").as_bytes()).0;
    (0..size.div_ceil(32)).flat_map(block).take(size).collect()
}

fn named(name: &str, bytes: impl Into<Vec<u8>>) -> NamedFile {
    NamedFile { name: name.into(), bytes: bytes.into() }
}

async fn sent(world: &World, who: &Caller, bytes: Vec<u8>) -> Result<Vec<DataFile>> {
    Ok(world.entries.send_files(who, "cup", vec![named("weights.bin", bytes)], false).await?.data)
}

async fn save(world: &World, who: &Caller, data: Vec<DataFile>) -> Result<Draft> {
    let revision =
        world.entries.draft(who, "cup", "python").await.map_or(0, |draft| draft.revision);
    let (files, data) = (vec![SourceFile::new("bot.py", "")], Some(data));
    world.entries.save_draft(who, "cup", "python", DraftChanges { revision, files, data }).await
}

/// A module that carries these bytes after a part that is its own.
fn carrying(style: u32, weights: &[u8]) -> Vec<u8> {
    let own = ("notes.txt".to_owned(), "x".repeat(style as usize).into_bytes());
    stallmanite_scripts::with_files(&restless(style), [own, ("w.bin".into(), weights.into())])
}

#[tokio::test]
async fn twenty_modules_and_a_draft_with_the_same_weights_store_them_once() {
    let world = World::cup(json!({})).await;
    let (ann, weights) = (world.contestant("ann").await, noise(1, 8 * MIB));
    save(&world, &ann, sent(&world, &ann, weights.clone()).await.unwrap()).await.unwrap();
    for style in 0..20 {
        world.send(&ann, "mine", carrying(style, &weights)).await.unwrap();
    }
    let stored = world.count(STORED).await as usize;
    assert!(stored < weights.len() + 20 * (200 << 10), "{stored}");
    assert!(world.entries.module(&ann, "cup", "mine", 8).await.unwrap() == carrying(7, &weights));
}

#[tokio::test]
async fn the_sweep_takes_all_that_nothing_names_and_no_more() {
    let world = World::cup(json!({})).await;
    let ann = world.contestant("ann").await;
    let mut files = Vec::new();
    for seed in 0..3 {
        files.push(sent(&world, &ann, noise(seed, MIB)).await.unwrap());
    }
    let is_there =
        async |at: usize| match world.entries.data_file(&ann, "cup", &files[at][0].sha256).await {
            Ok(bytes) => bytes == noise(at as u64, MIB),
            Err(error) => error.code() != "not_found",
        };
    world.entries.sweep_files().await.unwrap();
    // The first goes to the history, and no draft ever names the last.
    save(&world, &ann, files[0].clone()).await.unwrap();
    save(&world, &ann, files[1].clone()).await.unwrap();
    world.execute("DELETE FROM sent_files").await;
    world.entries.sweep_files().await.unwrap();
    assert_eq!([is_there(0).await, is_there(1).await, is_there(2).await], [true, true, false]);
    assert_eq!(world.count(STORED).await as usize, 2 * MIB);
    assert_eq!(field(save(&world, &ann, files[2].clone()).await), "data");

    // Only the last refusal is kept.
    for seed in 3..6 {
        assert_eq!(code(world.send(&ann, "mine", noise(seed, MIB)).await), "bot_refused");
    }
    world.send(&ann, "mine", idle()).await.unwrap();
    world.entries.sweep_files().await.unwrap();
    assert_eq!(world.count(STORED).await as usize, 3 * MIB + idle().len());

    world.competitions.delete_contest(&world.admin, "cup", "cup").await.unwrap();
    let left = "SELECT (SELECT count(*) FROM folders) + (SELECT count(*) FROM blobs) + count(*)
                FROM chunks";
    assert_eq!(world.count(left).await, 0);
}

#[tokio::test(flavor = "multi_thread")]
async fn a_file_that_is_stored_again_as_it_is_swept_stays_whole() {
    let world = World::cup(json!({})).await;
    let (sweeper, done) = (world.another().await, AtomicBool::new(false));
    let pupils = join_all(["ann", "bob", "cat"].map(|login| world.contestant(login))).await;
    let shared = noise(0, 300 << 10);
    // Each round brings what another has just dropped: the same blob, or the same chunks.
    let write = async |(number, who): (usize, &Caller)| {
        for round in 0..40 {
            let bytes = [&shared[..], &[(round + number) as u8 % 2]].concat();
            let data = sent(&world, who, bytes.clone()).await.unwrap();
            let draft = save(&world, who, data).await.unwrap();
            assert!(
                world.entries.data_file(who, "cup", &draft.data[0].sha256).await.unwrap() == bytes
            );
            let forget = sqlx::query(
                "WITH own AS (SELECT id FROM users WHERE login = $1),
                      draft AS (DELETE FROM drafts WHERE saved_by = (TABLE own))
                 DELETE FROM sent_files WHERE user_id = (TABLE own)",
            );
            forget.bind(who.login()).execute(&world.sql).await.unwrap();
        }
    };
    let writers = async {
        join_all(pupils.iter().enumerate().map(write)).await;
        done.store(true, Ordering::Relaxed);
    };
    let sweep = async || {
        while !done.load(Ordering::Relaxed) {
            sweeper.entries.sweep_files().await.unwrap();
        }
    };
    tokio::join!(writers, sweep(), sweep());
    sweeper.entries.sweep_files().await.unwrap();
    assert_eq!(world.count(STORED).await, 0);
}

#[tokio::test]
async fn the_sweep_passes_over_a_file_that_a_writer_is_about_to_name() {
    let world = World::cup(json!({})).await;
    let ann = world.contestant("ann").await;
    let data = sent(&world, &ann, noise(0, MIB)).await.unwrap();
    // The save holds the file, and then waits for this before it can name it.
    let mut brake = world.sql.begin().await.unwrap();
    sqlx::query("LOCK folder_files IN SHARE MODE").execute(&mut *brake).await.unwrap();
    let sweep = async {
        let waiting = "SELECT count(*) FROM pg_locks WHERE NOT granted AND relation = 'folder_files'::regclass
                       AND database = (SELECT oid FROM pg_database WHERE datname = current_database())";
        until(async || (world.count(waiting).await == 1).then_some(())).await;
        world.execute("DELETE FROM sent_files").await;
        world.entries.sweep_files().await.unwrap();
        brake.rollback().await.unwrap();
    };
    let (saved, ()) = tokio::join!(save(&world, &ann, data.clone()), sweep);
    assert_eq!(saved.unwrap().data, data);
    assert!(world.entries.data_file(&ann, "cup", &data[0].sha256).await.unwrap() == noise(0, MIB));
}

#[tokio::test]
async fn an_account_stores_only_so_much_and_can_still_change_its_code() {
    let world = World::with(|options| options.limits.stored_mib = 8).await;
    world.open_cup(json!({})).await;
    let (ann, bob) = (world.contestant("ann").await, world.contestant("bob").await);
    let weights = [0, 1, 2].map(|seed| noise(seed, 3 * MIB));
    for own in &weights[..2] {
        world.send(&ann, "mine", carrying(0, own)).await.unwrap();
    }
    // That the server has these bytes already is not hers to know.
    sent(&world, &bob, weights[2].clone()).await.unwrap();
    let full = refusal(world.send(&ann, "mine", carrying(0, &weights[2])).await);
    assert!(full.to_string().contains("hold 6 MiB of the 8 MiB"), "{full}");
    assert_eq!(code(sent(&world, &ann, weights[2].clone()).await), "conflict");
    assert_eq!(world.send(&ann, "mine", carrying(1, &weights[1])).await.unwrap().version, 3);

    let mut for_her = module("mine", carrying(0, &weights[2]), None);
    for_her.owner = Some("ann".into());
    assert_eq!(world.upload(&world.admin, for_her).await.unwrap().version, 4);
    // Small files end at the limit too, and what is swept makes room again.
    let small = async |seed| sent(&world, &ann, noise(seed, MIB)).await.is_ok();
    assert_eq!([small(10).await, small(11).await], [true, false]);
    world.execute("DELETE FROM sent_files").await;
    world.entries.sweep_files().await.unwrap();
    assert!(small(11).await);
}

#[tokio::test]
async fn earlier_drafts_keep_only_so_much_data() {
    let world = World::cup(json!({})).await;
    let ann = world.contestant("ann").await;
    for round in 0..7 {
        let data = sent(&world, &ann, vec![round]).await.unwrap();
        world.execute("UPDATE blobs SET size = 60 << 20").await;
        // The same file under another name takes no more room.
        let renamed = vec![DataFile { path: "other.bin".into(), ..data[0].clone() }];
        for data in [data, renamed] {
            let files = vec![SourceFile::new("bot.py", round.to_string())];
            let new = NewKeptDraft { reason: DraftReason::Run, files, data };
            world.entries.keep_draft(&ann, "cup", "python", new).await.unwrap();
        }
    }
    let kept =
        world.entries.draft_history(&ann, "cup", "python", &Paging::default()).await.unwrap().items;
    assert_eq!(String::from_iter(kept.iter().map(|it| &*it.files[0].text)), "66554433");
    assert_eq!(world.count("SELECT count(*) FROM sent_files").await, 5);
}

/// Version 1 is a script that came as a module, 2 was built from a zip, and 3 came with its source.
const STORED_BY_0_2_0: &str = r#"
    INSERT INTO users (login) VALUES ('ann');
    INSERT INTO tokens (user_id, sha256) SELECT id, sha256(login::bytea) FROM users;
    INSERT INTO rulesets (game, settings) VALUES ('conveyor', '{"duration": 20}');
    INSERT INTO contests (slug, name, ruleset_id, ladder) VALUES ('cup', 'Cup', 1, false);
    INSERT INTO contest_counters VALUES (1);
    INSERT INTO modules SELECT sha256(bytes), bytes FROM given WHERE name IN ('script', 'idle');
    INSERT INTO bots (contest_id, owner_id, name, name_key) VALUES (1, 3, 'mine', 'mine');
    INSERT INTO versions (bot_id, number, sha256, size, uploaded_at, language, source_name, source)
    SELECT 1, number, sha256(bytes), length(bytes), now(), language, source_name, source FROM (VALUES
        (1, 'script', 'python', NULL, NULL),
        (2, 'idle', 'cpp', 'mine.zip', (SELECT bytes FROM given WHERE name = 'zip')),
        (3, 'idle', 'wasm', 'notes.txt', 'to do')) v(number, name, language, source_name, source)
    JOIN given USING (name) ORDER BY number;
    UPDATE bots SET active_version_id = 3;
    INSERT INTO activations (bot_id, version_id, at) SELECT bot_id, id, uploaded_at FROM versions;
    INSERT INTO hand_ins (contest_id, owner_id, bot_id, name, name_key, received_at, status, file_name,
                          file, source_name, source) VALUES
        (1, 3, 1, 'mine', 'mine', now(), 'refused', 'empty.py', '', NULL, NULL),
        (1, 3, 1, 'mine', 'mine', now(), 'checking', 'bot.wasm',
         (SELECT bytes FROM given WHERE name = 'idle'), 'notes.txt', 'to do');
    INSERT INTO runs (contest_id, owner_id, file_name, file, opponents, seed)
        VALUES (1, 3, 'bot.py', 'waiting', '{}', 1);
"#;

#[tokio::test]
async fn the_modules_sources_and_waiting_uploads_of_0_2_0_open_whole() {
    let files = |all: [(&str, &str); 2]| all.map(|(path, text)| (path.to_owned(), text.into()));
    let python = ScriptLanguage::named("python").unwrap();
    let script = Script::new(python, "bot.py", files([("aid.py", ""), ("bot.py", "import aid")]));
    let cpp = files([("mine/bot.cpp", "void IaMain() {}\r\n"), ("mine/table.txt", "1 2 3")]);
    let (_, zip) = stallmanite_kit::BotFiles::gather(&cpp).unwrap();

    let database = TestDatabase::create();
    let mut db = PgConnection::connect(database.url()).await.unwrap();
    sqlx::migrate!("../migrations").run_direct(Some(8), &mut db, false).await.unwrap();
    sqlx::raw_sql("CREATE TEMP TABLE given (name text, bytes bytea)")
        .execute(&mut db)
        .await
        .unwrap();
    for (name, bytes) in [("script", script.to_module()), ("idle", idle()), ("zip", zip.clone())] {
        let query = sqlx::query("INSERT INTO given VALUES ($1, $2)");
        query.bind(name).bind(bytes).execute(&mut db).await.unwrap();
    }
    sqlx::raw_sql(STORED_BY_0_2_0).execute(&mut db).await.unwrap();
    let world = World::on(database, |_| {}).await;
    let ann = world.people.authenticate("ann").await.unwrap();
    world.entries.sweep_files().await.unwrap();
    // Two modules, the zip, the notes, the empty file and the run's.
    assert_eq!(world.count("SELECT count(*) FROM blobs").await, 6);

    assert_eq!(world.entries.module(&ann, "cup", "mine", 1).await.unwrap(), script.to_module());
    assert_eq!(world.entries.source(&ann, "cup", "mine", 2).await.unwrap(), named("mine.zip", zip));
    assert_eq!(world.entries.hand_in_file(&ann, 1).await.unwrap(), named("empty.py", ""));
    assert_eq!(world.entries.accepted(&ann, 2).await.unwrap().version, Some(4));
    for version in [3, 4] {
        let source = world.entries.source(&ann, "cup", "mine", version).await.unwrap();
        assert_eq!(source, named("notes.txt", "to do"));
        assert_eq!(
            code(world.entries.source_files(&ann, "cup", "mine", version).await),
            "not_found"
        );
    }
    // The second reading finds what the first has kept.
    for _ in 0..2 {
        let first = world.entries.source_files(&ann, "cup", "mine", 1).await.unwrap().files;
        assert_eq!(first, [SourceFile::new("bot.py", "import aid"), SourceFile::new("aid.py", "")]);
        let second = world.entries.source_files(&ann, "cup", "mine", 2).await.unwrap();
        assert_eq!(second.files, [SourceFile::new("bot.cpp", "void IaMain() {}\n")]);
        assert_eq!(
            world.entries.data_file(&ann, "cup", &second.data[0].sha256).await.unwrap(),
            b"1 2 3"
        );
        world.entries.sweep_files().await.unwrap();
    }
}
