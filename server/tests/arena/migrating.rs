//! A course as 0.2.0 stored it, in the states that its fixture does not have.

use serde_json::json;
use sqlx::{Connection, PgConnection};
use stallmanite_arena::*;
use stallmanite_postgres::TestDatabase;

use crate::support::*;

/// `ann` and `bob` are a pair, and `cat` is alone. All three came from one class list, and have
/// the same module. `dan` signed up, and first handed in under an extension that was taken back.
const COURSE: &str = r#"
    INSERT INTO users (login, real_name, created_at) VALUES
        ('ann', 'Ann', '2020-01-01'), ('bob', 'Bob', '2020-01-01'), ('cat', NULL, '2020-01-01'),
        ('dan', NULL, '2020-01-02');
    INSERT INTO tokens (user_id, sha256) SELECT id, sha256(login::bytea) FROM users;
    INSERT INTO rulesets (game, settings) VALUES ('conveyor', '{}');
    INSERT INTO contests (slug, name, ruleset_id, team_size, deadline, marking_since, archived_at)
        VALUES ('cup', 'Cup', 1, 2, '2020-06-01', '2020-06-02', NULL);
    INSERT INTO contest_counters VALUES (1);
    INSERT INTO teams (contest_id, name, name_key, code) VALUES (1, 'Pair', 'pair', 'code');
    INSERT INTO members (contest_id, user_id, team_id, extension) VALUES
        (1, 3, 1, NULL), (1, 4, 1, '2020-07-01'), (1, 5, NULL, NULL), (1, 6, NULL, NULL);
    INSERT INTO rulings (contest_id, by_id, at, kind, subject, detail)
        VALUES (1, 2, '2020-06-02', 'extension', 'dan', '');
    INSERT INTO drafts VALUES
        (1, 3, 'python', 1, '[{"path": "bot.py", "text": "by ann"}]'),
        (1, 4, 'python', 2, '[{"path": "bot.py", "text": "by bob"}]');

    INSERT INTO modules VALUES (sha256('m'), 'm'), (sha256('h'), 'h');
    INSERT INTO bots (contest_id, owner_id, name, name_key, withdrawn) VALUES
        (1, 3, 'ann', 'ann', false), (1, 5, 'tabby', 'tabby', false), (1, 6, 'dan', 'dan', false),
        (1, 1, 'idle', 'idle', true);
    INSERT INTO versions (bot_id, number, sha256, size, uploaded_at) VALUES
        (1, 1, sha256('m'), 1, '2020-06-15'), (2, 1, sha256('m'), 1, '2020-05-01'),
        (3, 1, sha256('m'), 1, '2020-06-15'), (4, 1, sha256('h'), 1, '2020-01-01');
    UPDATE bots SET active_version_id = id;
    INSERT INTO activations (bot_id, version_id, at) SELECT bot_id, id, uploaded_at FROM versions;

    INSERT INTO milestones (contest_id, name, name_key, opponents, practice_seeds, secret_seeds, marks, pass)
        VALUES (1, 'Win', 'win', '{4}', '{1}', '{2}', 7, 0.5);
    INSERT INTO matches (contest_id, ruleset_id, kind, hidden, seed, version_ids, game_ids, result) VALUES
        (1, 1, 'challenge', true, 2, '{1,4}', '{1}',
         '{"bots": [{"ranks": [1], "scores": [9], "turns": 5}, {"ranks": [2], "scores": [0], "turns": 5}]}'),
        (1, 1, 'challenge', true, 1, '{1,4}', '{2}', NULL);
    INSERT INTO games VALUES (1, 1, false, '{"game": "conveyor", "seed": 2, "winner": null, "seats": []}', '');
    INSERT INTO milestone_matches VALUES (1, 1, true, encode(sha256('m'), 'hex'), 2, 1), (1, 1, false, '1', 1, 2);
    INSERT INTO queue (match_id, lane) VALUES (2, 'challenge:milestone-practice-1@conveyor');
"#;

