//! What is sent. The server builds the source if it can, since staff can then trust that the source
//! they read is what played.

use anyhow::Result;
use reqwest::blocking::multipart::{Form, Part};
use stallmanite_kit::{BotFiles, BuildError, Builder, Source};

use super::contest::Contest;

pub struct Parcel {
    name: String,
    /// Only a Cargo project can have built here, and yet make no bot for a server.
    source: Option<Result<BotFiles, BuildError>>,
    is_script: bool,
    /// Empty if this machine has no compiler for the source.
    module: Vec<u8>,
}

impl Parcel {
    pub fn new(source: Option<Source>, module: Vec<u8>, contest: &Contest) -> Result<Parcel> {
        let source = source.filter(|source| !source.is_ready_module());
        let parcel = Parcel {
            name: source.as_ref().map_or("", Source::name).to_owned(),
            is_script: source.as_ref().is_some_and(Source::is_script),
            source: source.as_ref().map(Source::files),
            module,
        };
        let has_fallback = parcel.may_go_as_module(contest);
        match parcel.source {
            Some(Err(error)) if !has_fallback => Err(error.into()),
            _ => Ok(parcel),
        }
    }

    /// Whether the contest might take the module where it refuses the source.
    pub fn may_go_as_module(&self, contest: &Contest) -> bool {
        !self.module.is_empty() && !self.is_script && contest.takes_modules()
    }

    /// Why only the module is worth sending. Knowing it beforehand saves a hand-in that would be
    /// refused, after which a deadline may have passed.
    pub fn obstacle(&self, contest: &Contest) -> Option<String> {
        match self.source.as_ref().filter(|_| self.may_go_as_module(contest))? {
            Err(error) => Some(error.to_string()),
            Ok(bot) if contest.takes(bot.language()) => {
                Builder::missing_crate(bot).map(|name| format!("it lacks the crate {name}"))
            }
            Ok(bot) => Some(format!("this contest does not take `{}` source", bot.language())),
        }
    }

    pub fn as_source(&self) -> Option<Form> {
        Some(Form::new().part("file", self.source_part()?))
    }

    /// With the source beside it, unless the module holds that.
    pub fn as_module(&self) -> Form {
        let form = Form::new().part("file", Part::bytes(self.module.clone()).file_name("bot.wasm"));
        let source = (!self.is_script).then(|| self.source_part()).flatten();
        source.into_iter().fold(form, |form, source| form.part("source", source))
    }

    fn source_part(&self) -> Option<Part> {
        let (name, bytes) = self.source.as_ref()?.as_ref().ok()?.to_file(&self.name);
        Some(Part::bytes(bytes).file_name(name))
    }
}
