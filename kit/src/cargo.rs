//! Building a Rust bot.

use crate::Language;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use serde_json::Value;
use stallmanite_referee::Package;

use crate::files::{library, paths};
use crate::{BotFiles, BuildError, Compiled, Profile, archive, folders, habits, lines};

pub(crate) const TARGET: &str = "wasm32-unknown-unknown";

struct Toolchain {
    cargo: PathBuf,
    rustc: PathBuf,
}

impl Toolchain {
    /// The user's Rust if it has the target, else the one that the set-up script installs.
    fn find(project: &Path) -> Result<Toolchain, BuildError> {
        let own = Toolchain::users();
        let advice = match &own {
            Some(own) => format!(
                "{} cannot compile to WebAssembly yet. Install the target with:\n\n    \
                 rustup target add {TARGET}",
                own.rustc.display()
            ),
            None => format!(
                "Rust is not installed. Get rustup from https://rustup.rs, then run:\n\n    \
                 rustup default stable && rustup target add {TARGET}"
            ),
        };
        let installed = folders::default_cache().map(|cache| {
            let bin = cache.join("rust-wasm/bin");
            Toolchain { cargo: bin.join("cargo"), rustc: bin.join("rustc") }
        });
        let usable = own.into_iter().chain(installed).find(|rust| rust.has_target(project));
        usable.ok_or(BuildError::Toolchain(advice))
    }

    fn users() -> Option<Toolchain> {
        let named = |variable| {
            let value = env::var_os(variable).filter(|value| !value.is_empty())?;
            let is_path = Path::new(&value).components().count() > 1;
            if is_path { folders::variable(variable) } else { folders::program(value.to_str()?) }
        };
        let cargo = named("CARGO").or_else(|| folders::program("cargo"))?;
        let beside = cargo.with_file_name(format!("rustc{}", env::consts::EXE_SUFFIX));
        let rustc = named("RUSTC").or(beside.is_file().then_some(beside));
        Some(Toolchain { rustc: rustc.or_else(|| folders::program("rustc"))?, cargo })
    }

    /// Asked in the project's folder, where a rustup override may choose another compiler.
    fn has_target(&self, project: &Path) -> bool {
        let mut rustc = Command::new(&self.rustc);
        rustc.args(["--print", "target-libdir", "--target", TARGET]).current_dir(project);
        let libraries = rustc.output().map(|output| output.stdout).unwrap_or_default();
        Path::new(String::from_utf8_lossy(&libraries).trim_end()).is_dir()
    }
}

/// A `rustc` that compiles to WebAssembly.
pub(crate) fn rustc() -> Result<PathBuf, BuildError> {
    Ok(Toolchain::find(Path::new("."))?.rustc)
}

/// `bot` is the project's files, if they make a bot.
pub(crate) fn build(
    project: &Path,
    bot: Option<&BotFiles>,
    package: Option<&Package>,
    profile: Profile,
) -> Result<Compiled, BuildError> {
    let Some(bot) = bot else { return build_in(project, profile, None) };
    let renewed = package.map(|it| renew_library(project, bot, it)).transpose()?;
    let Compiled { module, output } = build_in(project, profile, None)?;
    let own = habits::print(&habits::warnings(bot), project);
    Ok(Compiled { module, output: renewed.unwrap_or_default() + &output + &own })
}

/// Cargo reads modules from the project alone, so a bot that uses a package's library needs true
/// copies there. Returns a note for each that was written.
fn renew_library(project: &Path, bot: &BotFiles, package: &Package) -> Result<String, BuildError> {
    let mut notes = String::new();
    let sources = library::sources(package, Language::Rust);
    for (name, source) in sources.iter().filter(|_| bot.uses_library(package)) {
        let path = format!("{}{name}", paths::folder(bot.main()));
        let (file, copy) = (project.join(&path), library::copy(Language::Rust, source));
        let is_stale = |old: String| library::is_copy(&old) && old.as_bytes() != copy;
        if fs::symlink_metadata(&file).is_err() || fs::read_to_string(&file).is_ok_and(is_stale) {
            archive::write(project, &[(path, copy)]).map_err(BuildError::at(&file))?;
            notes += &format!("note: {} is now a copy of the game's lib/{name}\n", file.display());
        }
    }
    Ok(notes)
}

