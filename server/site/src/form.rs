//! Forms as browsers send them. The only way to read one checks its token against forgery.

use std::collections::BTreeMap;
use std::str::FromStr;

use axum::body::Bytes;
use axum::extract::{FromRequest, FromRequestParts, Request};
use axum::http::StatusCode;
use axum::http::header::CONTENT_TYPE;
use chrono::{DateTime, NaiveDateTime, Utc};
use stallmanite_arena::{Error, NamedFile};
use stallmanite_cause::cause;

use crate::context::Context;
use crate::failure::Failure;
use crate::{FormError, Part, read_form, session};

/// The fields of a form or a query, by name.
#[derive(Clone, Default)]
pub struct Form(BTreeMap<String, String>);

impl Form {
    pub fn parse(encoded: &[u8]) -> Self {
        Self(url::form_urlencoded::parse(encoded).into_owned().collect())
    }

    /// Gives a field its value, unless it was sent with one.
    pub fn suggest(&mut self, name: &str, value: impl ToString) {
        self.0.entry(name.to_owned()).or_insert_with(|| value.to_string());
    }

    pub fn set(&mut self, name: &str, value: impl ToString) {
        self.0.insert(name.to_owned(), value.to_string());
    }

    pub fn has(&self, name: &str) -> bool {
        self.0.contains_key(name)
    }

    /// Exactly what was typed.
    pub fn value(&self, name: &str) -> &str {
        self.0.get(name).map_or("", String::as_str)
    }

    /// Which of a page's buttons was pressed.
    pub fn action(&self) -> &str {
        self.value("do")
    }

    pub fn checked(&self, name: &str) -> bool {
        self.value(name) == "true"
    }

    /// The trimmed text, unless it is blank.
    pub fn text(&self, name: &str) -> Option<String> {
        Some(self.value(name).trim().replace("\r\n", "\n")).filter(|text| !text.is_empty())
    }

    /// The lines of a field that are not blank, trimmed; `None` if the whole field is blank.
    pub fn lines(&self, name: &str) -> Option<Vec<String>> {
        let text = self.text(name)?;
        Some(
            text.lines()
                .map(str::trim)
                .filter(|line| !line.is_empty())
                .map(str::to_owned)
                .collect(),
        )
    }

    /// The fields whose names start with `prefix`, without it.
    pub fn family<'a>(&'a self, prefix: &'a str) -> impl Iterator<Item = (&'a str, &'a str)> {
        self.0
            .iter()
            .filter_map(move |(name, value)| Some((name.strip_prefix(prefix)?, value.trim())))
    }

    pub fn number<T: FromStr>(&self, name: &str) -> Result<Option<T>, Error> {
        let parse = |text: String| {
            without_separators(&text).parse().map_err(|_| {
                Error::invalid(name, cause!("number", "must be a whole number, not too large"))
            })
        };
        self.text(name).map(parse).transpose()
    }

    /// A number with a decimal point or comma.
    pub fn decimal(&self, name: &str) -> Result<Option<f64>, Error> {
        self.text(name).map(|typed| decimal(name, &typed)).transpose()
    }

    /// Several of those, with spaces, semicolons, or a comma and a space between them.
    pub fn decimals(&self, name: &str) -> Result<Option<Vec<f64>>, Error> {
        let parse = |typed: String| {
            let each = typed.split([' ', ';']).map(|it| it.trim_end_matches(','));
            each.filter(|it| !it.is_empty()).map(|it| decimal(name, it)).collect()
        };
        self.text(name).map(parse).transpose()
    }

    /// A number that the page itself put in the form.
    pub fn id<T: FromStr>(&self, name: &str) -> Result<T, Error> {
        self.number(name)?.ok_or_else(|| Error::invalid(name, cause!("missing", "is missing")))
    }

    /// Scripts send a time with its zone. Without them, the field is labelled UTC.
    pub fn time(&self, name: &str) -> Result<Option<DateTime<Utc>>, Error> {
        let parse = |text: String| {
            let bare = |format| NaiveDateTime::parse_from_str(&text, format).map(|it| it.and_utc());
            (text.parse())
                .or_else(|_| bare("%Y-%m-%dT%H:%M:%S%.f"))
                .or_else(|_| bare("%Y-%m-%dT%H:%M"))
                .map_err(|_| Error::invalid(name, cause!("time", "must be a date and a time")))
        };
        self.text(name).map(parse).transpose()
    }
}

fn decimal(field: &str, typed: &str) -> Result<f64, Error> {
    let parsed = typed.replace(',', ".").replace('−', "-").parse();
    parsed.map_err(|_| Error::invalid(field, cause!("decimal", "must be a number")))
}

