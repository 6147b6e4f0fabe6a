//! A [`Cause`] as text in the database, from which a page can still translate it.

use std::collections::BTreeSet;
use std::sync::{Mutex, PoisonError};

use serde::{Deserialize, Serialize};
use stallmanite_cause::Cause;

#[derive(Serialize, Deserialize)]
struct Stored {
    key: Option<String>,
    english: String,
    parts: Vec<(String, Stored)>,
}

pub fn write(cause: &Cause) -> String {
    fn stored(cause: &Cause) -> Stored {
        let parts = cause.parts().iter().map(|(name, part)| (name.to_string(), stored(part)));
        Stored {
            key: cause.key().map(str::to_owned),
            english: cause.to_string(),
            parts: parts.collect(),
        }
    }
    serde_json::to_string(&stored(cause)).expect("strings make JSON")
}

pub fn read(text: &str) -> Cause {
    fn cause(Stored { key, english, parts }: Stored) -> Cause {
        let parts = parts.into_iter().map(|(name, part)| (intern(name), cause(part)));
        match key {
            Some(key) => Cause::keyed(intern(key), english, parts.collect()),
            None => Cause::verbatim(english),
        }
    }
    serde_json::from_str(text).map_or_else(|_| Cause::verbatim(text), cause)
}

/// Keys and the names of parts come from the code, so there are few to keep.
fn intern(name: String) -> &'static str {
    static NAMES: Mutex<BTreeSet<&str>> = Mutex::new(BTreeSet::new());
    let mut names = NAMES.lock().unwrap_or_else(PoisonError::into_inner);
    names.get(&*name).copied().unwrap_or_else(|| {
        let kept: &str = name.leak();
        names.insert(kept);
        kept
    })
}

#[cfg(test)]
mod tests {
    use stallmanite_cause::cause;

    #[test]
    fn a_cause_comes_back_with_its_parts_and_holds_no_nul() {
        let problem = cause!("disqualified", "is disqualified");
        let cause = cause!("named-bot", "{name} {problem}", name = "a\0\"b", problem);
        let stored = super::write(&cause);
        assert!(!stored.contains('\0'));
        assert_eq!(super::read(&stored), cause);
    }
}
