//! Making and changing contests.

use askama::Template;
use axum::extract::Path;
use serde_json::{Map, Value};
use stallmanite_arena::{
    ContestChanges, ContestDetails, ContestOptions, Error, NewContest, Page, Visibility,
};
use stallmanite_referee::{Game, Settings};

use crate::context::Context;
use crate::failure::Answer;
use crate::form::{Form, Posted, unknown_action, without_separators};
use crate::pages::contest::setting;

#[derive(Template)]
#[template(path = "admin/contests.html")]
struct Contests<'a> {
    v: &'a Context,
    contests: Page<ContestDetails>,
}

pub async fn list(v: Context) -> Answer {
    v.render(Contests {
        v: &v,
        contests: v.arena.contests_details(&v.caller, None, &v.paging(50)).await?,
    })
}

#[derive(Template)]
#[template(path = "admin/contest.html")]
struct ContestForm<'a> {
    v: &'a Context,
    contest: ContestDetails,
    setting_fields: Vec<String>,
    /// The hand-ins that the exports wait for.
    unchecked: i64,
}

#[derive(Template)]
#[template(path = "admin/new_contest.html")]
struct NewContestForm<'a> {
    v: &'a Context,
    game: Game,
    setting_fields: Vec<String>,
}

/// Fills in the settings' fields, and names them.
fn suggest_settings(form: &mut Form, settings: &Map<String, Value>) -> Vec<String> {
    let suggest = |(key, value)| {
        let field = format!("settings.{key}");
        form.suggest(&field, setting(value));
        field
    };
    settings.iter().map(suggest).collect()
}

/// A setting as people type it, put as the command line takes it: `250 000`, or a list as `12 8 4`.
fn plain_setting(key: &str, typed: &str) -> String {
    let listed =
        |&game| Settings::default_for(game).to_json().get(key).is_some_and(Value::is_array);
    if Game::ALL.iter().any(listed) {
        let items = typed.split(|c: char| c.is_whitespace() || c == ',');
        items.filter(|it| !it.is_empty()).collect::<Vec<_>>().join(",")
    } else {
        without_separators(typed)
    }
}

/// A blank setting asks for its default.
fn read_settings(form: &Form) -> Result<Map<String, Value>, Error> {
    let read = |(key, typed): (&str, &str)| {
        if typed.is_empty() {
            return Ok((key.to_owned(), Value::Null));
        }
        Settings::parse_assignment(&format!("{key}={}", plain_setting(key, typed)))
            .map_err(|refusal| Error::invalid(refusal.field, refusal.message))
    };
    form.family("settings.").map(read).collect()
}

pub async fn show_new(Path(game): Path<String>, mut v: Context) -> Answer {
    let game: Game = game.parse().map_err(|_| Error::NotFound("game"))?;
    if v.problem.is_none() {
        v.form.suggest("house_bots", true);
        v.form.suggest("ladder", true);
        v.form.suggest("show_owners", true);
        v.form.suggest("team_size", 1);
    }
    let setting_fields = suggest_settings(&mut v.form, &Settings::default_for(game).to_json());
    v.render(NewContestForm { v: &v, game, setting_fields })
}

/// What the visitor changed: in a new contest's form, everything.
fn read_changes(form: &Form) -> Result<ContestChanges, Error> {
    let text = |name| form.changed(name).then(|| form.text(name));
    let checked = |name| form.changed(name).then(|| form.checked(name));
    let time = |name| form.changed(name).then(|| form.time(name)).transpose();
    let number = |name| form.changed_number(name);
    let mut settings = read_settings(form)?;
    settings.retain(|key, _| form.changed(&format!("settings.{key}")));
    Ok(ContestChanges {
        name: text("name").map(Option::unwrap_or_default),
        description: text("description").map(Option::unwrap_or_default),
        settings: Some(settings),
        house_bots: checked("house_bots"),
        ladder: checked("ladder"),
        ladder_games: number("ladder_games")?,
        opens_at: time("opens_at")?,
        deadline: time("deadline")?,
        join_code: text("join_code"),
        hidden: checked("hidden"),
        bots_per_user: number("bots_per_user")?,
        uploads_per_day: number("uploads_per_day")?,
        log_cap_mib: number("log_cap_mib")?,
    })
}

const LANGUAGES: [&str; 6] = ["python", "javascript", "cpp", "c", "rust", "wasm"];

/// The name of a language's box.
fn takes(language: &str) -> String {
    format!("takes-{language}")
}

fn read_options(form: &Form) -> Result<ContestOptions, Error> {
    let mut options = ContestOptions::default();
    let private = form.value("visibility") == "members";
    let visibility = if private { Visibility::Members } else { Visibility::Public };
    options.visibility = form.changed("visibility").then_some(visibility);
    options.show_owners = form.changed("show_owners").then(|| form.checked("show_owners"));
    options.team_size = form.changed_number("team_size")?;
    options.source_only = form.changed("source_only").then(|| form.checked("source_only"));
    let ticked = LANGUAGES.into_iter().filter(|name| form.checked(&takes(name)));
    let ticked = Some(ticked.map(String::from).collect::<Vec<_>>()).filter(|it| !it.is_empty());
    options.languages = LANGUAGES.iter().any(|name| form.changed(&takes(name))).then_some(ticked);
    Ok(options)
}

