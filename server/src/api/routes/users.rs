use axum::extract::{Request, State};
use axum::http::StatusCode;
use serde::{Deserialize, Serialize};
use stallmanite_arena::{
    AccountChanges, AccountMerge, Arena, Column, Credentials, ImportOptions, ImportedUser,
    MAX_CLASS_LIST_BYTES, Paging, PasswordReset, User,
};
use utoipa::{IntoParams, ToSchema};
use utoipa_axum::routes;

use super::Routes;
use crate::api::callers::{Admin, Member};
use crate::api::download::File;
use crate::api::error::Result;
use crate::api::extract::{self, Json, Path, Query};
use crate::api::form;
use crate::api::list::{Here, List};

pub(super) fn routes() -> Routes {
    Routes::new()
        .routes(routes!(list_users, delete_users))
        .routes(routes!(import_users))
        .routes(routes!(show_user, update_user, delete_user))
        .routes(routes!(reset_password))
        .routes(routes!(merge_users))
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
#[serde(deny_unknown_fields)]
struct UserSearch {
    /// A part of the login, real name, address or student number.
    search: Option<String>,
    #[param(ignore)]
    after: Option<String>,
    #[param(ignore)]
    limit: Option<u32>,
}

/// List the accounts (admin)
#[utoipa::path(get, path = "/users", tag = "users", security(("token" = ["admin"])),
    params(UserSearch, Paging),
    responses((status = 200, description = "By login", body = List<User>)))]
async fn list_users(
    State(arena): State<Arena>,
    Admin(caller): Admin,
    Query(query): Query<UserSearch>,
    here: Here,
) -> Result<Json<List<User>>> {
    let paging = Paging { after: query.after, limit: query.limit };
    Ok(here.list(arena.people.users(&caller, query.search.as_deref(), &paging).await?))
}

#[derive(ToSchema)]
struct ClassListForm {
    #[schema(inline)]
    file: File,
}

/// A class list as it was read.
#[derive(Serialize, ToSchema)]
struct Imported {
    items: Vec<ImportedUser>,
    /// Always `null`: the list is whole.
    #[schema(required)]
    next: Option<String>,
    columns: Vec<Column>,
}

/// Import a class list (admin)
///
/// CSV or .xlsx as a spreadsheet or a learning platform saves it, sent as the body or as the form
/// field `file`. Either every account is made or none is, and a bad row is named.
#[utoipa::path(post, path = "/users/import", tag = "users", security(("token" = ["admin"])),
    params(ImportOptions),
    request_body(content(
        (File = "text/csv", example = "login,name\njdoe,J. Doe\n"),
        (ClassListForm = "multipart/form-data"),
    )),
    responses(
        (status = 201, description = "The first passwords, shown this once", body = Imported),
        (status = 200, description = "A dry run: nothing was made", body = Imported),
        (status = 404, description = "There is no such contest"),
        (status = 409, description = "A login was taken during the import"),
    ))]
async fn import_users(
    State(arena): State<Arena>,
    Admin(caller): Admin,
    Query(options): Query<ImportOptions>,
    request: Request,
) -> Result<(StatusCode, Json<Imported>)> {
    let ClassListForm { file: File(list) } = ClassListForm::read(request).await?;
    let import = arena.entries.import_class(&caller, &list, &options).await?;
    let status = if options.dry_run == Some(true) { StatusCode::OK } else { StatusCode::CREATED };
    Ok((status, Json(Imported { items: import.accounts?, next: None, columns: import.columns })))
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
#[serde(deny_unknown_fields)]
struct Doomed {
    /// Up to 1,000 logins, with commas between them.
    logins: String,
}

/// Delete several accounts (admin)
///
/// If a login is unknown or an admin's, none is deleted.
#[utoipa::path(delete, path = "/users", tag = "users", security(("token" = ["admin"])), params(Doomed),
    responses((status = 204, description = "Deleted")))]
async fn delete_users(
    State(arena): State<Arena>,
    Admin(caller): Admin,
    Query(doomed): Query<Doomed>,
) -> Result<StatusCode> {
    arena.entries.delete_users(&caller, &doomed.logins.split(',').collect::<Vec<_>>()).await?;
    Ok(StatusCode::NO_CONTENT)
}

impl ClassListForm {
    async fn read(request: Request) -> Result<Self> {
        let bytes = if form::is_form(&request) {
            let [file] = form::read(request, [("file", MAX_CLASS_LIST_BYTES)]).await?;
            form::required("file", file)?.bytes
        } else {
            extract::read(request.into_body(), MAX_CLASS_LIST_BYTES).await?
        };
        Ok(Self { file: File(bytes) })
    }
}

/// Read an account
#[utoipa::path(get, path = "/users/{login}", tag = "users", security(("token" = [])), responses(
    (status = 200, description = "The account", body = User),
    (status = 403, description = "Only its holder or an admin may"),
))]
async fn show_user(
    State(arena): State<Arena>,
    Member(caller): Member,
    Path(login): Path<String>,
) -> Result<Json<User>> {
    Ok(Json(arena.people.user(&caller, &login).await?))
}

/// Make or unmake an admin, or correct a name, an address or a number (admin)
#[utoipa::path(patch, path = "/users/{login}", tag = "users", security(("token" = ["admin"])),
    responses(
        (status = 200, description = "The account", body = User),
        (status = 409, description = "The account `admin` stays an admin"),
    ))]
async fn update_user(
    State(arena): State<Arena>,
    Admin(caller): Admin,
    Path(login): Path<String>,
    Json(changes): Json<AccountChanges>,
) -> Result<Json<User>> {
    Ok(Json(arena.entries.update_account(&caller, &login, changes).await?))
}

/// Delete an account
///
/// Its password and tokens are erased, and its bots withdrawn unless their deadline has passed. Their
/// games stay, and so does its row in the marks. Its name stays only where it may need a mark.
#[utoipa::path(delete, path = "/users/{login}", tag = "users", security(("token" = [])), responses(
    (status = 204, description = "Deleted"),
    (status = 403, description = "Only its holder or an admin may"),
    (status = 409, description = "The account `admin` cannot be deleted"),
))]
async fn delete_user(
    State(arena): State<Arena>,
    Member(caller): Member,
    Path(login): Path<String>,
) -> Result<StatusCode> {
    arena.entries.delete_user(&caller, &login).await?;
    Ok(StatusCode::NO_CONTENT)
}

/// Reset a password (admin)
///
/// The account's tokens are revoked.
#[utoipa::path(post, path = "/users/{login}/password", tag = "users",
    security(("token" = ["admin"])),
    responses((status = 200, description = "The new password", body = Credentials)))]
async fn reset_password(
    State(arena): State<Arena>,
    Admin(caller): Admin,
    Path(login): Path<String>,
    Json(reset): Json<PasswordReset>,
) -> Result<Json<Credentials>> {
    Ok(Json(arena.people.reset_password(&caller, &login, reset).await?))
}

/// Merge an account into another (admin)
///
/// The other gets its sign-ons, places, work and marks, and it is deleted.
#[utoipa::path(post, path = "/users/{login}/merge", tag = "users",
    security(("token" = ["admin"])),
    responses(
        (status = 200, description = "The account that stays", body = User),
        (status = 409, description = "It is an admin's, or the two have different teams or roles in a contest"),
    ))]
async fn merge_users(
    State(arena): State<Arena>,
    Admin(caller): Admin,
    Path(login): Path<String>,
    Json(merge): Json<AccountMerge>,
) -> Result<Json<User>> {
    Ok(Json(arena.entries.merge_accounts(&caller, &login, merge).await?))
}
