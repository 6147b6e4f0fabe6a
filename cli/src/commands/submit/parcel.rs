//! What is sent. The server builds the source if it can, since staff can then trust that the source
//! they read is what played.

use anyhow::Result;
use reqwest::blocking::multipart::{Form, Part};
use stallmanite_kit::{Builder, HandIn, Project, Source};

use super::contest::Contest;

pub struct Parcel {
    source: Option<HandIn>,
    is_script: bool,
    /// Empty if this machine has no compiler for the source.
    module: Vec<u8>,
}

impl Parcel {
    pub fn new(source: Option<Source>, module: Vec<u8>) -> Result<Parcel> {
        let is_script = source.as_ref().is_some_and(Source::is_script);
        Ok(Parcel { source: source.map(|source| source.hand_in()).transpose()?, is_script, module })
    }

    /// Whether the contest might take the module where it refuses the source.
    pub fn may_go_as_module(&self, contest: &Contest) -> bool {
        !self.module.is_empty() && !self.is_script && contest.takes_modules()
    }

    /// Why only the module is worth sending. Knowing it beforehand saves a hand-in that would be
    /// refused, after which a deadline may have passed.
    pub fn obstacle(&self, contest: &Contest) -> Option<String> {
        let source =
            self.source.as_ref().filter(|_| !self.module.is_empty() && !contest.source_only)?;
        let project = match Project::read(&source.file_name, &source.bytes) {
            Ok(project) => project,
            Err(cause) => return Some(cause.to_string()),
        };
        let obstacle = match contest.takes(project.language()) {
            true => {
                Builder::missing_crate(&project).map(|name| format!("it lacks the crate {name}"))
            }
            false => Some(format!("this contest does not take `{}` source", project.language())),
        };
        obstacle.filter(|_| self.may_go_as_module(contest))
    }

    pub fn as_source(&self) -> Option<Form> {
        Some(Form::new().part("file", part(self.source.as_ref()?)))
    }

    /// With the source beside it, unless the module holds that.
    pub fn as_module(&self) -> Form {
        let form = Form::new().part("file", Part::bytes(self.module.clone()).file_name("bot.wasm"));
        let source = self.source.iter().filter(|_| !self.is_script);
        source.fold(form, |form, source| form.part("source", part(source)))
    }
}

fn part(source: &HandIn) -> Part {
    Part::bytes(source.bytes.clone()).file_name(source.file_name.clone())
}
