//! The viewer's words, which come from the site's catalogue in `web/locales`.

use std::sync::LazyLock;

use axum::Json;
use axum::http::header::ACCEPT_LANGUAGE;
use axum::http::{HeaderMap, StatusCode};
use axum::response::{IntoResponse, Response};
use fluent_syntax::ast::{
    Entry, Expression, InlineExpression, Pattern, PatternElement, VariantKey,
};
use rust_embed::RustEmbed;
use serde_json::{Map, Value, json};
use stallmanite_cause::Cause;

#[derive(RustEmbed)]
#[folder = "../../web/locales"]
struct Locales;

/// The starts of the keys that the viewer is sent.
const FAMILIES: [&str; 7] =
    ["viewer-", "legend-", "seat-", "reason-", "phrase-", "said-", "cause-replay-"];

/// The script that web/viewer/catalogue.d.ts describes.
pub static CATALOGUE: LazyLock<String> = LazyLock::new(|| {
    let mut languages = json!({});
    for path in Locales::iter() {
        let (language, _) = path.split_once('/').expect("each language has a folder");
        let file = Locales::get(&path).expect("it was listed");
        let source = String::from_utf8_lossy(&file.data);
        let resource = fluent_syntax::parser::parse(&*source).expect("the site loads it too");
        for entry in resource.body {
            if let Entry::Message(message) = entry
                && FAMILIES.iter().any(|family| message.id.name.starts_with(family))
            {
                languages[language][message.id.name] = message.value.as_ref().map(phrase).into();
            }
        }
    }
    format!("export default {languages};")
});

/// `en` or `fr`, whichever a request's `Accept-Language` likes better; `en` if it likes neither.
pub fn preferred_language(headers: &HeaderMap) -> &'static str {
    let header = headers.get(ACCEPT_LANGUAGE).and_then(|value| value.to_str().ok());
    // The library sorts by weight, and a sort may panic on NaN.
    let header = header.unwrap_or_default().to_ascii_lowercase().replace("nan", "0");
    let known = |tag: &str| ["en", "fr"].into_iter().find(|&it| tag.split('-').next() == Some(it));
    let offers = accept_language::parse_with_quality(&header);
    offers
        .iter()
        .filter(|(_, weight)| *weight > 0.0)
        .find_map(|(tag, _)| known(tag))
        .unwrap_or("en")
}

/// Text with `{name}` for each variable; or, for a message that is one choice, such text by variant.
fn phrase(pattern: &Pattern<&str>) -> Value {
    let mut text = String::new();
    for element in &pattern.elements {
        match element {
            PatternElement::TextElement { value } => text.push_str(value),
            PatternElement::Placeable { expression } => match expression {
                Expression::Inline(InlineExpression::VariableReference { id }) => {
                    text.extend(["{", id.name, "}"]);
                }
                Expression::Select { variants, .. } => {
                    let by_name = variants.iter().map(|variant| {
                        let (VariantKey::Identifier { name }
                        | VariantKey::NumberLiteral { value: name }) = variant.key;
                        (name, phrase(&variant.value))
                    });
                    return by_name.collect();
                }
                Expression::Inline(other) => unreachable!("the viewer cannot say {other:?}"),
            },
        }
    }
    text.into()
}

/// What the viewer's addresses answer when they have nothing to show. The viewer says the cause in
/// its page's language, if its key starts with `replay-`.
pub fn refusal(cause: &Cause) -> Response {
    (StatusCode::UNPROCESSABLE_ENTITY, Json(json!({"error": in_parts(cause)}))).into_response()
}

fn in_parts(cause: &Cause) -> Value {
    let parts = cause.parts().iter().map(|(name, part)| ((*name).to_owned(), in_parts(part)));
    json!({"message": cause.to_string(), "key": cause.key(), "parts": parts.collect::<Map<_, _>>()})
}
