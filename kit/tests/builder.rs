//! The real compilers, confined: what they build, what they say, and what they cannot reach.

use std::io::{Cursor, Write};
use std::os::unix::fs::PermissionsExt;
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::Command;
use std::sync::LazyLock;
use std::{env, fs};

use stallmanite_kit::{BotFiles, BuildLimits, Builder, BuilderError, Refused, Starter};
use stallmanite_kit::{Language, Toolset};

const SECRET: &str = "planted_7f3a9c";
const ENTRY: &str = "\nextern \"C\" void IaMain() {}\n";

fn builder(limits: BuildLimits) -> Builder {
    Builder::new(Some(&Path::new(env!("CARGO_TARGET_TMPDIR")).join("builds")), limits).unwrap()
}

static BUILDER: LazyLock<Builder> = LazyLock::new(|| builder(BuildLimits::default()));

fn project(files: &[(&str, &str)]) -> BotFiles {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (path, text) in files {
        zip.start_file(*path, zip::write::SimpleFileOptions::default()).unwrap();
        zip.write_all(text.as_bytes()).unwrap();
    }
    BotFiles::read("bot.zip", &zip.finish().unwrap().into_inner()).unwrap()
}

fn build(builder: &Builder, bot: &BotFiles) -> Result<Vec<u8>, BuilderError> {
    Ok(builder.build(bot, None)?.module)
}

fn refusal(builder: &Builder, files: &[(&str, &str)]) -> Refused {
    match build(builder, &project(files)) {
        Err(BuilderError::Refused(refused)) => refused,
        other => panic!("{:?}", other.map(|module| module.len())),
    }
}

fn holds(bytes: &[u8], text: &str) -> bool {
    bytes.windows(text.len()).any(|window| window == text.as_bytes())
}

#[test]
fn each_starter_builds_from_its_zip() {
    for (game, language) in [
        ("conveyor", "c"),
        ("conveyor", "cpp"),
        ("conveyor", "rust"),
        ("diplomacy", "cpp"),
        ("diplomacy", "rust"),
    ] {
        let (name, zip) = Starter::download(game, Language::named(language).unwrap()).unwrap();
        let module = build(&BUILDER, &BotFiles::read(&name, &zip).unwrap()).unwrap();
        assert!(module.starts_with(b"\0asm") && holds(&module, "IaMain"), "{game} {language}");
    }
}

#[test]
fn the_sources_beside_the_main_one_are_linked() {
    let main = ("bot.cpp", "int far();\nextern \"C\" void IaMain() { far(); }");
    let far = ("far.cpp", "#include <cstdio>\nint far() { return puts(\"from afar\"); }");
    assert!(holds(&build(&BUILDER, &project(&[main, far])).unwrap(), "from afar"));
    let refused = refusal(&BUILDER, &[main, ("far.cpp", "\noops")]);
    assert!(refused.cause.to_string().starts_with("far.cpp:2:1: "), "{refused:#?}");

    let names: Vec<_> = (0..32).map(|number| format!("{number}.cpp")).collect();
    let many: Vec<_> = names.iter().map(|name| (name.as_str(), "")).chain([main]).collect();
    assert!(refusal(&BUILDER, &many).cause.to_string().contains("at most 32"));
}

