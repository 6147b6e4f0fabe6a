//! Entries that resemble each other, a house bot or an earlier year's: a lead for a person, which
//! changes no result.

mod similarity;
mod tokens;
mod works;

use std::collections::{BTreeMap, HashMap, HashSet};
use std::hash::{DefaultHasher, Hash, Hasher};

use sha2::{Digest, Sha256};
use stallmanite_ground::text;
use stallmanite_ground::threads::blocking;
use stallmanite_people::access::Access;
use stallmanite_people::caller::Caller;
use stallmanite_types::{ComparedFile, ComparedSource, Error, Likeness, Resemblance, Result};
use tokio::sync::Mutex;

use crate::Reports;
use similarity::Fingerprint;
use works::{Code, Work};

/// What stands before the name of a bot's late work.
pub(crate) const LATE: &str = "late:";
/// The most similar pairs that are listed.
const MOST_PAIRS: usize = 500;

/// Each contest's last findings, with a hash of all that they follow from. The marks' page asks for
/// them at every change.
#[derive(Default)]
pub(crate) struct Findings(Mutex<HashMap<i64, (u64, Vec<Resemblance>)>>);

/// What is kept of a work while the others are read.
struct Summary {
    /// Of its files of code, whatever their names.
    texts: Vec<[u8; 32]>,
    print: Fingerprint,
    /// What plays is nothing but what everyone was given.
    untouched: bool,
}

impl Summary {
    fn of(Code { files, built, has_data, .. }: &Code, given: &Fingerprint) -> Self {
        let mut texts: Vec<[u8; 32]> =
            files.iter().map(|(_, text)| Sha256::digest(text).into()).collect();
        texts.sort();
        let print = Fingerprint::of(files, given);
        let untouched = *built && !has_data && !files.is_empty() && print.is_all_given();
        Self { texts: if print.is_all_given() { Vec::new() } else { texts }, print, untouched }
    }
}

impl Reports {
    /// What is the same or nearly so among the versions that count. For staff.
    pub async fn resemblances(&self, caller: &Caller, slug: &str) -> Result<Vec<Resemblance>> {
        let mut db = self.db.connection().await?;
        let contest = Access::for_staff(&mut db, caller, slug).await?;
        let works = Work::all(&mut db, &contest).await?;
        let handouts = works::handouts(&mut db, &contest).await?;
        drop(db);
        let mut inputs = DefaultHasher::new();
        (&works, &handouts, contest.ruleset.package).hash(&mut inputs);
        let inputs = inputs.finish();

        let mut kept = self.copying.0.lock().await;
        if let Some((_, found)) = kept.get(&contest.id).filter(|(from, _)| *from == inputs) {
            return Ok(found.clone());
        }
        let game = self.people.with_files(contest.ruleset.game()?).await?;
        let (for_given, library) = (game.clone(), works::libraries(self, &contest).await?);
        let mut given = blocking(move || works::given(&for_given, library, handouts)).await?;
        let mut summaries = Vec::new();
        for work in &works {
            let code = work.code(self, &contest, &game).await?;
            let summary;
            (summary, given) = blocking(move || (Summary::of(&code, &given), given)).await?;
            summaries.push(summary);
        }
        let found = blocking(move || resemblances(&works, &summaries)).await?;
        kept.insert(contest.id, (inputs, found.clone()));
        Ok(found)
    }

    /// The sources of two bots that [`Self::resemblances`] names, with the lines that they share.
    /// For staff.
    pub async fn compare(
        &self,
        caller: &Caller,
        slug: &str,
        names: [&str; 2],
    ) -> Result<Vec<ComparedSource>> {
        let mut db = self.db.connection().await?;
        let contest = Access::for_staff(&mut db, caller, slug).await?;
        let works = Work::all(&mut db, &contest).await?;
        let handouts = works::handouts(&mut db, &contest).await?;
        drop(db);
        let game = self.people.with_files(contest.ruleset.game()?).await?;
        let mut pair = Vec::new();
        for name in names.map(|name| text::fold(name.trim())) {
            let work = works.iter().find(|work| text::fold(&work.label) == name);
            let work = work.ok_or(Error::NotFound("bot"))?;
            if !work.readable {
                return Err(Error::AdminOnly);
            }
            let Code { files, built, uploaded_at, .. } = work.code(self, &contest, &game).await?;
            let (bot, owner, version) = (work.label.clone(), work.owner.clone(), work.version);
            let side = ComparedSource {
                bot,
                owner,
                version,
                uploaded_at,
                source_built: built,
                files: Vec::new(),
            };
            pair.push((side, files));
        }
        let library = works::libraries(self, &contest).await?;
        blocking(move || compare(pair, &works::given(&game, library, handouts))).await
    }
}

fn resemblances(works: &[Work], summaries: &[Summary]) -> Vec<Resemblance> {
    let flag = |kind, alike: &[usize], share| {
        let alike = || alike.iter().map(|&at| &works[at]);
        let first = alike().next()?.entry_id;
        alike().any(|work| work.entry_id != first).then_some(())?;
        let (bots, owners) = alike().map(|work| (work.label.clone(), work.owner.clone())).unzip();
        let disqualified =
            alike().filter(|work| work.disqualified).map(|work| work.label.clone()).collect();
        Some(Resemblance { kind, bots, owners, share, disqualified })
    };
    let (mut modules, mut sources) = (BTreeMap::<_, Vec<_>>::new(), BTreeMap::<_, Vec<_>>::new());
    for (at, summary) in summaries.iter().enumerate().filter(|(_, summary)| !summary.untouched) {
        modules.entry(works[at].sha256).or_default().push(at);
        if !summary.texts.is_empty() {
            sources.entry(&summary.texts).or_default().push(at);
        }
    }
    let mut found: Vec<_> =
        modules.values().filter_map(|same| flag(Likeness::SameModule, same, 1.0)).collect();
    let told: HashSet<_> = found.iter().map(|same| same.bots.clone()).collect();
    let same_source = sources.values().filter_map(|same| flag(Likeness::SameSource, same, 1.0));
    found.extend(same_source.filter(|same| !told.contains(&same.bots)));

    // The first of equal sources stands for them all.
    let mut distinct: Vec<usize> = sources.values().map(|same| same[0]).collect();
    distinct.sort();
    let prints: Vec<_> = distinct.iter().map(|&at| &summaries[at].print).collect();
    let mut pairs = similarity::similar_pairs(&prints);
    pairs.sort_by(|a, b| b.2.total_cmp(&a.2));
    let similar = |(a, b, share): (usize, usize, f64)| {
        flag(Likeness::SimilarSource, &[distinct[a], distinct[b]], share)
    };
    found.extend(pairs.into_iter().filter_map(similar).take(MOST_PAIRS));
    found
}

fn compare(
    pair: Vec<(ComparedSource, Vec<similarity::File>)>,
    given: &Fingerprint,
) -> Vec<ComparedSource> {
    let prints: Vec<_> = pair.iter().map(|(_, files)| Fingerprint::of(files, given)).collect();
    let side = |(at, (side, files)): (usize, (_, Vec<_>))| {
        let shared = prints[at].shared_lines(&prints[1 - at]);
        let file = |(index, (path, text)): (u32, _)| {
            let lines = shared.range((index, 0)..(index + 1, 0)).map(|&(_, line)| line);
            ComparedFile { path, text, shared_lines: lines.collect() }
        };
        let mut files: Vec<_> = (0..).zip(files).map(file).collect();
        files.sort_by_key(|file| std::cmp::Reverse(file.shared_lines.len()));
        ComparedSource { files, ..side }
    };
    pair.into_iter().enumerate().map(side).collect()
}
