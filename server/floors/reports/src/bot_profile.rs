//! What a bot's page shows. It reads the last fit of the ratings, and no game but the trials.

use std::collections::{BTreeMap, HashMap};

use sqlx::PgConnection;
use sqlx::types::Json;
use stallmanite_entries::bots::{BotRow, Provenance};
use stallmanite_entries::entries::Roster;
use stallmanite_entries::provenance;
use stallmanite_entries::sources;
use stallmanite_ground::text;
use stallmanite_matches::games::MatchRow;
use stallmanite_people::access::Access;
use stallmanite_people::caller::{Caller, HOUSE_LOGIN};
use stallmanite_people::contests::Ruleset;
use stallmanite_referee::Description;
use stallmanite_types::{
    Bot, BotSummary, Error, HeadToHead, Page, Paging, Rating, Result, Trial, Version,
};

use crate::Reports;

#[derive(sqlx::FromRow)]
struct VersionRow {
    id: i64,
    original_id: i64,
    number: i32,
    sha256: [u8; 32],
    size: i32,
    has_source: bool,
    benched: bool,
    trial_match_id: Option<i64>,
    source_built: bool,
    uploaded_by: String,
    public_login: bool,
    #[sqlx(flatten)]
    provenance: Provenance,
}

#[derive(sqlx::FromRow)]
struct SummaryRow {
    #[sqlx(flatten)]
    bot: BotSummary,
    entry_id: i64,
    public_login: bool,
}

#[derive(sqlx::FromRow)]
struct RatingRow {
    original_id: i64,
    #[sqlx(flatten)]
    rating: Rating,
    lost_reasons: Json<BTreeMap<String, u64>>,
}

impl Reports {
    /// A bot with its versions, their ratings and their trials.
    pub async fn bot(&self, caller: &Caller, slug: &str, name: &str) -> Result<Bot> {
        let mut db = self.db.snapshot().await?;
        let contest = Access::to(&mut db, caller, slug).await?;
        let mut bot = BotRow::find(&mut db, &contest, name).await?;
        let versions = versions(&mut db, &contest, &bot).await?;
        let benched = versions.iter().any(|it| it.active && it.benched);
        let board = self.boards.of(&mut db, &contest).await?;
        let query = sqlx::query_scalar(
            "SELECT head_to_head FROM ratings r JOIN versions v USING (original_id)
             WHERE v.id = $1",
        );
        let head_to_head: Option<Json<Vec<HeadToHead>>> =
            query.bind(bot.active_version_id).fetch_optional(&mut *db).await?;
        let counted: Option<(i32, bool)> = sqlx::query_as(
            "SELECT v.number, a.ruling FROM counted_activation($1, deadline_of($2), 'infinity') a
             JOIN versions v ON v.id = a.version_id",
        )
        .bind(bot.id)
        .bind(bot.entry_id)
        .fetch_optional(&mut *db)
        .await?;
        let roster = Roster::of(&mut db, &contest).await?;
        let authors = roster.authors(&contest, bot.entry_id, bot.public_login, &mut bot.owner);
        let line = board.iter().find(|line| line.row.bot == bot.name);
        let rated_rank = line.filter(|line| line.row.rating.games > 0).map(|line| line.row.rank);
        Ok(Bot {
            id: bot.id,
            rank: line.map(|line| line.row.rank),
            name: bot.name,
            owner: bot.owner,
            contest: contest.slug.clone(),
            version: versions.iter().find(|each| each.active).map_or(0, |active| active.version),
            disqualified: bot.disqualified,
            disqualified_for: bot.disqualified_for,
            versions,
            head_to_head: head_to_head.unwrap_or_default().0,
            authors,
            counted_version: counted.map(|(version, _)| version),
            published: bot.published,
            rated_rank,
            counted_by_ruling: counted.is_some_and(|(_, ruling)| ruling),
            benched,
        })
    }

