//! The calls that the reference games do not reach, and the stubs that describe them all.

use std::collections::BTreeSet;

use super::*;

fn diplomacy(last_year: u32) -> Settings {
    let given = json!({"last_year": last_year, "log_turn_kib": 64});
    Settings::new(&diplomacy::description(), given.as_object().unwrap()).unwrap()
}

#[test]
fn the_model_foresees_the_next_turn() {
    let python = "
import copy
from stallmanite import conveyor, random
from stallmanite.conveyor import board, model
before = action = None
def play():
    global before, action
    me = conveyor.seat()
    if before:
        events = before.step_observed(action, lambda seat, links: model.now().player(seat).entrance if seat == me else 0)
        assert before.packets() == board.packets() and before.player(me) == conveyor.player(me)
        print(*(event.kind for event in events))
    before, action = copy.deepcopy(model.now()), random(6)
    conveyor.act(action)
    none = before.clone()
    none.retain_packets(lambda packet: packet.value < 0)
    assert not none.packets()";
    let script = "
import { conveyor, random } from 'stallmanite';
const { board, model } = conveyor;
let before, action;
const same = (a, b) => { if (JSON.stringify(a) !== JSON.stringify(b)) throw new Error('differs'); };
export function play() {
  const me = conveyor.seat();
  if (before) {
    const events = before.stepObserved([action, 0, 0, 0], (seat) => seat === me ? model.now().player(seat).entrance : 0);
    same([before.packets(), before.player(me)], [board.packets(), conveyor.player(me)]);
    console.log(...events.map((event) => event.kind));
  }
  [before, action] = [model.now().clone(), random(6)];
  conveyor.act(action);
  const none = before.clone();
  none.retainPackets((packet) => packet.value < 0);
  same(none.packets(), []);
}";
    let [python, script] = [py(python), js(script)]
        .map(|module| journals(&module, &settings(json!({})), 1, 1).remove(0));
    assert_eq!((&python.losses[..], &script.losses[..]), (&[][..], &[][..]));
    assert_eq!(python.logs, script.logs);
    for kind in ["reversed", "thrown", "delivered", "dropped"] {
        assert_has(&logs(&python).concat(), kind);
    }
}

#[test]
fn marks_are_drawn_and_fuel_counts_down() {
    let python = "
from stallmanite import conveyor, fuel_left
def play():
    conveyor.label((0, 1), colour=conveyor.Rgb(1, 2, 3), text='é')
    print(fuel_left() > fuel_left() > 49_000_000)";
    let script = "
import { conveyor, fuelLeft } from 'stallmanite';
export function play() {
  conveyor.label({ x: 0, y: 1 }, conveyor.Rgb(1, 2, 3), 'é');
  console.log(fuelLeft() > fuelLeft() && fuelLeft() > 49e6 ? 'True' : 'False');
}";
    for module in [py(python), js(script)] {
        let log = journal(&module).logs.remove(0);
        assert_eq!(log.marks, [Mark { x: 1, y: 2, colour: 0x010203, text: "é".into() }]);
        assert_eq!(log.text, "True\n");
    }
}

#[test]
fn random_legal_orders_are_all_accepted_and_both_languages_see_the_same_game() {
    let python = "
from stallmanite import diplomacy as d, random
def play():
    me, position, choices = d.power(), d.position(), list(d.legal_orders().items())
    if d.phase().is_winter(): choices = choices[:position.builds_due(me) + position.removals_due(me)]
    assert choices
    given = [d.order(orders[random(len(orders))]) for _, orders in choices]
    assert all(position.check(order, me) is None for order in given)
    print(d.phase(), d.turn(), *(place for place, _ in choices), *position.centres(me))
    print(*(f'{r.order} {r.verdict}' for r in position.adjudicate({me: given}) if r.given))
    print(*(f'{r.phase} {r.order.kind} {r.order.unit}' for r in d.recent_orders()[-3:]), len(d.last_movement()))";
    let script = "
import { diplomacy as d, random } from 'stallmanite';
export function play() {
  const [me, position] = [d.power(), d.position()];
  let choices = Object.entries(d.legalOrders());
  if (d.phase().isWinter()) choices = choices.slice(0, position.buildsDue(me) + position.removalsDue(me));
  const given = choices.map(([, orders]) => d.order(orders[random(orders.length)]));
  if (given.some((order) => position.check(order, me) !== null)) throw new Error('illegal');
  console.log(`${d.phase()}`, d.turn(), ...choices.map(([place]) => place), ...position.centres(me));
  console.log(...position.adjudicate({ [me]: given }).filter((r) => r.given).map((r) => `${r.order} ${r.verdict}`));
  console.log(...d.recentOrders().slice(-3).map((r) => `${r.phase} ${r.order.kind} ${r.order.unit}`), d.lastMovement().length);
}";
    let [python, script] =
        [py(python), js(script)].map(|module| journals(&module, &diplomacy(1915), 1, 7));
    let mut all = String::new();
    for (python, script) in python.iter().zip(&script) {
        assert_eq!((&python.losses[..], &script.losses[..]), (&[][..], &[][..]));
        assert_eq!(python.logs, script.logs);
        all += &logs(python).join("\n");
    }
    assert!(!all.contains("illegal"));
    for seen in ["S1901M 0 BRE MAR PAR BRE MAR PAR", " B succeeded", "W1905A"] {
        assert_has(&all, seen);
    }
}

