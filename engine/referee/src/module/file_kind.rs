//! Calls a file what it is, when it is not the module it should be.

use stallmanite_cause::{Cause, cause};
use stallmanite_scripts::{Language, ScriptLanguage, mistaken_file};

use crate::Refusal;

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

/// What a file is and what to use instead, unless it starts as a module does. The file's name has
/// already shown that it is not meant as source.
pub fn not_a_module(bytes: &[u8]) -> Option<Cause> {
    if !bytes.starts_with(b"\0asm")
        && let Some(cause) = mistaken_file("", bytes)
    {
        return Some(cause);
    }
    let archive = |kind: Cause| {
        cause!(
            "other-archive",
            "this is {kind}, and only a zip can be opened; {advice}",
            kind,
            advice = advice()
        )
    };
    let native = |system: &str| {
        no_bot(cause!("kind-native", "a native executable or library for {system}", system))
    };
    Some(match bytes {
        [0, b'a', b's', b'm', 1, 0, 0, 0, ..] => return None,
        [] => cause!("empty-bot", "the file is empty; check that your work is saved in it"),
        _ if b"\0asm\x01\0\0\0".starts_with(bytes) => cut_off().0,
        [0, b'a', b's', b'm', _, _, 1, 0, ..] => cause!(
            "component",
            "this is a WebAssembly component, and a bot is a core module; {build}",
            build = cause!("build", "`stallmanite build` makes the .wasm file to use")
        ),
        [b'P', b'K', 3 | 5, ..] => zip_kind(bytes),
        [0x1f, 0x8b, ..] => archive(cause!("kind-gzip", "a gzip archive")),
        [b'7', b'z', 0xbc, ..] => archive(cause!("kind-7z", "a 7z archive")),
        [b'R', b'a', b'r', b'!', ..] => archive(cause!("kind-rar", "a RAR archive")),
        _ if bytes.get(257..262) == Some(b"ustar") => archive(cause!("kind-tar", "a tar archive")),
        [0x7f, b'E', b'L', b'F', ..] => native("Linux"),
        [b'M', b'Z', ..] => native("Windows"),
        // A class file has its version where a macOS program counts its architectures.
        [0xca, 0xfe, 0xba, 0xbe, _, _, _, 45..=255, ..] => other_language("Java"),
        [0xcf | 0xce, 0xfa, 0xed, 0xfe, ..] | [0xca, 0xfe, 0xba, 0xbe, ..] => native("macOS"),
        [0x89, b'P', b'N', b'G', ..] | [0xff, 0xd8, 0xff, ..] => {
            no_bot(cause!("kind-picture", "a picture"))
        }
        [0xd0, 0xcf, 0x11, 0xe0, ..] => office_document(),
        _ if bytes.starts_with(b"{\\rtf") => office_document(),
        _ if bytes.starts_with(b"!<arch>") => no_bot(cause!("kind-library", "a static library")),
        _ if bytes.starts_with(b"%PDF") => no_bot(cause!("kind-pdf", "a PDF document")),
        _ if bytes.starts_with(b"STLMREPLAY") => no_bot(cause!("kind-replay", "a replay")),
        _ => text_kind(bytes).unwrap_or_else(|| {
            cause!(
                "unknown-kind",
                "this is not source code, and not a WebAssembly module; {advice}",
                advice = advice()
            )
        }),
    })
}

fn advice() -> Cause {
    cause!("use-source", "use your bot's source file, or a zip of its folder")
}

fn no_bot(kind: Cause) -> Cause {
    cause!("no-bot", "this is {kind}, not a bot; {advice}", kind, advice = advice())
}

fn office_document() -> Cause {
    no_bot(cause!("kind-office", "an office document"))
}

fn other_language(language: &str) -> Cause {
    cause!(
        "other-language",
        "this is {language}, and a bot is written in Python, JavaScript, C++, C or Rust",
        language
    )
}

fn misnamed(kind: Cause, extension: &str) -> Cause {
    cause!(
        "misnamed",
        "this is {kind}, but its name does not end in .{extension}; rename it if it is your bot",
        kind,
        extension
    )
}

/// Office documents and Java's archives are zips, each with an entry that gives it away.
fn zip_kind(bytes: &[u8]) -> Cause {
    let has = |name: &[u8]| bytes.windows(name.len()).any(|window| window == name);
    match () {
        () if has(b"[Content_Types].xml") || has(b"vnd.oasis.opendocument") => office_document(),
        () if has(b"META-INF/MANIFEST.MF") => other_language("Java"),
        () => misnamed(cause!("kind-zip", "a zip archive"), "zip"),
    }
}

fn text_kind(bytes: &[u8]) -> Option<Cause> {
    let text = stallmanite_text::decode(&bytes[..bytes.len().min(1 << 16)])?;
    if text.is_empty() || text.contains(|c| c < '\t') {
        return None;
    }
    let has = |words: &[&str]| words.iter().any(|word| text.contains(word));
    let script = ScriptLanguage::all().find(|language| language.seems_to_define_play(bytes));
    if let Some(language) = script {
        let kind = cause!("kind-script", "{language} source code", language = language.title());
        return Some(misnamed(kind, language.extension()));
    }
    Some(match () {
        () if has(&["(module"]) => {
            cause!(
                "wat",
                "this is WebAssembly text; assemble it with wat2wasm, and use the .wasm file"
            )
        }
        () if has(&["#include", "void IaMain"]) => {
            misnamed(cause!("kind-cpp", "C++ source code"), Language::Cpp.extension())
        }
        () if has(&["using System"]) => other_language("C#"),
        () if has(&["import java", "public class ", "public static "]) => other_language("Java"),
        () if has(&["stallmanite_sdk::", "fn "]) => {
            misnamed(cause!("kind-rust", "Rust source code"), "rs")
        }
        () if has(&["[package]"]) => no_bot(cause!("kind-manifest", "a Cargo manifest")),
        () if has(&["<html", "<!DOCTYPE", "<!doctype"]) => {
            no_bot(cause!("kind-page", "a web page"))
        }
        () => no_bot(cause!("kind-text", "a text file")),
    })
}
