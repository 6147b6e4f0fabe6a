//! A tournament as a caller may see it.

use std::collections::{BTreeSet, HashMap};
use std::ops::{Deref, Range};
use std::sync::Arc;

use stallmanite_entries::bots::Entrant;
use stallmanite_entries::entries::Roster;
use stallmanite_formats::{self as formats, Pairing};
use stallmanite_ground::streaming::{Chunks, Spool};
use stallmanite_ground::threads::blocking;
use stallmanite_people::access::Access;
use stallmanite_people::caller::Caller;
use stallmanite_types::{
    Authors, Bye, Group, Result, Standing, TeamLineup, Tournament, TournamentMatch,
};

use super::TournamentRow;
use super::history::{Held, History, catch_up};
use super::overview::{Overview, RoundProgress, is_league};
use super::standings::Ranking;
use crate::Competitions;

const UPCOMING_SHOWN: usize = 1000;

/// A tournament, from which to take only the tables that are wanted.
///
/// It stands for an outline, which has the standings, the groups and a knockout's tables, but not the
/// tables and byes of a league or group stage: those can number hundreds of thousands.
pub struct TournamentView {
    outline: Tournament,
    format: formats::Tournament,
    entrants: Vec<Entrant>,
    history: Arc<History>,
    overview: Arc<Overview>,
}

impl Deref for TournamentView {
    type Target = Tournament;

    fn deref(&self) -> &Tournament {
        &self.outline
    }
}

impl Competitions {
    /// A tournament with its standings and matches. All but staff see revealed rounds only.
    pub async fn tournament(&self, caller: &Caller, id: i64) -> Result<Tournament> {
        let view = self.tournament_view(caller, id).await?;
        blocking(move || view.whole()).await
    }

    /// [`Self::tournament`] as JSON, which is written once for all who see the same.
    pub async fn tournament_json(&self, caller: &Caller, id: i64) -> Result<Chunks> {
        let view = self.tournament_view(caller, id).await?;
        // In a task of its own, so that a client who hangs up does not let the next start again.
        let write = tokio::spawn(async move {
            let overview = view.overview.clone();
            let mut last = overview.json.lock().await;
            if let Some((_, json)) = last.as_ref().filter(|(seen, _)| *seen == view.outline) {
                return Ok(json.clone().chunks());
            }
            let (json, outline) =
                blocking(move || (Spool::json(&view.whole()), view.outline)).await?;
            Ok(last.insert((outline, json?)).1.clone().chunks())
        });
        write.await.map_err(stallmanite_types::Error::internal)?
    }

    /// The same tournament, at a cost that does not grow with its number of matches.
    pub async fn tournament_view(&self, caller: &Caller, id: i64) -> Result<TournamentView> {
        let mut db = self.db.connection().await?;
        let (row, contest) = TournamentRow::seen_by(&mut db, caller, id).await?;
        let roster = Roster::of(&mut db, &contest).await?;
        let waiting_for_extensions =
            if contest.is_staff() { row.awaited_extensions(&mut db).await? } else { Vec::new() };
        drop(db);
        // Until its draw it has a plan, and no one to stand in it.
        let (history, overview, mut entrants) = match row.entrants.is_empty() {
            true => Default::default(),
            false => self.recall(&row, &contest).await?,
        };
        let lineup = |it: &mut Entrant| {
            let Authors { team, members, .. } =
                roster.authors(&contest, it.entry_id, it.public_login, &mut it.owner);
            (it.bot.clone(), TeamLineup { team, members })
        };
        let mut lineups: HashMap<_, _> = entrants.iter_mut().map(lineup).collect();
        let mut standings = ranking(&overview.ranking.standings, &entrants);
        standings.iter_mut().for_each(|line| line.lineup = lineups.remove(&line.bot));
        let (format, summary) = (row.format(), row.summary(&contest));
        let group = |(group, verdict): (u32, &formats::Verdict)| Group {
            group,
            standings: ranking(&verdict.standings, &entrants),
            advanced: names(&verdict.advanced, &entrants),
            decided_by_lot: verdict.by_lot,
        };
        let outline = Tournament {
            summary,
            seeding: entrants.iter().map(|entrant| entrant.bot.clone()).collect(),
            standings,
            matches: Vec::new(),
            upcoming: Vec::new(),
            byes: Vec::new(),
            groups: (1..).zip(&overview.ranking.groups).map(group).collect(),
            disqualified: Entrant::disqualified(&entrants),
            waiting_for_extensions,
        };
        let mut view = TournamentView { outline, format, entrants, history, overview };
        view.outline = view.with_rounds(|round| !is_league(round.stage));
        Ok(view)
    }

