//! Small pieces of markup that templates ask the request's context for.

use askama::Template;
use askama::filters::HtmlSafe;
use chrono::{DateTime, Utc};
use stallmanite_arena::Authors;

use crate::context::Context;
use crate::drawing::Emblem;
use crate::failure::{Problem, label};
use crate::language::{Figure, Message};

/// Text as a segment of a path or a value in a query.
pub fn escape(text: &str) -> String {
    url::form_urlencoded::byte_serialize(text.as_bytes()).collect::<String>().replace('+', "%20")
}

pub fn bot_address(contest: &str, name: &str) -> String {
    format!("/contests/{}/bots/{}", escape(contest), escape(name))
}

#[derive(Template)]
#[template(path = "parts/bot.html")]
pub struct BotName {
    name: String,
    emblem: Emblem,
    address: Option<String>,
    /// The word that marks it, if it is.
    disqualified: Option<String>,
}

impl BotName {
    /// Links the name to the bot's page, unless it has been withdrawn and has none.
    pub fn linked(mut self, contest: &str, withdrawn: &bool) -> Self {
        self.address = (!withdrawn).then(|| bot_address(contest, &self.name));
        self
    }

    pub fn link(self, contest: &str) -> Self {
        self.linked(contest, &false)
    }
}

#[derive(Template)]
#[template(
    source = r#"<time datetime="{{ self.0.format("%FT%TZ") }}">{{ self.0.format("%F %R UTC") }}</time>"#,
    ext = "html"
)]
pub struct Time(DateTime<Utc>);

#[derive(Template)]
#[template(source = r#"<input type="hidden" name="csrf" value="{{ self.0 }}">"#, ext = "html")]
pub struct FormToken(String);

/// A labelled input, with its hint (`hint-NAME`) and the fault found in it.
#[derive(Template)]
#[template(path = "parts/field.html")]
pub struct Field<'a> {
    name: String,
    kind: &'static str,
    label: String,
    hint: Option<String>,
    value: String,
    fault: Option<&'a Problem>,
    attributes: Vec<(&'static str, &'static str)>,
    options: Vec<(String, String)>,
    v: &'a Context,
}

impl Field<'_> {
    pub fn with(mut self, attribute: &'static str, value: &'static str) -> Self {
        self.attributes.push((attribute, value));
        self
    }

    pub fn required(self) -> Self {
        self.with("required", "")
    }

    /// Takes the label and hint of another name, where this one means different things on different pages.
    pub fn called(mut self, name: &str) -> Self {
        self.label = label(name, self.v.language);
        self.hint = self.v.language.message(format!("hint-{name}")).text();
        self
    }

    /// For a field that an organiser has named.
    pub fn labelled(self, label: String, hint: &str) -> Self {
        Self { label, hint: Some(hint.to_owned()).filter(|it| !it.is_empty()), ..self }
    }

    /// A select's choices: each one's value and label.
    pub fn options(mut self, options: &[(String, String)]) -> Self {
        self.options = options.to_vec();
        self
    }
}

impl HtmlSafe for BotName {}
impl HtmlSafe for Time {}
impl HtmlSafe for FormToken {}
impl HtmlSafe for Field<'_> {}

impl Context {
    pub fn bot(&self, name: &str) -> BotName {
        BotName {
            name: name.to_owned(),
            emblem: Emblem::of(name),
            address: None,
            disqualified: None,
        }
    }

    /// A bot in a tournament or a match, marked if it is among the `disqualified`.
    pub fn entrant(&self, name: &str, disqualified: &[String]) -> BotName {
        let marked = disqualified.iter().any(|other| other == name);
        let disqualified = marked.then(|| self.t("tournament-disqualified").to_string());
        BotName { disqualified, ..self.bot(name) }
    }

    /// A bot's owner and version, and whether it is the visitor's.
    pub fn byline(&self, owner: &str, version: &i32) -> Message {
        self.signed(owner, self.owns(owner), version)
    }

    /// The same with its team.
    pub fn credit(&self, authors: &Authors, version: &i32) -> Message {
        let named = |login: &String| match authors.mine && self.owns(login) {
            true => self.t("login-mine").with("login", login).to_string(),
            false => login.clone(),
        };
        let members = Vec::from_iter(authors.members.iter().map(named)).join(", ");
        let whose = match &authors.team {
            Some(team) if members.is_empty() => team.clone(),
            Some(team) => format!("{team} · {members}"),
            None => members,
        };
        self.signed(&whose, false, version)
    }

    pub fn signed(&self, owner: &str, mine: bool, version: &i32) -> Message {
        let key = match (owner, mine) {
            ("", _) => "bot-byline-hidden",
            (_, true) => "bot-byline-mine",
            _ => "bot-byline",
        };
        self.t(key).with("owner", owner).with("version", version)
    }

    /// A mark or a threshold with the decimals that it needs.
    pub fn plain(&self, number: impl Figure) -> String {
        let decimals = number.figure().to_string().split('.').nth(1).map_or(0, str::len);
        self.decimal(number, decimals.min(6))
    }

    pub fn plain_list(&self, numbers: &[f64]) -> String {
        Vec::from_iter(numbers.iter().map(|number| self.plain(number))).join(" · ")
    }

    /// The query with which signing in or up comes back to this page.
    pub fn come_back(&self) -> String {
        match self.destination() {
            "/" => String::new(),
            address => format!("?next={}", escape(address)),
        }
    }

    /// A game's symbols and notation, each with its meaning. The viewer's help has the same.
    pub fn legend(&self, game: impl std::fmt::Display) -> Vec<(String, String)> {
        let text = |key: String| self.language.message(key).text();
        let row = |key: String| Some((text(key.clone())?, text(key + "-means")?));
        (1..).map_while(|number| row(format!("legend-{game}-{number}"))).collect()
    }

    pub fn time(&self, time: &DateTime<Utc>) -> Time {
        Time(*time)
    }

    /// Whether the form was refused for this field, which must then not be folded away.
    pub fn faults(&self, field: &str) -> bool {
        self.problem.as_ref().is_some_and(|problem| problem.field.as_deref() == Some(field))
    }

    pub fn csrf(&self) -> FormToken {
        FormToken(self.form_token())
    }

    /// `kind` is an input's type, `select` or `textarea`.
    pub fn field(&self, name: &str, kind: &'static str) -> Field<'_> {
        let bare = name.trim_start_matches("settings.");
        let at_fault = |problem: &&Problem| {
            problem
                .field
                .as_ref()
                .is_some_and(|field| field.trim_start_matches("settings.") == bare)
        };
        let value = match (kind, self.form.time(name)) {
            ("password" | "file", _) => String::new(),
            ("datetime-local", Ok(Some(time))) => time.format("%FT%T").to_string(),
            _ => self.form.value(name).to_owned(),
        };
        let field = Field {
            name: name.to_owned(),
            kind,
            label: String::new(),
            hint: None,
            value,
            fault: self.problem.as_ref().filter(at_fault),
            attributes: Vec::new(),
            options: Vec::new(),
            v: self,
        };
        field.called(bare)
    }

    /// This page's address with one parameter of its query changed.
    pub fn but(&self, name: &str, value: impl ToString) -> String {
        let mut query = url::form_urlencoded::Serializer::new(String::new());
        query.extend_pairs(self.query.family("").filter(|&(other, _)| other != name));
        format!("{}?{}", self.path(), query.append_pair(name, &value.to_string()).finish())
    }
}
