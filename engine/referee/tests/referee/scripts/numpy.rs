//! numpy in Python bots. The expected values are those of numpy 2.4.6 on x86-64 Linux.

use super::*;

const PRELUDE: &str = "
import base64, pickle, warnings, numpy as np
warnings.simplefilter('error')
board = np.array([[2, 0, 1], [1, 4, 0]])
def outcome(code):
    try: return ' '.join(repr(eval(code)).split())
    except Exception as error: return type(error).__name__
";

/// What a bot prints in its first turn, with more fuel than conveyor gives.
#[track_caller]
fn printed_at_length(bot: &str) -> String {
    let ample = settings(json!({"duration": 1, "fuel": 50_000_000}));
    let journal = journals(&py(bot), &ample, 1, 1).remove(0);
    assert_eq!(journal.losses, []);
    logs(&journal)[0].to_owned()
}

/// Each line that is not indented is an expression, and the next is its value or its exception.
#[track_caller]
fn assert_outcomes(cases: &str) {
    let (expected, codes): (Vec<_>, Vec<_>) =
        cases.trim().lines().partition(|it| it.starts_with(' '));
    let bot =
        format!("{PRELUDE}def play():\n    for code in {codes:?}: print('   ', outcome(code))");
    assert_eq!(printed_at_length(&bot).lines().collect::<Vec<_>>(), expected);
}

#[test]
fn integers_and_indices_have_64_bits() {
    assert_outcomes(
        "
1 << np.argmax([0] * 40 + [1])
    np.int64(1099511627776)
np.array([1]) << 40, np.int64(1) << 2**32
    (array([1099511627776]), np.int64(0))
np.arange(3).dtype.char, np.intp, np.long, np.dtype('p')
    ('l', <class 'numpy.int64'>, <class 'numpy.int64'>, dtype('int64'))
np.int8([100] * 3).sum(), np.ones(40, bool).cumsum().prod()
    (np.int64(300), np.int64(-70609262346240000))
{it.dtype for it in (*board.nonzero(), board.argsort(), np.argsort([1]), np.lexsort(board))}
    {dtype('int64')}
{it.dtype for it in (np.bincount([1]), np.digitize([1], [0]), *np.unravel_index([3], (2, 2)))}
    {dtype('int64')}
np.count_nonzero(board), np.searchsorted([1, 2], 2), np.strings.find('ab', 'b')
    (np.int64(4), np.int64(1), np.int64(1))
board.take(board[0]), np.repeat([7, 8, 9], board[0]), np.add.reduceat(range(4), board[0])
    (array([1, 2, 0]), array([7, 7, 9]), array([2, 0, 6]))
board[np.array([2**32])]
    IndexError
board.take(np.array([2**32 + 1]))
    IndexError
np.bitwise_count(2**63 - 1), np.fromstring('9876543210', int, sep=' ')
    (np.uint8(63), array([9876543210]))
{2**31: 'found'}[np.uint32(2**31)], memoryview(board).tolist()
    ('found', [[2, 0, 1], [1, 4, 0]])",
    );
}

#[test]
fn floats_raise_what_a_processor_would() {
    assert_outcomes(
        "
np.linalg.inv(np.ones((2, 2)))
    LinAlgError
np.float32([1, 0]) / 0
    RuntimeWarning
np.exp(np.float64(1000))
    RuntimeWarning
np.float64(0) / 0
    RuntimeWarning
np.ones(300).__itruediv__(0)
    RuntimeWarning
np.sum([np.inf, -np.inf])
    RuntimeWarning
np.array([np.inf, np.nan]) + 1
    array([inf, nan])
np.float64([-1]).astype(np.uint8)
    array([255], dtype=uint8)",
    );
}

