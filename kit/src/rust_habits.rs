//! What works in other Rust programs and not in a bot, and the SDK's call to use instead.

use wasmparser::{Parser, Payload};

use crate::archive::File;

const CHANCE: &str = "hint: a bot has no browser or operating system to ask for chance or the time. \
    Call stallmanite_sdk::random(max) and stallmanite_sdk::Instant::now().\n\
    hint: to keep the crate rand, add it with `default-features = false`, and seed a generator: \
    SmallRng::seed_from_u64(stallmanite_sdk::random(i32::MAX) as u64). \
    Only your own machine builds other crates, so submit the module\n";

/// Cargo's errors, with our advice in place of getrandom's, which is for browsers.
pub(crate) fn explain(errors: &str) -> String {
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

/// A warning for the first `println!` or the like outside tests, among the files of `src`.
pub(crate) fn silent_prints(sources: &[File]) -> String {
    let first = |(path, bytes): &File| {
        let text = String::from_utf8_lossy(bytes);
        let code = text.split("#[cfg(test)]").next()?;
        code.lines().zip(1..).find_map(|(line, number)| {
            let line = line.split("//").next()?;
            let mut macros = ["eprintln!", "println!", "eprint!", "print!", "dbg!"].into_iter();
            let name = macros.find(|name| line.contains(name))?;
            Some(format!(
                "warning: {name} prints nothing in a game: use stallmanite_sdk::log!\n \
                 --> src/{path}:{number}\n"
            ))
        })
    };
    let is_bot_code = |(path, _): &&File| {
        path.ends_with(".rs") && !["bin/", "main.rs", "tests"].iter().any(|it| path.starts_with(it))
    };
    sources.iter().filter(is_bot_code).find_map(first).unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_print_that_a_game_would_run_is_warned_of() {
        let warning = |text: &str| silent_prints(&[("lib.rs".into(), text.into())]);
        assert!(warning("\nfn play() { eprintln!(); }").contains("eprintln! prints nothing"));
        assert!(warning("\nfn play() { eprintln!(); }").contains("src/lib.rs:2"));
        assert_eq!(warning("// println!\n#[cfg(test)]\nfn a() { println!(); }"), "");
    }

    #[test]
    fn getrandoms_advice_for_browsers_is_replaced() {
        let said =
            explain("error: enable the \"wasm_js\" feature\nerror: could not compile `getrandom`");
        assert!(said.contains("stallmanite_sdk::random") && !said.contains("wasm_js"), "{said}");
        let import = b"\0asm\x01\0\0\0\x02\x10\x01\x0a__wbindgen\x01f\0\0";
        assert!(refuse_browser_code(import).unwrap_err().contains("stallmanite_sdk::random"));
        assert_eq!(refuse_browser_code(b"\0asm\x01\0\0\0"), Ok(()));
    }
}