    /// No connection is held while another request reads the same tournament.
    pub(super) async fn up_to_date(&self, row: &TournamentRow) -> Result<Held> {
        let kept = self.histories.hold(row.id).await;
        if !kept.history.is_behind(row) {
            return Ok(kept);
        }
        let news = kept.history.news(&mut *self.db.snapshot().await?, row.id).await?;
        catch_up(kept, row, news).await
    }

    async fn recall(
        &self,
        row: &TournamentRow,
        contest: &Access,
    ) -> Result<(Arc<History>, Arc<Overview>, Vec<Entrant>)> {
        let mut kept = self.up_to_date(row).await?;
        let entrants = match &kept.entrants {
            Some((revision, entrants)) if *revision >= contest.board_revision => entrants.clone(),
            _ => {
                let read =
                    Entrant::in_order(&mut *self.db.connection().await?, &row.entrants).await?;
                kept.entrants.insert((contest.board_revision, read)).1.clone()
            }
        };
        let (history, last_round) = (kept.history.clone(), row.last_round_for(contest));
        if let Some(overview) = kept.overviews.get(&last_round) {
            return Ok((history, overview.clone(), entrants));
        }
        let format = row.format();
        let stored = Ranking::stored(&mut *self.db.connection().await?, row.id).await?;
        blocking(move || {
            let overview = Arc::new(Overview::of(&format, &history, last_round, stored));
            kept.overviews.insert(last_round, overview.clone());
            (history, overview, entrants)
        })
        .await
    }
}

impl TournamentView {
    /// The rounds that the caller may see, in order.
    pub fn rounds(&self) -> &[RoundProgress] {
        &self.overview.rounds
    }

    /// The outline, with the tables and byes of this round too.
    pub fn with_round(&self, number: u32) -> Tournament {
        self.with_rounds(|round| round.number == number || !is_league(round.stage))
    }

    /// How many tables its league or group stage has, in one round or in all.
    pub fn league_size(&self, round: Option<u32>) -> usize {
        self.league_places(round).len()
    }

    /// Some of those tables, by round and position.
    pub fn league(&self, round: Option<u32>, range: Range<usize>) -> Vec<TournamentMatch> {
        let places = self.league_places(round).iter().take(range.end).skip(range.start);
        places.map(|&at| self.table(at)).collect()
    }

    /// The byes of one round.
    pub fn byes_of(&self, round: u32) -> Vec<Bye> {
        self.places_of(round).filter_map(|at| self.bye(at)).collect()
    }

    /// The decided tables at which one of `these` bots met one of `those`.
    pub fn meetings(&self, these: &[&str], those: &[&str]) -> Vec<TournamentMatch> {
        let among = |names: &[&str]| -> Vec<bool> {
            self.entrants.iter().map(|entrant| names.contains(&&*entrant.bot)).collect()
        };
        let (these, those, mut places) = (among(these), among(those), BTreeSet::new());
        for (bot, own) in self.history.by_bot.iter().enumerate().filter(|&(bot, _)| these[bot]) {
            let shown = own.iter().map(|&at| at as usize).filter(|&at| at < self.overview.shown);
            places.extend(shown.filter(|&at| {
                self.pairing(at).bots.iter().any(|&other| other != bot && those[other])
            }));
        }
        places.into_iter().map(|at| self.table(at)).filter(|it| !it.results.is_empty()).collect()
    }

