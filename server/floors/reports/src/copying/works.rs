//! What Copying compares: the contest's entries, and what they could have been copied from.

use std::collections::BTreeSet;

use chrono::{DateTime, Utc};
use sha2::{Digest, Sha256};
use sqlx::PgConnection;
use stallmanite_entries::bots::{Entrant, Field};
use stallmanite_entries::sources::{self, Source};
use stallmanite_entries::store;
use stallmanite_ground::threads::blocking;
use stallmanite_kit::{BotFiles, Starter, games};
use stallmanite_people::access::Access;
use stallmanite_people::caller::{HOUSE_ID, HOUSE_LOGIN};
use stallmanite_people::contests::ContestRow;
use stallmanite_people::packages::house_bots;
use stallmanite_referee::Description;
use stallmanite_types::{NamedFile, Result};

use super::similarity::{File, Fingerprint};
use super::tokens::Syntax;
use crate::Reports;

/// How many of a contest's latest packages are searched for a library that was given out.
const LIBRARIES: i64 = 20;

/// One version of a bot.
#[derive(Hash)]
pub(super) struct Work {
    /// A bot's name; `late:NAME` for its late work; `house:NAME`; `opponent:NAME` for a milestone's that no longer counts here; or
    /// `SLUG:NAME` in a contest that this one was copied from.
    pub label: String,
    pub owner: String,
    pub version: i32,
    pub sha256: [u8; 32],
    /// `None` unless it is a contestant's here. A team's own bots may be as alike as it pleases.
    pub entry_id: Option<i64>,
    pub disqualified: bool,
    /// False in an earlier contest whose staff the caller is not among, and for a secret house bot
    /// unless the caller is an admin.
    pub readable: bool,
    origin: Origin,
}

#[derive(Hash)]
enum Origin {
    Version(i64),
    /// By its name.
    House(String),
}

/// A work's files of code.
pub(super) struct Code {
    pub files: Vec<File>,
    /// As in [`Source`].
    pub built: bool,
    /// Whether it has data files too, which are not compared.
    pub has_data: bool,
    pub uploaded_at: DateTime<Utc>,
}

impl Work {
    /// The contestants' come first.
    pub async fn all(db: &mut PgConnection, contest: &Access) -> Result<Vec<Self>> {
        let own = Field::for_marks(db, contest).await?.all().into_iter();
        let mut works = Vec::from_iter(own.filter(|it| it.owner_id != HOUSE_ID).map(Self::of));
        works.sort_by_key(|work| work.entry_id.is_none());
        let opponents = sqlx::query_scalar(
            "SELECT DISTINCT unnest(opponents) FROM milestones WHERE contest_id = $1 ORDER BY 1",
        );
        let mut opponents: Vec<i64> = opponents.bind(contest.id).fetch_all(&mut *db).await?;
        opponents.retain(|&id| {
            !works.iter().any(|work| matches!(work.origin, Origin::Version(own) if own == id))
        });
        for entrant in Entrant::in_order(db, &opponents)
            .await?
            .into_iter()
            .filter(|it| it.owner_id != HOUSE_ID)
        {
            works.push(Self {
                label: format!("opponent:{}", entrant.bot),
                entry_id: None,
                ..Self::of(entrant)
            });
        }
        let game = contest.ruleset.game()?;
        for bot in house_bots(db, &contest.ruleset).await? {
            works.push(Self {
                label: format!("{HOUSE_LOGIN}:{}", bot.name),
                owner: HOUSE_LOGIN.into(),
                version: 1,
                sha256: Sha256::digest(&bot.module).into(),
                entry_id: None,
                disqualified: false,
                readable: !contest.is_denied_house_bot(&game, HOUSE_ID, &bot.name),
                origin: Origin::House(bot.name),
            });
        }
        let earlier = sqlx::query_scalar(
            "WITH RECURSIVE line AS (
                 SELECT id, slug, copied_from FROM contests WHERE id = $1
                 UNION ALL
                 SELECT c.id, c.slug, c.copied_from FROM contests c JOIN line ON c.id = line.copied_from)
             SELECT slug FROM line WHERE id <> $1",
        );
        let earlier: Vec<String> = earlier.bind(contest.id).fetch_all(&mut *db).await?;
        for slug in earlier {
            let row = ContestRow::unguarded(db, &slug).await?;
            let entrants = Field::for_marks(db, &row).await?.all();
            let readable =
                Access::of(db, contest.caller(), row).await?.is_some_and(|it| it.is_staff());
            for entrant in entrants.into_iter().filter(|it| it.owner_id != HOUSE_ID) {
                let (label, owner) = match readable {
                    true => (format!("{slug}:{}", label(&entrant)), entrant.owner.clone()),
                    false => (format!("earlier:{}", entrant.bot_id), String::new()),
                };
                works.push(Self {
                    label,
                    owner,
                    readable,
                    entry_id: None,
                    disqualified: false,
                    ..Self::of(entrant)
                });
            }
        }
        Ok(works)
    }

    fn of(entrant: Entrant) -> Self {
        Self {
            label: label(&entrant),
            owner: entrant.owner,
            version: entrant.version,
            sha256: entrant.sha256,
            entry_id: entrant.competes.then_some(entrant.entry_id),
            disqualified: entrant.disqualified,
            readable: true,
            origin: Origin::Version(entrant.version_id),
        }
    }

    /// `game` has its package's files.
    pub async fn code(
        &self,
        reports: &Reports,
        contest: &ContestRow,
        game: &Description,
    ) -> Result<Code> {
        let id = match &self.origin {
            Origin::Version(id) => *id,
            Origin::House(name) => {
                return Ok(Code {
                    files: house_code(game, name),
                    built: true,
                    has_data: false,
                    uploaded_at: contest.created_at,
                });
            }
        };
        let at = sqlx::query_scalar("SELECT uploaded_at FROM versions WHERE id = $1");
        let uploaded_at = at.bind(id).fetch_one(&mut *reports.db.connection().await?).await?;
        let Some(source) = Source::of_version(&reports.entries, id).await? else {
            return Ok(Code { files: Vec::new(), built: false, has_data: false, uploaded_at });
        };
        let (built, has_data) = (source.built, source.files.iter().any(|file| !file.is_text));
        let files = if built && !source.files.is_empty() {
            let texts = Vec::from_iter(source.files.into_iter().filter(|file| file.is_text));
            store::read_files(&mut *reports.db.connection().await?, &texts).await?
        } else {
            source.unpacked(&reports.entries).await?
        };
        let files = blocking(move || code(files, built)).await?;
        Ok(Code { files, built, has_data, uploaded_at })
    }
}

