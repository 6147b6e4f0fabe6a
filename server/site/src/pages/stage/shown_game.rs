//! The one game that stands for a table on the stage.

use stallmanite_arena::{Error, Game, TournamentMatch};

use crate::context::Context;

pub struct ShownGame {
    pub id: i64,
    /// Its table's position in the round.
    pub table: u32,
    /// Whether the table had one winner, who won this game too.
    pub decides: bool,
}

/// Of the pairs of bots at a table, those that a game puts in the same order as the table's result.
/// Earlier fields count for more.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
struct Agreement {
    with_winner: usize,
    /// Of one that goes on and one that does not.
    across_the_cut: usize,
    all: usize,
}

impl Agreement {
    fn of(table: &TournamentMatch, game: &Game) -> Self {
        let rank_of = |bot: &String| {
            game.seats.iter().filter(|seat| seat.bot == *bot).map(|seat| seat.rank).min()
        };
        let ranks: Vec<_> = table.bots.iter().map(rank_of).collect();
        let (mut agreement, cut) = (Self::default(), table.advanced.len());
        for (above, rank) in ranks.iter().enumerate() {
            for below in (above + 1..ranks.len()).filter(|&below| ranks[below] > *rank) {
                agreement.with_winner += usize::from(above == 0);
                agreement.across_the_cut += usize::from(above < cut && below >= cut);
                agreement.all += 1;
            }
        }
        agreement
    }
}

impl ShownGame {
    /// Of a decided table's games on all its seeds, the latest of those that best agree with its result.
    pub async fn of(v: &Context, table: &TournamentMatch) -> Result<Option<Self>, Error> {
        let [first, second, ..] = &table.results[..] else { return Ok(None) };
        let others = table.bots.len() - 1;
        let mut best: Option<(Agreement, i64)> = None;
        for &seed in table.match_ids.iter().rev() {
            for game in v.arena.matches.match_(&v.caller, seed).await?.games.iter().rev() {
                let agreement = Agreement::of(table, game);
                if best.is_none_or(|(so_far, _)| agreement > so_far) {
                    best = Some((agreement, game.id));
                }
            }
            if best.is_some_and(|(agreement, _)| agreement.all == others * (others + 1) / 2) {
                break;
            }
        }
        let has_winner = first.rank < second.rank && !table.decided_by_lot;
        Ok(best.map(|(agreement, id)| Self {
            id,
            table: table.position,
            decides: has_winner && agreement.with_winner == others,
        }))
    }
}
