//! What pages say of hand-ins.

use askama::Template;
use askama::filters::HtmlSafe;
use chrono::{DateTime, Utc};
use stallmanite_arena::{Error, HandIn, HandInStatus, Paging};

use stallmanite_cause::Cause;

use crate::context::Context;
use crate::failure::Problem;
use crate::language::{Figure, Message};

/// A time to the second, which matters at a deadline.
#[derive(Template)]
#[template(
    source = r#"<time data-seconds datetime="{{ self.0.format("%FT%TZ") }}">{{ self.0.format("%F %T UTC") }}</time>"#,
    ext = "html"
)]
pub struct Received(DateTime<Utc>);

impl HtmlSafe for Received {}

impl Context {
    pub fn received(&self, hand_in: &HandIn) -> Received {
        Received(hand_in.received_at)
    }

    /// Why a hand-in was refused, as if its form had been.
    pub fn refusal(&self, hand_in: &HandIn) -> Option<Problem> {
        Some(Problem::of(&Error::BotRefused(hand_in.refusal.clone()?), self.language))
    }

    /// A cause in the visitor's language.
    pub fn words(&self, cause: &Cause) -> String {
        self.language.translate(cause).unwrap_or_else(|| cause.to_string())
    }

    /// A number of bytes, in the unit that suits it.
    pub fn size(&self, bytes: impl Figure) -> Message {
        let (message, unit) = match bytes.figure() {
            ..1024. => return self.t("size-bytes").count(bytes),
            ..1_048_576. => (self.t("size-kib"), 1024.),
            _ => (self.t("size-mib"), 1_048_576.),
        };
        message.with("n", self.language.number(bytes.figure() / unit, 1))
    }

    /// The visitor's latest hand-ins. First come those that no version shows: the ones being checked,
    /// and the last if it was not accepted. Then come the accepted ones.
    pub async fn recent_hand_ins(&self, slug: &str) -> Result<(Vec<HandIn>, Vec<HandIn>), Error> {
        if self.caller.login().is_none() {
            return Ok(Default::default());
        }
        let recent =
            self.arena.entries.hand_ins(&self.caller, slug, false, &Paging::first(10)).await?;
        let shown = |(age, hand_in): &(usize, HandIn)| {
            *age == 0 || matches!(hand_in.status, HandInStatus::Checking | HandInStatus::Accepted)
        };
        let shown = recent.items.into_iter().enumerate().filter(shown).map(|(_, it)| it);
        Ok(shown.partition(|hand_in| hand_in.status != HandInStatus::Accepted))
    }
}
