//! Making and changing contests.

use askama::Template;
use axum::Extension;
use axum::extract::Path;
use axum::response::Response;
use stallmanite_arena::{
    Check, CheckVerdict, Contest, ContestChanges, Error, GamePackage, NewContest, Page, Paging,
    Publication, SettingsCost, Visibility,
};
use stallmanite_kit::Language;
use stallmanite_operations::Operations;
use stallmanite_referee::{Description, Settings};

use super::settings;
use crate::context::Context;
use crate::failure::Answer;
use crate::form::{Form, Posted, unknown_action};

#[derive(Template)]
#[template(path = "admin/contests.html")]
struct Contests<'a> {
    v: &'a Context,
    contests: Page<Contest>,
    games: Vec<Description>,
    /// The checks of the server's health that it does not pass.
    troubles: Vec<Check>,
}

pub async fn list(Extension(operations): Extension<Operations>, v: Context) -> Answer {
    let mut troubles = operations.health(&v.arena.db).await?.checks;
    // A language that no one uses must not teach admins to overlook this notice.
    let is_optional = |check: &Check| matches!(check.subject, "compilers" | "confinement");
    troubles.retain(|check| check.verdict >= CheckVerdict::Warning && !is_optional(check));
    v.render(Contests {
        troubles,
        v: &v,
        contests: v.arena.people.contests(&v.caller, None, &v.paging(50)).await?,
        games: v.arena.people.offered_games(&v.caller).await?,
    })
}

#[derive(Template)]
#[template(path = "admin/contest.html")]
struct ContestForm<'a> {
    v: &'a Context,
    contest: Contest,
    game: Description,
    /// Of its package: each one's number and label.
    versions: Vec<(String, String)>,
    /// The hand-ins that the exports wait for.
    unchecked: i64,
    /// Of the change that was just sent, which is saved only once it is sent again.
    cost: Option<SettingsCost>,
}

#[derive(Template)]
#[template(path = "admin/new_contest.html")]
struct NewContestForm<'a> {
    v: &'a Context,
    game: Description,
    /// Those of its package that are stored, the newest first.
    versions: Vec<GamePackage>,
}

impl NewContestForm<'_> {
    fn is_chosen(&self, version: &GamePackage) -> bool {
        version.game.sha256() == self.game.sha256()
    }
}

pub async fn show_new(Path(game): Path<String>, mut v: Context) -> Answer {
    let game = v.game_named(&game).await?;
    if v.problem.is_none() {
        v.form.suggest("house_bots", true);
        v.form.suggest("ladder", true);
        v.form.suggest("show_owners", true);
        v.form.suggest("team_size", 1);
    }
    let versions = stored_versions(&v, game.name()).await?;
    // The stored manifest has the defaults that a contest gets.
    let stored = versions.iter().find(|version| version.game == game);
    let game = stored.map_or(game, |version| version.game.clone());
    settings::suggest(&mut v.form, &Settings::defaults(&game));
    v.render(NewContestForm { v: &v, game, versions })
}

