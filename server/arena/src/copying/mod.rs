//! Entries that resemble each other: a lead for a person, which changes no result.

mod similarity;
mod tokens;

use std::collections::{BTreeMap, HashSet};

use chrono::{DateTime, Utc};
use sha2::{Digest, Sha256};
use stallmanite_kit::Starter;

use crate::access::Access;
use crate::arena::blocking;
use crate::bots::{BotRow, Entrant, Field};
use crate::caller::HOUSE_ID;
use crate::{
    Arena, Caller, ComparedFile, ComparedSource, Error, Likeness, NamedFile, Resemblance, Result,
    sources,
};
use similarity::{File, Fingerprint};

/// The most similar pairs that are listed.
const MOST_PAIRS: usize = 500;

fn code(source: NamedFile) -> Vec<File> {
    let files = sources::unpack(source);
    let alone = files.len() == 1;
    let file = |NamedFile { name, bytes }| {
        let built = name.split('/').any(|folder| folder == "target" || folder == "node_modules");
        (alone || tokens::Syntax::of(&name).is_some() && !built).then_some(())?;
        Some((name, stallmanite_text::decode(&bytes)?.replace("\r\n", "\n")))
    };
    files.into_iter().filter_map(file).collect()
}

/// The code that everyone was given.
fn starters(game: &stallmanite_referee::Description) -> Fingerprint {
    let zips = Starter::language_names(game.abi())
        .into_iter()
        .filter_map(|it| Starter::download_for(game, it));
    let prints = zips.map(|(name, bytes)| {
        Fingerprint::of(&code(NamedFile { name, bytes }), &Fingerprint::default())
    });
    Fingerprint::union(prints)
}

struct Entry {
    entrant: Entrant,
    uploaded_at: DateTime<Utc>,
    /// The lowest account in its team. A team's own bots may be as alike as it pleases.
    team: i64,
    files: Vec<File>,
}

impl Arena {
    async fn entry(&self, contest_id: i64, entrant: Entrant) -> Result<Entry> {
        let (name, bytes, uploaded_at, team): (Option<_>, Option<_>, _, _) = sqlx::query_as(
            "SELECT source_name, source, uploaded_at, (SELECT min(id) FROM unnest(mates($2, $3)) id)
             FROM versions WHERE id = $1",
        )
        .bind(entrant.version_id)
        .bind(contest_id)
        .bind(entrant.owner_id)
        .fetch_one(&mut *self.connection().await?)
        .await?;
        let source = name.zip(bytes).map(|(name, bytes)| NamedFile { name, bytes });
        let files = blocking(|| source.map(code).unwrap_or_default()).await?;
        Ok(Entry { entrant, uploaded_at, team, files })
    }

    /// What is the same or nearly so among the versions that count. For staff.
    pub async fn resemblances(&self, caller: &Caller, slug: &str) -> Result<Vec<Resemblance>> {
        let mut db = self.connection().await?;
        let contest = Access::for_staff(&mut db, caller, slug).await?;
        let entrants = Field::handed_in(&mut db, &contest, Utc::now()).await?.all();
        drop(db);
        let mut entries = Vec::new();
        for entrant in entrants.into_iter().filter(|entrant| entrant.owner_id != HOUSE_ID) {
            entries.push(self.entry(contest.id, entrant).await?);
        }
        let game = self.with_files(contest.ruleset.game()?).await?;
        blocking(move || resemblances(&entries, &starters(&game))).await
    }

    /// The sources that count for two bots, with the lines that they share. For staff.
    pub async fn compare(
        &self,
        caller: &Caller,
        slug: &str,
        names: [&str; 2],
    ) -> Result<Vec<ComparedSource>> {
        let contest = Access::for_staff(&mut *self.connection().await?, caller, slug).await?;
        let field =
            Field::handed_in(&mut *self.connection().await?, &contest, Utc::now()).await?.all();
        let mut pair = Vec::new();
        for name in names {
            let bot = BotRow::find(&mut *self.connection().await?, &contest, name).await?;
            let entrant = field.iter().find(|each| each.bot_id == bot.id).cloned();
            pair.push(self.entry(contest.id, entrant.ok_or(Error::NotFound("bot"))?).await?);
        }
        let game = self.with_files(contest.ruleset.game()?).await?;
        blocking(move || compare(pair, &starters(&game))).await
    }
}

fn resemblances(entries: &[Entry], starters: &Fingerprint) -> Vec<Resemblance> {
    let flag = |kind, alike: &[&Entry], share| {
        let (bots, owners) =
            alike.iter().map(|it| (it.entrant.bot.clone(), it.entrant.owner.clone())).unzip();
        let apart = alike.iter().any(|entry| entry.team != alike[0].team);
        apart.then_some(Resemblance { kind, bots, owners, share })
    };
    let (mut modules, mut sources) = (BTreeMap::<_, Vec<_>>::new(), BTreeMap::<_, Vec<_>>::new());
    for entry in entries {
        modules.entry(entry.entrant.sha256).or_default().push(entry);
        let texts = entry.files.iter().map(|(_, text)| <[u8; 32]>::from(Sha256::digest(text)));
        let mut texts: Vec<_> = texts.collect();
        texts.sort();
        sources.entry(texts).or_default().push(entry);
    }
    sources.remove(&Vec::new());
    let mut found: Vec<_> =
        modules.values().filter_map(|same| flag(Likeness::SameModule, same, 1.0)).collect();
    let told: HashSet<_> = found.iter().map(|same| same.bots.clone()).collect();
    let same_source = sources.values().filter_map(|same| flag(Likeness::SameSource, same, 1.0));
    found.extend(same_source.filter(|same| !told.contains(&same.bots)));

    // The first of equal sources stands for them all.
    let mut distinct: Vec<&Entry> = sources.values().map(|same| same[0]).collect();
    distinct.sort_by_key(|entry| entry.entrant.bot_id);
    let prints: Vec<_> = distinct.iter().map(|it| Fingerprint::of(&it.files, starters)).collect();
    let mut pairs = similarity::similar_pairs(&prints);
    pairs.sort_by(|a, b| b.2.total_cmp(&a.2));
    let similar = |(a, b, share): (usize, usize, f64)| {
        flag(Likeness::SimilarSource, &[distinct[a], distinct[b]], share)
    };
    found.extend(pairs.into_iter().filter_map(similar).take(MOST_PAIRS));
    found
}

fn compare(pair: Vec<Entry>, starters: &Fingerprint) -> Vec<ComparedSource> {
    let prints: Vec<_> = pair.iter().map(|entry| Fingerprint::of(&entry.files, starters)).collect();
    let side = |(at, entry): (usize, Entry)| {
        let shared = prints[at].shared_lines(&prints[1 - at]);
        let file = |(index, (path, text))| {
            let lines = shared.range((index, 0)..(index + 1, 0)).map(|&(_, line)| line);
            ComparedFile { path, text, shared_lines: lines.collect() }
        };
        let mut files: Vec<_> = entry.files.into_iter().enumerate().map(file).collect();
        files.sort_by_key(|file| std::cmp::Reverse(file.shared_lines.len()));
        let Entrant { bot, owner, version, .. } = entry.entrant;
        ComparedSource { bot, owner, version, uploaded_at: entry.uploaded_at, files }
    };
    pair.into_iter().enumerate().map(side).collect()
}
