use axum::extract::State;
use axum::http::StatusCode;
use stallmanite_arena::{
    Arena, Credentials, NewToken, Paging, PasswordChange, SignOnPolicy, SignedIn, Token, TokenKind,
    User,
};
use utoipa_axum::routes;

use super::Routes;
use crate::api::callers::{Address, Anyone, Member};
use crate::api::error::Result;
use crate::api::extract::{Json, NoFields, Path, Query};
use crate::api::list::{Here, List};

pub(super) fn routes() -> Routes {
    Routes::new()
        .routes(routes!(sign_up))
        .routes(routes!(sign_in))
        .routes(routes!(show_sign_on))
        .routes(routes!(show_me))
        .routes(routes!(change_password))
        .routes(routes!(sign_out))
        .routes(routes!(list_tokens, create_token))
        .routes(routes!(revoke_token))
}

/// Sign up
///
/// While sign-up is closed, only an admin may make an account.
#[utoipa::path(post, path = "/users", tag = "accounts", responses(
    (status = 201, description = "The account's first token", body = SignedIn),
    (status = 403, description = "Sign-up is closed"),
    (status = 409, description = "The login is taken"),
    (status = 429, description = "Too many sign-ups from this address"),
))]
async fn sign_up(
    State(arena): State<Arena>,
    Anyone(caller): Anyone,
    Address(from): Address,
    Json(credentials): Json<Credentials>,
) -> Result<(StatusCode, Json<SignedIn>)> {
    let signed_in = arena.people.sign_up(&caller, credentials, from, TokenKind::Api).await?;
    Ok((StatusCode::CREATED, Json(signed_in)))
}

/// Sign in
///
/// `login` may be the account's e-mail address.
#[utoipa::path(post, path = "/tokens", tag = "accounts", security(()), responses(
    (status = 201, description = "A new token, good until it is revoked", body = SignedIn),
    (status = 401, description = "Wrong login or password"),
    (status = 403, description = "Passwords are turned off"),
    (status = 429, description = "Too many wrong passwords"),
))]
async fn sign_in(
    State(arena): State<Arena>,
    Address(from): Address,
    Json(credentials): Json<Credentials>,
) -> Result<(StatusCode, Json<SignedIn>)> {
    Ok((StatusCode::CREATED, Json(arena.people.sign_in(credentials, from, TokenKind::Api).await?)))
}

/// Read how people sign in here
#[utoipa::path(get, path = "/sign-on", tag = "accounts", responses(
    (status = 200, description = "The provider, and whether passwords work", body = SignOnPolicy),
))]
async fn show_sign_on(State(arena): State<Arena>, _: Anyone) -> Json<SignOnPolicy> {
    Json(arena.people.sign_on_policy())
}

/// Read your account
#[utoipa::path(get, path = "/me", tag = "accounts", security(("token" = [])), responses(
    (status = 200, description = "The token's owner", body = User),
))]
async fn show_me(State(arena): State<Arena>, Member(caller): Member) -> Result<Json<User>> {
    Ok(Json(arena.people.user(&caller, caller.login().unwrap_or_default()).await?))
}

/// Change your password
///
/// Every token but the one sent with this request is revoked.
#[utoipa::path(post, path = "/me/password", tag = "accounts", security(("token" = [])), responses(
    (status = 204, description = "Changed"),
    (status = 403, description = "The current password is wrong"),
    (status = 429, description = "Too many wrong passwords"),
))]
async fn change_password(
    State(arena): State<Arena>,
    Member(caller): Member,
    Json(change): Json<PasswordChange>,
) -> Result<StatusCode> {
    arena.people.change_password(&caller, change).await?;
    Ok(StatusCode::NO_CONTENT)
}

/// Sign out
#[utoipa::path(post, path = "/me/sign-out", tag = "accounts", security(("token" = [])), responses(
    (status = 204, description = "The token sent with this request is revoked"),
    (status = 409, description = "This token is set in the server's environment"),
))]
async fn sign_out(
    State(arena): State<Arena>,
    Member(caller): Member,
    _: NoFields,
) -> Result<StatusCode> {
    arena.people.sign_out(&caller).await?;
    Ok(StatusCode::NO_CONTENT)
}

/// List your tokens
#[utoipa::path(get, path = "/me/tokens", tag = "accounts", security(("token" = [])), params(Paging),
    responses((status = 200, description = "Newest first, without their secrets", body = List<Token>)))]
async fn list_tokens(
    State(arena): State<Arena>,
    Member(caller): Member,
    Query(paging): Query<Paging>,
    here: Here,
) -> Result<Json<List<Token>>> {
    Ok(here.list(arena.people.tokens(&caller, &paging).await?))
}

/// Make a further token
#[utoipa::path(post, path = "/me/tokens", tag = "accounts", security(("token" = [])), responses(
    (status = 201, description = "The token, shown this once", body = SignedIn),
))]
async fn create_token(
    State(arena): State<Arena>,
    Member(caller): Member,
    Json(new): Json<NewToken>,
) -> Result<(StatusCode, Json<SignedIn>)> {
    Ok((StatusCode::CREATED, Json(arena.people.create_token(&caller, new).await?)))
}

/// Revoke one of your tokens
#[utoipa::path(delete, path = "/me/tokens/{id}", tag = "accounts", security(("token" = [])),
    responses((status = 204, description = "Revoked")))]
async fn revoke_token(
    State(arena): State<Arena>,
    Member(caller): Member,
    Path(id): Path<i64>,
) -> Result<StatusCode> {
    arena.people.revoke_token(&caller, id).await?;
    Ok(StatusCode::NO_CONTENT)
}
