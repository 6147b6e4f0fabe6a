//! A class list: its preview, with a role for each column, and then its import.

use askama::Template;
use base64::prelude::{BASE64_URL_SAFE_NO_PAD as BASE64, Engine};
use stallmanite_arena::{Column, Error, ImportOptions, ImportedUser, Paging};
use stallmanite_cause::cause;

use super::users::{self, Passwords};
use crate::context::Context;
use crate::failure::Answer;
use crate::form::{Form, Posted};

#[derive(Template)]
#[template(path = "admin/class_list.html")]
struct Preview<'a> {
    v: &'a Context,
    /// The file itself, which the form sends again: nothing is stored before the import.
    list: String,
    columns: Vec<Column>,
    roles: Vec<&'static str>,
    contests: Vec<(String, String)>,
    accounts: Vec<ImportedUser>,
}

/// Before the first preview, the titles decide. After it, the form does.
fn options(form: &Form) -> Result<ImportOptions, Error> {
    let (contest, dry_run) = (form.text("contest"), Some(form.action() != "import"));
    let mut options = ImportOptions { contest, dry_run, ..Default::default() };
    if form.text("list").is_none() {
        return Ok(options);
    }
    let confirmed: Vec<_> = form.family("confirm.").map(|(login, _)| login).collect();
    options.confirm = Some(confirmed.join(","));
    options.move_teams = Some(form.checked("move_teams"));
    let groups: Vec<_> = form.family("group.").map(|(kind, _)| kind).collect();
    options.team_groups = Some(groups.join(",")).filter(|it| !it.is_empty());
    let header = form.checked("header");
    options.header = Some(header);
    for (role, column) in [
        ("login", &mut options.login),
        ("name", &mut options.name),
        ("first_name", &mut options.first_name),
        ("last_name", &mut options.last_name),
        ("email", &mut options.email),
        ("student_id", &mut options.student_id),
        ("team", &mut options.team),
    ] {
        let mut chosen = form.family("role.").filter(|&(_, chosen)| chosen == role);
        *column = Some(chosen.next().map_or("", |(number, _)| number).to_owned());
        if chosen.next().is_some() {
            return Err(Error::invalid(role, cause!("role-twice", "is the role of two columns")));
        }
    }
    Ok(options)
}

pub async fn act(Posted { context, mut files }: Posted) -> Answer {
    let file = files.remove("file").map(|file| file.bytes);
    crate::once::run(context, |v| answer(v, file)).await
}

async fn answer(mut v: Context, file: Option<Vec<u8>>) -> Answer {
    let Some(file) = file.or_else(|| BASE64.decode(v.form.text("list")?).ok()) else {
        v.refuse(Error::invalid("file", cause!("choose-list", "choose a CSV or .xlsx file")))?;
        return users::list(v).await;
    };
    let (options, clash) = match options(&v.form) {
        Ok(options) => (options, None),
        Err(clash) => (ImportOptions { dry_run: Some(true), ..Default::default() }, Some(clash)),
    };
    let import = match v.arena.entries.import_class(&v.caller, &file, &options).await {
        Ok(import) => import,
        Err(error) => {
            v.refuse(error)?;
            return users::list(v).await;
        }
    };
    let accounts = match clash.map_or(import.accounts, Err) {
        Ok(accounts) if options.dry_run == Some(false) => {
            return v.render(Passwords::new(&v, accounts)?);
        }
        Ok(accounts) => accounts,
        Err(error) => {
            v.refuse(error)?;
            // A row that only lacks its confirmation must still show its box.
            let rehearsal = ImportOptions { dry_run: Some(true), ..options.clone() };
            let rows = v.arena.entries.import_class(&v.caller, &file, &rehearsal).await?.accounts;
            rows.ok().filter(|rows| rows.iter().any(|row| row.self_made)).unwrap_or_default()
        }
    };
    v.form.suggest("header", import.header);
    for (number, column) in (1..).zip(&import.columns) {
        v.form.suggest(&format!("role.{number}"), column.role.name());
    }
    v.render(Preview {
        v: &v,
        list: BASE64.encode(file),
        columns: import.columns,
        roles: options.roles().into_iter().map(|(role, _)| role.name()).collect(),
        contests: contest_choices(&v).await?,
        accounts,
    })
}

/// The contests that a class can be enrolled in, after the choice of none.
pub(super) async fn contest_choices(v: &Context) -> Result<Vec<(String, String)>, Error> {
    let contests =
        v.arena.people.contests(&v.caller, Some(false), &Paging::first(100)).await?.items;
    let none = (String::new(), v.t("import-no-contest").to_string());
    Ok([none].into_iter().chain(contests.into_iter().map(|it| (it.slug, it.name))).collect())
}
