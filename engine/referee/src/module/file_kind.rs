//! Calls a file what it is, when it is not the module it should be.

use crate::{Limits, Refusal};

const BUILD: &str = "`stallmanite build` makes the .wasm file to use";

pub fn expect_module(bytes: &[u8], limits: &Limits) -> Result<(), Refusal> {
    if let Some(problem) = other_kind(bytes) {
        return Err(Refusal(problem));
    }
    if bytes.len() > limits.module {
        return Err(Refusal(format!(
            "the module is too large: {}, and the limit is {}. Build it optimised and without \
             debug information, as `stallmanite build` does",
            size(bytes.len() as u64),
            size(limits.module as u64),
        )));
    }
    Ok(())
}

/// A number of bytes in the largest unit that keeps it exact, or else rounded up to KiB.
pub fn size(bytes: u64) -> String {
    match bytes.trailing_zeros() {
        30.. => format!("{} GiB", bytes >> 30),
        20.. => format!("{} MiB", bytes >> 20),
        _ => format!("{} KiB", bytes.div_ceil(1024)),
    }
}

pub fn cut_off() -> Refusal {
    Refusal("the module is cut off: the file ends too early. Build or copy it again".into())
}

fn other_kind(bytes: &[u8]) -> Option<String> {
    let kind = match bytes {
        [0, b'a', b's', b'm', 1, 0, 0, 0, ..] => return None,
        [] => return Some(format!("the file is empty; {BUILD}")),
        _ if b"\0asm\x01\0\0\0".starts_with(bytes) => return Some(cut_off().0),
        [0, b'a', b's', b'm', _, _, 1, 0, ..] => {
            return Some(format!(
                "this is a WebAssembly component, and a bot is a core module; {BUILD}"
            ));
        }
        [b'P', b'K', 3 | 5, ..] => return Some(archive("a zip archive")),
        [0x1f, 0x8b, ..] => return Some(archive("a gzip archive")),
        [b'7', b'z', 0xbc, ..] | [b'R', b'a', b'r', b'!', ..] => {
            return Some(archive("an archive"));
        }
        _ if bytes.get(257..262) == Some(b"ustar") => return Some(archive("a tar archive")),
        [0x7f, b'E', b'L', b'F', ..] => "a native executable or library for Linux",
        [b'M', b'Z', ..] => "a native executable or library for Windows",
        [0xcf | 0xce, 0xfa, 0xed, 0xfe, ..] | [0xca, 0xfe, 0xba, 0xbe, ..] => {
            "a native executable or library for macOS"
        }
        [b'!', b'<', b'a', b'r', b'c', b'h', b'>', ..] => "a static library",
        [b'%', b'P', b'D', b'F', ..] => "a PDF document",
        _ if bytes.starts_with(b"STLMREPLAY") => "a replay",
        _ => match text_kind(bytes) {
            Some(kind) => kind,
            None => return Some(format!("this is not a WebAssembly module; {BUILD}")),
        },
    };
    Some(format!("this is {kind}, not a WebAssembly module; {BUILD}"))
}

fn archive(kind: &str) -> String {
    format!(
        "this is {kind}, not a WebAssembly module; unpack it and use the .wasm file, or {BUILD}"
    )
}

fn text_kind(bytes: &[u8]) -> Option<&'static str> {
    let head = &bytes[..bytes.len().min(1 << 16)];
    // Without its zeros, UTF-16 as Windows saves it reads as the same words.
    let utf16 = matches!(head, [0xff, 0xfe, ..] | [0xfe, 0xff, ..]);
    let head: Vec<u8> = head.iter().copied().filter(|&byte| !utf16 || byte != 0).collect();
    if head.iter().any(|&byte| byte < 9) {
        return None;
    }
    let text = String::from_utf8_lossy(&head);
    let has = |words: &[&str]| words.iter().any(|word| text.contains(word));
    Some(match () {
        () if has(&["(module"]) => "WebAssembly text (assemble it with wat2wasm)",
        () if has(&["#include", "void IaMain"]) => "C++ source code",
        () if has(&["stallmanite_sdk", "fn "]) => "Rust source code",
        () if has(&["[package]"]) => "a Cargo manifest",
        () if has(&["<html", "<!DOCTYPE", "<!doctype"]) => "a web page",
        () => "a text file",
    })
}