/// What the visitor changed: in a new contest's form, everything.
fn read_changes(form: &Form, game: &Description) -> Result<ContestChanges, Error> {
    let text = |name| form.changed(name).then(|| form.text(name));
    let checked = |name| form.changed(name).then(|| form.checked(name));
    let time = |name| form.changed(name).then(|| form.time(name)).transpose();
    let number = |name| form.changed_number(name);
    let mut settings = settings::read(form, game)?;
    settings.retain(|key, _| form.changed(&format!("settings.{key}")));
    let private = form.value("visibility") == "members";
    let visibility = if private { Visibility::Members } else { Visibility::Public };
    let ticked = languages().into_iter().filter(|name| form.checked(&takes(name)));
    let ticked = Some(ticked.map(String::from).collect::<Vec<_>>()).filter(|it| !it.is_empty());
    Ok(ContestChanges {
        name: text("name").map(Option::unwrap_or_default),
        description: text("description").map(Option::unwrap_or_default),
        settings: Some(settings),
        house_bots: checked("house_bots"),
        ladder: checked("ladder"),
        ladder_games: number("ladder_games")?,
        opens_at: time("opens_at")?,
        deadline: time("deadline")?,
        late_until: time("late_until")?,
        late_penalty: form
            .changed("late_penalty")
            .then_some(form.decimal("late_penalty")?.unwrap_or(0.0)),
        join_code: text("join_code"),
        hidden: checked("hidden"),
        bots_per_user: number("bots_per_user")?,
        uploads_per_day: number("uploads_per_day")?,
        log_cap_mib: number("log_cap_mib")?,
        visibility: form.changed("visibility").then_some(visibility),
        show_owners: checked("show_owners"),
        team_size: number("team_size")?,
        languages: languages().iter().any(|name| form.changed(&takes(name))).then_some(ticked),
        source_only: checked("source_only"),
        game_version: form.number("game_version")?.filter(|_| form.changed("game_version")),
        reason: None,
        force: None,
    })
}

fn languages() -> [&'static str; 6] {
    Language::ALL.map(Language::name)
}

/// The name of a language's box.
fn takes(language: &str) -> String {
    format!("takes-{language}")
}

fn visibilities(v: &Context) -> Vec<(String, String)> {
    ["public", "members"].map(|name| (name.into(), v.name("visibility", name))).into()
}

async fn make(v: &Context, game: &str) -> Result<Contest, Error> {
    let given = read_changes(&v.form, &v.game_named(game).await?)?;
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
        late_until: given.late_until.flatten(),
        late_penalty: given.late_penalty,
        join_code: given.join_code.flatten(),
        hidden: given.hidden,
        bots_per_user: given.bots_per_user,
        uploads_per_day: given.uploads_per_day,
        log_cap_mib: given.log_cap_mib,
        visibility: given.visibility,
        show_owners: given.show_owners,
        team_size: given.team_size,
        languages: given.languages.flatten(),
        source_only: given.source_only,
        game_version: v.query.number("version")?,
    };
    v.arena.competitions.create_contest(&v.caller, contest).await
}

/// Goes to the page from which contestants are let in, and says how.
fn created(v: &Context, contest: &Contest) -> Response {
    let slug = &contest.slug;
    match (contest.visibility, &contest.join_code) {
        (Visibility::Members, _) => {
            v.done("private-contest", &format!("/admin/contests/{slug}/people"))
        }
        (_, Some(_)) => v.done("coded-contest", &format!("/contests/{slug}")),
        (_, None) => v.done("contest", &format!("/contests/{slug}")),
    }
}

pub async fn create(Path(game): Path<String>, Posted { context, .. }: Posted) -> Answer {
    crate::once::run(context, |v| answer_new(game, v)).await
}

async fn answer_new(game: String, mut v: Context) -> Answer {
    match make(&v, &game).await {
        Ok(contest) => return Ok(created(&v, &contest)),
        Err(error) => v.refuse(error)?,
    }
    show_new(Path(game), v).await
}

/// The form's fields as the contest has them now.
fn stored_fields(contest: &Contest) -> Form {
    let mut form = Form::default();
    settings::suggest(&mut form, &contest.game_settings());
    if let Some(package) = &contest.package {
        form.suggest("game_version", package.version);
    }
    let time =
        |time: Option<chrono::DateTime<_>>| time.map(|it| it.to_rfc3339()).unwrap_or_default();
    form.suggest("name", &contest.name);
    form.suggest("description", &contest.description);
    form.suggest("house_bots", contest.house_bots);
    form.suggest("ladder", contest.ladder);
    form.suggest("ladder_games", contest.ladder_games);
    form.suggest("opens_at", time(contest.opens_at));
    form.suggest("deadline", time(contest.deadline));
    form.suggest("late_until", time(contest.late_until));
    form.suggest("late_penalty", contest.late_penalty);
    form.suggest("join_code", contest.join_code.as_deref().unwrap_or_default());
    form.suggest("hidden", contest.hidden);
    let private = contest.visibility == Visibility::Members;
    form.suggest("visibility", if private { "members" } else { "public" });
    form.suggest("show_owners", contest.show_owners);
    form.suggest("team_size", contest.team_size);
    form.suggest("source_only", contest.source_only);
    for name in languages() {
        form.suggest(&takes(name), contest.languages.iter().flatten().any(|it| it == name));
    }
    form.suggest("bots_per_user", contest.bots_per_user);
    form.suggest("uploads_per_day", contest.uploads_per_day);
    form.suggest("log_cap_mib", contest.log_cap_mib);
    form
}

