//! Rust without Cargo: `rustc` against the prebuilt SDK, then the linker.

use crate::builder::{near, placed};
use crate::{Diagnostic, Language};
use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::Value;
use sha2::{Digest, Sha256};
use stallmanite_referee::Registry;

use super::{
    BuildLimits, BuilderError, Built, MOST_DIAGNOSTICS, Refused, Tool, Toolchain, prebuild,
    serde_crates, shared_folder,
};
use crate::cargo::{self, TARGET};
use crate::cpp::Code;
use crate::files::library::WithLibrary;
use crate::{BotFiles, Starter, archive, folders, lines};

/// As a starter's Cargo.toml has it.
const OPTIMISE: [&str; 3] = ["-Copt-level=3", "-Ccodegen-units=1", "-Ctarget-feature=+simd128"];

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
    /// Holds the SDK's and the rules' libraries.
    sdk: PathBuf,
    /// Those of them that a bot may name.
    crates: &'static [&'static str],
    identity: String,
}

impl Rustc {
    pub fn find(cache: &Path, with_serde: bool) -> Result<Rustc, BuilderError> {
        let missing = |advice: String| BuilderError::Unavailable(advice);
        let found = cargo::rustc().map_err(|error| missing(error.to_string()))?;
        let ask = |arguments: &[&str]| -> Result<String, BuilderError> {
            let output = Command::new(&found).args(arguments).output()?;
            Ok(String::from_utf8_lossy(&output.stdout).trim_end().to_owned())
        };
        // rustup's `rustc` is a proxy, which needs its home folder and another process.
        let sysroot = PathBuf::from(ask(&["--print=sysroot"])?);
        let libraries = PathBuf::from(ask(&["--print=target-libdir", "--target", TARGET])?);
        let own = Path::new(&ask(&["--print=target-libdir"])?).with_file_name("bin/rust-lld");
        let linker = Some(own).filter(|own| own.is_file()).or_else(|| folders::program("lld"));
        let linker =
            linker.ok_or_else(|| missing("Rust's linker is missing: install lld.".into()))?;

        let (game, crates) = match with_serde {
            true => ("json", &serde_crates::CRATES[..]),
            false => (Registry::default_game().abi(), &["stallmanite_sdk"][..]),
        };
        let starter = Starter::named(game, Language::Rust, "bot").map_err(std::io::Error::other)?;
        let sources = starter.files();
        let digest = sources.iter().fold(Sha256::new(), |hash, (_, text)| hash.chain_update(text));
        let identity = format!("{:?}", (ask(&["-vV"])?, OPTIMISE, LINK, digest.finalize()));
        let sdk = shared_folder(cache, &identity)?;
        let rustc = Tool::new(&sysroot.join("bin/rustc"), vec![libraries, sdk.clone()])?;
        let rust = Rustc {
            rustc,
            linker: Tool::new(&linker, Vec::new())?,
            sysroot,
            sdk,
            crates,
            identity,
        };
        prebuild(&rust.sdk, || match with_serde {
            true => serde_crates::build(&starter, &rust.sdk),
            false => rust.build_sdk(sources),
        })?;
        Ok(rust)
    }

    fn build_sdk(&self, sources: &[archive::File]) -> Result<(), BuilderError> {
        let folder = &self.sdk;
        archive::write(folder, sources)?;
        let patient =
            BuildLimits { cpu_seconds: 300, wall_seconds: 1800, ..BuildLimits::default() };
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
            let ran = self.rustc.run(arguments, folder, patient)?;
            if !ran.succeeded {
                return Err(BuilderError::Unavailable(format!(
                    "{} cannot build the SDK, which needs Rust {}: {}",
                    self.rustc.program.display(),
                    env!("CARGO_PKG_RUST_VERSION"),
                    String::from_utf8_lossy(&ran.printed).lines().next().unwrap_or_default()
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
        let files =
            ["-Cdebuginfo=line-tables-only", "--remap-path-prefix=./=", "-o", ".bot.a", &main];
        arguments.extend(own.into_iter().chain(files).map(OsString::from));
        let compiled = self.rustc.run(arguments, scratch, limits)?;
        let printed = String::from_utf8_lossy(&compiled.printed);
        let printed = printed.replace(&format!("{}/", self.sdk.display()), "");
        if !compiled.succeeded {
            let (errors, output) = explain(&printed, bot, "error");
            return Err(BuilderError::Refused(Refused::errors(errors, output)));
        }
        let linked =
            self.linker.run([LINK, &[".bot.a", "-o", ".bot.wasm"]].concat(), scratch, limits)?;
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

/// The one thing that is read from a Cargo.toml.
fn edition(bot: &BotFiles) -> &'static str {
    let manifest = String::from_utf8_lossy(bot.file("Cargo.toml").unwrap_or_default());
    let line = manifest.lines().find(|line| line.trim_start().starts_with("edition"));
    ["2018", "2021"].into_iter().find(|year| line.unwrap_or("").contains(year)).unwrap_or("2024")
}

/// Reads rustc's messages of one level, which come as one JSON object to a line.
fn explain(printed: &str, bot: &BotFiles, level: &str) -> (Vec<Diagnostic>, String) {
    let messages = printed.lines().flat_map(serde_json::from_str::<Value>);
    let is_summary = |error: &Value| {
        let message = text(&error["message"]);
        message.starts_with("aborting due to") || message.ends_with(" emitted")
    };
    let errors = messages.filter(|message| message["level"] == level && !is_summary(message));
    let (mut diagnostics, mut output) = (Vec::new(), String::new());
    for error in errors.take(MOST_DIAGNOSTICS) {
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