#[test]
fn the_libraries_give_native_results() {
    assert_outcomes(
        "
np.linalg.solve([[2, 1], [1, 3]], [3, 4]).round(9), np.linalg.eigvalsh([[2, 1], [1, 2]]).round(9)
    (array([1., 1.]), array([1., 3.]))
np.fft.rfft([1, 2, 3, 4]), np.ma.masked_equal(board, 0).mean()
    (array([10.+0.j, -2.+2.j, -2.+0.j]), np.float64(2.0))
np.polynomial.Polynomial([1, 2])(3), np.lib.stride_tricks.sliding_window_view(range(3), 2)
    (np.float64(7.0), array([[0, 1], [1, 2]]))
np.testing.assert_equal(board, board + 1)
    AssertionError
np.random.seed(1), np.random.randint(2**40), np.random.permutation(4), np.random.rand()
    (None, 163196666091, array([2, 1, 3, 0]), 0.12812444792935673)
np.random.default_rng(1).choice(100, 3), np.random.RandomState(1).binomial(2**40, 0.5)
    (array([47, 51, 75]), 549755620156)
np.random.default_rng(1).choice(2**40, 2, replace=False)
    array([1045045885889, 562753827704])",
    );
}

#[test]
fn arrays_are_saved_and_loaded() {
    assert_outcomes(
        "
np.save('a', board), np.load('a.npy')
    (None, array([[2, 0, 1], [1, 4, 0]]))
np.savez_compressed('a', w=board), np.load('a.npz')['w']
    (None, array([[2, 0, 1], [1, 4, 0]]))
np.savetxt('a.txt', board), np.loadtxt('a.txt')
    (None, array([[2., 0., 1.], [1., 4., 0.]]))
np.loadtxt('absent.txt')
    FileNotFoundError
pickle.loads(pickle.dumps(board, 5))
    array([[2, 0, 1], [1, 4, 0]])",
    );
}

#[test]
fn a_star_import_works_and_so_do_the_names_of_numpy_1() {
    let bot = "
from numpy import *
import numpy as np
def play(): print(ones(2, np.int).dtype, np.Inf, np.NINF, np.product([2, 3]), linalg.norm([3, 4]))";
    assert_eq!(printed(&py(bot)), "int64 inf -inf 6 5.0");
}

#[test]
fn its_types_can_annotate_as_published_agents_do() {
    let bot = "
import numpy as np, numpy.typing as npt
from typing_extensions import Literal
def first(board: npt.NDArray[np.int8], mark: Literal[1, 2]) -> int: return board.argmax()
def play(): print(first(np.int8([0, 1]), 1))";
    assert_eq!(printed(&py(bot)), "1");
}

#[test]
fn a_pickle_of_numpy_1_loads() {
    let pickle = "\
        gASV2AAAAAAAAABdlCiMFW51bXB5LmNvcmUubXVsdGlhcnJheZSMDF9yZWNvbnN0cnVjdJSTlIwFbnVtcHmUjAdu\
        ZGFycmF5lJOUSwCFlEMBYpSHlFKUKEsBSwKFlGgEjAVkdHlwZZSTlIwCaTiUiYiHlFKUKEsDjAE8lE5OTkr/////\
        Sv////9LAHSUYolDEAEAAAAAAAAAAAAAAAABAACUdJRiaAGMBnNjYWxhcpSTlGgNjAJmNJSJiIeUUpQoSwNoEU5O\
        Tkr/////Sv////9LAHSUYkMEAAAAP5SGlFKUZS4=";
    let expected = "[array([ 1, 1099511627776]), np.float32(0.5)]";
    assert_outcomes(&format!("pickle.loads(base64.b64decode('{pickle}'))\n    {expected}"));
}