/// The newest first.
async fn stored_versions(v: &Context, game: &str) -> Result<Vec<GamePackage>, Error> {
    let mut packages = v.arena.people.game_packages(&v.caller, &Paging::first(1000)).await?.items;
    packages.retain(|it| it.name == game);
    Ok(packages)
}

/// The number and label of each stored version of a package.
pub(super) async fn versions(v: &Context, game: &str) -> Result<Vec<(String, String)>, Error> {
    let label = |it: &GamePackage| format!("{} ({})", it.version, it.uploaded_at.format("%F"));
    let stored = stored_versions(v, game).await?;
    Ok(stored.iter().map(|it| (it.version.to_string(), label(it))).collect())
}

pub async fn show(Path(slug): Path<String>, v: Context) -> Answer {
    form(slug, v, None).await
}

async fn form(slug: String, mut v: Context, cost: Option<SettingsCost>) -> Answer {
    let contest = v.arena.people.contest(&v.caller, &slug).await?;
    // A box left empty is not sent, so a refused form must not get the stored values back.
    if v.form.action() != "save" {
        v.form.open_on(&stored_fields(&contest));
    }
    settings::suggest(&mut v.form, &contest.game_settings());
    let (game, versions) = (contest.game_description().clone(), versions(&v, &contest.game).await?);
    let unchecked = v.arena.entries.unchecked_hand_ins(&v.caller, &slug).await?;
    v.render(ContestForm { v: &v, contest, game, versions, unchecked, cost })
}

/// Gives the cost of a change instead of saving it, unless the visitor has been shown that cost.
async fn save(v: &mut Context, slug: &str) -> Result<Option<SettingsCost>, Error> {
    let contest = v.arena.people.contest(&v.caller, slug).await?;
    v.form.catch_up(&stored_fields(&contest), v.language)?;
    let mut changes = read_changes(&v.form, contest.game_description())?;
    let rules = serde_json::json!([changes.settings, changes.game_version]).to_string();
    if v.form.value("costed") != rules {
        let cost = v.arena.competitions.settings_cost(&v.caller, slug, &changes).await?;
        if cost.ranked_games + cost.milestone_games > 0
            || !cost.refused.is_empty()
            || !cost.short_of_fuel.is_empty()
        {
            v.form.set("costed", rules);
            return Ok(Some(cost));
        }
    }
    changes.force = Some(true);
    v.arena.competitions.update_contest(&v.caller, slug, changes).await.map(|_| None)
}

async fn perform(v: &mut Context, slug: &str) -> Result<Option<SettingsCost>, Error> {
    match v.form.action() {
        "save" => save(v, slug).await,
        "publish" => {
            let request = Publication { bots: v.form.lines("bots"), reason: None };
            v.arena.competitions.publish(&v.caller, slug, request).await.map(|_| None)
        }
        _ => Err(unknown_action()),
    }
}

pub async fn act(Path(slug): Path<String>, Posted { context: mut v, .. }: Posted) -> Answer {
    match perform(&mut v, &slug).await {
        Ok(None) => return Ok(v.done("saved", &v.address)),
        Ok(cost) => return form(slug, v, cost).await,
        Err(error) => v.refuse(error)?,
    }
    show(Path(slug), v).await
}
