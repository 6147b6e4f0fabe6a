//! Finding a game in which a bot lost turns.

use stallmanite_entries::bots::BotRow;
use stallmanite_people::access::Access;
use stallmanite_people::caller::Caller;
use stallmanite_types::{Error, Game, Result};

use super::MatchRow;
use crate::Matches;

impl Matches {
    /// A game of the latest ranked match in which a bot's active module lost turns for this
    /// reason. It may read all the bot's matches.
    pub async fn game_with_lost_turns(
        &self,
        caller: &Caller,
        slug: &str,
        name: &str,
        reason: &str,
    ) -> Result<Game> {
        const NONE: Error = Error::NotFound("game");
        let mut db = self.db.connection().await?;
        let contest = Access::to(&mut db, caller, slug).await?;
        let bot = BotRow::find(&mut db, &contest, name).await?;
        let latest = sqlx::query_scalar(
            "SELECT m.id FROM appearances a JOIN matches m ON m.id = a.match_id
             JOIN versions v ON v.id = ANY(m.version_ids) AND v.bot_id = $1
             WHERE a.bot_id = $1 AND NOT m.hidden AND m.kind IN ('ladder', 'tournament')
               AND v.original_id = (SELECT original_id FROM versions WHERE id = $2)
               AND (m.result::jsonb -> 'bots' -> (array_position(m.version_ids, v.id) - 1)
                    -> 'lost') ? $3
             ORDER BY a.match_id DESC LIMIT 1",
        );
        let reason = reason.replace('\0', "");
        let latest = latest.bind(bot.id).bind(bot.active_version_id).bind(&reason);
        let id: i64 = latest.fetch_optional(&mut *db).await?.ok_or(NONE)?;
        let row = MatchRow::by_id(&mut db, &[id]).await?.remove(&id).ok_or(NONE)?;
        let wanted: Vec<_> = row.game_ids.iter().map(|&id| (&row, id)).collect();
        let shows = |game: &Game| {
            game.seats.iter().any(|it| it.bot == bot.name && it.lost_reasons.contains_key(&reason))
        };
        super::read(&mut db, &contest, &wanted).await?.into_iter().find(shows).ok_or(NONE)
    }
}
