//! Rust without Cargo: `rustc` against the prebuilt SDK, then the linker.

use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::Value;
use sha2::{Digest, Sha256};

use super::{
    BuildLimits, BuilderError, Built, MOST_DIAGNOSTICS, Refused, Tool, Toolchain, Toolset, near,
    placed, prebuild, serde_crates, shared_folder, shipped_folder,
};
use crate::cargo::{self, TARGET};
use crate::cpp::Code;
use crate::files::library::WithLibrary;
use crate::{BotFiles, Diagnostic, archive, folders, lines};

/// As a starter's Cargo.toml has it.
const OPTIMISE: [&str; 3] = ["-Copt-level=3", "-Ccodegen-units=1", "-Ctarget-feature=+simd128"];

/// rustc optimises across crates only if it is to write an archive, which it then cannot move into
/// place when it is confined. By then it has written the object file, which is all that we need.
const EMIT: &str = "--emit=obj=.bot.o,link=.bot.a";

/// What rustc tells the linker for a `cdylib`. It may not start the linker itself.
const LINK: &[&str] = &[
    "-flavor",
    "wasm",
    "--threads=1",
    "--export=IaMain",
    "-zstack-size=1048576",
    "--stack-first",
    "--no-demangle",
    "--no-entry",
    "--gc-sections",
    "-O3",
];

const ONLY_THE_SDK: &str = "a bot may use `std` and `stallmanite_sdk`, and no other crate, but `serde` and `serde_json` with `json_bot!`: for `rand`, call `stallmanite_sdk::random`";

pub(super) struct Rustc {
    rustc: Tool,
    linker: Tool,
    sysroot: PathBuf,
    /// The one library that link-time optimisation leaves out of a bot's object file.
    builtins: PathBuf,
    /// Holds the SDK's and the rules' libraries.
    sdk: PathBuf,
    /// Those of them that a bot may name.
    crates: &'static [&'static str],
    identity: String,
}

impl Rustc {
    pub fn find(cache: &Path, tools: Toolset) -> Result<Rustc, BuilderError> {
        let missing = |advice: String| BuilderError::Unavailable(advice);
        let found = cargo::rustc().map_err(|error| missing(error.to_string()))?;
        let ask = |arguments: &[&str]| -> Result<String, BuilderError> {
            let output = Command::new(&found).args(arguments).output()?;
            Ok(String::from_utf8_lossy(&output.stdout).trim_end().to_owned())
        };
        check_version(&ask(&["-V"])?).map_err(missing)?;
        // rustup's `rustc` is a proxy, which needs its home folder and another process.
        let sysroot = PathBuf::from(ask(&["--print=sysroot"])?);
        let libraries = PathBuf::from(ask(&["--print=target-libdir", "--target", TARGET])?);
        let own = Path::new(&ask(&["--print=target-libdir"])?).with_file_name("bin/rust-lld");
        let linker = Some(own).filter(|own| own.is_file()).or_else(|| folders::program("lld"));
        let linker =
            linker.ok_or_else(|| missing("Rust's linker is missing: install lld.".into()))?;

        let with_serde = tools == Toolset::RustcWithSerde;
        let (starter, crates) =
            (tools.starter(), &serde_crates::CRATES[..if with_serde { 3 } else { 1 }]);
        let sources = starter.files();
        let digest = sources.iter().fold(Sha256::new(), |hash, (_, text)| hash.chain_update(text));
        let identity = format!("{:?}", (ask(&["-vV"])?, OPTIMISE, LINK, digest.finalize()));
        let shipped = shipped_folder(&identity);
        let is_shipped = shipped.is_some();
        let sdk = shipped.map_or_else(|| shared_folder(cache, &identity), Ok)?;
        let builtins = builtins(&libraries)?;
        let rust = Rustc {
            rustc: Tool::new(&sysroot.join("bin/rustc"), vec![libraries, sdk.clone()])?,
            linker: Tool::new(&linker, vec![builtins.clone()])?,
            sysroot,
            builtins,
            sdk,
            crates,
            identity,
        };
        if is_shipped {
            return Ok(rust);
        }
        prebuild(&rust.sdk, || match with_serde {
            true => serde_crates::build(&starter, &rust.sdk),
            false => rust.build_sdk(sources),
        })?;
        Ok(rust)
    }

