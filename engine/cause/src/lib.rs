//! Why something was refused, in English and in parts that the site can put in another language.
//!
//! ```
//! use stallmanite_cause::cause;
//!
//! let most = 40;
//! let rule = cause!("too-long", "must be at most {most} characters", most);
//! let cause = cause!("real-name", "the real name {problem}", problem = rule.clone());
//! assert_eq!(cause.to_string(), "the real name must be at most 40 characters");
//! assert_eq!((cause.key(), cause.parts()), (Some("real-name"), &[("problem", rule)][..]));
//! ```

mod diagnostic;

use std::fmt;

pub use diagnostic::Diagnostic;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

/// Words for a user. They display in English, and JSON has that English alone.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Cause {
    key: Option<&'static str>,
    english: String,
    parts: Vec<(&'static str, Cause)>,
}

/// Makes a [`Cause`] from a key, a format string and every part that the string names. Each
/// language in `web/locales` but English has the message `cause-KEY`, with the same parts.
///
/// A journal keeps only the English of what the sandbox says. Those keys start with `said-`, and are
/// messages of `said.ftl`, by whose English a page finds the key again.
#[macro_export]
macro_rules! cause {
    ($key:literal, $english:literal $(, $name:ident $(= $value:expr)?)* $(,)?) => {{
        $(let $name = $crate::Part::into_cause($crate::cause!(@part $name $($value)?));)*
        // Through `concat!`, the string cannot capture a variable that is not among the parts.
        let english = format!(concat!($english) $(, $name = $name)*);
        $crate::Cause::keyed($key, english, vec![$((stringify!($name), $name)),*])
    }};
    (@part $name:ident) => { $name };
    (@part $name:ident $value:expr) => { $value };
}

impl Cause {
    /// The key of [`Cause::said`].
    pub const SAID: &str = "said";
    /// The key of [`Cause::lines`].
    pub const LINES: &str = "lines";

    /// Text that is the same in every language: a name, a number or a library's own words.
    pub fn verbatim(text: impl fmt::Display) -> Cause {
        Cause { key: None, english: text.to_string(), parts: Vec::new() }
    }

    /// English that a bot's runtime or a compiler wrote. The site translates the sentences that it
    /// recognises.
    pub fn said(text: impl fmt::Display) -> Cause {
        Cause::keyed(Cause::SAID, text.to_string(), Vec::new())
    }

    /// Several causes, each on a line of its own.
    pub fn lines(causes: impl IntoIterator<Item = Cause>) -> Cause {
        let parts: Vec<_> = causes.into_iter().map(|cause| ("line", cause)).collect();
        let english: Vec<_> = parts.iter().map(|(_, line)| &*line.english).collect();
        Cause::keyed(Cause::LINES, english.join("\n"), parts)
    }

    #[doc(hidden)]
    pub fn keyed(key: &'static str, english: String, parts: Vec<(&'static str, Cause)>) -> Cause {
        Cause { key: Some(key), english, parts }
    }

    /// The name of its translations, unless it is verbatim.
    pub fn key(&self) -> Option<&'static str> {
        self.key
    }

    /// What fills the gaps of a translation, by name.
    pub fn parts(&self) -> &[(&'static str, Cause)] {
        &self.parts
    }
}

impl fmt::Display for Cause {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.english)
    }
}

impl Serialize for Cause {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

impl<'de> Deserialize<'de> for Cause {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Cause, D::Error> {
        String::deserialize(deserializer).map(Cause::verbatim)
    }
}

/// What can fill a gap in a cause: another cause, or text and numbers, which stay as they are.
pub trait Part {
    /// The part as a cause of its own.
    fn into_cause(self) -> Cause;
}

impl Part for Cause {
    fn into_cause(self) -> Cause {
        self
    }
}

macro_rules! verbatim_parts {
    ($($part:ty),*) => {$(
        impl Part for $part {
            fn into_cause(self) -> Cause {
                Cause::verbatim(self)
            }
        }
    )*};
}
verbatim_parts!(&str, String, i32, u32, u64, usize);