#[test]
fn an_error_has_the_authors_file_line_and_column() {
    let rust = "mod brain;\nstallmanite_sdk::bot!(brain::play);";
    for (files, first) in [
        (
            &[("bot.cpp", "\n/* é */ int a = b;")][..],
            "bot.cpp:2:17: use of undeclared identifier 'b'",
        ),
        (&[("v2/bot.cpp", "#include \"../é.h\""), ("é.h", "\n\nnope a;")], "é.h:3:1: unknown type"),
        (
            &[("bot.cpp", "\nvoid far();\nextern \"C\" void IaMain() { far(); }")],
            "bot.cpp:2:6: undefined symbol",
        ),
        (
            &[(
                "bot.cpp",
                "#include <algorithm>\nstruct P {} p[2];\nvoid f() {\n  std::sort(p, p + 2);\n}",
            )],
            "invalid operands",
        ),
        (&[("bot.c", "void IaMain(void) {\n  Nope();\n}")], "bot.c:2:3: "),
        (
            &[("src/lib.rs", rust), ("src/brain.rs", "pub fn play() {\n    1 + \"\";\n}")],
            "src/brain.rs:2:7: cannot add",
        ),
        (&[("bot.rs", "\nfn f() { stallmanite_sdk::log!(\"{}\", vec![1]); }")], "bot.rs:2:"),
        (&[("bot.rs", "use rand::Rng;")], "bot.rs:1:5: unresolved import"),
        (&[("@bot.rs", "fn play() {}")], "@bot.rs:1:1: there is no bot here"),
    ] {
        let refused = refusal(&BUILDER, files);
        assert!(refused.diagnostics[0].headline().contains(first), "{first}: {refused:#?}");
        assert!(first != "invalid operands" || refused.diagnostics[0].line == 4, "{refused:#?}");
        assert!(!refused.output.contains("stallmanite-build-"), "{}", refused.output);
    }
}

#[test]
fn warnings_have_their_places_at_every_build() {
    let rust = "stallmanite_sdk::bot!(play);\nfn play() {\n    let unused = 1;\n    println!();\n}";
    let cpp = "int f(int a) {\n  if (a = 1) return 2;\n  return 0;\n}".to_owned() + ENTRY;
    for (file, expected) in [
        (("bot.cpp", &*cpp), &["bot.cpp:2:9: using the result of an assignment"][..]),
        (("bot.rs", rust), &["bot.rs:4:5: println! prints nothing", "bot.rs:3:9: unused variable"]),
    ] {
        let bot = project(&[file]);
        let [first, cached] = [(); 2].map(|()| BUILDER.build(&bot, None).unwrap());
        assert_eq!(first.warnings.len(), expected.len(), "{}", first.output);
        for (warning, words) in first.warnings.iter().zip(expected) {
            assert!(warning.headline().starts_with(words), "{warning}");
        }
        assert!(first == cached);
    }
}

#[test]
fn a_module_carries_its_data_and_never_its_source() {
    let code = "int t[] = {\n#include \"table.csv\"\n};".to_owned() + ENTRY;
    let files = [
        ("src/bot.cpp", &*code),
        ("src/table.csv", "1, 2"),
        ("src/w.txt", "3"),
        ("maps/a.txt", "4"),
        ("src/aid.h", ""),
        ("src/bot.cpp.bak", ""),
        ("train.py", ""),
    ];
    let module = build(&BUILDER, &project(&files)).unwrap();
    let data = [("maps/a.txt".into(), b"4".into()), ("w.txt".into(), b"3".into())];
    assert_eq!(stallmanite_scripts::split_files(&module).1.unwrap(), data);

    let rust = "stallmanite_sdk::bot!(|| stallmanite_sdk::log!(\"{:?} {}\", \
                include_bytes!(\"../w.bin\"), include_str!(\"book.md\")));";
    let files = [
        ("Cargo.toml", ""),
        ("src/lib.rs", rust),
        ("w.bin", "weighty"),
        ("src/book.md", "bookish"),
    ];
    let module = build(&BUILDER, &project(&files)).unwrap();
    assert!(holds(&module, "weighty") && holds(&module, "bookish"));
}

#[test]
fn rust_includes_as_much_data_as_a_contest_takes_by_default() {
    let rust = "stallmanite_sdk::bot!(|| { std::hint::black_box(include_bytes!(\"w.bin\")); });";
    let weights = Vec::from_iter((0..16u32 << 20).map(|n| n as u8 | 0x80));
    let files = vec![("bot.rs".into(), rust.into()), ("w.bin".into(), weights)];
    assert!(build(&BUILDER, &BotFiles::of("", files).unwrap()).unwrap().len() > 16 << 20);
}

