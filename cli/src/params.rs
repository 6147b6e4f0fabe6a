//! `--param NAME=VALUE`.

use anyhow::Result;
use serde_json::Number;
use stallmanite_referee::{Entrant, Params};

use crate::exit;

const MOST_COMBINATIONS: usize = 200;

/// A parameter, and the values to try.
#[derive(Clone)]
pub struct Param {
    name: String,
    values: Vec<Number>,
}

impl std::str::FromStr for Param {
    type Err = String;

    fn from_str(typed: &str) -> Result<Param, String> {
        let (name, values) = typed.split_once('=').ok_or("it needs a value, as in depth=3")?;
        if !(1..=64).contains(&name.trim().len()) {
            return Err("its name must have 1 to 64 bytes".into());
        }
        let number = |text: &str| {
            let text = text.trim().replace('_', "");
            let number = text.parse::<i64>().ok().map(Number::from);
            let number = number.or_else(|| Number::from_f64(text.parse().ok()?));
            number.ok_or(format!("\"{text}\" is not a number"))
        };
        Ok(Param {
            name: name.trim().to_owned(),
            values: values.split(',').map(number).collect::<Result<_, _>>()?,
        })
    }
}

/// Every way to give each parameter one of its values. With no parameter, there is one.
pub fn combinations(params: &[Param]) -> Result<Vec<Params>> {
    let mut all = vec![Params::new()];
    for Param { name, values } in params {
        if all[0].contains_key(name) {
            return Err(exit::usage(format!("the parameter {name} is given twice")));
        }
        if all.len() * values.len() > MOST_COMBINATIONS {
            return Err(exit::usage(format!(
                "a sweep may try {MOST_COMBINATIONS} combinations of values"
            )));
        }
        let with = |earlier: &Params, value: &Number| {
            earlier.clone().into_iter().chain([(name.clone(), value.clone())]).collect()
        };
        all =
            all.iter().flat_map(|earlier| values.iter().map(move |it| with(earlier, it))).collect();
    }
    Ok(all)
}

/// For a bot that takes one value of each.
pub fn single(params: &[Param]) -> Result<Params> {
    if let Some(Param { name, .. }) = params.iter().find(|param| param.values.len() > 1) {
        return Err(exit::usage(format!(
            "{name} has several values, which only `compare --param` can try. A decimal takes a point: 0.5"
        )));
    }
    Ok(combinations(params)?.remove(0))
}

pub fn in_words(params: &Params) -> String {
    params.iter().map(|(name, value)| format!("{name}={value}")).collect::<Vec<_>>().join(" ")
}

pub fn give(entrant: &Entrant, params: Params) -> Entrant {
    Entrant { name: entrant.name.clone(), bot: entrant.bot.with_params(params) }
}

/// Refuses a parameter for which the bot has not asked, once it has played.
pub fn expect_asked(entrant: &Entrant) -> Result<()> {
    let asked = entrant.bot.asked_params();
    let Some(unknown) = entrant.bot.params().into_keys().find(|name| !asked.contains(name)) else {
        return Ok(());
    };
    let known = match Vec::from_iter(asked).join(", ") {
        none if none.is_empty() => {
            format!("it asked for none. It reads one with param(\"{unknown}\", DEFAULT)")
        }
        names => format!("it asked for {names}"),
    };
    Err(exit::usage(format!("{} has no parameter {unknown}: {known}", entrant.name)))
}
