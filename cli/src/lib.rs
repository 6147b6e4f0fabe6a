//! The inside of the `stallmanite` and `cstlm` programs: arguments in, text out.
//!
//! The command line is the interface. This library exists so that the two programs and the Python
//! package share their code.

// The arena's futures nest deeply, and the compiler recurses to lay them out.
#![recursion_limit = "256"]

mod bot;
mod budget;
mod commands;
mod compile;
mod exit;
mod files;
mod games;
mod handbook;
pub mod library;
mod losses;
mod options;
mod params;
mod remote;
mod replay_file;
mod runtimes;
mod table;
mod terminal;

use std::ffi::OsString;
use std::process::ExitCode;

use clap::{CommandFactory, FromArgMatches, Parser};

/// Write bots, play them in a fuel-metered sandbox, and run tournaments
#[derive(Parser)]
#[command(name = "stallmanite", version, max_term_width = 100)]
#[command(override_usage = "stallmanite <COMMAND>\n       stallmanite <BOT>...")]
#[command(after_help = "To write a first bot: stallmanite new my-bot [--lang cpp]")]
struct Stallmanite {
    #[command(subcommand)]
    command: commands::Command,
}

/// Compile a bot to WebAssembly, as `stallmanite build` does
#[derive(Parser)]
#[command(name = "cstlm", version, max_term_width = 100)]
struct Cstlm {
    #[command(flatten)]
    build: commands::build::Args,
}

/// The `cstlm` program.
pub fn cstlm() -> ExitCode {
    exit::status(commands::build::run(Cstlm::parse().build)).into()
}

/// The `stallmanite` program. It returns its exit status.
pub fn stallmanite(args: Vec<OsString>) -> u8 {
    stallmanite_referee::run_compiler_if_asked(&args);
    exit::status(parse(args).run())
}

/// It exits after printing help, or an error of usage.
fn parse(args: Vec<OsString>) -> commands::Command {
    let mut program = Stallmanite::command();
    let args = handbook::spell_out(args, &program);
    let mut matches = program.try_get_matches_from_mut(args).unwrap_or_else(|error| error.exit());
    let parsed = Stallmanite::from_arg_matches_mut(&mut matches);
    parsed.unwrap_or_else(|error| error.format(&mut program).exit()).command
}
