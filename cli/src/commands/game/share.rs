//! `game pack` and `game upload`.

use std::fs;
use std::path::PathBuf;

use anyhow::Context;
use clap::ValueHint;
use reqwest::blocking::multipart::{Form, Part};
use serde::Deserialize;

use crate::games::GameArg;
use crate::remote::{self, Address};
use crate::{exit, files, terminal};

/// Write a game as the zip that a server's admin page takes
#[derive(clap::Args)]
pub struct Pack {
    /// The game's folder, or the name of an example or of a server's package
    #[arg(value_name = "PATH", value_hint = ValueHint::AnyPath)]
    game: GameArg,
    /// Where to write it [default: ./NAME.zip]
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
}

pub fn pack(args: Pack) -> anyhow::Result<()> {
    let package = args.game.reading().inspect(files::list_package)?.package;
    let file = args.output.unwrap_or_else(|| format!("{}.zip", package.manifest().name).into());
    if file.extension().is_none_or(|extension| !extension.eq_ignore_ascii_case("zip")) {
        return Err(exit::usage(format!("{} must end in .zip", file.display())));
    }
    fs::write(&file, package.to_zip())
        .with_context(|| format!("cannot write {}", file.display()))?;
    let file = terminal::safe(&file.to_string_lossy());
    terminal::print(format_args!("Wrote {file} (SHA-256 {})", package.sha256()))
}

/// Put a game on a server, which checks it first. For admins
#[derive(clap::Args)]
pub struct Upload {
    /// The game's folder or zip
    #[arg(value_name = "PATH", value_hint = ValueHint::AnyPath)]
    game: GameArg,
    /// The server [default: the last one signed in to]
    #[arg(long, value_name = "URL", value_hint = ValueHint::Url)]
    server: Option<Address>,
}

pub fn upload(args: Upload) -> anyhow::Result<()> {
    #[derive(Deserialize)]
    struct Uploaded {
        version: u32,
    }
    let package = args.game.reading().inspect(files::list_package)?.package;
    let client = remote::signed_in(args.server)?;
    let name = &package.manifest().name;
    let form =
        Form::new().part("file", Part::bytes(package.to_zip()).file_name(format!("{name}.zip")));
    let spinner = terminal::spinner(format!("{} is checking {name}", client.address));
    let uploaded = client.post(&["game-packages"], |request| request.multipart(form));
    spinner.finish_and_clear();
    let Uploaded { version } = uploaded?;
    let page = client.address.page(["admin", "games"]);
    terminal::print(format_args!(
        "Uploaded {name}, version {version}. Give it to a contest at {page}"
    ))
}
