//! Python bots beside native Python, on Linux. Times are CPU time, children's included.

mod native;

use std::cell::Cell;
use std::path::Path;
use std::process::Command;
use std::time::Duration;
use std::{env, fs};

use rustix::time::{ClockId, clock_gettime};
use serde_json::{Value, json};
use stallmanite_referee::{
    Compiler, Entrant, Fixture, Played, Referee, Script, ScriptLanguage, Settings, conveyor,
};

const HERE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/benches/scripts");
const STARTER: &str =
    concat!(env!("CARGO_MANIFEST_DIR"), "/../../languages/python/starters/conveyor/bot.py");
const SEARCH: &str = include_str!("search.py");
const RAISES: &str = "def play():\n    raise ValueError";
const USES_A_TENTH: &str = "from stallmanite import fuel_left
def play():
    while fuel_left() > 45_000_000:
        sum(n * n for n in range(50))";
const MEMORY_FLAG: &str = "--memory";
const ROUNDS: usize = 5;

struct Bench(Referee);

impl Bench {
    fn fixture(&self, code: &str, seats: usize, given: Value) -> Fixture {
        self.fixture_on(None, code, seats, given)
    }

    /// On the runtime of this number, or else on today's.
    fn fixture_on(&self, runtime: Option<u32>, code: &str, seats: usize, given: Value) -> Fixture {
        let settings = Settings::new(&conveyor::description(), given.as_object().unwrap()).unwrap();
        let python = ScriptLanguage::named("python").unwrap();
        let script = Script::new(python, "bot.py", [("bot.py".into(), code.into())]);
        let module = runtime.and_then(|it| script.on_runtime(it)).unwrap_or(script).to_module();
        let bot = Entrant { name: "bot".into(), bot: self.0.check(&module, &settings).unwrap() };
        Fixture { settings, seed: 1, seats: vec![Some(bot); seats], keep_journals: true }
    }

    fn play(&self, fixture: &Fixture) -> Played {
        self.0.run(fixture).unwrap()
    }
}

fn main() {
    if let [_, flag, cache, runtime] = &Vec::from_iter(env::args())[..]
        && flag == MEMORY_FLAG
    {
        let bench = Bench(
            Referee::new(Some(cache.as_ref()), Compiler::InProcess, stallmanite_languages::runtime)
                .unwrap(),
        );
        return print!("{:.2}", memory(&bench, runtime.parse().ok()));
    }
    let cache = tempfile::tempdir().unwrap();
    let bench = Bench(
        Referee::new(Some(cache.path()), Compiler::InProcess, stallmanite_languages::runtime)
            .unwrap(),
    );
    print!("against {}", native::output(&["--version"]));
    for language in ScriptLanguage::all().filter(|&language| !bench.0.is_prepared(language)) {
        let time = cpu_of(1, || bench.0.prepare(language).unwrap());
        println!("compiling the {language} runtime: {time:.1?}");
    }
    let starter = fs::read_to_string(STARTER).unwrap();
    against_the_first_runtime(&bench, &starter, cache.path());

    let search = bench.fixture(SEARCH, 1, json!({}));
    let natively = || native::output(&[&format!("{HERE}/search.py"), "1200"]);
    let logs = bench.play(&search).journals.remove(0).unwrap().logs;
    assert_eq!(logs.into_iter().map(|log| log.text).collect::<String>(), natively());
    compare("a searching bot, against natively", (1, || bench.play(&search)), (1, natively));

    with_numpy(&bench);

    let four = bench.fixture(&starter, 4, json!({}));
    let replay = bench.play(&four).replay;
    let over_pipes = (4, || native::game_over_pipes(&replay));
    compare("a game of four starters, against pipes", (4, || bench.play(&four)), over_pipes);

    let with_dataclass = SEARCH.replace("def play", "def play(): pass\ndef unused");
    for (name, code) in [("the starter", &starter), ("a bot with a dataclass", &with_dataclass)] {
        let four_turns = bench.fixture(code, 1, json!({"duration": 1}));
        let title = format!("starting {name} and playing 4 turns, against `-c pass`");
        compare(
            &title,
            (500, || bench.play(&four_turns)),
            (50, || native::output(&["-c", "pass"])),
        );
    }

    let [raises, tenth] = [RAISES, USES_A_TENTH].map(|code| bench.fixture(code, 1, json!({})));
    let lost = |fixture| bench.play(fixture).replay.result().seats[0].lost_turns;
    assert_eq!([lost(&raises), lost(&tenth)], [1200, 0]);
    let title = "raising on every turn, against using a tenth of the fuel";
    compare(title, (1, || lost(&raises)), (1, || lost(&tenth)));
}

