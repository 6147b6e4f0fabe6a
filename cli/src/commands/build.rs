//! `stallmanite build`, which is also `cstlm`.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};
use stallmanite_kit::{Profile, Source};

use crate::games::GameArg;
use crate::{compile, files, terminal};

/// Compile a bot to WebAssembly
#[derive(clap::Args)]
pub struct Args {
    /// A .py, .js, .cpp or .cc file, or the folder of a bot
    source: PathBuf,
    /// Where to write the module [default: ./NAME.wasm]
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// The package whose lib/ a compiled bot uses [default: the copies that came with its starter]
    #[arg(long, value_name = "GAME")]
    game: Option<GameArg>,
}

pub fn run(args: Args) -> anyhow::Result<()> {
    let source = Source::find(&args.source)?;
    let file_name = format!("{}.wasm", source.name());
    let output = match args.output {
        Some(folder) if folder.is_dir() => folder.join(file_name),
        Some(file) => file,
        None => file_name.into(),
    };
    ensure!(
        !Source::is_meant_by(&output),
        "{} is a source's name: -o names the module to write",
        output.display()
    );
    let package = args.game.map(|game| game.package_if_any()).transpose()?.flatten();
    files::list(&source);
    let module = compile::compile(&source, Profile::Contest, package.as_ref())?;
    replace(&output, &module).with_context(|| format!("cannot write {}", output.display()))?;
    let size = terminal::thousands(module.len() as u64);
    terminal::print(format_args!(
        "Built {} ({size} bytes)",
        terminal::safe(&output.to_string_lossy())
    ))
}

/// A game that is starting meanwhile reads the old module or the new one, never half of one.
fn replace(path: &Path, bytes: &[u8]) -> std::io::Result<()> {
    if !fs::symlink_metadata(path).is_ok_and(|old| !old.is_file()) {
        let mut draft = path.as_os_str().to_owned();
        draft.push(format!(".{}.part", std::process::id()));
        let written = fs::write(&draft, bytes).and_then(|()| fs::rename(&draft, path));
        return written.inspect_err(|_| drop(fs::remove_file(&draft)));
    }
    // A link or a device is written through, not replaced.
    fs::write(path, bytes)
}
