//! Calls a file what it is, when it is not the module it should be.

use stallmanite_cause::{Cause, cause};
use stallmanite_languages::{ScriptLanguage, mistaken_file};

use crate::{Limits, Refusal};

pub fn expect_module(bytes: &[u8], limits: &Limits) -> Result<(), Refusal> {
    if let Some(problem) = other_kind(bytes) {
        return Err(Refusal(problem));
    }
    if bytes.len() > limits.module {
        return Err(Refusal(cause!(
            "module-size",
            "the module is too large: {found}, and the limit is {limit}. Build it optimised and \
             without debug information, as `stallmanite build` does",
            found = size(bytes.len() as u64),
            limit = size(limits.module as u64),
        )));
    }
    Ok(())
}

/// A number of bytes in the largest unit that keeps it exact, or else rounded up to KiB.
pub fn size(bytes: u64) -> Cause {
    match bytes.trailing_zeros() {
        30.. => cause!("gib", "{n} GiB", n = bytes >> 30),
        20.. => cause!("mib", "{n} MiB", n = bytes >> 20),
        _ => cause!("kib", "{n} KiB", n = bytes.div_ceil(1024)),
    }
}

pub fn cut_off() -> Refusal {
    Refusal(cause!(
        "cut-off",
        "the module is cut off: the file ends too early. Build or copy it again"
    ))
}

fn other_kind(bytes: &[u8]) -> Option<Cause> {
    if !bytes.starts_with(b"\0asm")
        && let Some(cause) = mistaken_file("", bytes)
    {
        return Some(cause);
    }
    let build = || cause!("build", "`stallmanite build` makes the .wasm file to use");
    let archive = |kind: Cause| {
        cause!(
            "archive",
            "this is {kind}, not a WebAssembly module; unpack it and use the .wasm file, or \
             {build}",
            kind,
            build = build()
        )
    };
    let native =
        |system: &str| cause!("kind-native", "a native executable or library for {system}", system);
    let kind = match bytes {
        [0, b'a', b's', b'm', 1, 0, 0, 0, ..] => return None,
        [] => return Some(cause!("empty-file", "the file is empty; {build}", build = build())),
        _ if b"\0asm\x01\0\0\0".starts_with(bytes) => return Some(cut_off().0),
        [0, b'a', b's', b'm', _, _, 1, 0, ..] => {
            return Some(cause!(
                "component",
                "this is a WebAssembly component, and a bot is a core module; {build}",
                build = build()
            ));
        }
        [b'P', b'K', 3 | 5, ..] => return Some(archive(cause!("kind-zip", "a zip archive"))),
        [0x1f, 0x8b, ..] => return Some(archive(cause!("kind-gzip", "a gzip archive"))),
        [b'7', b'z', 0xbc, ..] | [b'R', b'a', b'r', b'!', ..] => {
            return Some(archive(cause!("kind-archive", "an archive")));
        }
        _ if bytes.get(257..262) == Some(b"ustar") => {
            return Some(archive(cause!("kind-tar", "a tar archive")));
        }
        [0x7f, b'E', b'L', b'F', ..] => native("Linux"),
        [b'M', b'Z', ..] => native("Windows"),
        [0xcf | 0xce, 0xfa, 0xed, 0xfe, ..] | [0xca, 0xfe, 0xba, 0xbe, ..] => native("macOS"),
        [b'!', b'<', b'a', b'r', b'c', b'h', b'>', ..] => {
            cause!("kind-library", "a static library")
        }
        [b'%', b'P', b'D', b'F', ..] => cause!("kind-pdf", "a PDF document"),
        _ if bytes.starts_with(b"STLMREPLAY") => cause!("kind-replay", "a replay"),
        _ => match text_kind(bytes) {
            Some(kind) => kind,
            None => {
                return Some(cause!(
                    "unknown-file",
                    "this is not a WebAssembly module; {build}",
                    build = build()
                ));
            }
        },
    };
    Some(cause!(
        "other-file",
        "this is {kind}, not a WebAssembly module; {build}",
        kind,
        build = build()
    ))
}

fn text_kind(bytes: &[u8]) -> Option<Cause> {
    let text = stallmanite_text::decode(&bytes[..bytes.len().min(1 << 16)])?;
    if text.is_empty() || text.contains(|c| c < '\t') {
        return None;
    }
    let has = |words: &[&str]| words.iter().any(|word| text.contains(word));
    let script = ScriptLanguage::all().find(|language| language.seems_to_define_play(bytes));
    if let Some(language) = script {
        return Some(cause!("kind-script", "{language} source code", language = language.title()));
    }
    Some(match () {
        () if has(&["(module"]) => {
            cause!("kind-wat", "WebAssembly text (assemble it with wat2wasm)")
        }
        () if has(&["#include", "void IaMain"]) => cause!("kind-cpp", "C++ source code"),
        () if has(&["stallmanite_sdk", "fn "]) => cause!("kind-rust", "Rust source code"),
        () if has(&["[package]"]) => cause!("kind-manifest", "a Cargo manifest"),
        () if has(&["<html", "<!DOCTYPE", "<!doctype"]) => cause!("kind-page", "a web page"),
        () => cause!("kind-text", "a text file"),
    })
}
