//! The limited compiler process and the cache of what it compiles.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use stallmanite_referee::{CheckError, Compiler, Digest, Referee, Settings, conveyor};

use crate::support::{run, wat_bot};

const IDLE: &str = r#"(module (memory (export "memory") 1) (func (export "IaMain")))"#;

/// Nested loops that each change many locals: the compiler's work grows with the product.
fn tangle(loops: usize, locals: usize) -> String {
    let changes: String = (0..locals)
        .map(|n| format!("local.get {n} local.get {} i32.add local.set {n} ", (n + 1) % locals))
        .collect();
    format!(
        r#"(module (memory (export "memory") 1) (func (export "IaMain") (local {}) {} {changes} {}))"#,
        "i32 ".repeat(locals),
        "loop ".repeat(loops),
        "i32.const 0 i32.load br_if 0 end ".repeat(loops),
    )
}

#[test]
fn a_module_that_compiles_slowly_or_hungrily_is_refused_and_the_program_lives() {
    let folder = tempfile::tempdir().unwrap();
    wat_bot(folder.path(), "slow", &tangle(2000, 2000));
    run(folder.path(), ["check", "slow.wasm", "--set", "compile_seconds=1"])
        .fails(1, "more than 1 s of CPU to compile");
    run(folder.path(), ["check", "slow.wasm", "--set", "compile_mib=256"])
        .fails(1, "more than 256 MiB of memory to compile");
}

fn referee(cache: &Path, compiler: &str) -> Referee {
    Referee::new(
        Some(cache),
        Compiler::Child(compiler.into(), vec![]),
        stallmanite_languages::runtime,
    )
    .unwrap()
}

fn only_file(folder: &Path) -> PathBuf {
    let files: Vec<_> = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).collect();
    assert_eq!(files.len(), 1, "{files:?}");
    files[0].clone()
}

#[test]
fn the_cache_is_private_spares_the_compiler_and_is_not_trusted_when_damaged() {
    let folder = tempfile::tempdir().unwrap();
    let (cache, bytes) = (folder.path().join("cache"), wat::parse_str(IDLE).unwrap());
    fs::create_dir(&cache).unwrap();
    fs::set_permissions(&cache, fs::Permissions::from_mode(0o777)).unwrap();
    let (digest, real, absent) =
        (Digest::of(&bytes), env!("CARGO_BIN_EXE_stallmanite"), "no-such-compiler");

    assert!(referee(&cache, real).loaded(&digest).is_none());
    referee(&cache, real).load(&bytes).unwrap();
    assert_eq!(fs::metadata(&cache).unwrap().permissions().mode() & 0o777, 0o700);
    assert_eq!(referee(&cache, absent).load(&bytes).unwrap().digest(), digest);

    let mut compiled = fs::read(only_file(&cache)).unwrap();
    compiled[4100] ^= 1;
    fs::write(only_file(&cache), compiled).unwrap();
    assert!(referee(&cache, real).loaded(&digest).is_none());
    referee(&cache, real).load(&bytes).unwrap();
    assert!(referee(&cache, absent).loaded(&digest).is_some());
}

#[test]
fn a_compiler_that_is_missing_or_killed_is_the_hosts_fault() {
    let folder = tempfile::tempdir().unwrap();
    let (bytes, settings) =
        (wat::parse_str(IDLE).unwrap(), Settings::defaults(&conveyor::description()));
    let killed = folder.path().join("killed");
    // Through a shell: a file that this process had open for writing may be too busy to run.
    let write = "printf '#!/bin/sh\\nkill -KILL $$\\n' > \"$0\" && chmod +x \"$0\"";
    assert!(
        std::process::Command::new("sh")
            .args(["-c", write])
            .arg(&killed)
            .status()
            .unwrap()
            .success()
    );
    for (compiler, cause) in
        [("no-such-compiler", "No such file"), (killed.to_str().unwrap(), "SIGKILL")]
    {
        let result = referee(&folder.path().join("cache"), compiler).check(&bytes, &settings);
        assert!(
            matches!(&result, Err(CheckError::Host(fault)) if fault.0.contains(cause)),
            "{result:?}"
        );
    }
}