/// `1,000` or `1 000` as `1000`. Anything else, such as `1,5`, is left to be refused.
pub fn without_separators(typed: &str) -> String {
    let separates = |c: char| c.is_whitespace() || c == ',';
    let groups: Vec<_> = typed.split(separates).filter(|it| !it.is_empty()).collect();
    let thousands = groups.iter().skip(1).all(|group| group.len() == 3);
    if thousands { groups.concat() } else { typed.to_owned() }
}

/// The refusal of a form whose button the page does not have.
pub fn unknown_action() -> Error {
    Error::NotFound("action")
}

/// The files that were chosen in a form, by field.
#[derive(Default)]
pub struct Files(BTreeMap<String, Vec<NamedFile>>);

impl Files {
    /// Those of a field that takes several.
    pub fn remove_all(&mut self, field: &str) -> Vec<NamedFile> {
        self.0.remove(field).unwrap_or_default()
    }

    /// That of a field that takes one.
    pub fn remove(&mut self, field: &str) -> Option<NamedFile> {
        self.remove_all(field).pop()
    }
}

/// A form that one of our pages sent. Its fields are in the context.
pub struct Posted {
    pub context: Context,
    /// Only signed-in visitors may send any.
    pub files: Files,
}

impl<S: Send + Sync> FromRequest<S> for Posted {
    type Rejection = Failure;

    async fn from_request(request: Request, state: &S) -> Result<Self, Failure> {
        let (mut parts, body) = request.into_parts();
        let mut context = Context::from_request_parts(&mut parts, state).await?;
        if session::from_another_site(&parts.headers) {
            return Err(Failure::Forged);
        }
        let kind = parts.headers.get(CONTENT_TYPE);
        let has_files = kind.is_some_and(|kind| kind.as_bytes().starts_with(b"multipart/"));
        let request = Request::from_parts(parts, body);
        let mut files = Files::default();
        context.form = if has_files {
            context.caller.require_signed_in()?;
            read_parts(request, &mut files).await?
        } else {
            let body = Bytes::from_request(request, state).await;
            Form::parse(&body.map_err(|it| unread(it.status()))?)
        };
        if !session::same_token(context.form.value("csrf").as_bytes(), &context.form_token()) {
            return Err(Failure::Forged);
        }
        context.caller = context.caller.because(context.form.text("reason"));
        Ok(Self { context, files })
    }
}

fn unread(status: StatusCode) -> Failure {
    if status == StatusCode::PAYLOAD_TOO_LARGE { Failure::TooLarge } else { Failure::Unreadable }
}

async fn read_parts(request: Request, files: &mut Files) -> Result<Form, Failure> {
    let mut form = Form::default();
    let parts = read_form(request, |_| Some(usize::MAX)).await.map_err(|error| match error {
        FormError::TooLarge => Failure::TooLarge,
        _ => Failure::Unreadable,
    });
    for Part { field, file_name, bytes } in parts? {
        match file_name {
            None => form.suggest(&field, String::from_utf8_lossy(&bytes)),
            // A file field left empty is still sent.
            Some(name) if name.is_empty() && bytes.is_empty() => {}
            Some(name) => files.0.entry(field).or_default().push(NamedFile { name, bytes }),
        }
    }
    Ok(form)
}

#[cfg(test)]
mod tests {
    use super::Form;

    #[test]
    fn times_are_read_with_or_without_a_zone() {
        let form = Form::parse(
            b"a=2031-05-04T10:30&b=2031-05-04T10:30:00&c=2031-05-04T12:30:00.000%2B02:00&d=&e=soon",
        );
        let expected = "2031-05-04T10:30:00Z".parse().ok();
        for name in ["a", "b", "c"] {
            assert_eq!(form.time(name).unwrap(), expected, "{name}");
        }
        assert_eq!(form.time("d").unwrap(), None);
        assert_eq!(form.time("e").unwrap_err().field(), Some("e"));
    }

    #[test]
    fn decimals_are_read_as_either_language_lists_them() {
        for typed in ["a=10,+7.5,+0", "a=10;7,5;0", "a=10+7,5++0"] {
            assert_eq!(
                Form::parse(typed.as_bytes()).decimals("a").unwrap().unwrap(),
                [10., 7.5, 0.]
            );
        }
        assert_eq!(Form::parse(b"a=10,8,6").decimals("a").unwrap_err().field(), Some("a"));
    }

    #[test]
    fn numbers_may_have_separators_but_no_sign() {
        let form = Form::parse(b"a=+1%C2%A0000+&b=-1&c=1,000&d=1,5");
        assert_eq!(form.number::<u32>("c").unwrap(), Some(1000));
        assert_eq!(form.number::<u32>("d").unwrap_err().field(), Some("d"));
        assert_eq!(form.number::<u32>("a").unwrap(), Some(1000));
        assert_eq!(form.number::<u32>("b").unwrap_err().field(), Some("b"));
    }
}
