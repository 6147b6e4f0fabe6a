//! What pages say of hand-ins.

use askama::Template;
use askama::filters::HtmlSafe;
use chrono::{DateTime, Utc};
use stallmanite_arena::{Error, HandIn, HandInStatus, Paging};

use crate::context::Context;
use crate::failure::Problem;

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

    /// The visitor's hand-ins that no version shows: those being checked, and the last if it was
    /// not accepted.
    pub async fn unsettled_hand_ins(&self, slug: &str) -> Result<Vec<HandIn>, Error> {
        if self.caller.login().is_none() {
            return Ok(Vec::new());
        }
        let recent = self.arena.hand_ins(&self.caller, slug, false, &Paging::first(10)).await?;
        let shown = |(age, hand_in): &(usize, HandIn)| match hand_in.status {
            HandInStatus::Checking => true,
            HandInStatus::Accepted => false,
            _ => *age == 0,
        };
        Ok(recent.items.into_iter().enumerate().filter(shown).map(|(_, it)| it).collect())
    }
}