    /// The source is our own, so rustc is not confined. If it were, it could not move a library
    /// into place.
    fn build_sdk(&self, sources: &[archive::File]) -> Result<(), BuilderError> {
        let folder = &self.sdk;
        archive::write(folder, sources)?;
        for (name, source, uses) in [
            ("stallmanite_rules", "sdk/rules/src/lib.rs", None),
            (
                "stallmanite_sdk",
                "sdk/src/lib.rs",
                Some("--extern=stallmanite_rules=libstallmanite_rules.rlib"),
            ),
        ] {
            let mut arguments = self.arguments("2024");
            let own = ["--crate-type=rlib", "--cap-lints=allow", "--crate-name", name, source];
            arguments.extend(own.into_iter().chain(uses).map(OsString::from));
            let mut rustc = Command::new(&self.rustc.program);
            let ran = rustc.args(arguments).env_clear().current_dir(folder).output()?;
            if !ran.status.success() {
                return Err(BuilderError::Unavailable(format!(
                    "{} cannot build the SDK: {}",
                    self.rustc.program.display(),
                    String::from_utf8_lossy(&ran.stderr).lines().next().unwrap_or_default()
                )));
            }
        }
        Ok(())
    }

    fn arguments(&self, edition: &str) -> Vec<OsString> {
        let fixed = ["--target", TARGET, "--edition", edition].into_iter().chain(OPTIMISE);
        fixed.map(OsString::from).chain(["--sysroot".into(), self.sysroot.clone().into()]).collect()
    }
}

impl Toolchain for Rustc {
    fn identity(&self) -> &str {
        &self.identity
    }

    fn prebuilt(&self) -> &Path {
        &self.sdk
    }

    fn build(
        &self,
        bot: &WithLibrary,
        scratch: &Path,
        limits: BuildLimits,
    ) -> Result<Code, BuilderError> {
        let bot = &*bot.files;
        archive::write(scratch, bot.files())?;
        let mut arguments = self.arguments(edition(bot));
        for name in self.crates {
            let mut library = OsString::from(format!("--extern={name}="));
            library.push(self.sdk.join(format!("lib{name}.rlib")));
            arguments.push(library);
        }
        arguments.extend(["-L".into(), self.sdk.clone().into()]);
        // With `./`, a name that starts with `@` or `-` is still a file's.
        let main = format!("./{}", bot.main());
        let own = ["--crate-type=staticlib", "--crate-name=bot", "-Clto", "--error-format=json"];
        let files = ["-Cdebuginfo=line-tables-only", "--remap-path-prefix=./=", EMIT, &main];
        arguments.extend(own.into_iter().chain(files).map(OsString::from));
        let compiled = self.rustc.run(arguments, scratch, limits)?;
        let printed = String::from_utf8_lossy(&compiled.printed);
        let printed = printed.replace(&format!("{}/", self.sdk.display()), "");
        if !compiled.succeeded && !only_the_archive_failed(&printed) {
            let (errors, output) = explain(&printed, bot, "error");
            return Err(BuilderError::Refused(Refused::errors(errors, output)));
        }
        let link = LINK.iter().chain(&["-o", ".bot.wasm", ".bot.o"]).map(OsString::from);
        let linked =
            self.linker.run(link.chain([self.builtins.clone().into()]), scratch, limits)?;
        if linked.succeeded {
            let (module, folder) = (fs::read(scratch.join(".bot.wasm"))?, scratch.canonicalize()?);
            let module = lines::attach(module, |file| cargo::own_name(&folder, file));
            return Ok(Code { module, printed });
        }
        let printed = String::from_utf8_lossy(&linked.printed).into_owned();
        let message = match printed.contains("not found: IaMain") {
            true => "there is no bot here: write `stallmanite_sdk::bot!(play);`",
            false => &printed,
        };
        let diagnostics = vec![near(bot, "", message)];
        Err(BuilderError::Refused(Refused::errors(diagnostics, printed)))
    }

    fn finish(&self, bot: &WithLibrary, code: Code) -> Result<Built, BuilderError> {
        let (warnings, output) = explain(&code.printed, &bot.files, "warning");
        Ok(Built { module: code.module, warnings, output })
    }
}

