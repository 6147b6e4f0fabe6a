//! Accounts, the class list, and whether strangers may sign up.

use askama::Template;
use base64::prelude::{BASE64_STANDARD, Engine};
use stallmanite_arena::{
    Error, ImportedUser, NamedFile, Page, PasswordReset, ServerSettings, User, UserChanges,
};
use stallmanite_cause::cause;

use crate::failure::Answer;
use crate::form::{Posted, unknown_action};
use crate::visit::Visit;

#[derive(Template)]
#[template(path = "admin/users.html")]
struct Users<'a> {
    v: &'a Visit,
    users: Page<User>,
    sign_up_open: bool,
}

pub async fn list(v: Visit) -> Answer {
    let search = v.query.text("search");
    v.render(Users {
        v: &v,
        users: v.arena.users(&v.caller, search.as_deref(), &v.paging(50)).await?,
        sign_up_open: v.arena.server_settings().await?.sign_up_open,
    })
}

/// Passwords are not stored, so this page is the only place where they are seen.
#[derive(Template)]
#[template(path = "admin/passwords.html")]
struct Passwords<'a> {
    v: &'a Visit,
    accounts: Vec<ImportedUser>,
}

impl Passwords<'_> {
    /// The same table as a file inside a link, since it cannot be asked for again.
    fn csv_address(&self) -> String {
        let mut table = String::from("\u{feff}login,real_name,password\r\n");
        for account in &self.accounts {
            let name = account.real_name.as_deref().unwrap_or_default();
            // A spreadsheet would run a cell that starts like a formula.
            let guard = if name.starts_with(['=', '+', '-', '@']) { "'" } else { "" };
            let name = name.replace('"', "\"\"");
            table += &format!("{},\"{guard}{name}\",{}\r\n", account.login, account.password);
        }
        format!("data:text/csv;base64,{}", BASE64_STANDARD.encode(table))
    }
}

/// Gives the accounts that have a new password, if the action makes any.
async fn perform(v: &Visit, file: Option<NamedFile>) -> Result<Option<Vec<ImportedUser>>, Error> {
    let (arena, caller, login) = (&v.arena, &v.caller, v.form.value("login"));
    match v.form.action() {
        "import" => {
            let file = file.ok_or_else(|| {
                Error::invalid("file", cause!("choose-list", "choose a CSV file"))
            })?;
            return arena.import_users(caller, &file.bytes).await.map(Some);
        }
        "reset" => {
            let real_name = arena.user(caller, login).await?.real_name;
            let new = arena.reset_password(caller, login, PasswordReset::default()).await?;
            let account = ImportedUser { login: new.login, real_name, password: new.password };
            return Ok(Some(vec![account]));
        }
        action @ ("promote" | "demote") => {
            let changes = UserChanges { admin: Some(action == "promote"), real_name: None };
            arena.update_user(caller, login, changes).await?;
        }
        action @ ("open" | "close") => {
            let settings = ServerSettings { sign_up_open: action == "open" };
            arena.set_server_settings(caller, settings).await?;
        }
        "delete" => arena.delete_user(caller, login).await?,
        _ => return Err(unknown_action()),
    }
    Ok(None)
}

pub async fn act(Posted { visit: mut v, mut files }: Posted) -> Answer {
    match perform(&v, files.remove("file")).await {
        Ok(Some(accounts)) => return v.render(Passwords { v: &v, accounts }),
        Ok(None) => return Ok(v.done("saved", &v.address)),
        Err(error) => v.refuse(error)?,
    }
    list(v).await
}
