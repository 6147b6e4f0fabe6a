//! What the tests of the real programs share.
//!
//! A test binary takes it in with `#[path = "../support/mod.rs"] mod support;`.

// Each test binary uses its own part of this module.
#![allow(dead_code)]

use std::ffi::OsStr;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

/// The top of the repository.
pub fn repository() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap()
}

/// A file under `cli/tests/fixtures`.
pub fn fixture(path: &str) -> PathBuf {
    repository().join("cli/tests/fixtures").join(path)
}

/// A file of the reference material beside the repository. A test that needs one is ignored, and has a
/// name that ends in `_from_shared`, by which `scripts/test` runs it.
pub fn shared(path: &str) -> PathBuf {
    repository().join("../shared").join(path)
}

/// A folder that lasts from one test run to the next.
fn lasting(name: &str) -> PathBuf {
    let folder = Path::new(env!("CARGO_BIN_EXE_stallmanite")).with_file_name("test-data");
    let folder = folder.join(name);
    fs::create_dir_all(&folder).unwrap();
    folder
}

/// Where every test keeps scripts' runtimes as native code.
pub fn runtime_dir() -> PathBuf {
    Path::new(env!("CARGO_TARGET_TMPDIR")).join("runtimes")
}

/// The `stallmanite` program, kept away from the user's own cache, sign-ins and database.
pub fn stallmanite() -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_stallmanite"));
    isolate(&mut command);
    command
}

/// Gives a command the environment of [`stallmanite`].
pub fn isolate(command: &mut Command) -> &mut Command {
    for name in ["DATABASE_URL", "STALLMANITE_TOKEN", "STALLMANITE_ADMIN_TOKEN"] {
        command.env_remove(name);
    }
    // A runtime takes minutes to compile here, so all tests share one, and only a script asks for it.
    command.env("STALLMANITE_RUNTIME_DIR", runtime_dir()).env("STALLMANITE_LAZY_RUNTIMES", "true");
    command.env("STALLMANITE_CACHE_DIR", lasting("cache")).env("XDG_CONFIG_HOME", lasting("config"))
}

/// Runs `stallmanite` in a folder, to its end.
pub fn run(folder: &Path, args: impl IntoIterator<Item = impl AsRef<OsStr>>) -> Ran {
    Ran::from(stallmanite().current_dir(folder).args(args))
}

/// How a program ended.
#[derive(Debug)]
pub struct Ran {
    pub status: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl From<&mut Command> for Ran {
    fn from(command: &mut Command) -> Ran {
        let output = command.output().unwrap_or_else(|error| panic!("{command:?}: {error}"));
        let text = |bytes| String::from_utf8(bytes).expect("the program writes UTF-8");
        Ran {
            status: output.status.code(),
            stdout: text(output.stdout),
            stderr: text(output.stderr),
        }
    }
}

impl Ran {
    /// Standard output, after checking for success.
    #[track_caller]
    pub fn succeeds(self) -> String {
        assert_eq!(self.status, Some(0), "{}{}", self.stdout, self.stderr);
        self.stdout
    }

    /// Standard output as JSON, after checking for success.
    #[track_caller]
    pub fn json(self) -> serde_json::Value {
        serde_json::from_str(&self.succeeds()).expect("standard output is only JSON")
    }

    /// Standard error, after checking the exit status and that it names the cause.
    #[track_caller]
    pub fn fails(self, status: i32, cause: &str) -> String {
        assert_eq!(self.status, Some(status), "{}{}", self.stdout, self.stderr);
        assert!(self.stderr.contains(cause), "no {cause:?} in: {}", self.stderr);
        self.stderr
    }
}

/// The module of a C++ file or Cargo project, named after it. It is compiled only when it changes.
pub fn build(source: &Path) -> PathBuf {
    let folder = lasting("bots");
    let module = folder.join(source.with_extension("wasm").file_name().unwrap());
    run(&folder, [Path::new("build"), source, Path::new("-o"), &module]).succeeds();
    module
}

/// The module of a C++ bot in `fixtures/conveyor`: `idle`, `probe`, `flaky` or `old-habits`.
pub fn cpp_bot(name: &str) -> PathBuf {
    build(&fixture(&format!("conveyor/{name}.cpp")))
}

/// The module of the Rust starter for a game, as `new` writes it.
pub fn rust_bot(game: &str) -> PathBuf {
    let (folder, name) = (lasting("starters"), format!("rust-{game}"));
    let lock = fs::File::create(folder.join(format!("{name}.lock"))).unwrap();
    lock.lock().unwrap();
    let fresh = tempfile::tempdir().unwrap();
    run(fresh.path(), ["new", &name, "--lang", "rust", "--game", game]).succeeds();
    copy_changes(&fresh.path().join(&name), &folder.join(&name));
    build(&folder.join(name))
}

/// Leaves equal files untouched, so that Cargo does not compile them again.
fn copy_changes(from: &Path, to: &Path) {
    if from.is_dir() {
        fs::create_dir_all(to).unwrap();
        for entry in fs::read_dir(from).unwrap() {
            let name = entry.unwrap().file_name();
            copy_changes(&from.join(&name), &to.join(name));
        }
    } else if fs::read(from).ok() != fs::read(to).ok() {
        fs::copy(from, to).unwrap();
    }
}

/// Assembles WebAssembly text into `folder/NAME.wasm`.
pub fn wat_bot(folder: &Path, name: &str, text: &str) -> PathBuf {
    let module = folder.join(format!("{name}.wasm"));
    fs::write(&module, wat::parse_str(text).unwrap()).unwrap();
    module
}
