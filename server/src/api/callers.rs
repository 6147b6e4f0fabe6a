//! Who sent a request. The arena checks rights itself; the extractors here refuse early, so
//! that a stranger learns nothing from how a body is judged and cannot make the server hold one.

use std::net::{IpAddr, SocketAddr};

use axum::extract::{ConnectInfo, FromRequestParts, RawPathParams};
use axum::http::StatusCode;
use axum::http::header::AUTHORIZATION;
use axum::http::request::Parts;
use stallmanite_arena::{Arena, Caller, Error};

use super::error::{ApiError, Result};

/// A stranger, a browser's session or the bearer of a good token.
/// A bad token is refused even where none is needed.
pub(super) struct Anyone(pub Caller);

/// Someone who is signed in.
pub(super) struct Member(pub Caller);

/// An organiser of the contest in the path, or an admin.
pub(super) struct Staff(pub Caller);

pub(super) struct Admin(pub Caller);

/// The client's address, for the limits on signing up and in.
pub(super) struct Address(pub IpAddr);

impl FromRequestParts<Arena> for Anyone {
    type Rejection = ApiError;

    async fn from_request_parts(parts: &mut Parts, arena: &Arena) -> Result<Self> {
        let Some(header) = parts.headers.get(AUTHORIZATION) else {
            return in_session(parts, arena).await.map(Self);
        };
        let header = header.to_str().map_err(|_| Error::WrongToken)?;
        match header.split_once(' ') {
            Some((scheme, token)) if scheme.eq_ignore_ascii_case("bearer") => {
                Ok(Self(arena.people.authenticate(token.trim()).await?))
            }
            _ => Err(Error::SignInRequired.into()),
        }
    }
}

/// A browser's visitor. A session that has ended leaves a stranger, as on the pages.
async fn in_session(parts: &Parts, arena: &Arena) -> Result<Caller> {
    let token = stallmanite_site::session_token(&parts.method, &parts.headers).map_err(|_| {
        ApiError::new(
            StatusCode::FORBIDDEN,
            "forged",
            "X-CSRF-Token is not this session's: reload the page",
        )
    })?;
    let Some(token) = token else { return Ok(Caller::stranger()) };
    match arena.people.authenticate(token).await {
        Err(Error::WrongToken) => Ok(Caller::stranger()),
        caller => Ok(caller?),
    }
}

impl FromRequestParts<Arena> for Member {
    type Rejection = ApiError;

    async fn from_request_parts(parts: &mut Parts, arena: &Arena) -> Result<Self> {
        let Anyone(caller) = Anyone::from_request_parts(parts, arena).await?;
        unless_unseen(caller.require_signed_in(), &caller, parts, arena).await?;
        Ok(Self(caller))
    }
}

impl FromRequestParts<Arena> for Staff {
    type Rejection = ApiError;

    async fn from_request_parts(parts: &mut Parts, arena: &Arena) -> Result<Self> {
        let Member(caller) = Member::from_request_parts(parts, arena).await?;
        if let Some(slug) = slug(parts).await.filter(|_| !caller.is_admin()) {
            arena.people.require_staff(&caller, &slug).await?;
        }
        Ok(Self(caller))
    }
}

async fn slug(parts: &mut Parts) -> Option<String> {
    let path = RawPathParams::from_request_parts(parts, &()).await.ok()?;
    path.iter().find(|&(name, _)| name == "slug").map(|(_, slug)| slug.to_owned())
}

/// In a contest that the caller cannot see, every refusal is that there is no such contest.
async fn unless_unseen(
    allowed: Result<(), Error>,
    caller: &Caller,
    parts: &mut Parts,
    arena: &Arena,
) -> Result<(), Error> {
    let joining = parts.uri.path().trim_start_matches("/api/v1").split('/').skip(3).eq(["join"]);
    if allowed.is_err()
        && !joining
        && let Some(slug) = slug(parts).await
    {
        arena.people.contest(caller, &slug).await?;
    }
    allowed
}

impl FromRequestParts<Arena> for Admin {
    type Rejection = ApiError;

    async fn from_request_parts(parts: &mut Parts, arena: &Arena) -> Result<Self> {
        let Anyone(caller) = Anyone::from_request_parts(parts, arena).await?;
        unless_unseen(caller.require_admin(), &caller, parts, arena).await?;
        Ok(Self(caller))
    }
}

impl FromRequestParts<Arena> for Address {
    type Rejection = ApiError;

    async fn from_request_parts(parts: &mut Parts, _: &Arena) -> Result<Self> {
        let address = parts.extensions.get::<ConnectInfo<SocketAddr>>();
        Ok(Self(address.ok_or_else(|| ApiError::internal("a request has no address"))?.ip()))
    }
}
