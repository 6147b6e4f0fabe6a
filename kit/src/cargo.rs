//! Building a Rust bot.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use serde_json::Value;

use crate::archive::File;
use crate::source::Profile;
use crate::{BuildError, Built, folders, lines, rust_habits};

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

pub(crate) fn build(project: &Path, profile: Profile) -> Result<Built, BuildError> {
    build_in(project, profile, None)
}

/// With `products`, all that Cargo makes goes in that folder, whatever the user's settings say.
pub(crate) fn build_in(
    project: &Path,
    profile: Profile,
    products: Option<&Path>,
) -> Result<Built, BuildError> {
    let places = ["CARGO_TARGET_DIR", "CARGO_BUILD_BUILD_DIR"];
    let rust = Toolchain::find(project)?;
    let output = Command::new(&rust.cargo)
        .args(["build", "--quiet", "--color=never", "--target", TARGET])
        .args((profile == Profile::Contest).then_some("--release"))
        .arg("--message-format=json-render-diagnostics")
        .env("RUSTC", &rust.rustc)
        .envs(products.into_iter().flat_map(|folder| places.map(|name| (name, folder))))
        .env("CARGO_PROFILE_RELEASE_DEBUG", "line-tables-only")
        .current_dir(project)
        .output()
        .map_err(BuildError::at(&rust.cargo))?;
    let diagnostics = from_callers_folder(&String::from_utf8_lossy(&output.stderr), project);
    if !output.status.success() {
        let diagnostics = rust_habits::explain(&diagnostics);
        return Err(BuildError::Compile { path: project.to_owned(), diagnostics });
    }
    let reason = match &modules(&String::from_utf8_lossy(&output.stdout))[..] {
        [file] => {
            let module = fs::read(file).map_err(BuildError::at(file))?;
            rust_habits::refuse_browser_code(&module).map_err(|diagnostics| {
                BuildError::Compile { path: project.to_owned(), diagnostics }
            })?;
            let whole = project.canonicalize().map_err(BuildError::at(project))?;
            let module = lines::attach(module, |file| own_name(&whole, file));
            let silent =
                rust_habits::silent_prints(&files(&project.join("src")).unwrap_or_default());
            let warnings = diagnostics + &from_callers_folder(&silent, project);
            return Ok(Built { module, warnings });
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

/// The project's files, but for hidden ones, links and build products.
pub(crate) fn files(project: &Path) -> Result<Vec<File>, BuildError> {
    let mut files = Vec::new();
    let mut folders = vec![(project.to_owned(), String::new())];
    while let Some((folder, prefix)) = folders.pop() {
        for entry in fs::read_dir(&folder).map_err(BuildError::at(&folder))? {
            let entry = entry.map_err(BuildError::at(&folder))?;
            let path = entry.path();
            let kind = entry.file_type().map_err(BuildError::at(&path))?;
            let Ok(name) = entry.file_name().into_string() else { continue };
            let is_product = [".wasm", ".replay"].iter().any(|end| name.ends_with(end))
                || (prefix.is_empty() && name == "target")
                || path.join("CACHEDIR.TAG").exists();
            if name.starts_with('.') || is_product {
                continue;
            } else if kind.is_dir() {
                folders.push((path, format!("{prefix}{name}/")));
            } else if kind.is_file() {
                let bytes = fs::read(&path).map_err(BuildError::at(&path))?;
                files.push((format!("{prefix}{name}"), bytes));
            }
        }
    }
    files.sort();
    Ok(files)
}