#[test]
fn the_map_and_the_adjudicator_are_the_rules_own() {
    let code = "
from stallmanite import diplomacy as d
def play():
    p = d.Position.empty('F1905M')
    for text, power in [('A PAR', 'france'), ('A MAR', 'france'), ('A BUR', 'germany')]:
        p.place(d.Unit.parse(text, power))
    paris = p.unit_at('Paris')
    p.advance({'FRANCE': ['par-bur', p.unit_at('MAR').support_move(paris, 'BUR')]})
    print(p.phase(), *p.dislodged(), p.retreats(p.dislodged()[0]), p.check('A BUR R PAR', 'germany') is None)
    print(paris.distance('MOS'), d.distance('fleet', 'STP/SC', ['LON', 'MOS']), d.coasts('STP'), d.homes('italy'))
    print(d.province_name('BUR'), d.terrain('NTH'), len(d.PROVINCES), len(d.CENTRES), d.neighbours('POR'))
    d.order('A PAR to the moon')";
    let journal = journals(&py(code), &diplomacy(1901), 1, 1).remove(0);
    let expected = "F1905R A BUR ['BEL', 'GAS', 'MUN', 'PIC', 'RUH'] False\n\
        5 5 ['STP/NC', 'STP/SC'] ['NAP', 'ROM', 'VEN']\nBurgundy sea 75 34 ['MAO', 'SPA']";
    assert_has(logs(&journal)[0], expected);
    assert_has(&journal.losses[0].message, "ValueError: order(): \"A PAR to the moon\"");
}

/// The functions and methods that a language's stubs declare.
fn declared(language: &str, declaration: impl Fn(&str) -> Option<&str>) -> Vec<String> {
    let stubs = stallmanite_languages::stubs(ScriptLanguage::named(language).unwrap());
    let text: String = stubs.iter().map(|(_, text)| String::from_utf8_lossy(text)).collect();
    let name = |line: &str| Some(declaration(line.trim())?.split_once('(')?.0.to_owned());
    let is_name =
        |name: &String| !name.is_empty() && name.chars().all(|c| c.is_alphanumeric() || c == '_');
    text.lines().filter_map(name).filter(is_name).collect()
}

/// The words that a bot prints in each game.
fn listed(module: &[u8]) -> BTreeSet<String> {
    let games = [settings(json!({"duration": 1, "log_turn_kib": 64})), diplomacy(1901)];
    let first_logs = games.map(|game| logs(&journals(module, &game, 1, 1)[0])[0].to_owned());
    // The referee adds its remarks in brackets.
    let own = first_logs.iter().filter_map(|log| log.split('[').next());
    own.flat_map(str::split_whitespace).map(str::to_owned).collect()
}

#[test]
fn the_stubs_declare_exactly_the_calls_that_there_are() {
    let python = "
import sys
def play():
    modules = [module for name, module in sys.modules.items() if name.startswith('stallmanite')]
    homes = modules + [x for module in modules for x in vars(module).values() if isinstance(x, type)]
    print(*(name for home in homes for name, x in vars(home).items()
        if name[0] != '_' and callable(x) and not isinstance(x, type)))";
    let stubs = declared("python", |line| line.strip_prefix("def "));
    assert_eq!(listed(&py(python)), BTreeSet::from_iter(stubs));

    let script = "
import * as sdk from 'stallmanite';
function list(home) {
  for (const name of Object.getOwnPropertyNames(home)) {
    const value = home[name];
    if (name === 'constructor' || name === 'toString') continue;
    if (typeof value === 'function' && /^[a-z]/.test(name)) console.log(name);
    else if (value instanceof Object) list(value);
  }
}
export function play() { list(sdk); }";
    let mut stubs = declared("javascript", |line| {
        Some(line.trim_start_matches("function ").trim_start_matches("static "))
    });
    // These are the console's.
    stubs.retain(|name| !["warn", "error", "time", "timeEnd"].contains(&&**name));
    assert_eq!(listed(&js(script)), BTreeSet::from_iter(stubs));
}
