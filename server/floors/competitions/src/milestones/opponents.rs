//! A milestone's opponents, which are frozen versions.

use chrono::Utc;
use sqlx::PgConnection;
use stallmanite_cause::cause;
use stallmanite_entries::bots::{self, BotRow, Entrant, NewVersion};
use stallmanite_entries::entries::hold_entry;
use stallmanite_ground::text;
use stallmanite_people::caller::{ADMIN_ID, HOUSE_ID};
use stallmanite_people::contests::ContestRow;
use stallmanite_referee::Digest;
use stallmanite_types::{Error, Result};

/// A house bot may be named as on the command line.
pub(super) fn bare(typed: &str) -> &str {
    typed.trim().strip_prefix("house:").unwrap_or(typed.trim())
}

/// The versions that these names stand for now. One of `present` is kept if its module is the same.
pub(super) async fn freeze(
    db: &mut PgConnection,
    contest: &ContestRow,
    names: &[String],
    present: &[i64],
) -> Result<Vec<i64>> {
    let (present, mut frozen) = (Entrant::in_order(db, present).await?, Vec::new());
    for typed in names {
        let kept = present.iter().find(|it| it.name_key == text::fold(bare(typed)));
        frozen.push(opponent(db, contest, typed, kept).await?);
    }
    Ok(frozen)
}

async fn opponent(
    db: &mut PgConnection,
    contest: &ContestRow,
    typed: &str,
    kept: Option<&Entrant>,
) -> Result<i64> {
    let (name, same) = (bare(typed), |sha256| kept.filter(|it| it.sha256 == sha256));
    let bot = BotRow::named(db, contest, name).await?;
    if let Some(bot) = &bot
        && let [active] = &Entrant::in_order(db, &[bot.active_version_id]).await?[..]
        && !active.competes
    {
        return Ok(same(active.sha256).unwrap_or(active).version_id);
    }
    let house = stallmanite_people::packages::house_bots(db, &contest.ruleset).await?;
    if let Some(bot) = house.iter().find(|bot| bot.name == name) {
        return match same(Digest::of(&bot.module).0) {
            Some(kept) => Ok(kept.version_id),
            None => sparring_partner(db, contest, HOUSE_ID, name, &bot.module).await,
        };
    }
    let problem = match (kept, bot) {
        (Some(withdrawn), _) => return Ok(withdrawn.version_id),
        (_, Some(_)) => {
            cause!("contestants-bot", "is a contestant's, not a house bot or staff's own")
        }
        _ => cause!("no-such-opponent", "is neither a house bot nor a bot of this contest"),
    };
    let name = text::quoted(typed);
    Err(Error::invalid("opponents", cause!("named-bot", "{name} {problem}", name, problem)))
}

/// The same opponents in another contest, withdrawn.
pub(super) async fn copy(db: &mut PgConnection, ids: &[i64], to: &ContestRow) -> Result<Vec<i64>> {
    let mut copies = Vec::new();
    for old in Entrant::in_order(db, ids).await? {
        let module = stallmanite_entries::store::read(db, old.sha256).await?;
        // Its author may be a contestant here, so `admin` takes it over.
        let owner_id = if old.owner_id == HOUSE_ID { HOUSE_ID } else { ADMIN_ID };
        copies.push(sparring_partner(db, to, owner_id, &old.bot, &module).await?);
    }
    Ok(copies)
}

/// A version that plays at milestones without being on the leaderboard.
async fn sparring_partner(
    db: &mut PgConnection,
    contest: &ContestRow,
    owner_id: i64,
    name: &str,
    module: &[u8],
) -> Result<i64> {
    let bot = sqlx::query_scalar(
        "INSERT INTO bots (contest_id, owner_id, name, name_key, withdrawn, entry_id)
         VALUES ($1, $2, $3, $4, true, $5) RETURNING id",
    );
    let bot = bot.bind(contest.id).bind(owner_id).bind(name).bind(text::fold(name));
    let entry_id = hold_entry(db, contest.id, owner_id).await?;
    let bot_id = bot.bind(entry_id).fetch_one(&mut *db).await?;
    let version = NewVersion::without_source(module, stallmanite_kit::Language::of_module(module));
    bots::add_version(db, bot_id, version, Utc::now()).await
}