#[test]
fn products_of_floats_equal_those_of_integers_in_every_layout() {
    let bot = "
import itertools, numpy as np
def play():
    rng, count = np.random.default_rng(1), 0
    layouts = [np.ascontiguousarray, np.asfortranarray, lambda it: it.repeat(2, 1)[:, ::2]]
    for m, k, n in [(1, 37, 21), (21, 37, 1), (6, 17, 18), (5, 0, 5), (2, 3, 2), (1, 40, 1)]:
        a, b = rng.integers(-9, 9, (m, k)), rng.integers(-9, 9, (k, n))
        exact = (a @ b).tolist()
        for kind, first, second in itertools.product('fd', layouts, layouts):
            x, y, out = first(a.astype(kind)), second(b.astype(kind)), np.ones((n, m), kind).T
            products = [x @ y, x.dot(y), np.matmul(x, y, out=out)]
            count += sum(it.tolist() == exact for it in products)
    print(count)";
    assert_eq!(printed_at_length(bot), (6 * 18 * 3).to_string());
}

#[test]
fn chance_follows_the_seed_and_the_seat() {
    let bot = "
import numpy as np
def play(): print(np.random.randint(2**60), np.random.default_rng().integers(2**60))";
    let numbers = |seed| -> Vec<String> {
        let journals = journals(&py(bot), &short(), seed, 2);
        journals.iter().flat_map(logs).flat_map(|it| it.split(' ')).map(String::from).collect()
    };
    assert_eq!(numbers(1), numbers(1));
    let distinct: std::collections::HashSet<_> = [1, 2].into_iter().flat_map(numbers).collect();
    assert_eq!(distinct.len(), 2 * 2 * 4 * 2);
}

#[test]
fn importing_it_in_a_turn_is_nearly_free() {
    let bot = "
from stallmanite import fuel_left
def play():
    before = fuel_left()
    import numpy.random, numpy.linalg, numpy.typing
    print(before - fuel_left())";
    let fuel: u64 = printed(&py(bot)).parse().unwrap();
    assert!(fuel < 100_000, "{fuel}");
}

#[test]
fn the_sdk_takes_its_scalars_and_arrays() {
    let bot = "
import numpy as np, stallmanite
from stallmanite import conveyor
def play():
    stallmanite.save_tab('t', np.arange(3))
    stallmanite.save_int('n', np.argmax([0, 1]))
    same = conveyor.belt(np.array([1, 2])) == conveyor.belt((np.int8(1), 2)) == conveyor.belt((1, 2))
    conveyor.move_beam(np.uint8(1))
    print(stallmanite.recover_tab('t'), stallmanite.recover_int('n'), same)
    print(stallmanite.param('p', np.float32(0.5)))
    try: stallmanite.random(np.float32(2))
    except TypeError as error: print(error)";
    let printed = printed(&py(bot));
    assert_has(&printed, "[0, 1, 2] 1 True\n0.5\nrandom(): max must be a whole number");
    assert_has(&printed, "not np.float32(2.0)");
}

#[test]
fn actions_and_views_may_hold_its_scalars_and_arrays() {
    let rules = "
import numpy as np
class Game:
    def __init__(self, seats, settings): self.heard = None
    def to_move(self): return [] if self.heard else [np.int64(0)]
    def view(self, seat): return {np.int64(1): np.eye(2, dtype=bool)}
    def step(self, actions):
        self.heard = actions[0]
        return {np.int8(0): repr(self.heard)}
    def scores(self): return np.array([7])
    def draw(self): return []";
    let bot = "
import numpy as np
def play(view):
    print(view)
    return [np.argmax([0, 1]), np.float32(0.5), np.True_, {np.int8(2): np.arange(2)}]";
    let manifest = "name = 'echo'\nseats = ['a']\nmost_turns = 1\nfuel = 5_000_000";
    let files = [("game.toml", manifest), ("game.py", rules)];
    let package = Package::new(files.map(|(path, text)| (path.to_owned(), text.into()))).unwrap();
    let game = Settings::defaults(&REFEREE.describe(&package).unwrap());
    let heard = logs(&journals(&py(bot), &game, 1, 1)[0]).join("\n");
    assert_has(&heard, "{'1': [[True, False], [False, True]]}");
    assert_has(&heard, "[1, 0.5, True, {'2': [0, 1]}]");
}