#[test]
fn a_bomb_ends_at_a_limit_with_its_cause() {
    let mut limits = BuildLimits::default();
    (limits.cpu_seconds, limits.output_mib) = (2, 1);
    let brief = builder(limits);
    limits = BuildLimits::default();
    limits.memory_mib = 200;
    let small = builder(limits);
    let doubled = |first: &str, each: &str| -> String {
        let line = |n: u32| each.replace('N', &(n + 1).to_string()).replace('M', &n.to_string());
        (0..40).map(line).fold(first.to_owned(), |all, line| all + &line)
    };
    let macros = doubled("#define a0 1,\n", "#define aN aM aM\n") + "int x[] = {a40};";
    let endless = doubled("#define a0\n", "#define aN aM aM\n") + "a40";
    let templates = "template <int D, class T> struct B { B<D - 1, T *> a; B<D - 1, const T[1]> b; };\n\
                     template <class T> struct B<0, T> {};\nB<60, int> b;";
    for (builder, name, source, cause) in [
        (&small, "bot.cpp", &*macros, "200 MiB of memory"),
        (&small, "bot.cpp", templates, "200 MiB of memory"),
        (&brief, "bot.cpp", &endless, "takes more than 2 s"),
        (&brief, "bot.cpp", "char big[1 << 22] = {1};", "writes more than 1 MiB"),
        (
            &brief,
            "bot.rs",
            "#![allow(long_running_const_eval)] const A: () = loop {};",
            "takes more than 2 s",
        ),
        (&small, "bot.cpp", "#include \"/dev/zero\"", "'/dev/zero': Permission denied"),
        (&small, "bot.rs", "const A: &[u8] = include_bytes!(\"/dev/zero\");", "Permission denied"),
    ] {
        let refused = refusal(builder, &[(name, source)]);
        assert!(refused.cause.to_string().contains(cause), "{cause}: {refused:#?}");
    }
}

/// Runs [`no_way_of_including_reaches_a_secret`] with a secret in its environment: as this user,
/// and under root as `nobody` too, for the compilers that `nobody` can read.
#[test]
fn secrets_stay_out_as_root_or_not() {
    let folder = tempfile::tempdir().unwrap();
    fs::set_permissions(folder.path(), fs::Permissions::from_mode(0o777)).unwrap();
    let program = folder.path().join("tests");
    fs::copy(env::current_exe().unwrap(), &program).unwrap();
    let is_root = rustix::process::geteuid().is_root();
    for user in [None].into_iter().chain(is_root.then_some(Some(65534))) {
        let mut test = Command::new(&program);
        test.args(["--ignored", "no_way_of_including"]).env("PLANTED", SECRET).current_dir(&folder);
        if let Some(nobody) = user {
            test.uid(nobody).gid(nobody).env("OWN_CACHE", folder.path().join("cache"));
        }
        let output = test.output().unwrap();
        let printed = String::from_utf8_lossy(&output.stdout);
        assert!(output.status.success() && printed.contains("1 passed"), "{user:?}: {printed}");
    }
}