/// Each is the time of 40 turns, apart from starting, which natively imports numpy.
fn with_numpy(bench: &Bench) {
    if !native::has_numpy() {
        return println!("skipping numpy's benchmarks: set PYTHON to one that has numpy");
    }
    for (work, file) in [("a board search", "numpy_board.py"), ("a net 256 wide", "numpy_net.py")] {
        let path = format!("{HERE}/{file}");
        let code = fs::read_to_string(&path).unwrap();
        let given = |duration: u32| json!({"duration": duration, "fuel": 100_000_000});
        let [short, long] = [1, 11].map(|duration| bench.fixture(&code, 1, given(duration)));
        let natively = |turns: &str| native::output(&[&path, turns]);
        let logs = bench.play(&long).journals.remove(0).unwrap().logs;
        assert_eq!(logs.into_iter().map(|log| log.text).collect::<String>(), natively("44"));
        print_ratios(&format!("{work} with numpy, against natively"), || {
            let ours = cpu_of(1, || bench.play(&long)) - cpu_of(1, || bench.play(&short));
            (ours, cpu_of(1, || natively("44")) - cpu_of(1, || natively("4")))
        });
    }
}

/// What numpy and files cost a bot that uses neither.
fn against_the_first_runtime(bench: &Bench, starter: &str, cache: &Path) {
    let four_turns =
        |runtime, code: &str| bench.fixture_on(runtime, code, 1, json!({"duration": 1}));
    let [now, then] = [None, Some(1)].map(|runtime| four_turns(runtime, starter));
    let title = "starting the starter and playing 4 turns, against 0.2.0's runtime";
    compare(title, (1000, || bench.play(&now)), (1000, || bench.play(&then)));

    let edits = Cell::new(0);
    let edited =
        |runtime| four_turns(runtime, &format!("{starter}# {}", edits.replace(edits.get() + 1)));
    let title = "checking a new bot, against 0.2.0's runtime";
    compare(title, (10, || edited(None)), (10, || edited(Some(1))));

    // A process keeps the pages of its earlier bots, so each runtime has one of its own.
    let [now, then] = ["today's", "1"].map(|runtime| {
        let mut child = Command::new(env::current_exe().unwrap());
        let output = child.arg(MEMORY_FLAG).arg(cache).arg(runtime).output().unwrap();
        String::from_utf8(output.stdout).unwrap()
    });
    println!("memory for each running bot: {now} MiB, and {then} MiB on 0.2.0's runtime");
}

/// The most MiB for each bot that this process's private memory grows while 64 searching bots play.
fn memory(bench: &Bench, runtime: Option<u32>) -> f64 {
    let private_kib = || -> f64 {
        let status = fs::read_to_string("/proc/self/status").unwrap();
        let line = status.lines().find_map(|line| line.strip_prefix("RssAnon:")).unwrap();
        line.split_whitespace().next().unwrap().parse().unwrap()
    };
    let fixture = bench.fixture_on(runtime, SEARCH, 4, json!({"duration": 15}));
    let (before, mut peak) = (private_kib(), 0.0_f64);
    std::thread::scope(|scope| {
        let games: Vec<_> = (0..16).map(|_| scope.spawn(|| bench.play(&fixture))).collect();
        while !games.iter().all(|game| game.is_finished()) {
            peak = peak.max(private_kib());
            std::thread::sleep(Duration::from_millis(10));
        }
    });
    (peak - before) / 64.0 / 1024.0
}

/// Takes turns, so that both meet the same load. Each is a number of runs and the work.
fn compare<A, B>(title: &str, ours: (u32, impl Fn() -> A), baseline: (u32, impl Fn() -> B)) {
    print_ratios(title, || (cpu_of(ours.0, &ours.1), cpu_of(baseline.0, &baseline.1)));
}

fn print_ratios(title: &str, round: impl Fn() -> (Duration, Duration)) {
    let mut rounds: Vec<_> = (0..ROUNDS).map(|_| round()).collect();
    let ratio = |&(ours, baseline): &(Duration, Duration)| ours.div_duration_f64(baseline);
    rounds.sort_by(|a, b| ratio(a).total_cmp(&ratio(b)));
    let (ours, baseline) = rounds[ROUNDS / 2];
    let [low, median, high] = [0, ROUNDS / 2, ROUNDS - 1].map(|round| ratio(&rounds[round]));
    let ratios = if median > 1.0 {
        format!("{median:.2} times the time ({low:.2} to {high:.2})")
    } else {
        format!("{:.1} times as fast ({:.1} to {:.1})", 1.0 / median, 1.0 / high, 1.0 / low)
    };
    println!("{title}: {ours:.2?} and {baseline:.2?}, {ratios}");
}

fn cpu_of<T>(runs: u32, work: impl Fn() -> T) -> Duration {
    let before = cpu();
    (0..runs).for_each(|_| drop(work()));
    (cpu() - before) / runs
}

fn cpu() -> Duration {
    // After the program's name, the 14th and 15th fields are its dead children's, in hundredths.
    let stat = fs::read_to_string("/proc/self/stat").unwrap();
    let children = stat.rsplit_once(')').unwrap().1.split_whitespace().skip(13).take(2);
    let children: u64 = children.map(|ticks| ticks.parse::<u64>().unwrap()).sum();
    Duration::try_from(clock_gettime(ClockId::ProcessCPUTime)).unwrap()
        + Duration::from_millis(10 * children)
}
