//! The form of a milestone, new or changed.

use askama::Template;
use axum::extract::Path;
use stallmanite_arena::{
    Contest, Error, Milestone, MilestoneChanges, NewMilestone, Paging, TournamentStatus,
};
use stallmanite_cause::cause;

use crate::context::Context;
use crate::failure::Answer;
use crate::form::{Form, Posted};

#[derive(Template)]
#[template(path = "admin/milestone.html")]
struct Edit<'a> {
    v: &'a Context,
    contest: Contest,
    /// `None` for a new one, which goes by rank.
    milestone: Option<Milestone>,
    tournaments: Vec<(String, String)>,
}

/// What the form says, whichever of its fields the page showed.
pub fn read(form: &Form) -> Result<NewMilestone, Error> {
    let missing = |field| Error::invalid(field, cause!("missing", "is missing"));
    let names = form.value("opponents").split(',').map(str::trim);
    let scale = match (form.decimal("scale_low")?, form.decimal("scale_high")?) {
        (None, None) => None,
        (low, high) => Some(vec![low.unwrap_or(0.0), high.unwrap_or(1.0)]),
    };
    Ok(NewMilestone {
        name: form.value("name").into(),
        opponents: names.filter(|name| !name.is_empty()).map(str::to_owned).collect(),
        seeds: form.number("seeds")?.unwrap_or(0),
        marks: form.decimal("marks")?.ok_or_else(|| missing("marks"))?,
        // The stored default must not stand in the way of a scale.
        pass: form.decimal("pass")?.filter(|_| scale.is_none() || form.changed("pass")),
        min_score: form.decimal("min_score")?,
        scale,
        by_rank: Some(!form.has("opponents")),
        tournament: form.number("tournament")?,
        places: form.decimals("places")?,
    })
}

fn stored_fields(milestone: &Milestone) -> Form {
    let text = |number: Option<f64>| number.map(|it| it.to_string()).unwrap_or_default();
    let (mut form, scale) = (Form::default(), milestone.scale.as_ref());
    form.suggest("name", &milestone.name);
    form.suggest("marks", milestone.marks);
    form.suggest("scale_low", text(scale.map(|it| it[0])));
    form.suggest("scale_high", text(scale.map(|it| it[1])));
    if milestone.by_rank {
        let places = milestone.places.iter().flatten().map(f64::to_string);
        form.suggest("places", Vec::from_iter(places).join("; "));
        form.suggest(
            "tournament",
            milestone.tournament.map(|it| it.to_string()).unwrap_or_default(),
        );
    } else {
        form.suggest("opponents", milestone.opponents.join(", "));
        form.suggest("seeds", milestone.seeds);
        form.suggest("pass", text(milestone.pass));
        form.suggest("min_score", text(milestone.min_score));
    }
    form
}

/// The milestone that the query names, if it names one.
async fn asked(v: &Context, slug: &str) -> Result<Option<Milestone>, Error> {
    let Some(id) = v.query.number::<i64>("id")? else { return Ok(None) };
    let mut all = v.arena.competitions.milestones(&v.caller, slug).await?.into_iter();
    all.find(|it| it.id == id).map(Some).ok_or(Error::NotFound("milestone"))
}

pub async fn show(Path(slug): Path<String>, mut v: Context) -> Answer {
    let contest = v.arena.people.contest(&v.caller, &slug).await?;
    let milestone = asked(&v, &slug).await?;
    if let Some(milestone) = &milestone {
        v.form.open_on(&stored_fields(milestone));
    }
    let chosen = milestone.as_ref().and_then(|it| it.tournament);
    let all =
        v.arena.competitions.tournaments(&v.caller, Some(&slug), &Paging::first(1000)).await?;
    let mut tournaments = vec![(String::new(), v.t("milestone-no-tournament").to_string())];
    for each in all.items {
        if each.status != TournamentStatus::Cancelled || Some(each.id) == chosen {
            let label = format!("#{} {}", each.id, each.name.unwrap_or_default());
            tournaments.push((each.id.to_string(), label));
        }
    }
    v.render(Edit { v: &v, contest, milestone, tournaments })
}

async fn save(v: &mut Context, slug: &str) -> Result<Milestone, Error> {
    let Some(old) = asked(v, slug).await? else {
        return v.arena.competitions.create_milestone(&v.caller, slug, read(&v.form)?).await;
    };
    v.form.catch_up(&stored_fields(&old), v.language)?;
    let new = read(&v.form)?;
    let freeze_anew = new.opponents != old.opponents || v.form.checked("newest_opponents");
    let changes = MilestoneChanges {
        name: Some(new.name),
        opponents: freeze_anew.then_some(new.opponents),
        seeds: Some(new.seeds),
        marks: Some(new.marks),
        pass: Some(new.pass),
        min_score: Some(new.min_score),
        scale: Some(new.scale),
        tournament: Some(new.tournament),
        places: Some(new.places),
        reason: None,
    };
    v.arena.competitions.update_milestone(&v.caller, slug, old.id, changes).await
}

pub async fn act(Path(slug): Path<String>, Posted { context: mut v, .. }: Posted) -> Answer {
    match save(&mut v, &slug).await {
        Ok(_) => return Ok(v.done("saved", &format!("/admin/contests/{slug}/marks"))),
        Err(error) => v.refuse(error)?,
    }
    show(Path(slug), v).await
}
