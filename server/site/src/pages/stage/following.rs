//! A screen that keeps up with a tournament, rather than stay on one slide.
//!
//! Its addresses have no `slide`, or have `follow` while it plays a game. The value of `follow` is
//! the last round of a hidden tournament whose results the screen has had.

use super::slides::{Slide, Slides};
use crate::form::Form;

pub struct Following {
    /// The query that goes on following from this page.
    pub query: String,
    /// Results that were revealed since, which are shown before the latest slide.
    pub news: Option<Slide>,
}

impl Following {
    pub fn asked_for(query: &Form, slides: &Slides, hidden: bool) -> Option<Self> {
        let (seen, last) = (query.value("follow").parse::<u32>().ok(), slides.last_results());
        let (mark, news) = match (query.has("slide"), query.has("follow")) {
            (true, false) => return None,
            (true, true) => (seen, None),
            (false, _) => {
                let news = seen.filter(|&seen| last > seen).map(|_| Slide::Results(last));
                (hidden.then_some(last), news.filter(|&slide| slide != slides.latest))
            }
        };
        let mark = mark.map(|round| round.to_string()).unwrap_or_default();
        Some(Self { query: format!("follow={mark}"), news })
    }
}