    /// A contest's bots, or those of one person's team, oldest first. Disqualified ones are among them.
    pub async fn bots(
        &self,
        caller: &Caller,
        slug: &str,
        owner: Option<&str>,
        paging: &Paging,
    ) -> Result<Page<BotSummary>> {
        let mut db = self.db.connection().await?;
        let contest = Access::to(&mut db, caller, slug).await?;
        let mut entries: Option<Vec<i64>> = None;
        if let Some(login) = owner {
            let query = sqlx::query_as(
                "SELECT entry_id, public_login FROM authors JOIN users ON id = user_id
                 WHERE contest_id = $1 AND login = $2 AND deleted_at IS NULL",
            );
            let key = text::login_key(login);
            let found: Option<(i64, bool)> =
                query.bind(contest.id).bind(&key).fetch_optional(&mut *db).await?;
            let known = |&(id, public): &(i64, bool)| {
                key.as_deref() == Some(HOUSE_LOGIN) || contest.knows(id, public)
            };
            entries = Some(found.filter(known).map(|(id, _)| id).into_iter().collect());
        }
        let rows: Vec<SummaryRow> = sqlx::query_as(
            "SELECT b.id, b.name, b.entry_id, u.login AS owner, u.public_login, v.number AS version,
                    b.disqualified, v.benched
             FROM bots b JOIN users u ON u.id = b.owner_id JOIN versions v ON v.id = b.active_version_id
             WHERE b.contest_id = $1 AND NOT b.withdrawn AND b.id > $3
               AND coalesce(b.entry_id = ANY($2), true)
             ORDER BY b.id LIMIT $4",
        )
        .bind(contest.id)
        .bind(entries)
        .bind(paging.cursor()?.unwrap_or(0i64))
        .bind(paging.rows()?)
        .fetch_all(&mut *db)
        .await?;
        let roster = Roster::of(&mut db, &contest).await?;
        paging.page(rows, |row| row.bot.id)?.try_map(
            |SummaryRow { mut bot, entry_id, public_login }| {
                bot.authors = roster.authors(&contest, entry_id, public_login, &mut bot.owner);
                bot.benched &= contest.ladder;
                Ok(bot)
            },
        )
    }

    /// The name to suggest for someone's first bot: their login, unless strangers may not know it.
    /// For that person and the contest's staff.
    pub async fn first_bot_name(&self, caller: &Caller, slug: &str, login: &str) -> Result<String> {
        let mut db = self.db.connection().await?;
        if caller.login() != Some(login) {
            Access::for_staff(&mut db, caller, slug).await?;
        }
        let query = sqlx::query_scalar(
            "SELECT CASE WHEN public_login AND deleted_at IS NULL THEN login ELSE 'bot-' || id END
             FROM users WHERE login = $1",
        );
        query.bind(login).fetch_optional(&mut *db).await?.ok_or(Error::NotFound("user"))
    }
}

