//! A visitor's own password and tokens.

use askama::Template;
use stallmanite_arena::{Error, NewToken, Page, PasswordChange, Token, User};

use super::sign_in::with_session;
use crate::context::Context;
use crate::failure::Answer;
use crate::form::{Posted, unknown_action};

#[derive(Template)]
#[template(path = "account.html")]
struct Account<'a> {
    v: &'a Context,
    user: User,
    tokens: Page<Token>,
    new_token: Option<String>,
}

fn login(v: &Context) -> Result<&str, Error> {
    v.caller.login().ok_or(Error::SignInRequired)
}

async fn page(v: &Context, new_token: Option<String>) -> Answer {
    let user = v.arena.people.user(&v.caller, login(v)?).await?;
    let tokens = v.arena.people.tokens(&v.caller, &v.paging(50)).await?;
    v.render(Account { v, user, tokens, new_token })
}

pub async fn show(v: Context) -> Answer {
    page(&v, None).await
}

pub async fn act(Posted { context, .. }: Posted) -> Answer {
    crate::once::run(context, perform).await
}

async fn perform(mut v: Context) -> Answer {
    let (arena, caller, form) = (&v.arena, &v.caller, &v.form);
    let outcome = match form.action() {
        "password" => {
            let change = PasswordChange {
                current_password: form.value("current_password").to_owned(),
                new_password: form.value("new_password").to_owned(),
            };
            arena
                .people
                .change_password(caller, change)
                .await
                .map(|()| v.done("password", "/account"))
        }
        "token" => {
            match arena.people.create_token(caller, NewToken { label: form.text("label") }).await {
                Ok(created) => return page(&v, Some(created.token)).await,
                Err(error) => Err(error),
            }
        }
        "revoke" => arena
            .people
            .revoke_token(caller, form.id("id")?)
            .await
            .map(|()| v.done("revoked", "/account")),
        "delete" => {
            arena.entries.delete_user(caller, login(&v)?).await.map(|()| with_session(&v, ""))
        }
        _ => Err(unknown_action()),
    };
    match outcome {
        Ok(response) => return Ok(response),
        Err(error) => v.refuse(error)?,
    }
    show(v).await
}
