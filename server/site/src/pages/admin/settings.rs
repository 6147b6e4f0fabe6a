//! A game's settings in a contest's form.

use serde_json::{Map, Value};
use stallmanite_arena::{Contest, Error};
use stallmanite_referee::package::SettingKind;
use stallmanite_referee::{Description, FUEL_PER_MS, Settings};

use crate::context::Context;
use crate::form::{Form, without_separators};
use crate::games::{in_words, own_setting};
use crate::pages::contest::setting;
use crate::parts::Field;

/// The settings that have a place of their own in the form.
const OF_TIME: [&str; 2] = ["turn_ms", "bank_ms"];

/// Fills in the settings' fields. One that follows from another is left blank, and so goes on following.
pub fn suggest(form: &mut Form, settings: &Settings) {
    let (chosen, limits) = (settings.chosen(), settings.limits());
    let is_timed = !chosen.contains_key("fuel") && limits.fuel == limits.turn_ms * FUEL_PER_MS;
    for (key, value) in settings.to_json() {
        let is_shown = !Settings::LINKED.contains(&key.as_str())
            || chosen.contains_key(&key)
            || key == "turn_ms"
                && (is_timed || own_setting(settings.description(), &key).is_some());
        form.suggest(
            &format!("settings.{key}"),
            if is_shown { setting(&value) } else { String::new() },
        );
    }
}

/// What the form's budget comes to, and can cost. A script asks again as the organiser types, with
/// the fields in the query.
pub fn budget(v: &Context, game: &Description) -> Vec<String> {
    let form = if v.query.has("ladder_games") { &v.query } else { &v.form };
    let settings = read(form, game).ok().and_then(|given| Settings::new(game, &given).ok());
    let games = form.number("ladder_games").ok().flatten().unwrap_or(Contest::LADDER_GAMES);
    settings.map(|it| vec![v.budget(&it), v.cost_of_budget(&it, games)]).unwrap_or_default()
}

/// Those of a bot's time, or all the others.
pub fn fields<'a>(v: &'a Context, game: &Description, of_time: bool) -> Vec<Field<'a>> {
    let field = |key: &String| {
        let name = format!("settings.{key}");
        let Some(own) = own_setting(game, key) else { return v.field(&name, "text") };
        let field = match &own.kind {
            SettingKind::Boolean => {
                let answers = [("true", "setting-on"), ("false", "setting-off")];
                v.field(&name, "select")
                    .options(&answers.map(|(value, key)| (value.into(), v.t(key).to_string())))
            }
            SettingKind::Choice(all) => {
                let all: Vec<_> = all.iter().map(|it| (setting(it), setting(it))).collect();
                v.field(&name, "select").options(&all)
            }
            _ => v.field(&name, "text"),
        };
        field.labelled(in_words(key), &own.about)
    };
    let all = Settings::defaults(game).to_json();
    all.keys().filter(|key| OF_TIME.contains(&key.as_str()) == of_time).map(field).collect()
}

/// A number as people type it, put as the command line takes it: `250 000`, or a list as `12 8 4`.
fn plain(default: Option<&Value>, typed: &str) -> String {
    if default.is_some_and(Value::is_array) {
        let items = typed.split(|c: char| c.is_whitespace() || c == ',');
        items.filter(|it| !it.is_empty()).collect::<Vec<_>>().join(",")
    } else {
        without_separators(typed)
    }
}

/// A blank setting asks for its default.
pub fn read(form: &Form, game: &Description) -> Result<Map<String, Value>, Error> {
    let defaults = Settings::defaults(game).to_json();
    let read = |(key, typed): (&str, &str)| match own_setting(game, key).map(|it| &it.kind) {
        _ if typed.is_empty() => Ok((key.to_owned(), Value::Null)),
        Some(SettingKind::Choice(_)) => Ok((key.to_owned(), typed.into())),
        _ => Settings::parse_assignment(&format!("{key}={}", plain(defaults.get(key), typed)))
            .map_err(|refusal| Error::invalid(refusal.field, refusal.message)),
    };
    form.family("settings.").map(read).collect()
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::plain;

    #[test]
    fn separators_group_thousands_in_a_number_and_part_the_items_of_a_list() {
        for typed in ["1500000", "1 500 000", "1,500,000", "1\u{a0}500\u{a0}000"] {
            assert_eq!(plain(Some(&json!(1)), typed), "1500000");
        }
        assert_eq!(plain(Some(&json!(1)), "1,5"), "1,5");
        assert_eq!(plain(Some(&json!([1])), "200 100, 4"), "200,100,4");
    }
}