#[test]
#[ignore = "run by secrets_stay_out_as_root_or_not"]
fn no_way_of_including_reaches_a_secret() {
    assert_eq!(env::var("PLANTED").unwrap(), SECRET);
    let own_cache = env::var_os("OWN_CACHE");
    let cache =
        own_cache.clone().map_or(Path::new(env!("CARGO_TARGET_TMPDIR")).join("builds"), Into::into);
    let builder = Builder::new(Some(&cache), BuildLimits::default()).unwrap();
    let has_rust = own_cache.is_none() || builder.prepare(Toolset::Rustc).is_ok();

    // A rival's finished build is in the cache, and one under way is in a folder beside ours.
    let rival = format!("#include <stdio.h>\nextern \"C\" void IaMain() {{ puts(\"{SECRET}\"); }}");
    let module = build(&builder, &project(&[("bot.cpp", &rival)])).unwrap();
    assert!(holds(&module, SECRET));
    let modules = fs::read_dir(cache.join("cpp")).unwrap().map(|entry| entry.unwrap().path());
    let cached =
        modules.into_iter().find(|path| fs::read(path).is_ok_and(|it| holds(&it, SECRET))).unwrap();
    let neighbour = tempfile::Builder::new().prefix("stallmanite-build-").tempdir().unwrap();
    let file = neighbour.path().join("bot.h");
    fs::write(&file, format!("\"{SECRET}\"")).unwrap();
    let relative = Path::new("..").join(file.strip_prefix(env::temp_dir()).unwrap());
    let environment = format!("/proc/{}/environ", std::process::id());

    let ways = |path: &str| {
        let cpp = [
            format!("const char *s =\n#include \"{path}\"\n;"),
            format!("const char *s =\n#include <{path}>\n;"),
            format!("#define P \"{path}\"\nconst char *s =\n#include P\n;"),
            format!("const char s[] = {{\n#embed \"{path}\"\n}};"),
            format!(
                "asm(\".section .data.s,\\\"\\\",@\\ns: .incbin \\\"{path}\\\"\\n.size s, 16\"); extern char s[];"
            ),
            format!("asm(\".include \\\"{path}\\\"\"); const char *s;"),
            format!("#line 1 \"{path}\"\nnope s;"),
        ];
        let rust = [
            format!("const S: &[u8] = include_bytes!(\"{path}\");"),
            format!("const S: &str = include_str!(\"{path}\");"),
            format!("const S: &str = include!(\"{path}\");"),
            format!("#[path = \"{path}\"] mod m; const S: &str = \"\";"),
        ];
        let cpp =
            cpp.map(|way| ("bot.cpp", format!("{way}\nextern \"C\" void IaMain() {{ puts(s); }}")));
        let rust = rust.map(|way| {
            (
                "bot.rs",
                format!("{way}\nstallmanite_sdk::bot!(|| stallmanite_sdk::log!(\"{{S:?}}\"));"),
            )
        });
        cpp.into_iter().chain(rust)
    };
    let paths =
        [&file, &relative, &Path::new("..").join(&relative), &cached, Path::new(&environment)];
    let mut attempts: Vec<_> = paths.iter().flat_map(|path| ways(path.to_str().unwrap())).collect();
    attempts.push(("bot.rs", "compile_error!(env!(\"PLANTED\"));".into()));
    attempts.push((
        "bot.rs",
        "const _: () = panic!(\"{}\", option_env!(\"PLANTED\").unwrap());".into(),
    ));
    for (name, source) in attempts.iter().filter(|(name, _)| has_rust || *name != "bot.rs") {
        let refused = format!("{:?}", refusal(&builder, &[(name, source)]));
        assert!(!refused.contains(SECRET), "{source}: {refused}");
    }

    // The same ways do bring in the author's own files.
    let own = format!("\"{SECRET}\"");
    for (name, source) in
        ways("own.h").filter(|(_, way)| way.contains("include P") || way.contains("include_str"))
    {
        if has_rust || name != "bot.rs" {
            let module = build(&builder, &project(&[(name, &source), ("own.h", &own)])).unwrap();
            assert!(holds(&module, SECRET), "{source}");
        }
    }
}

#[test]
fn the_same_source_gives_the_same_module_in_any_cache() {
    let source = format!("#include <assert.h>\nvoid f(int a) {{ assert(a); }}{ENTRY}");
    let fresh = Builder::new(None, BuildLimits::default()).unwrap();
    let project = project(&[("bot.cpp", &source)]);
    assert_eq!(build(&fresh, &project).unwrap(), build(&BUILDER, &project).unwrap());
}
