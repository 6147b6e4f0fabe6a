//! The SDK's names and their help, for an editor, read from the files of a starter.
//!
//! Those files are ours and are formatted by tools, so indentation says what belongs to what.

use crate::Language;
use stallmanite_referee::Registry;

use crate::Starter;

/// The words that may come before a declared name.
const QUALIFIERS: [&str; 10] =
    ["pub", "export", "declare", "static", "inline", "readonly", "const", "fn", "def", "function"];
const CONTAINERS: [&str; 6] = ["class", "struct", "enum", "interface", "namespace", "impl"];

/// Something that a bot can name.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SdkName {
    /// The module or type that is written before it, or nothing.
    pub owner: String,
    /// The name itself.
    pub name: String,
    /// Its declaration. A module has none.
    pub signature: String,
    /// The first paragraph of its documentation.
    pub help: String,
}

/// `None` if the game has no starter in that language. The game of every package is `json`.
pub fn sdk_names(game: &str, language: Language) -> Option<Vec<SdkName>> {
    // C's calls are C++'s, outside any namespace.
    if language == Language::C {
        Starter::named(game, language, "bot").ok()?;
        let mut names = sdk_names(game, Language::Cpp)?;
        let header = crate::cpp::headers_of_sdk(true).remove(0).1;
        let header = String::from_utf8_lossy(&header).into_owned();
        let words: Vec<_> = header.split(|c: char| !c.is_alphanumeric() && c != '_').collect();
        names.retain(|it| it.owner != "State" && words.contains(&it.name.as_str()));
        names.iter_mut().filter(|it| it.owner == "stallmanite").for_each(|it| it.owner.clear());
        return Some(names);
    }
    let starter = Starter::named(game, language, "bot").ok()?;
    let mut names = Vec::new();
    for (path, bytes) in starter.files() {
        let text = String::from_utf8_lossy(bytes);
        if let Some(module) = module_of(path, game) {
            names.extend(read(&text, module, language, &others(game)));
        }
    }
    // Types are imported, and modules are named by what is in them.
    let is_type = |it: &&SdkName| {
        let is_module = it.owner.starts_with(char::is_lowercase) && language != Language::Cpp;
        is_module && it.name.starts_with(char::is_uppercase) && it.name.contains(char::is_lowercase)
    };
    let types =
        names.iter().filter(is_type).map(|it| SdkName { owner: String::new(), ..it.clone() });
    let modules = names.iter().map(|it| &it.owner).filter(|it| it.starts_with(char::is_lowercase));
    let modules = modules.filter(|name| language != Language::Cpp || *name == "stallmanite");
    let bare = |name: &String| SdkName {
        owner: String::new(),
        name: name.clone(),
        signature: String::new(),
        help: String::new(),
    };
    let more: Vec<_> = types.chain(modules.map(bare)).collect();
    names.extend(more);
    names.sort_by(|a, b| (&a.owner, &a.name).cmp(&(&b.owner, &b.name)));
    names.dedup_by(|a, b| (&a.owner, &a.name) == (&b.owner, &b.name));
    Some(names)
}

/// The parts of the SDK that a game's bots cannot use.
fn others(game: &str) -> Vec<&'static str> {
    let built_in = Registry::built_in().games().iter().map(|other| other.abi());
    built_in.chain(["json"]).filter(|&other| other != game).collect()
}

/// The module that a file's names are in, if it is one of the SDK's for this game.
fn module_of<'a>(path: &'a str, game: &'a str) -> Option<&'a str> {
    let (folder, file) = path.rsplit_once('/').unwrap_or(("", path));
    let (stem, extension) = file.split_once('.')?;
    match (extension, stem) {
        _ if others(game).iter().any(|other| path.contains(other)) => None,
        ("h", _) => Some(""),
        ("pyi" | "d.ts", "__init__" | "index" | "stallmanite") => {
            Some(if folder.ends_with(game) { game } else { "" })
        }
        ("pyi" | "d.ts", _) => Some(stem),
        ("rs", "lib" | "saved") if folder == "sdk/src" => Some(""),
        ("rs", "global" | "model") => Some(stem),
        ("rs", "testing" | "view" | "settings" | "exchange" | "rules" | "shape") => None,
        ("rs", _) if folder.starts_with("sdk/") && folder.ends_with(game) => Some(game),
        _ => None,
    }
}