#[tokio::test]
async fn a_course_of_0_2_0_keeps_its_teams_drafts_extensions_and_marks_and_gains_its_secrets() {
    let database = TestDatabase::create();
    let mut db = PgConnection::connect(database.url()).await.unwrap();
    sqlx::migrate!("../migrations").run_direct(Some(8), &mut db, false).await.unwrap();
    sqlx::raw_sql(COURSE).execute(&mut db).await.unwrap();
    let world = World::on(database, |_| {}).await;
    let (admin, all) = (&world.admin, &Paging::default());
    let signed_in = async |login| world.people.authenticate(login).await.unwrap();
    let (ann, cat) = (signed_in("ann").await, signed_in("cat").await);

    let marks = world.reports.marks(admin, "cup").await.unwrap();
    let marks = Vec::from_iter(marks.iter().map(|it| json!([it.login, it.team, it.bot, it.total])));
    let expected = json!([
        ["ann", "Pair", "bot-3", 7.0],
        ["bob", "Pair", "bot-3", 7.0],
        ["cat", null, "tabby", 7.0],
        ["dan", null, null, 0.0]
    ]);
    assert_eq!(json!(marks), expected);
    let members = world.entries.members(admin, "cup", all).await.unwrap().items;
    assert_eq!((members[0].deadline, members[0].extension), (members[1].extension, None));

    assert_eq!(world.entries.draft(&ann, "cup", "python").await.unwrap().files[0].text, "by bob");
    let history = world.entries.draft_history(&ann, "cup", "python", all).await.unwrap().items;
    assert_eq!((&*history[0].files[0].text, history[0].reason), ("by ann", DraftReason::Merge));

    assert_eq!(world.matches.game(&ann, 1).await.unwrap().kind, MatchKind::Marking);
    assert_eq!(
        [code(world.matches.game(&cat, 1).await), code(world.matches.game(STRANGER, 1).await)],
        ["not_found"; 2]
    );
    assert_eq!(world.reports.queue(admin).await.unwrap().depths[0].kind, MatchKind::Practice);
    let owners = async |who| {
        let bots = world.reports.bots(who, "cup", None, all).await.unwrap().items;
        Vec::from_iter(bots.into_iter().map(|bot| format!("{} {}", bot.name, bot.owner)))
    };
    assert_eq!(owners(STRANGER).await, ["bot-3 ", "tabby ", "dan dan"]);
    assert_eq!(owners(&cat).await, ["bot-3 ann", "tabby cat", "dan dan"]);
    let options =
        ImportOptions { contest: Some("cup".into()), dry_run: Some(true), ..Default::default() };
    let rows = world
        .entries
        .import_class(admin, b"login\ncat\ndan\n", &options)
        .await
        .unwrap()
        .accounts
        .unwrap();
    assert_eq!([rows[0].self_made, rows[1].self_made], [false, true]);
}

#[tokio::test]
async fn a_package_of_0_2_0_keeps_its_budget_whether_or_not_it_states_one() {
    let database = TestDatabase::create();
    let mut db = PgConnection::connect(database.url()).await.unwrap();
    sqlx::migrate!("../migrations").run_direct(Some(8), &mut db, false).await.unwrap();
    let packages = [("a", "rules_fuel = 9\n# fuel = 7", 5_000_000), ("b", " 'fuel'= 7\r", 7)];
    for (name, lines, _) in packages {
        let query = sqlx::query(
            "INSERT INTO game_packages (sha256, name, version, manifest, zip)
             VALUES (sha256(convert_to($1, 'UTF8')), $1, 1, $2, '')",
        );
        let manifest = format!("name = '{name}'\nseats = ['red']\nmost_turns = 9\n{lines}\n");
        query.bind(name).bind(manifest).execute(&mut db).await.unwrap();
    }
    let world = World::on(database, |_| {}).await;
    for (name, _, fuel) in packages {
        let new = serde_json::from_value(json!({"slug": name, "name": name, "game": name}));
        let settings =
            world.competitions.create_contest(&world.admin, new.unwrap()).await.unwrap().settings;
        let found = ["fuel", "script_fuel_factor", "memory_mib"].map(|key| &settings[key]);
        assert_eq!(json!(found), json!([fuel, 10, 32]));
    }
}

#[tokio::test]
async fn the_jobs_that_0_2_0_queued_are_replaced_and_their_work_is_played() {
    let database = TestDatabase::create();
    let mut db = PgConnection::connect(database.url()).await.unwrap();
    sqlx::migrate!("../migrations").run_direct(Some(8), &mut db, false).await.unwrap();
    let pool = sqlx::PgPool::connect(database.url()).await.unwrap();
    graphile_worker::WorkerUtils::new(pool, "graphile_worker").migrate().await.unwrap();
    sqlx::raw_sql(COURSE).execute(&mut db).await.unwrap();
    let queued = sqlx::query(
        "WITH module AS (INSERT INTO modules VALUES (sha256($1), $1)),
         bots AS (UPDATE versions SET sha256 = sha256($1)),
         challenge AS (INSERT INTO matches (contest_id, ruleset_id, kind, hidden, seed, version_ids, game_ids)
                       VALUES (1, 1, 'challenge', false, 1, '{1}', '{3}')),
         held AS (INSERT INTO queue (match_id, lane, starts, claim, held_until) VALUES (3, $2, 1, 7, 'infinity')),
         run AS (INSERT INTO runs (contest_id, owner_id, file_name, file, opponents, seed)
                 VALUES (1, 3, 'bot.wasm', $1, '{}', 1))
         SELECT graphile_worker.add_job('play_lane_v1', json_build_object('lane', $2), job_key => $2),
                graphile_worker.add_job('play_run_v1', '{\"id\": 1}')",
    );
    let lane = "challenge:3@conveyor/rules-1/abi-1/metering-2";
    queued.bind(idle()).bind(lane).execute(&mut db).await.unwrap();
    let world = World::on(database, |_| {}).await;
    let _workers = world.work(1);
    let done = "SELECT (SELECT count(*) FROM games WHERE match_id = 3) + count(*) FROM runs WHERE status = 'finished'";
    until(async || (world.count(done).await == 2).then_some(())).await;
    let old = "SELECT count(*) FROM graphile_worker.jobs WHERE task_identifier LIKE 'play%_v1'";
    assert_eq!(world.count(old).await, 0);
}
