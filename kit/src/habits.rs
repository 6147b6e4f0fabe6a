//! What works in other programs and not in a compiled bot, and what to do instead.

use crate::builder::{near, placed};
use std::path::Path;

use wasmparser::{Parser, Payload};

use crate::files::paths;
use crate::{BotFiles, Diagnostic, Language};

const CHANCE: &str = "hint: a bot has no browser or operating system to ask for chance or the time. \
    Call stallmanite_sdk::random(max) and stallmanite_sdk::Instant::now().\n\
    hint: to keep the crate rand, add it with `default-features = false`, and seed a generator: \
    SmallRng::seed_from_u64(stallmanite_sdk::random(i32::MAX) as u64). \
    Only your own machine builds other crates, so submit the module\n";

/// Cargo's errors, with our advice in place of getrandom's, which is for browsers.
pub(crate) fn explain_cargo(errors: &str) -> String {
    match errors.contains("could not compile `getrandom`") {
        true => {
            format!("error: the crate getrandom, which rand uses, cannot work in a bot\n{CHANCE}")
        }
        false => errors.to_owned(),
    }
}

/// Whoever followed getrandom's advice has a module that calls JavaScript.
pub(crate) fn refuse_browser_code(module: &[u8]) -> Result<(), String> {
    for payload in Parser::new(0).parse_all(module).map_while(Result::ok) {
        if let Payload::ImportSection(imports) = payload
            && imports.into_imports().flatten().any(|it| it.module.starts_with("__wbindgen"))
        {
            let problem = "a crate calls JavaScript: take away its feature `js` or `wasm_js`";
            return Err(format!("error: {problem}\n{CHANCE}"));
        }
    }
    Ok(())
}

/// What compiles, and then does nothing in a game.
pub(crate) fn warnings(bot: &BotFiles) -> Vec<Diagnostic> {
    if bot.language() == Language::Rust { in_rust(bot) } else { in_data(bot) }
}

/// As rustc prints warnings, with paths from the caller's folder.
pub(crate) fn print(warnings: &[Diagnostic], folder: &Path) -> String {
    let each = |Diagnostic { file, line, message, .. }: &Diagnostic| {
        let file = folder.join(file);
        let file = file.strip_prefix(".").unwrap_or(&file);
        format!("warning: {message}\n --> {}:{line}\n", file.display())
    };
    warnings.iter().map(each).collect()
}

fn in_rust(bot: &BotFiles) -> Vec<Diagnostic> {
    let prints = first_use(bot, &["eprintln!", "println!", "eprint!", "print!", "dbg!"], |name| {
        format!("{name} prints nothing in a game: use stallmanite_sdk::log!")
    });
    let files = first_use(bot, &["File::open", "fs::read"], |name| {
        format!("{name} finds no file in a game: use include_bytes! or include_str!")
    });
    prints.into_iter().chain(files).collect()
}

/// The first of some names in the Rust that a game runs.
fn first_use(bot: &BotFiles, names: &[&str], say: fn(&str) -> String) -> Option<Diagnostic> {
    let is_bot_code = |&(path, _): &(&str, &str)| {
        let others = ["bin/", "main.rs", "tests", "build.rs", "examples/", "benches/"];
        let is_other = others.iter().any(|it| bot.beside_main(path).starts_with(it));
        path == bot.main() || path.ends_with(".rs") && !is_other
    };
    bot.sources().filter(is_bot_code).find_map(|(path, text)| {
        let code = text.split("#[cfg(test)]").next()?;
        code.lines().zip(1..).find_map(|(line, number)| {
            let line = line.split("//").next()?;
            let (name, at) = names.iter().find_map(|name| Some((name, line.find(name)?)))?;
            Some(placed(path, number, line[..at].chars().count() as u32 + 1, &say(name)))
        })
    })
}

/// C and C++ read a text file's bytes, and stop at a mark that its author cannot see.
fn in_data(bot: &BotFiles) -> Vec<Diagnostic> {
    let marked = |(path, bytes): (&str, &[u8])| {
        let encoding = match bytes {
            _ if !matches!(&*paths::extension(path), "csv" | "json" | "tsv" | "txt") => {
                return None;
            }
            [0xef, 0xbb, 0xbf, ..] => "UTF-8 with a byte order mark",
            [0xff, 0xfe, ..] | [0xfe, 0xff, ..] => "UTF-16",
            _ => return None,
        };
        let message = format!(
            "{path} is saved as {encoding}, which >> and scanf cannot read: save it as plain UTF-8"
        );
        Some(near(bot, paths::name(path), &message))
    };
    bot.data().filter_map(marked).take(3).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_print_that_a_game_would_run_is_warned_of() {
        let warning = |text: &str| {
            let bot = BotFiles::of("", vec![("src/lib.rs".into(), text.into())]).unwrap();
            print(&warnings(&bot), Path::new("."))
        };
        assert!(warning("\nfn play() { eprintln!(); }").contains("eprintln! prints nothing"));
        assert!(warning("\nfn play() { eprintln!(); }").contains("--> src/lib.rs:2"));
        assert_eq!(warning("// println!\n#[cfg(test)]\nfn a() { println!(); }"), "");
    }

    #[test]
    fn getrandoms_advice_for_browsers_is_replaced() {
        let said = explain_cargo(
            "error: enable the \"wasm_js\" feature\nerror: could not compile `getrandom`",
        );
        assert!(said.contains("stallmanite_sdk::random") && !said.contains("wasm_js"), "{said}");
        let import = b"\0asm\x01\0\0\0\x02\x10\x01\x0a__wbindgen\x01f\0\0";
        assert!(refuse_browser_code(import).unwrap_err().contains("stallmanite_sdk::random"));
        assert_eq!(refuse_browser_code(b"\0asm\x01\0\0\0"), Ok(()));
    }
}