fn visibilities(v: &Context) -> Vec<(String, String)> {
    ["public", "members"].map(|name| (name.into(), v.name("visibility", name))).into()
}

async fn make(v: &Context, game: &str) -> Result<ContestDetails, Error> {
    let given = read_changes(&v.form)?;
    let contest = NewContest {
        slug: v.form.text("slug").unwrap_or_default(),
        name: given.name.unwrap_or_default(),
        game: game.to_owned(),
        description: given.description,
        settings: given.settings,
        house_bots: given.house_bots,
        ladder: given.ladder,
        ladder_games: given.ladder_games,
        opens_at: given.opens_at.flatten(),
        deadline: given.deadline.flatten(),
        join_code: given.join_code.flatten(),
        hidden: given.hidden,
        bots_per_user: given.bots_per_user,
        uploads_per_day: given.uploads_per_day,
        log_cap_mib: given.log_cap_mib,
    };
    v.arena.create_contest_with(&v.caller, contest, read_options(&v.form)?).await
}

pub async fn create(Path(game): Path<String>, Posted { context: mut v, .. }: Posted) -> Answer {
    match make(&v, &game).await {
        Ok(contest) => return Ok(v.done("contest", &format!("/contests/{}", contest.slug))),
        Err(error) => v.refuse(error)?,
    }
    show_new(Path(game), v).await
}

/// The form's fields as the contest has them now.
fn stored_fields(contest: &ContestDetails) -> Form {
    let mut form = Form::default();
    suggest_settings(&mut form, &contest.settings);
    let time =
        |time: Option<chrono::DateTime<_>>| time.map(|it| it.to_rfc3339()).unwrap_or_default();
    form.suggest("name", &contest.name);
    form.suggest("description", &contest.description);
    form.suggest("house_bots", contest.house_bots);
    form.suggest("ladder", contest.ladder);
    form.suggest("ladder_games", contest.ladder_games);
    form.suggest("opens_at", time(contest.opens_at));
    form.suggest("deadline", time(contest.deadline));
    form.suggest("join_code", contest.join_code.as_deref().unwrap_or_default());
    form.suggest("hidden", contest.hidden);
    let private = contest.visibility == Visibility::Members;
    form.suggest("visibility", if private { "members" } else { "public" });
    form.suggest("show_owners", contest.show_owners);
    form.suggest("team_size", contest.team_size);
    form.suggest("source_only", contest.source_only);
    for name in LANGUAGES {
        form.suggest(&takes(name), contest.languages.iter().flatten().any(|it| it == name));
    }
    form.suggest("bots_per_user", contest.bots_per_user);
    form.suggest("uploads_per_day", contest.uploads_per_day);
    form.suggest("log_cap_mib", contest.log_cap_mib);
    form
}

pub async fn show(Path(slug): Path<String>, mut v: Context) -> Answer {
    let contest = v.arena.contest_details(&v.caller, &slug).await?;
    // A box left empty is not sent, so a refused form must not get the stored values back.
    if v.form.action() != "save" {
        v.form.open_on(&stored_fields(&contest));
    }
    let setting_fields = suggest_settings(&mut v.form, &contest.settings);
    let unchecked = v.arena.unchecked_hand_ins(&v.caller, &slug).await?;
    v.render(ContestForm { v: &v, contest, setting_fields, unchecked })
}

async fn perform(v: &mut Context, slug: &str) -> Result<(), Error> {
    match v.form.action() {
        "save" => {
            let stored = stored_fields(&v.arena.contest_details(&v.caller, slug).await?);
            v.form.catch_up(&stored, v.language)?;
            v.arena
                .update_contest_with(
                    &v.caller,
                    slug,
                    read_changes(&v.form)?,
                    read_options(&v.form)?,
                )
                .await
                .map(drop)
        }
        "publish" => v.arena.publish(&v.caller, slug).await.map(drop),
        _ => Err(unknown_action()),
    }
}

pub async fn act(Path(slug): Path<String>, Posted { context: mut v, .. }: Posted) -> Answer {
    match perform(&mut v, &slug).await {
        Ok(_) => return Ok(v.done("saved", &v.address)),
        Err(error) => v.refuse(error)?,
    }
    show(Path(slug), v).await
}

#[cfg(test)]
mod tests {
    use super::plain_setting;

    #[test]
    fn separators_group_thousands_in_a_number_and_part_the_items_of_a_list() {
        for typed in ["1500000", "1 500 000", "1,500,000", "1\u{a0}500\u{a0}000"] {
            assert_eq!(plain_setting("fuel", typed), "1500000");
        }
        assert_eq!(plain_setting("fuel", "1,5"), "1,5");
        assert_eq!(plain_setting("throw_intervals", "200 100, 4"), "200,100,4");
    }
}
