//! From BOT arguments to checked bots with distinct names.

use std::collections::BTreeSet;
use std::ops::{ControlFlow, Range};
use std::path::Path;

use anyhow::{Context, Result, anyhow, ensure};
use serde::Serialize;
use stallmanite_formats::Tournament;
use stallmanite_kit::Profile;
use stallmanite_referee::{Bot, CheckError, Entrant, Referee, Settings};

use super::building::Compilers;
use super::{Args, hand_ins};
use crate::bot::BotArg;
use crate::compile::compile;
use crate::{files, terminal};

/// A hand-in that cannot play.
#[derive(Serialize)]
pub struct LeftOut {
    pub bot: String,
    pub cause: String,
}

#[derive(Default)]
pub struct Field {
    entrants: Vec<Entrant>,
    /// The entrants from each folder, whose order says nothing.
    unseeded: Vec<Range<usize>>,
    left_out: Vec<LeftOut>,
}

impl Field {
    pub fn gather(args: &Args, referee: &Referee, settings: &Settings) -> Result<Self> {
        let mut field = Self::default();
        for path in &args.bots {
            // One bot makes no tournament, so a folder on its own holds many, even if a student has
            // put a `bot.py` or a `Cargo.toml` in it.
            if hand_ins::is_folder_of_bots(path) || (args.bots.len() == 1 && path.is_dir()) {
                field.add_folder(path, args, referee, settings)?;
            } else {
                field.entrants.push(load_named(path, args, referee, settings)?);
            }
        }
        field.number_namesakes();
        Ok(field)
    }

    pub fn entrants(&self) -> usize {
        self.entrants.len()
    }

    /// The entrants, top seed first.
    pub fn seeded(mut self, tournament: &Tournament) -> (Vec<Entrant>, Vec<LeftOut>) {
        for folder in self.unseeded {
            let bots = self.entrants[folder.clone()].to_vec();
            let names: Vec<_> = bots.iter().map(|bot| (bot.name.as_str(), None)).collect();
            self.entrants
                .splice(folder, tournament.seeding(&names).iter().map(|&bot| bots[bot].clone()));
        }
        (self.entrants, self.left_out)
    }

    fn add_folder(
        &mut self,
        folder: &Path,
        args: &Args,
        referee: &Referee,
        settings: &Settings,
    ) -> Result<()> {
        let found = hand_ins::find(folder);
        let found = Vec::from_iter(found.with_context(|| folder.display().to_string())?);
        ensure!(
            !found.is_empty(),
            "{} holds no .wasm, .cpp or .cc file, and no script",
            folder.display()
        );
        let (first, compilers) = (
            self.entrants.len(),
            Compilers::new(folder, settings.description().package(), args.unconfined)?,
        );
        let bar = terminal::progress_bar(found.len() as u64, "hand-ins");
        let check = |index: usize| match &found[index].1 {
            Ok(path) => check_hand_in(path, &compilers, referee, settings),
            Err(cause) => Ok(Err(cause.clone())),
        };
        let checked = args.threads.in_order(found.len(), check, |index, checked| {
            let name = found[index].0.clone();
            match checked {
                Ok(bot) => self.entrants.push(Entrant { name, bot }),
                Err(cause) => {
                    let remark = terminal::safe(&format!("{name} is left out: {cause}"));
                    bar.suspend(|| terminal::remark(remark));
                    self.left_out.push(LeftOut { bot: name, cause });
                }
            }
            bar.inc(1);
            ControlFlow::Continue(())
        });
        bar.finish_and_clear();
        self.unseeded.push(first..self.entrants.len());
        checked
    }

    /// The second `idle` becomes `idle-2`.
    fn number_namesakes(&mut self) {
        let mut taken: BTreeSet<String> =
            self.entrants.iter().map(|bot| bot.name.clone()).collect();
        let mut seen = BTreeSet::new();
        for Entrant { name, .. } in &mut self.entrants {
            if !seen.insert(name.clone()) {
                let mut numbered = (2..).map(|number| format!("{name}-{number}"));
                *name = numbered
                    .find(|name| taken.insert(name.clone()))
                    .expect("numbers never run out");
            }
        }
    }
}

/// A bot that was named may be a stranger's too, as with `hand-ins/*`.
fn load_named(path: &Path, args: &Args, referee: &Referee, settings: &Settings) -> Result<Entrant> {
    let bot = BotArg::from(path.as_os_str().to_owned());
    let Some(source) = bot.source().filter(|_| !args.unconfined) else {
        return bot.load(referee, settings);
    };
    let source = if source.stands_for_its_folder() { source } else { source.without_neighbours() };
    if source.is_script() {
        let module = compile(&source, Profile::Contest, None)?;
        return bot.check(&module, referee, settings);
    }
    files::warn_of_missed(&source);
    // A bare login stands for its file.
    let files =
        [path.to_owned(), path.with_added_extension("cpp"), path.with_added_extension("cc")];
    let own = std::path::absolute(files.iter().find(|file| file.exists()).unwrap_or(&files[0]))?;
    let built =
        Compilers::new(own.parent().unwrap_or(&own), settings.description().package(), false)?
            .build(&own, &source)?;
    let hint = "hint: it was built as a server builds it; --unconfined builds a bot that you trust";
    bot.check(&built.map_err(|cause| anyhow!("{cause}\n{hint}"))?, referee, settings)
}

/// The inner error is the hand-in's fault. The outer one is this machine's, and must not cost
/// anyone their place.
fn check_hand_in(
    path: &Path,
    compilers: &Compilers,
    referee: &Referee,
    settings: &Settings,
) -> Result<Result<Bot, String>> {
    let bot = BotArg::from(path.as_os_str().to_owned());
    let source = bot
        .source()
        .map(|own| if compilers.is_loose(path) { own.without_neighbours() } else { own });
    let module = match source {
        Some(source) => compilers.build(path, &source).with_context(|| bot.clone())?,
        None => bot.module_for(settings.description()).map_err(|error| format!("{error:#}")),
    };
    let check = |module: Vec<u8>| {
        crate::runtimes::prepare_for(&module, referee)?;
        referee.check(&module, settings)
    };
    match module.map(check) {
        Ok(Ok(checked)) => Ok(Ok(checked)),
        Ok(Err(CheckError::Refused(refusal))) => Ok(Err(format!("{bot}: {refusal}"))),
        Ok(Err(CheckError::Host(fault))) => Err(fault).context(bot),
        Err(cause) => Ok(Err(cause)),
    }
}
