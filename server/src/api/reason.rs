//! The `reason` that staff may give with a ruling, beside the request's own fields.

use axum::extract::{FromRequest, Request};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value, json};
use utoipa::{IntoParams, ToSchema};

use super::error::{ApiError, Result};
use super::extract::{Json, from_fields};

/// The bodies that are read through [`Because`].
const RULINGS: [&str; 5] = ["Activation", "ContestChanges", "Extension", "MemberChanges", "Reveal"];

/// A request that has nothing but a reason.
#[derive(Deserialize, IntoParams, ToSchema)]
#[into_params(parameter_in = Query)]
#[serde(deny_unknown_fields)]
pub(super) struct Reason {
    /// Why, for the list of rulings.
    pub reason: Option<String>,
}

/// A JSON body, and the reason that was taken out of it.
pub(super) struct Because<T>(pub Option<String>, pub T);

impl<T: DeserializeOwned, S: Sync> FromRequest<S> for Because<T> {
    type Rejection = ApiError;

    async fn from_request(request: Request, state: &S) -> Result<Self> {
        let Json::<Map<String, Value>>(mut fields) = Json::from_request(request, state).await?;
        let why: Reason = from_fields(json!({"reason": fields.remove("reason")}))?;
        Ok(Self(why.reason, from_fields(fields.into())?))
    }
}

/// Adds the field to the document's schemas.
pub(super) fn describe(schemas: &mut Value) {
    let reason = schemas["Reason"]["properties"]["reason"].clone();
    for name in RULINGS {
        schemas[name]["properties"]["reason"] = reason.clone();
    }
}