fn read(text: &str, module: &str, language: Language, left_out: &[&str]) -> Vec<SdkName> {
    // The header begins with how its calls reach the referee.
    let (start, api) = text.split_once("// How the calls reach").unwrap_or((text, ""));
    let api = api.split_once("namespace ia_ = stallmanite::abi;").map_or("", |(_, api)| api);
    let source = start.split("#[cfg(test)]").next().unwrap_or(start);
    let lines: Vec<&str> = source.lines().chain(api.lines()).collect();

    let mut names: Vec<SdkName> = Vec::new();
    // What the line is inside: its indent, and unless it is code or private, its name and kind.
    let mut inside: Vec<(usize, Option<(String, &str)>)> = Vec::new();
    let (mut help, mut module) = (String::new(), module);
    for (at, line) in lines.iter().enumerate() {
        let code = line.trim();
        let indent = line.len() - line.trim_start().len();
        if let Some(comment) =
            ["/// ", "///", "/** ", "* "].iter().find_map(|it| code.strip_prefix(it))
        {
            help += comment.trim_end_matches("*/").trim_end();
            help.push(if comment.is_empty() { '\n' } else { ' ' });
            continue;
        } else if !code.starts_with(char::is_alphabetic)
            || language == Language::Cpp && (code == "public:" || code.starts_with("template"))
        {
            continue;
        }
        inside.retain(|(depth, _)| *depth < indent);
        let (code, after) = code.split_once("///<").unwrap_or((code, ""));
        let docstring = lines.get(at + 1).and_then(|next| next.trim().strip_prefix("\"\"\""));
        let help =
            std::mem::take(&mut help) + after + docstring.unwrap_or("").trim_end_matches('"');
        let help = help.lines().next().unwrap_or("").replace(['[', ']', '`'], "").trim().to_owned();
        let (owner, kind) = match inside.last() {
            Some((_, Some((owner, kind)))) => (owner.clone(), *kind),
            Some((_, None)) => continue,
            None => (module.to_owned(), ""),
        };
        let words =
            || code.split(|c: char| !c.is_alphanumeric() && c != '_').filter(|it| !it.is_empty());
        let is_qualifier = |word: &&str| QUALIFIERS.contains(word);
        let mut plain = words().skip_while(is_qualifier);
        let mut first = plain.next().unwrap_or_default();
        if code.ends_with(": {") {
            // TypeScript's constant object, which stands for an enum.
            (plain, first) = (words().skip_while(is_qualifier), "enum");
        }
        let is_public = language != Language::Rust || code.starts_with("pub ") || kind == "enum";
        let container = CONTAINERS.into_iter().find(|&it| it == first && !code.contains(" for "));
        let signature =
            code.split(" {").next().unwrap_or(code).trim_end_matches([';', ':', ',', '.', ' ']);
        let declared: Vec<&str> = match container {
            Some(_) => plain.find(|word| word.len() > 1).into_iter().collect(),
            None if code.starts_with("declare module") => continue,
            None if [
                "use",
                "mod",
                "from",
                "import",
                "using",
                "extern",
                "impl",
                "type",
                "trait",
                "static_assert",
                "alignas",
                "explicit",
            ]
            .contains(&first) =>
            {
                vec![]
            }
            None if language == Language::Cpp => cpp_names(signature),
            None => vec![first],
        };
        if language == Language::Cpp && container == Some("namespace") {
            // Its content is not indented.
            module = "stallmanite";
            continue;
        }
        let holder = container
            .filter(|&it| is_public || it == "impl")
            .zip(declared.first().filter(|name| !left_out.contains(name)));
        inside.push((indent, holder.map(|(kind, name)| (name.to_string(), kind))));
        if is_public && !matches!(container, Some("impl" | "namespace")) {
            let entry = |name: &str| SdkName {
                owner: owner.clone(),
                name: name.into(),
                signature: signature.into(),
                help: help.clone(),
            };
            names.extend(declared.into_iter().filter(|name| !name.starts_with('_')).map(entry));
        }
    }
    names
}

/// The type comes first, and one line may declare several constants.
fn cpp_names(declaration: &str) -> Vec<&str> {
    let ends: Vec<&str> = match declaration.split_once('(') {
        Some((head, _)) => vec![head],
        None => declaration.split(',').filter_map(|each| each.split(" =").next()).collect(),
    };
    let ends =
        ends.into_iter().filter(|head| !head.contains("operator") && !head.contains("Unit::"));
    let names = ends.filter_map(|head| head.trim_end_matches("[]").rsplit([' ', '*', '&']).next());
    names.filter(|name| !name.is_empty()).collect()
}
