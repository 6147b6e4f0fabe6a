//! Accounts, and whether strangers may sign up.

use askama::Template;
use axum::extract::Path;
use base64::prelude::{BASE64_STANDARD, Engine};
use stallmanite_arena::{
    AccountChanges, AccountMerge, Error, ImportedUser, Page, PasswordReset, ServerSettingsChanges,
    User, WaitingSignOn, csv_table,
};

use crate::context::Context;
use crate::failure::Answer;
use crate::form::{Posted, unknown_action};
use crate::spreadsheet::localise;

#[derive(Template)]
#[template(path = "admin/users.html")]
struct Users<'a> {
    v: &'a Context,
    users: Page<User>,
    sign_up_open: bool,
    waiting: Vec<WaitingSignOn>,
    contests: Vec<(String, String)>,
}

pub async fn list(mut v: Context) -> Answer {
    let (search, contest) = (v.query.text("search"), v.query.value("contest").to_owned());
    v.form.suggest("contest", contest);
    let settings = v.arena.people.server_settings(&v.caller).await?;
    v.form.suggest("trusted_domains", settings.trusted_domains.join(", "));
    v.render(Users {
        v: &v,
        users: v.arena.people.users(&v.caller, search.as_deref(), &v.paging(200)).await?,
        sign_up_open: settings.sign_up_open,
        waiting: v.arena.people.waiting_sign_ons(&v.caller, None).await?,
        contests: super::class_list::contest_choices(&v).await?,
    })
}

/// Passwords are not stored, so this page is the only place where they are seen.
#[derive(Template)]
#[template(path = "admin/passwords.html")]
pub(super) struct Passwords<'a> {
    v: &'a Context,
    accounts: Vec<ImportedUser>,
    /// The same table as a file inside a link, since it cannot be asked for again.
    csv_address: Option<String>,
}

impl<'a> Passwords<'a> {
    pub fn new(v: &'a Context, accounts: Vec<ImportedUser>) -> Result<Self, Error> {
        let mailed = accounts.iter().any(|account| account.email.is_some());
        let row = |account: &ImportedUser| {
            let email = mailed.then(|| account.email.clone().unwrap_or_default());
            let name = account.real_name.clone().unwrap_or_default();
            let cells = [account.login.clone(), name, account.password.clone()?];
            Some(cells.into_iter().chain(email).collect())
        };
        let header =
            ["login", "real_name", "password"].into_iter().chain(mailed.then_some("email"));
        let rows: Vec<_> = accounts.iter().filter_map(row).collect();
        let table = localise(&csv_table(header, &rows)?, v.language)?;
        let address = format!("data:text/csv;base64,{}", BASE64_STANDARD.encode(table));
        Ok(Self { v, csv_address: (!rows.is_empty()).then_some(address), accounts })
    }
}

/// Gives the account that has a new password, if the action makes one.
async fn perform(v: &Context) -> Result<Option<ImportedUser>, Error> {
    let (arena, caller, login) = (&v.arena, &v.caller, v.form.value("login"));
    match v.form.action() {
        "reset" => {
            let real_name = arena.people.user(caller, login).await?.real_name;
            let new = arena.people.reset_password(caller, login, PasswordReset::default()).await?;
            let (login, password) = (new.login, Some(new.password));
            let account = ImportedUser { login, real_name, password, ..Default::default() };
            return Ok(Some(account));
        }
        action @ ("promote" | "demote") => {
            let changes = AccountChanges { admin: Some(action == "promote"), ..Default::default() };
            arena.entries.update_account(caller, login, changes).await?;
        }
        action @ ("open" | "close") => {
            let changes = ServerSettingsChanges {
                sign_up_open: Some(action == "open"),
                ..Default::default()
            };
            arena.people.set_server_settings(caller, changes).await?;
        }
        "trust" => {
            let domains = v.form.value("trusted_domains").split([',', ';', ' ']);
            let domains = domains.filter(|it| !it.is_empty()).map(str::to_owned).collect();
            let changes =
                ServerSettingsChanges { trusted_domains: Some(domains), ..Default::default() };
            arena.people.set_server_settings(caller, changes).await?;
        }
        "settle" => super::sign_ons::settle(v, None).await?,
        "delete" => arena.entries.delete_user(caller, login).await?,
        "delete-chosen" => {
            let logins: Vec<_> = v.form.family("chosen.").map(|(login, _)| login).collect();
            arena.entries.delete_users(caller, &logins).await?;
        }
        _ => return Err(unknown_action()),
    }
    Ok(None)
}

pub async fn act(Posted { context, .. }: Posted) -> Answer {
    crate::once::run(context, answer).await
}

async fn answer(mut v: Context) -> Answer {
    match perform(&v).await {
        Ok(Some(account)) => return v.render(Passwords::new(&v, vec![account])?),
        Ok(None) => return Ok(v.done("saved", &v.address)),
        Err(error) => v.refuse(error)?,
    }
    list(v).await
}

#[derive(Template)]
#[template(path = "admin/user.html")]
struct Correction<'a> {
    v: &'a Context,
    login: &'a str,
}

pub async fn show(Path(login): Path<String>, mut v: Context) -> Answer {
    let user = v.arena.people.user(&v.caller, &login).await?;
    for (field, value) in
        [("real_name", &user.real_name), ("email", &user.email), ("student_id", &user.student_id)]
    {
        v.form.suggest(field, value.as_deref().unwrap_or_default());
    }
    v.render(Correction { v: &v, login: &user.login })
}

pub async fn correct(Path(login): Path<String>, Posted { context: mut v, .. }: Posted) -> Answer {
    let changes = AccountChanges {
        admin: None,
        real_name: Some(v.form.text("real_name")),
        email: Some(v.form.text("email")),
        student_id: Some(v.form.text("student_id")),
    };
    let merge = AccountMerge { into: v.form.value("into").into() };
    let saved = match v.form.action() {
        "merge" => v.arena.entries.merge_accounts(&v.caller, &login, merge).await,
        _ => v.arena.entries.update_account(&v.caller, &login, changes).await,
    };
    match saved {
        Ok(user) => return Ok(v.done("saved", &format!("/admin/users?search={}", user.login))),
        Err(error) => v.refuse(error)?,
    }
    show(Path(login), v).await
}
