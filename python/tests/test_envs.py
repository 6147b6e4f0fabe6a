import json
import warnings
from pathlib import Path

import numpy as np
import pytest
import stallmanite
from gymnasium.utils.env_checker import check_env
from pettingzoo.test import api_test, parallel_api_test, parallel_seed_test, seed_test
from stallmanite import envs

GAMES = {
    "conveyor": {"duration": 30},
    "diplomacy": {"last_year": 1904},
    "connect-four": {},
    "liars-dice": {},
    "salvage": {"turns": 16},
}
each_game = pytest.mark.parametrize(("game", "settings"), GAMES.items(), ids=GAMES)

# The same net on both sides: it takes the legal action whose weights suit the observation best.
NET = """
import numpy as np

def choose(observation, legal):
    rounded = np.asarray(observation, np.float32).astype(np.float64).round(3)
    total = int(rounded @ np.arange(len(observation)) * 8)
    return legal[total % len(legal)]
"""
IN_THE_SANDBOX = {
    "conveyor": "def play(): conveyor.act(choose(conveyor.observation(), range(6)))",
    "diplomacy": """
def play():
    seen = diplomacy.observation()
    diplomacy.act([choose(seen, sorted(it)) if it[1:] else 0 for it in diplomacy.legal_actions()])
""",
    "connect-four": "from game import *\ndef play(view): return choose(encode(view), legal(view))",
    "liars-dice": """
from encoding import *
def play(view): return actions[choose(encode(view), legal(view))]
""",
    "salvage": """
from encoding import *
ALL = actions({"boats": 3})
def play(view): return ALL[choose(encode(view), sorted(legal(view)))]
""",
}


def act(env, seen):
    names = {}
    exec(NET, names)
    sizes = getattr(env.action_space, "nvec", None)
    masks = np.split(seen["action_mask"], np.cumsum(sizes)[:-1] if sizes is not None else [])
    numbers = [names["choose"](seen["observation"], np.flatnonzero(mask)) for mask in masks]
    return numbers[0] if sizes is None else np.array(numbers)


@each_game
def test_pettingzoos_and_gymnasiums_own_checks_pass(game, settings):
    with warnings.catch_warnings(action="ignore"):
        api_test(envs.aec(game, settings=settings), num_cycles=200)
        parallel_api_test(envs.parallel(game, settings=settings))
        seed_test(lambda: envs.aec(game, settings=settings))
        parallel_seed_test(lambda: envs.parallel(game, settings=settings))
        check_env(envs.single(game, settings=settings))


@each_game
def test_a_sample_from_before_a_reset_is_never_refused(game, settings):
    env = envs.single(game, settings=settings)
    env.action_space.seed(1)
    for seed in range(20):
        env.reset(seed=seed)
        env.step(env.action_space.sample())
        action = env.action_space.sample()
        env.reset(seed=seed + 1)
        assert env.step(action)[0] in env.observation_space


@each_game
def test_a_net_plays_the_same_game_in_each_environment_and_in_the_sandbox(game, settings, program):
    other = "house:big-ones" if game == "conveyor" else "house:random"
    env, many = (
        envs.single(game, [other], settings=settings),
        envs.vector(game, 3, [other], settings=settings, threads=2),
    )
    (seen, _), (batch, _), total, ended = env.reset(seed=8), many.reset(seed=[8, 8, 8]), 0, False
    while not ended:
        for name, array in seen.items():
            np.testing.assert_array_equal(batch[name], [array] * 3)
        action = act(env, seen)
        seen, reward, ended, _, _ = env.step(action)
        batch, rewards, all_ended, _, _ = many.step(np.array([action] * 3))
        assert (list(rewards), list(all_ended)) == ([reward] * 3, [ended] * 3)
        total += reward
    assert total == env.game()["seats"][0]["score"]
    many.step(np.array([action] * 3))
    assert many.seeds[0] != 8

    sdk = f"from stallmanite import {game}" if game in ("conveyor", "diplomacy") else ""
    Path("net.py").write_text(f"{NET}\n{sdk}\n{IN_THE_SANDBOX[game]}")
    others = [other] * (6 if game == "diplomacy" else 1)
    sandboxed = stallmanite.play(game, ["net.py", *others], seed=8, settings=settings)
    assert sandboxed["seats"][0]["lost_turns"] == 0, sandboxed.report()
    exports = []
    for played in (env.game(), sandboxed):
        played.save("it.replay")
        exports.append(program("export", "it.replay").stdout.splitlines()[1:-1])
    assert exports[0] == exports[1] != []