/// `version` is what `rustc -V` prints.
fn check_version(version: &str) -> Result<(), String> {
    let needed = env!("CARGO_PKG_RUST_VERSION");
    let minor = |text: &str| text.split('.').nth(1)?.parse::<u32>().ok();
    if minor(version) < minor(needed) {
        return Err(format!(
            "Bots need Rust {needed} or later, and this is {version}. Get a newer one with:\n\n    \
             rustup update stable"
        ));
    }
    Ok(())
}

fn builtins(libraries: &Path) -> Result<PathBuf, BuilderError> {
    let is_it = |name: &str| name.starts_with("libcompiler_builtins") && name.ends_with(".rlib");
    let mut files = fs::read_dir(libraries)?.flatten();
    let found = files.find(|file| is_it(&file.file_name().to_string_lossy()));
    found.map(|file| file.path()).ok_or_else(|| {
        let folder = libraries.display();
        BuilderError::Unavailable(format!("{folder} is incomplete: install {TARGET} again."))
    })
}

/// The one thing that is read from a Cargo.toml.
fn edition(bot: &BotFiles) -> &'static str {
    let manifest = String::from_utf8_lossy(bot.file("Cargo.toml").unwrap_or_default());
    let line = manifest.lines().find(|line| line.trim_start().starts_with("edition"));
    ["2018", "2021"].into_iter().find(|year| line.unwrap_or("").contains(year)).unwrap_or("2024")
}

/// See [`EMIT`]. An error that a source words itself has a place in that source.
fn only_the_archive_failed(printed: &str) -> bool {
    let is_it = |error: &Value| {
        let message = text(&error["message"]);
        message.starts_with("failed to build archive")
            && message.ends_with("(os error 18)")
            && error["spans"][0].is_null()
    };
    matches!(&Vec::from_iter(messages(printed, "error"))[..], [only] if is_it(only))
}

/// rustc's messages of one level, which come as one JSON object to a line.
fn messages(printed: &str, level: &str) -> impl Iterator<Item = Value> {
    let is_summary = |error: &Value| {
        let message = text(&error["message"]);
        error["spans"][0].is_null()
            && (message.starts_with("aborting due to") || message.ends_with(" emitted"))
    };
    let all = printed.lines().flat_map(serde_json::from_str::<Value>);
    all.filter(move |message| message["level"] == level && !is_summary(message))
}

/// The places and the text of rustc's messages of one level.
fn explain(printed: &str, bot: &BotFiles, level: &str) -> (Vec<Diagnostic>, String) {
    let (mut diagnostics, mut output) = (Vec::new(), String::new());
    for error in messages(printed, level).take(MOST_DIAGNOSTICS) {
        output += text(&error["rendered"]);
        let spans = error["spans"].as_array().into_iter().flatten();
        let primary = spans.into_iter().find(|span| span["is_primary"] == true);
        let mut message = text(&error["message"]).to_owned();
        if let Some(label) = primary.and_then(|span| span["label"].as_str()) {
            message += &format!(": {label}");
        }
        if message.contains("unlinked crate") || message.starts_with("can't find crate") {
            message += &format!("\n{ONLY_THE_SDK}");
        }
        // An error inside a macro belongs to the line that calls it.
        let mut calls = std::iter::successors(primary, |span| span["expansion"].get("span"));
        let own = calls.find_map(|span| {
            let file = text(&span["file_name"]).trim_start_matches("./");
            bot.file(file)?;
            let (line, column) = (span["line_start"].as_u64()?, span["column_start"].as_u64()?);
            Some(placed(file, line as u32, column as u32, &message))
        });
        diagnostics.push(own.unwrap_or_else(|| near(bot, "", &message)));
    }
    (diagnostics, output)
}

fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}

#[cfg(test)]
mod tests {
    #[test]
    fn only_an_old_rust_is_blamed_for_its_version() {
        assert!(super::check_version("rustc 1.85.1 (4eb161250 2025-03-15)").is_err());
        assert_eq!(super::check_version("rustc 1.102.0-nightly (0 2027-01-01)"), Ok(()));
    }
}
