//! The learning platforms that this server knows, for admins.

use askama::Template;
use stallmanite_arena::{Addresses, Error, NewPlatform, Platform, PlatformInvitation};

use crate::context::Context;
use crate::failure::Answer;
use crate::form::{Form, Posted, unknown_action};

#[derive(Template)]
#[template(path = "admin/platforms.html")]
struct Platforms<'a> {
    v: &'a Context,
    platforms: Vec<Platform>,
    addresses: Addresses,
    /// The one that was just made.
    invitation: Option<PlatformInvitation>,
    /// Whether the form corrects the platform that the query names, and adds none.
    is_editing: bool,
}

fn suggest(form: &mut Form, platform: &Platform) {
    form.suggest("name", &platform.name);
    form.suggest("issuer", &platform.issuer);
    form.suggest("client_id", &platform.client_id);
    form.suggest("deployments", platform.deployments.join("\n"));
    form.suggest("auth_url", &platform.auth_url);
    form.suggest("token_url", &platform.token_url);
    form.suggest("keys_url", &platform.keys_url);
    form.suggest("audience", platform.audience.as_deref().unwrap_or_default());
}

async fn page(mut v: Context, invitation: Option<PlatformInvitation>) -> Answer {
    let platforms = v.arena.platforms.platforms(&v.caller).await?;
    let id = v.query.number("id")?;
    let edited = platforms.iter().find(|platform| Some(platform.id) == id);
    edited.into_iter().for_each(|platform| suggest(&mut v.form, platform));
    let (addresses, is_editing) = (Addresses::at(&v.origin), edited.is_some());
    v.render(Platforms { v: &v, platforms, addresses, invitation, is_editing })
}

pub async fn show(v: Context) -> Answer {
    page(v, None).await
}

async fn perform(v: &Context) -> Result<Option<PlatformInvitation>, Error> {
    let (platforms, form) = (&v.arena.platforms, &v.form);
    match form.action() {
        "invite" => platforms.invite_platform(&v.caller).await.map(Some),
        "remove" => platforms.remove_platform(&v.caller, form.id("id")?).await.map(|()| None),
        "save" => {
            let new = NewPlatform {
                name: form.text("name"),
                issuer: form.value("issuer").into(),
                client_id: form.value("client_id").into(),
                deployments: form.lines("deployments").unwrap_or_default(),
                auth_url: form.value("auth_url").into(),
                token_url: form.value("token_url").into(),
                keys_url: form.value("keys_url").into(),
                audience: form.text("audience"),
            };
            platforms.save_platform(&v.caller, v.query.number("id")?, new).await.map(|_| None)
        }
        _ => Err(unknown_action()),
    }
}

pub async fn act(Posted { context: mut v, .. }: Posted) -> Answer {
    match perform(&v).await {
        Ok(None) => return Ok(v.done("saved", "/admin/platforms")),
        Ok(invitation) => return page(v, invitation).await,
        Err(error) => v.refuse(error)?,
    }
    show(v).await
}
