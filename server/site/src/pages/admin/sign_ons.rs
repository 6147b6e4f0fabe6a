//! Settling a sign-on that waits, from the page of a contest's people or of all accounts.

use stallmanite_arena::{Error, SignOnDecision, SignOnRuling};

use crate::context::Context;

pub async fn settle(v: &Context, slug: Option<&str>) -> Result<(), Error> {
    let login = v.form.text("account");
    let decision = match v.form.value("decision") {
        "separate" => SignOnDecision::Separate,
        "dismiss" => SignOnDecision::Dismiss,
        _ => SignOnDecision::Link,
    };
    let ruling = SignOnRuling { decision, login };
    v.arena.people.settle_sign_on(&v.caller, slug, v.form.id("id")?, ruling).await
}
