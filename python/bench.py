"""Times the training environments, each beside its baseline. `scripts/bench training` runs it."""

import importlib
import random
import statistics
import sys
import time
from collections.abc import Callable
from typing import Any

import numpy as np
from stallmanite import envs

ROUNDS, SECONDS = 5, 1.5
# It does some steps, and says how many.
Work = Callable[[], int]


def rate(work: Work) -> float:
    began, steps = time.perf_counter(), 0
    while time.perf_counter() - began < SECONDS:
        steps += work()
    return steps / (time.perf_counter() - began)


def judge(what: str, ours: Work, baseline: Work, least: float) -> bool:
    rounds = [(rate(ours), rate(baseline)) for _ in range(ROUNDS)]
    ratios = sorted(own / other for own, other in rounds)
    own, other = map(statistics.median, zip(*rounds, strict=True))
    ratio = statistics.median(ratios)
    print(f"{what}: {own:,.0f} a second, against {other:,.0f}")
    print(
        f"  {ratio:.2f} times as many ({ratios[0]:.2f} to {ratios[-1]:.2f}); the target is {least}"
    )
    return ratio >= least


def taking_turns(env: Any) -> Work:
    def game() -> int:
        env.reset()
        steps = 0
        for agent in env.agent_iter():
            seen, _, ended, cut, _ = env.last()
            env.step(None if ended or cut else env.action_space(agent).sample(seen["action_mask"]))
            steps += not (ended or cut)
        return steps

    return game


def conveyors(threads: int) -> Work:
    env = envs.vector("conveyor", 1024, threads=threads)
    actions = np.random.default_rng(1).integers(6, size=(100, 1024))
    env.reset(seed=1)
    return lambda: sum(len(env.step(each)[1]) for each in actions)


def open_spiel() -> Work:
    rules = importlib.import_module("pyspiel").load_game("connect_four")

    def game() -> int:
        state, steps = rules.new_initial_state(), 0
        while not state.is_terminal():
            state.apply_action(random.choice(state.legal_actions()))
            steps += 1
        return steps

    return game


def our_diplomacy() -> Work:
    env = envs.parallel("diplomacy", settings={"last_year": 1910})

    def game() -> int:
        (seen, _), phases = env.reset(), 0
        while env.agents:
            masks = {power: seen[power]["action_mask"] for power in env.agents}
            seen = env.step({at: env.action_space(at).sample(masks[at]) for at in masks})[0]
            phases += 1
        return phases

    return game


def their_diplomacy() -> int:
    game, phases = importlib.import_module("diplomacy").Game(), 0
    while not game.is_game_done and int(game.get_current_phase()[1:5]) <= 1910:
        legal = game.get_all_possible_orders()
        for power in game.powers:
            places = [place for place in game.get_orderable_locations(power) if legal[place]]
            game.set_orders(power, [random.choice(legal[place]) for place in places])
        game.process()
        phases += 1
    return phases


def main() -> bool:
    theirs = importlib.import_module("pettingzoo.classic.connect_four_v3").env()
    comparisons = [
        ("connect-four's moves", taking_turns(envs.aec("connect-four")), taking_turns(theirs), 1),
        ("conveyor's steps, beside OpenSpiel's", conveyors(1), open_spiel(), 0.5),
        ("conveyor's steps on two threads, beside one", conveyors(2), conveyors(1), 1.6),
        ("Diplomacy's phases", our_diplomacy(), their_diplomacy, 15),
    ]
    return all([judge(*comparison) for comparison in comparisons])


if __name__ == "__main__":
    sys.exit(not main())
