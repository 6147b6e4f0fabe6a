//! A game's rules, and how to start on it.

use askama::Template;
use axum::extract::Path;
use axum::http::header::{CACHE_CONTROL, CONTENT_TYPE};
use axum::response::IntoResponse;
use stallmanite_arena::{Contest, Error};
use stallmanite_kit::{Starter, house};
use stallmanite_referee::{Description, Registry, Settings};

use crate::context::Context;
use crate::failure::Answer;
use crate::prose::Markdown;

/// How to start on one game.
pub struct Primer {
    /// With its files, if it is a package.
    pub game: Description,
    /// The query that asks for this version of a package.
    pub version: String,
    /// A contest's, or the game's defaults.
    pub settings: Settings,
}

impl Primer {
    pub fn new(game: Description, version: Option<i32>) -> Self {
        let version = version.map(|it| format!("?version={it}")).unwrap_or_default();
        Self { settings: Settings::defaults(&game), game, version }
    }

    pub async fn of_contest(v: &Context, contest: &Contest) -> Result<Self, Error> {
        let game = v.arena.people.contest_game(&v.caller, &contest.slug).await?;
        let version = contest.package.as_ref().map(|package| package.version);
        Ok(Self { settings: contest.game_settings(), ..Self::new(game, version) })
    }

    pub fn languages(&self) -> Vec<stallmanite_kit::Language> {
        Starter::languages(self.game.abi())
    }

    /// What `stallmanite new` and `play` need to be told for this game.
    pub fn flag(&self) -> String {
        let is_default = self.game == *Registry::default_game();
        if is_default { String::new() } else { format!(" --game {}", self.game) }
    }

    /// Whom a new bot should meet first, as the command line names it.
    pub fn opponent(&self) -> String {
        house::first_opponent(&self.game).map_or("my-bot".into(), |name| format!("house:{name}"))
    }

    /// A package's own page.
    pub fn page(&self, v: &Context) -> Option<Markdown> {
        let text = self.game.package()?.rules_page(v.language.tag())?;
        let image = |path: &str| {
            let path = path.trim_start_matches("./").trim_start_matches("images/");
            format!("/rules/{}/images/{path}{}", self.game, self.version)
        };
        Some(Markdown::of_file(&text, image))
    }

    /// Its symbols, each with its meaning: a package's own, or the catalogue's.
    pub fn legend(&self, v: &Context) -> Vec<(String, String)> {
        let Some(manifest) = self.game.manifest() else { return v.legend(&self.game) };
        let rows = manifest.legend(v.language.tag()).into_iter();
        rows.map(|(symbol, means)| (symbol.into(), means.into())).collect()
    }

    /// The rules that the catalogue has, as headings and paragraphs.
    pub fn rules(&self, v: &Context) -> Vec<(String, String)> {
        let own = ["board", "turn", "collisions", "score", "end"];
        let keys = own.map(|part| format!("rules-{}-{part}", self.game));
        let keys = keys.into_iter().chain(["rules-fuel".into(), "rules-matches".into()]);
        let text = |key| v.language.message(key).text();
        keys.filter_map(|key| Some((text(format!("{key}-title"))?, text(key)?))).collect()
    }
}

#[derive(Template)]
#[template(path = "rules.html")]
struct RulesPage<'a> {
    v: &'a Context,
    primer: Primer,
}

pub async fn show(Path(game): Path<String>, v: Context) -> Answer {
    let primer = Primer::new(v.game_named(&game).await?, v.query.number("version")?);
    v.render(RulesPage { v: &v, primer })
}

/// A package's pictures are known by their content to be no SVG, and no page.
pub async fn image(Path((game, path)): Path<(String, String)>, v: Context) -> Answer {
    let game = v.game_named(&game).await?;
    let image = game.package().and_then(|package| package.image(&path));
    let (media_type, bytes) = image.ok_or(Error::NotFound("page"))?;
    let headers = [(CONTENT_TYPE, media_type), (CACHE_CONTROL, "private, no-cache")];
    Ok((headers, bytes.to_vec()).into_response())
}