/// With `products`, all that Cargo makes goes in that folder, whatever the user's settings say.
pub(crate) fn build_in(
    project: &Path,
    profile: Profile,
    products: Option<&Path>,
) -> Result<Compiled, BuildError> {
    let places = ["CARGO_TARGET_DIR", "CARGO_BUILD_BUILD_DIR"];
    let rust = Toolchain::find(project)?;
    let output = Command::new(&rust.cargo)
        .args(["build", "--quiet", "--color=never", "--target", TARGET])
        .args((profile == Profile::Contest).then_some("--release"))
        .arg(format!("--config=target.{TARGET}.rustflags=['-Ctarget-feature=+simd128']"))
        .arg("--message-format=json-render-diagnostics")
        .env("RUSTC", &rust.rustc)
        .envs(products.into_iter().flat_map(|folder| places.map(|name| (name, folder))))
        .env("CARGO_PROFILE_RELEASE_DEBUG", "line-tables-only")
        .current_dir(project)
        .output()
        .map_err(BuildError::at(&rust.cargo))?;
    let diagnostics = from_callers_folder(&String::from_utf8_lossy(&output.stderr), project);
    if !output.status.success() {
        let diagnostics = habits::explain_cargo(&diagnostics);
        return Err(BuildError::Compile { path: project.to_owned(), diagnostics });
    }
    let reason = match &modules(&String::from_utf8_lossy(&output.stdout))[..] {
        [file] => {
            let module = fs::read(file).map_err(BuildError::at(file))?;
            habits::refuse_browser_code(&module).map_err(|diagnostics| BuildError::Compile {
                path: project.to_owned(),
                diagnostics,
            })?;
            let whole = project.canonicalize().map_err(BuildError::at(project))?;
            let module = lines::attach(module, |file| own_name(&whole, file));
            return Ok(Compiled { module, output: diagnostics });
        }
        [] => "builds no module: add `crate-type = [\"cdylib\"]` under `[lib]` in its Cargo.toml",
        _ => "builds several modules: name the folder of the one package that is the bot",
    };
    Err(BuildError::no_source(project, reason))
}

/// What backtraces call a file that DWARF names, if it is the author's.
pub(crate) fn own_name(project: &Path, file: &Path) -> Option<String> {
    let inside = file.strip_prefix(project).ok()?;
    let is_own = !inside.starts_with("sdk") && !inside.starts_with("target") && file.is_file();
    is_own.then(|| inside.to_string_lossy().into_owned())
}

/// The modules that Cargo's messages name. Programs count only if there is no library.
fn modules(messages: &str) -> Vec<PathBuf> {
    let messages: Vec<Value> = messages.lines().flat_map(serde_json::from_str).collect();
    let of_kind = |kind: &str| -> Vec<PathBuf> {
        let is_kind =
            |m: &&Value| m["target"]["kind"].as_array().is_some_and(|k| k.contains(&kind.into()));
        let files = messages.iter().filter(is_kind).filter_map(|m| m["filenames"].as_array());
        let files = files.flatten().filter_map(Value::as_str);
        files.filter(|file| file.ends_with(".wasm")).map(PathBuf::from).collect()
    };
    Some(of_kind("cdylib")).filter(|found| !found.is_empty()).unwrap_or_else(|| of_kind("bin"))
}

/// Cargo names files from the project's folder; editors and terminals open them from the caller's.
fn from_callers_folder(diagnostics: &str, project: &Path) -> String {
    if project == Path::new(".") {
        return diagnostics.to_owned();
    }
    diagnostics.replace("--> src", &format!("--> {}", project.join("src").display()))
}
