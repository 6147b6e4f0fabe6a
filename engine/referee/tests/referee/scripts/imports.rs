//! Imports by any path, and those that cannot work.

use super::*;

fn warnings(files: &[(&str, &str)]) -> Vec<String> {
    let examined = REFEREE.examine(&packed(files), &short());
    examined.verdict.unwrap();
    examined.warnings.iter().map(|it| format!("{}:{}: {}", it.file, it.line, it.message)).collect()
}

#[test]
fn a_folder_joins_sys_path_and_a_name_may_be_worked_out() {
    let code = "import importlib, os, sys\n\
        sys.path.append(os.path.join(os.path.dirname(__file__), 'lib'))\nimport helper\n\
        def play(): print(helper.N, importlib.import_module('plans.p' + str(helper.N)).N)";
    let files = [("bot.py", code), ("lib/helper.py", "N = 1"), ("plans/p1.py", "N = 2")];
    assert_eq!(printed(&packed(&files)), "1 2");
}

#[test]
fn an_import_that_fails_at_the_top_is_refused_with_what_to_do() {
    for (files, advice) in [
        (&[("bot.py", "import torch.nn as nn")][..], "save the weights with numpy.savez"),
        (&[("bot.py", "from scipy.signal import convolve2d")], "Use numpy instead"),
        (&[("bot.py", "import multiprocessing")], "A bot is one thread"),
        (&[("bot.py", "import helper"), ("lib/helper.py", "")], "It is in the folder lib"),
        (&[("bot.py", "import Helper"), ("helper.py", "")], "with the same capitals"),
        (&[("bot.py", "from .helper import x"), ("helper.py", "")], "with no dot before them"),
        (&[("bot.py", "import signal; signal.alarm(1)")], "A bot has no signals"),
        (&[("bot.js", "const fs = require('fs');")], "A bot is an ES module"),
        (&[("bot.js", "import fs from 'node:fs';")], "use readText or readBytes"),
    ] {
        let refusal = REFEREE.check(&packed(files), &short()).unwrap_err().to_string();
        assert_has(&refusal, ", line 1: ");
        assert_has(&refusal, advice);
    }
}

#[test]
fn one_that_would_fail_later_is_a_warning_at_its_line() {
    let code = "\
def play():
    import json, os.path, nets.deep
    from collections import abc, deque
    from stallmanite import conveyor
try:
    import numba
except ImportError:
    pass
if __name__ == '__main__':
    import train, matplotlib
";
    let deep = "from . import wide\nfrom .wide import N\ndef load():\n    import torch";
    let others = [("nets/wide.py", "import logging.handlers"), ("train.py", "import jax\n)")];
    let found = warnings(&[&[("bot.py", code), ("nets/deep.py", deep)], &others[..]].concat());
    let heads = Vec::from_iter(found.iter().filter_map(|it| it.split(" will fail").next()));
    let expected = [
        "bot.py:6: importing numba",
        "nets/deep.py:4: importing torch",
        "nets/wide.py:1: importing logging.handlers",
    ];
    assert_eq!(heads, expected);
    assert_has(&found[1], "numpy.savez");

    let code = "// require('a')\nconst s = \"require('b')\";\nexport function play() {}\n\
        function load() {\n  require('fs');\n  import('./own.js');\n  import('lodash');\n}";
    let found = warnings(&[("bot.js", code), ("own.js", "")]);
    assert_eq!(found.len(), 2, "{found:?}");
    assert_has(&found[0], "bot.js:5: require will fail");
    assert_has(&found[1], "bot.js:7: cannot find the module \"lodash\"");
}

#[test]
fn every_module_that_the_hint_lists_can_be_imported() {
    let refusal = REFEREE.examine(&py("import nothing"), &short()).traceback;
    let (_, listed) = refusal.split_once("these modules: ").unwrap();
    assert!(listed.split(", ").count() > 70, "{listed}");
    assert_eq!(printed(&py(&format!("import {listed}\ndef play(): print('all')"))), "all");
}

#[test]
fn the_console_has_timers_and_counters() {
    let code =
        "export function play() { console.time('t'); console.count(); console.timeEnd('t'); }";
    let text = printed(&js(code));
    assert!(text.starts_with("default: 1\nt: ") && text.ends_with("ms"), "{text}");
}