fn label(entrant: &Entrant) -> String {
    [if entrant.days_late > 0 { super::LATE } else { "" }, &entrant.bot].concat()
}

/// A built-in game's house bots come without their source.
fn house_code(game: &Description, name: &str) -> Vec<File> {
    let all = game.package().into_iter().flat_map(|package| package.files_in("bots/"));
    let is_its = |path: &str| {
        let top = path.split_once('/').or(path.rsplit_once('.'));
        top.is_some_and(|(top, _)| top == name) && Syntax::of(path).is_some()
    };
    let own = all.filter(|(path, _)| is_its(path));
    code(own.map(|(path, bytes)| (path.into(), bytes.into())).collect(), true)
}

/// Any file of a source that was `built` may be what plays. Another may come with a build's leavings.
fn code(files: Vec<(String, Vec<u8>)>, built: bool) -> Vec<File> {
    let alone = files.len() == 1;
    let file = |(name, bytes): (String, Vec<u8>)| {
        let left = !built && name.split('/').any(|folder| folder == "target");
        (alone || is_code(&name) && !left).then_some(())?;
        Some((name, stallmanite_text::decode(&bytes)?.replace("\r\n", "\n")))
    };
    files.into_iter().filter_map(file).collect()
}

fn is_code(path: &str) -> bool {
    Syntax::of(path).is_some() || BotFiles::is_source(path) && !path.ends_with(".toml")
}

/// The code of the game's library, in each version that the contest has had: a student may have
/// pasted any of them.
pub(super) async fn libraries(reports: &Reports, contest: &ContestRow) -> Result<Vec<File>> {
    let query = sqlx::query_scalar(
        "SELECT sha256 FROM contest_packages JOIN game_packages ON sha256 = package
         WHERE contest_id = $1 ORDER BY sha256 = $2 DESC, version DESC LIMIT $3",
    );
    let query = query.bind(contest.id).bind(contest.ruleset.package).bind(LIBRARIES);
    let packages: Vec<[u8; 32]> = query.fetch_all(&mut *reports.db.connection().await?).await?;
    let mut files = BTreeSet::new();
    for sha256 in packages {
        let query = sqlx::query_scalar("SELECT zip FROM game_packages WHERE sha256 = $1");
        let zip: Vec<u8> =
            query.bind(sha256).fetch_one(&mut *reports.db.connection().await?).await?;
        let read = move || {
            let package = games::read_zip(&zip).ok();
            let all = package.iter().flat_map(|package| package.library());
            let sources = all.filter(|(path, _)| is_code(path));
            code(sources.map(|(path, bytes)| (path.into(), bytes.into())).collect(), true)
        };
        files.extend(blocking(read).await?);
    }
    Ok(Vec::from_iter(files))
}

/// The contest's description and announcements, in which staff may hand out code.
pub(super) async fn handouts(db: &mut PgConnection, contest: &ContestRow) -> Result<Vec<String>> {
    let query =
        sqlx::query_scalar("SELECT text FROM announcements WHERE contest_id = $1 ORDER BY id");
    let mut texts: Vec<String> = query.bind(contest.id).fetch_all(db).await?;
    texts.push(contest.description.clone());
    Ok(texts)
}

/// The code that everyone was given: the `library`, the starters, and what is in the handouts and the
/// rules' page.
pub(super) fn given(
    game: &Description,
    library: Vec<File>,
    mut handouts: Vec<String>,
) -> Fingerprint {
    let languages = Starter::languages(game.abi()).into_iter();
    let zips = languages.filter_map(|language| Starter::download_for(game, language));
    let mut files: Vec<File> = zips
        .flat_map(|(name, bytes)| code(sources::unpack(NamedFile { name, bytes }, false), true))
        .chain(library)
        .collect();
    let pages = |language| game.package()?.rules_page(language);
    handouts.extend(["en", "fr"].into_iter().filter_map(pages));
    // Prose does no harm, so all is read as code, and in each syntax: a fence may name none.
    for part in handouts.iter().flat_map(|text| text.split("```")) {
        files.extend(["a.py", "a.js", "a.rs"].map(|path| (path.to_owned(), part.to_owned())));
    }
    Fingerprint::of(&files, &Fingerprint::default())
}
