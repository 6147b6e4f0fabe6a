//! The games that a contest can play, and uploading one's own.

use askama::Template;
use stallmanite_arena::{Error, GamePackage, Paging};
use stallmanite_cause::{Cause, cause};
use stallmanite_referee::Description;

use crate::context::Context;
use crate::failure::Answer;
use crate::form::Posted;

#[derive(Template)]
#[template(path = "admin/games.html")]
struct Games<'a> {
    v: &'a Context,
    /// Each with its stored versions, the newest first.
    games: Vec<(Description, Vec<GamePackage>)>,
    /// The tracebacks of a refused upload.
    output: String,
    uploaded: Option<Uploaded>,
}

/// An upload that was accepted.
struct Uploaded {
    package: GamePackage,
    /// Whether the same files were a version already.
    known: bool,
    /// Its game's newest version.
    newest: i32,
    warnings: Vec<String>,
}

async fn stored(v: &Context) -> Result<Vec<GamePackage>, Error> {
    Ok(v.arena.people.game_packages(&v.caller, &Paging::first(1000)).await?.items)
}

async fn page(v: Context, output: String, uploaded: Option<Uploaded>) -> Answer {
    let mut stored = stored(&v).await?;
    let with_versions = |game: Description| {
        let versions = stored.extract_if(.., |it| it.name == game.name()).collect::<Vec<_>>();
        (game, versions)
    };
    let mut games: Vec<_> =
        v.arena.people.offered_games(&v.caller).await?.into_iter().map(with_versions).collect();
    games.sort_by_key(|(_, versions)| std::cmp::Reverse(versions.first().map(|it| it.uploaded_at)));
    v.render(Games { v: &v, games, output, uploaded })
}

pub async fn list(v: Context) -> Answer {
    page(v, String::new(), None).await
}

impl Uploaded {
    fn new(v: &Context, package: GamePackage, before: &[GamePackage]) -> Self {
        let versions = before.iter().filter(|it| it.name == package.name).map(|it| it.version);
        let worded = |it: &Cause| v.language.translate(it).unwrap_or_else(|| it.to_string());
        Self {
            known: before.iter().any(|it| it.sha256 == package.sha256),
            newest: versions.fold(package.version, i32::max),
            warnings: package.warnings.iter().map(worded).collect(),
            package,
        }
    }
}

pub async fn upload(Posted { context: mut v, mut files }: Posted) -> Answer {
    let before = stored(&v).await?;
    let (cause, output) = match files.remove("package") {
        None => (cause!("choose-package", "choose a zip of the game's folder"), String::new()),
        Some(zip) => match v.arena.people.upload_package(&v.caller, zip.bytes).await? {
            Ok(package) => {
                let uploaded = Uploaded::new(&v, package, &before);
                return page(v, String::new(), Some(uploaded)).await;
            }
            Err(refusal) => {
                let report = v.language.translate(&refusal.report);
                (refusal.cause, report.unwrap_or(refusal.findings.output))
            }
        },
    };
    v.refuse(Error::invalid("package", cause))?;
    page(v, output, None).await
}