def test_an_illegal_action_raises_before_anything_moves_or_else_loses():
    env = envs.single("liars-dice")
    with pytest.raises(stallmanite.Error, match="reset"):
        env.step(0)
    seen, _ = env.reset(seed=1)
    illegal = int(np.flatnonzero(seen["action_mask"] == 0)[-1])
    for action, words in [
        (illegal, '"count":24'),
        (-1, "from 0 to 144"),
        (1.0, "a whole number"),
        ("call", "a whole number"),
    ]:
        with pytest.raises(stallmanite.IllegalAction, match=words):
            env.step(action)
    while not env.step(env.action_space.sample())[2]:
        pass
    assert env.game()["seats"][0]["lost_turns"] == 0

    lenient = envs.single("liars-dice", on_illegal="lose")
    lenient.reset(seed=1)
    while not lenient.step(illegal)[2]:
        pass
    assert lenient.game()["seats"][0]["lost_reasons"] == {"refused": 5}
    with pytest.raises(stallmanite.Error, match="the game is over"):
        lenient.step(0)

    many = envs.vector("liars-dice", 2)
    many.reset(seed=1)
    with pytest.raises(stallmanite.IllegalAction, match="in game [01]: the rules refused"):
        many.step([illegal] * 2)
    with pytest.raises(stallmanite.IllegalAction, match=r"shape \(2,\)"):
        many.step([0])


def test_diplomacys_illegal_number_names_its_province_or_else_holds():
    env, lenient = envs.parallel("diplomacy"), envs.parallel("diplomacy", on_illegal="lose")
    actions = dict.fromkeys(env.possible_agents, np.ones(75, int))
    env.reset(seed=1), lenient.reset(seed=1)
    with pytest.raises(stallmanite.IllegalAction, match="1 is not legal in [A-Z]{3} now"):
        env.step(actions)
    with pytest.raises(stallmanite.IllegalAction, match="has a turn, and was given no action"):
        env.step({})
    assert lenient.step(actions)[4]["france"]["view"]["phase"] == "F1901M"


def test_bad_arguments_are_told_their_cause():
    for make, words in [
        (lambda: envs.aec("chess"), "no game called"),
        (lambda: envs.single("conveyor", ["house:nobody"]), "no house bot nobody"),
        (lambda: envs.single("conveyor", seat="blue"), "seat must be one of red, not"),
        (lambda: envs.parallel("conveyor", seats=9), "takes 1 to 4"),
        (lambda: envs.vector("diplomacy", 1024), "from 1 to 333"),
    ]:
        with pytest.raises(ValueError, match=words):
            make()


def test_a_package_with_no_encode_shows_its_views_and_a_faulty_one_its_line(program):
    program("game", "new", "mine")
    env = envs.aec("./mine", render_mode="ansi")
    env.reset(seed=1)
    view = env.last()[0]
    assert view == env.last()[4]["view"] == json.loads(env.render())["views"][env.agent_selection]
    with pytest.raises(stallmanite.IllegalAction, match="the rules refused"):
        while True:
            env.step("junk")
    with pytest.raises(ValueError, match="has no encode"):
        envs.vector("./mine", 2)

    rules = Path("mine/game.py")
    rules.write_text(rules.read_text() + "actions = [1]\ndef encode(view): return 1 / 0\n")
    with pytest.raises(stallmanite.Error, match=r"game.py:\d+: ZeroDivisionError"):
        envs.aec("./mine")