    /// The table that a match of this round is one seed of.
    pub fn table_of(&self, round: u32, match_id: i64) -> Option<TournamentMatch> {
        let at = self.places_of(round).find(|&at| self.history.match_ids[at].contains(&match_id));
        at.map(|at| self.table(at))
    }

    fn whole(&self) -> Tournament {
        let mut whole = self.with_rounds(|_| true);
        whole.upcoming.truncate(UPCOMING_SHOWN);
        whole
    }

    fn with_rounds(&self, wanted: impl Fn(&RoundProgress) -> bool) -> Tournament {
        let (mut matches, mut upcoming, mut byes) = (Vec::new(), Vec::new(), Vec::new());
        for round in self.rounds().iter().filter(|round| wanted(round)) {
            if round.decided + round.byes == 0 && upcoming.len() >= UPCOMING_SHOWN {
                continue;
            }
            for at in round.places.clone() {
                match self.bye(at).ok_or_else(|| self.table(at)) {
                    Ok(bye) => byes.push(bye),
                    Err(table) if table.results.is_empty() => upcoming.push(table),
                    Err(table) => matches.push(table),
                }
            }
        }
        Tournament { matches, upcoming, byes, ..self.outline.clone() }
    }

    fn places_of(&self, number: u32) -> Range<usize> {
        let round = self.rounds().binary_search_by_key(&number, |round| round.number);
        round.map_or(0..0, |at| self.rounds()[at].places.clone())
    }

    fn league_places(&self, round: Option<u32>) -> &[usize] {
        let places = round.map_or(0..usize::MAX, |round| self.places_of(round));
        let league = &self.overview.league;
        let before = |place: usize| league.partition_point(|&at| at < place);
        &league[before(places.start)..before(places.end)]
    }

    fn pairing(&self, at: usize) -> &Pairing {
        &self.history.meetings[at].pairing
    }

    fn bye(&self, at: usize) -> Option<Bye> {
        let pairing @ &Pairing { round, stage, table: position, .. } = self.pairing(at);
        let bye = || Bye { round, stage, position, bots: names(&pairing.bots, &self.entrants) };
        pairing.is_bye().then(bye)
    }

    fn table(&self, at: usize) -> TournamentMatch {
        let Pairing { round, table: position, stage, group, ref bots, .. } = *self.pairing(at);
        let verdict = self.format.verdict(&self.history.meetings[at]);
        let lines = if verdict.finished { &verdict.standings[..] } else { &[] };
        let results: Vec<_> = lines.iter().map(|it| self.entrants[it.bot].standing(it)).collect();
        TournamentMatch {
            round,
            stage,
            group: group.map(|group| group + 1),
            position,
            bots: match verdict.finished {
                true => results.iter().map(|line| line.bot.clone()).collect(),
                false => names(bots, &self.entrants),
            },
            advanced: names(&verdict.advanced, &self.entrants),
            results,
            tie_breaks: verdict.tie_breaks,
            decided_by_lot: verdict.by_lot,
            match_ids: self.history.match_ids[at].clone(),
        }
    }
}

fn names(bots: &[usize], entrants: &[Entrant]) -> Vec<String> {
    bots.iter().map(|&bot| entrants[bot].bot.clone()).collect()
}

/// Standings in which the disqualified share the last place, and the others move up.
fn ranking(lines: &[formats::Standing], entrants: &[Entrant]) -> Vec<Standing> {
    let (out, fair): (Vec<&formats::Standing>, Vec<_>) =
        lines.iter().partition(|line| entrants[line.bot].disqualified);
    let placed = |line: &formats::Standing, above: usize| Standing {
        rank: above as u32 + 1,
        ..entrants[line.bot].standing(line)
    };
    let first =
        fair.iter().map(|line| placed(line, fair.partition_point(|it| it.rank < line.rank)));
    first.chain(out.iter().map(|line| placed(line, fair.len()))).collect()
}
