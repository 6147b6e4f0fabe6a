//! A journal tells apart the errors that lost turns.

use stallmanite_referee::Reason::{self, BadCall, OutOfFuel, Trap};

use super::*;

/// Each error's reason and all its turns.
fn errors(module: &[u8], given: serde_json::Value) -> Vec<(Reason, Vec<u32>)> {
    let losses = journals(module, &settings(given), 1, 1).remove(0).losses;
    losses.into_iter().map(|it| (it.reason, [vec![it.turn], it.again].concat())).collect()
}

#[test]
fn an_error_is_its_name_and_line_whatever_its_values() {
    let python = "
from stallmanite import conveyor, random
def play():
    turn = conveyor.turn()
    if turn in (0, 3): {}[turn]
    if turn == 1: {}[turn]
    if turn in (2, 4): [1 / 0 if turn == 2 else int('x')]
    if turn in (5, 6): random(5 - turn)
    if turn == 7:
        while True: pass
    if turn == 9:
        while True: pass";
    let javascript = "
import { conveyor, random } from 'stallmanite';
export function play() {
  const turn = conveyor.turn();
  if (turn === 0 || turn === 3) throw new Error(`${turn}`);
  if (turn === 1) throw new Error(`${turn}`);
  if (turn === 2 || turn === 4) turn === 2 ? null.x : nothing;
  if (turn === 5 || turn === 6) random(5 - turn);
  if (turn === 7) for (;;);
  if (turn === 9) for (;;);
}";
    let expected = [
        (Trap, vec![0, 3]),
        (Trap, vec![1]),
        (Trap, vec![2]),
        (Trap, vec![4]),
        (BadCall, vec![5, 6]),
        (OutOfFuel, vec![7, 9]),
    ];
    for module in [py(python), js(javascript)] {
        assert_eq!(errors(&module, json!({"duration": 3, "fuel": 100_000})), expected);
    }
}

#[test]
fn endless_kinds_of_error_and_costly_ones_are_bounded_and_every_turn_is_still_counted() {
    let many = "
from stallmanite import conveyor
def play(): raise type(f'E{conveyor.turn()}', (Exception,), {})";
    let costly = "
class Slow(Exception):
    def __str__(self):
        while True: pass
def play(): raise Slow";
    for (code, most) in [(many, 21), (costly, 2)] {
        let losses = journals(&py(code), &settings(json!({"duration": 10, "fuel": 100_000})), 1, 1)
            .remove(0)
            .losses;
        assert_eq!(losses.len(), most, "{losses:?}");
        assert_has(&losses[most - 1].message, "was not looked into");
        assert_eq!(losses.iter().map(|it| 1 + it.again.len()).sum::<usize>(), 40);
    }
}