async fn versions(db: &mut PgConnection, contest: &Access, bot: &BotRow) -> Result<Vec<Version>> {
    let query = sqlx::query_as(concat!(
        "SELECT v.id, original_id, number, sha256, size, source_name IS NOT NULL AS has_source,
                source_built, benched, trial_match_id, u.login AS uploaded_by, u.public_login, ",
        provenance!(),
        " FROM versions v JOIN bots b ON b.id = bot_id
          JOIN users u ON u.id = coalesce(sender_id, owner_id) WHERE bot_id = $1 ORDER BY number"
    ));
    let rows: Vec<VersionRow> = query.bind(bot.id).fetch_all(&mut *db).await?;
    let game = contest.ruleset.game()?;
    let ratings: Vec<RatingRow> = sqlx::query_as(
        "SELECT original_id, rating, low, high, games, mean_score, provisional, lost_reasons
         FROM ratings WHERE original_id = ANY($1) AND games > 0",
    )
    .bind(rows.iter().map(|row| row.original_id).collect::<Vec<_>>())
    .fetch_all(&mut *db)
    .await?;
    let ratings: HashMap<_, _> = ratings.iter().map(|row| (row.original_id, row)).collect();
    let trial_ids: Vec<i64> = rows.iter().filter_map(|row| row.trial_match_id).collect();
    let trials = MatchRow::by_id(db, &trial_ids).await?;

    let games = Ruleset::games(db, trials.values().map(|row| row.ruleset_id).collect()).await?;
    let trial = |row: &MatchRow, last_sound, benched| {
        trial(&games[&row.ruleset_id], row, last_sound, benched)
    };
    let activations = sqlx::query_scalar(
        "SELECT version_id FROM activations WHERE bot_id = $1 ORDER BY at DESC, id DESC",
    );
    let activations: Vec<i64> = activations.bind(bot.id).fetch_all(&mut *db).await?;
    let is_sound = |row: &&VersionRow| {
        row.trial_match_id.is_none_or(|id| trial(&trials[&id], None, false).warning.is_none())
    };
    let sound: HashMap<_, _> = rows.iter().filter(is_sound).map(|it| (it.id, it.number)).collect();
    // The sound version that was last playing before this one took over.
    let last_sound = |id: i64| {
        let mut earlier = activations.iter().skip_while(|&&other| other != id);
        earlier.find_map(|other| sound.get(other)).copied()
    };
    let version = |mut row: VersionRow| {
        contest.veil(bot.entry_id, row.public_login, &mut row.uploaded_by);
        let is_script = sources::is_script(&row.provenance.language);
        let (tried, benched) =
            (row.trial_match_id.map(|id| &trials[&id]), row.benched && contest.ladder);
        let trial = tried.map(|tried| trial(tried, last_sound(row.id), benched));
        let rated = ratings.get(&row.original_id);
        Version {
            version: row.number,
            sha256: hex::encode(row.sha256),
            size: row.size,
            uploaded_at: row.provenance.uploaded_at,
            active: row.id == bot.active_version_id,
            has_source: row.has_source || is_script,
            source_built: row.source_built || is_script,
            downloadable: row.provenance.lets_download(contest, &game),
            language: row.provenance.language,
            rating: rated.map(|rated| rated.rating),
            lost_reasons: rated.map(|rated| rated.lost_reasons.0.clone()).unwrap_or_default(),
            trial,
            uploaded_by: row.uploaded_by,
            benched,
        }
    };
    Ok(rows.into_iter().map(version).collect())
}

/// The version on trial is the match's first bot.
fn trial(game: &Description, row: &MatchRow, last_sound: Option<i32>, benched: bool) -> Trial {
    let own = row.result.as_ref().map(|result| &result.bots[0]);
    let lost_turns = own.map(|own| own.lost.values().sum::<u64>());
    let turns = own.map(|own| own.turns);
    let mostly_lost = lost_turns.zip(turns).filter(|&(lost, turns)| 2 * lost > turns);
    let warning = mostly_lost.map(|(lost, turns)| {
        let way_back = last_sound.map(|number| format!(", or make version {number} active again"));
        let stopped = own
            .and_then(|own| own.stopped_after)
            .map(|tried| format!(" It was stopped early, after losing its first {tried}."));
        let bench = " It is benched: it plays in tournaments, but not on the ladder.";
        format!(
            "This version lost {lost} of its {turns} turns.{}{} Its log says why: \
             upload a mended one{}.",
            stopped.unwrap_or_default(),
            if benched { bench } else { "" },
            way_back.unwrap_or_default()
        )
    });
    let seat = game.deal(row.version_ids.len()).iter().position(|&bot| bot == Some(0));
    Trial {
        status: row.status,
        match_id: row.id,
        game_id: own.map(|_| row.game_ids[0]),
        seat: own.and(seat).map(|seat| game.seats()[seat].to_owned()),
        rank: own.map(|own| own.ranks[0]),
        score: own.map(|own| own.scores[0]),
        turns,
        lost_turns,
        lost_reasons: own.map(|own| own.lost.clone()).unwrap_or_default(),
        previous_version: last_sound.filter(|_| warning.is_some()),
        warning,
        stopped_after: own.and_then(|own| own.stopped_after),
    }
}
