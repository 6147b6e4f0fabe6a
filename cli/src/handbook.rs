//! The 2005 handbook's `stallmanite login [login] [login] [login]`.

use std::ffi::OsString;

use crate::bot::BotArg;

/// Spells out `play` when the first argument is a bot and no command.
pub fn spell_out(mut args: Vec<OsString>, program: &clap::Command) -> Vec<OsString> {
    if args.get(1).is_some_and(|first| means_a_bot(first, program)) {
        args.insert(1, "play".into());
    }
    args
}

fn means_a_bot(first: &OsString, program: &clap::Command) -> bool {
    let word = first.to_string_lossy();
    let commands: Vec<_> =
        program.get_subcommands().map(clap::Command::get_name).chain(["help"]).collect();
    if commands.contains(&&*word) || (word.starts_with('-') && word != "-") {
        return false;
    }
    // A slip of the fingers is left to clap, which suggests the command.
    let is_slip = |command: &&str| strsim::damerau_levenshtein(command, &word.to_lowercase()) <= 1;
    BotArg::from(first.clone()).exists() || !commands.iter().any(is_slip)
}
