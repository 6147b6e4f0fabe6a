//! The pages of `docs/`, served by the site.

use askama::Template;
use axum::extract::Path;
use axum::http::StatusCode;
use axum::http::header::{CACHE_CONTROL, CONTENT_TYPE};
use axum::response::{IntoResponse, Redirect, Response};
use rust_embed::Embed;
use stallmanite_arena::Error;

use crate::context::Context;
use crate::failure::Answer;
use crate::language::Language;
use crate::markdown::{self, Rendered};

#[derive(Embed)]
#[folder = "../../docs"]
struct Docs;

/// The pages for contestants, in reading order. The others are listed by name.
const FOR_CONTESTANTS: [&str; 11] = [
    "tutorial",
    "editor",
    "conveyor",
    "diplomacy",
    "api",
    "scripts",
    "viewer",
    "tuning",
    "time",
    "export",
    "command-line",
];

fn source(name: &str) -> Option<String> {
    String::from_utf8(Docs::get(&format!("{name}.md"))?.data.into_owned()).ok()
}

pub fn page(name: &str) -> Option<Rendered> {
    source(name).map(|text| markdown::render(&text))
}

/// A page's translation is `NAME.fr.md`. This gives the name and language of what a visitor reads.
fn in_language(name: &str, language: Language) -> (String, &'static str) {
    let translated = format!("{name}.{}", language.tag());
    match () {
        () if Docs::get(&format!("{translated}.md")).is_some() => (translated, language.tag()),
        () => (name.to_owned(), if name.ends_with(".fr") { "fr" } else { "en" }),
    }
}

/// A page in the list of them.
struct Listed {
    name: String,
    title: String,
    language: &'static str,
}

#[derive(Template)]
#[template(path = "manual.html")]
struct Manual<'a> {
    v: &'a Context,
    name: &'a str,
    page: Rendered,
    language: &'static str,
    /// Each group's key, and its pages.
    groups: [(&'static str, Vec<Listed>); 2],
}

pub async fn start() -> Redirect {
    Redirect::to("/docs/tutorial")
}

pub async fn show(Path(name): Path<String>, v: Context) -> Answer {
    let (file, language) = in_language(&name, v.language);
    let page = page(&file).ok_or(Error::NotFound("page"))?;
    let titled = |name: &str| {
        let (file, language) = in_language(name, v.language);
        let title = source(&file)?.lines().next()?.trim_start_matches("# ").replace('`', "");
        Some(Listed { name: name.to_owned(), title, language })
    };
    let is_other = |name: &&str| !FOR_CONTESTANTS.contains(name) && !name.contains('.');
    let other = |file: &str| titled(file.strip_suffix(".md").filter(is_other)?);
    let groups = [
        ("contestants", FOR_CONTESTANTS.into_iter().filter_map(titled).collect()),
        ("others", Docs::iter().filter_map(|file| other(&file)).collect()),
    ];
    v.render(Manual { v: &v, name: &name, page, language, groups })
}

pub async fn image(Path(name): Path<String>) -> Result<Response, StatusCode> {
    let file = Docs::get(&format!("images/{name}")).ok_or(StatusCode::NOT_FOUND)?;
    let headers =
        [(CONTENT_TYPE, file.metadata.mimetype()), (CACHE_CONTROL, "public, max-age=3600")];
    Ok((headers, file.data).into_response())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_french_tutorial_has_the_commands_code_and_links_of_the_english() {
        let [english, french] = ["tutorial", "tutorial.fr"].map(|name| {
            let text = source(name).unwrap();
            let code = text.split('`').skip(1).step_by(2);
            let links = text.split("](").skip(1).filter_map(|rest| rest.split(')').next());
            let links = links.filter(|link| !link.starts_with("tutorial"));
            code.chain(links).map(str::to_owned).collect::<Vec<_>>()
        });
        assert_eq!(english, french);
    }

    #[test]
    fn every_link_of_the_manual_leads_to_a_page_and_its_heading() {
        let mut links = 0;
        for name in Docs::iter().filter_map(|file| Some(file.strip_suffix(".md")?.to_owned())) {
            let html = page(&name).unwrap().html;
            for address in html.split("=\"/docs/").skip(1).filter_map(|rest| rest.split('"').next())
            {
                let (target, heading) = address.split_once('#').unwrap_or((address, ""));
                let has_heading = |it: Rendered| {
                    heading.is_empty() || it.html.contains(&format!("id=\"{heading}\""))
                };
                let exists = page(target).map_or(Docs::get(target).is_some(), has_heading);
                assert!(exists, "{name}.md links to {address}");
                links += 1;
            }
        }
        assert!(links > 20);
    }
}
