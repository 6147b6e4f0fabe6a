//! The parts of the OpenAPI document that no one handler states.

use serde_json::{Value, json};
use utoipa::PartialSchema;
use utoipa::openapi::OpenApi;

use super::error::Envelope;

const DESCRIPTION: &str = "\
Run contests, upload bots and read results. `POST /users` and `POST /tokens` give a token; send it \
as `Authorization: Bearer TOKEN`. Public results need none.

Every failure is `{\"error\": {\"code\", \"message\"}}`, and a field that is unknown is refused by \
name. Lists are `{\"items\", \"next\"}`, where `next` is the URL of the next page or `null`. Times \
are RFC 3339.

One route is not listed below, because its answer has no end: `GET /api/v1/events` sends \
server-sent events that say what is worth reading again.";

const TAGS: [(&str, &str); 11] = [
    ("accounts", "Signing up and in, and one's own account"),
    ("contests", "A game with its settings, entrants, deadline and leaderboard"),
    ("bots", "Uploads and their versions"),
    ("courses", "A contest's members, teams, staff, extensions and announcements"),
    ("marks", "Milestones, marking and copying"),
    ("platforms", "Learning platforms and their courses, through LTI 1.3"),
    ("editor", "Drafts, and runs that try one without handing it in"),
    ("tournaments", "Matches among versions that are frozen when it starts"),
    ("games", "Matches, games, replays and logs"),
    ("users", "Everyone's accounts"),
    ("server", "Settings and the queue"),
];

/// The whole document, from what the handlers say of themselves.
pub(super) fn complete(described: OpenApi) -> Value {
    let mut document = json!(described);
    document["info"] = json!({
        "title": "Stallmanite",
        "version": "1",
        "description": DESCRIPTION,
        "license": {"name": env!("CARGO_PKG_LICENSE")},
    });
    document["tags"] = json!(TAGS.map(|(name, about)| json!({"name": name, "description": about})));
    document["components"]["schemas"]["Error"] = json!(Envelope::schema());
    document["components"]["securitySchemes"]["token"] =
        json!({"type": "http", "scheme": "bearer"});

    widen_unsigned(&mut document["components"]["schemas"]);
    let schemas = document["components"]["schemas"].clone();
    let mut shared = json!({});
    let paths = document["paths"].as_object_mut().into_iter().flat_map(|paths| paths.values_mut());
    for (method, operation) in paths.filter_map(Value::as_object_mut).flatten() {
        // Those that a handler lists keep its words.
        for (status, response) in operation["responses"].as_object_mut().into_iter().flatten() {
            if status.as_str() >= "400" {
                *response = failure(status, response["description"].take());
            }
        }
        for (status, name, description) in shared_failures(method, operation) {
            shared[name] = failure(status, description.into());
            if operation["responses"].get(status).is_none() {
                operation["responses"][status] =
                    json!({"$ref": format!("#/components/responses/{name}")});
            }
        }
        // No body at all is read as `{}`.
        let body = operation.pointer("/requestBody/content/application~1json/schema/$ref");
        let name = body.and_then(|reference| reference.as_str()?.rsplit('/').next());
        if name.is_some_and(|name| schemas[name].get("required").is_none()) {
            operation["requestBody"]["required"] = false.into();
        }
        if operation.get("security").is_none() {
            operation["security"] = json!([{}, {"token": []}]);
        }
    }
    document["components"]["responses"] = shared;
    document
}

/// utoipa calls a `u32` an `int32` from 0 up, which leaves out half of its range.
fn widen_unsigned(schema: &mut Value) {
    if schema["format"] == "int32" && schema["minimum"] == 0 && schema.get("maximum").is_none() {
        schema["format"] = "int64".into();
        schema["maximum"] = u32::MAX.into();
    }
    match schema {
        Value::Object(fields) => fields.values_mut().for_each(widen_unsigned),
        Value::Array(items) => items.iter_mut().for_each(widen_unsigned),
        _ => {}
    }
}

/// The failures that follow from what an operation takes: status, name and description.
fn shared_failures(
    method: &str,
    operation: &Value,
) -> Vec<(&'static str, &'static str, &'static str)> {
    let takes = |place: &str| {
        operation["parameters"].as_array().into_iter().flatten().any(|each| each["in"] == place)
    };
    let has_body = matches!(method, "post" | "put" | "patch");
    let for_admins = operation["security"][0]["token"][0] == "admin";
    [
        (true, ("401", "Unauthorized", "A token is needed, or the one that was sent is wrong")),
        (
            for_admins,
            ("403", "Forbidden", "Only an admin may, or where it says so the contest's staff"),
        ),
        (
            takes("path"),
            ("404", "NotFound", "There is no such thing, or it is private or still hidden"),
        ),
        (has_body, ("413", "TooLarge", "The body is too large")),
        (has_body || takes("query"), ("422", "Invalid", "A field is unknown, missing or wrong")),
        (true, ("503", "Unavailable", "The database is away or full; nothing was acknowledged")),
    ]
    .into_iter()
    .filter_map(|(applies, failure)| applies.then_some(failure))
    .collect()
}

fn failure(status: &str, description: Value) -> Value {
    let schema = json!({"$ref": "#/components/schemas/Error"});
    let mut response =
        json!({"description": description, "content": {"application/json": {"schema": schema}}});
    if matches!(status, "429" | "503") {
        response["headers"]["Retry-After"] =
            json!({"description": "Seconds to wait", "schema": {"type": "integer"}});
    }
    response
}

#[cfg(test)]
mod tests {
    use super::*;

    fn document() -> Value {
        complete(crate::api::routes::all().into_openapi())
    }

    /// Scripts depend on this: a change to it may add, and may never remove or rename.
    #[test]
    fn the_document_is_as_released() {
        insta::assert_snapshot!("openapi", format!("{:#}", document()));
    }

    #[test]
    fn every_reference_leads_somewhere() {
        let document = document();
        let text = document.to_string();
        let references: Vec<_> = text.split("\"$ref\":\"#").skip(1).collect();
        assert!(!references.is_empty());
        for rest in references {
            let pointer = rest.split('"').next().unwrap();
            assert!(document.pointer(pointer).is_some(), "nothing is at {pointer}");
        }
    }
}
