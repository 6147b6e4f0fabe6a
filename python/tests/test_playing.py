import copy
import html
import json
import os
import shutil
import signal
import subprocess
import sys
import threading
import traceback
from pathlib import Path

import numpy as np
import pytest
import stallmanite
from stallmanite import conveyor, diplomacy

SHORT = {"duration": 30}
WANDERER = """
import stallmanite
from stallmanite import conveyor
from helper import STRIDE

SIZE, turns = conveyor.local_size(), 0

def play():
    global turns
    turns += STRIDE
    stallmanite.save_int("sum", (stallmanite.recover_int("sum") or 0) + stallmanite.random(99))
    offset = int(open("offset.txt").read())
    conveyor.act((stallmanite.recover_int("sum") + turns + SIZE + offset) % 6)
"""


def wanderer(name="wanderer", stride=1):
    Path(name).mkdir()
    for file, text in {
        "bot.py": WANDERER,
        "helper.py": f"STRIDE = {stride}",
        "offset.txt": "2",
    }.items():
        Path(name, file).write_text(text)
    return name


def turns_of(game, program, *options):
    game.save("it.replay")
    return program("export", "it.replay", *options).stdout.splitlines()[1:-1]


def test_a_game_is_what_the_command_prints_and_its_replay_is_proved(program):
    bots = [wanderer(), "house:big-ones"]
    game = stallmanite.play("conveyor", bots, seed=1, settings=SHORT)
    assert game == json.loads(
        program("play", *bots, "--seed=1", "--set=duration=30", "--json").stdout
    )
    game.save("game.replay")
    assert stallmanite.verify("game.replay", bots)["checked"] == "bots"
    with pytest.raises(stallmanite.Error, match="is not verified"):
        stallmanite.verify("game.replay", ["house:idle", "house:big-ones"])
    with pytest.raises(ValueError, match="would overwrite the bot"):
        game.save("wanderer/bot.py")


@pytest.mark.parametrize("game", ["conveyor", "diplomacy", "connect-four", "salvage", "liars-dice"])
def test_a_starter_plays_the_same_game_natively(game, program):
    program("new", "mine", "--lang=python", f"--game={game}")
    bot = stallmanite.native("mine")
    other = "house:big-ones" if game == "conveyor" else "house:random"
    sandboxed, native = (stallmanite.play(game, [it, other], seed=5) for it in ("mine", bot))
    assert len(turns_of(native, program)) > 3
    assert turns_of(native, program) == turns_of(sandboxed, program)
    assert [seat.get("native") for seat in native["seats"][:2]] == [True, None]
    assert stallmanite.verify("it.replay")["checked"] == "rules"


def test_a_native_bot_reads_the_games_data_beside_its_own(program):
    program("game", "new", "stones", "--lang=python")
    Path("stones/maps").mkdir()
    Path("mine").mkdir()
    for file, text in {
        "stones/game.py": Path("stones/game.py").read_text() + 'DATA = "maps/take.txt", "less.txt"',
        "stones/maps/take.txt": "3",
        "stones/less.txt": "0",
        "mine/less.txt": "1",
        "mine/bot.py": "take, less = (int(open(it).read()) for it in ('maps/take.txt', 'less.txt'))"
        "\ndef play(view): return min(view['stones'], take - less)",
    }.items():
        Path(file).write_text(text)
    sandboxed, native = (
        stallmanite.play("./stones", [it, "house:random"], seed=5)
        for it in ("mine", stallmanite.native("mine"))
    )
    turns = turns_of(native, program, "--game=./stones")
    assert len(turns) > 3 and turns == turns_of(sandboxed, program, "--game=./stones")
    assert sorted(os.listdir("mine")) == ["bot.py", "less.txt"]


def test_native_bots_keep_their_own_modules_files_saves_and_chance(program, folder):
    bots, settings = [wanderer("one", 1), wanderer("two", 2), "one"], {**SHORT, "local_size": 7}
    sandboxed = stallmanite.play("conveyor", bots, seed=2, settings=settings)
    native = stallmanite.play(
        "conveyor", [*map(stallmanite.native, bots)], seed=2, settings=settings
    )
    assert turns_of(native, program) == turns_of(sandboxed, program)
    assert "helper" not in sys.modules and Path.cwd() == folder


def test_a_native_bot_plays_a_tie_break():
    games = [
        stallmanite.play("conveyor", [it, "house:idle"], seed=3, settings={"duration": 1})
        for it in ("house:idle", lambda: None)
    ]
    assert games[0]["tiebreak"]
    assert [(game["tiebreak"], game["winner"]) for game in games] == [
        (True, games[0]["winner"])
    ] * 2


def test_a_bots_exception_comes_with_its_own_traceback():
    def careless():
        conveyor.move_beam("up")

    with pytest.raises(TypeError, match="move_beam.*direction must be.*not 'up'") as raised:
        stallmanite.play("conveyor", [careless])
    assert "careless" in [frame.name for frame in traceback.extract_tb(raised.tb)]
    with pytest.raises(ValueError, match=r"random\(\): bad call.*at least 1"):
        stallmanite.play("conveyor", [lambda: stallmanite.random(0)])
    with pytest.raises(TypeError, match="a set is not JSON"):
        stallmanite.play("connect-four", [lambda view: {1}])
    with pytest.raises(stallmanite.Error, match="inside its turn"):
        stallmanite.play("conveyor", [lambda: stallmanite.play("conveyor", [lambda: None])])
    assert (
        stallmanite.play("connect-four", [lambda view: np.int64(view["open"][0])])["seats"][0][
            "lost_turns"
        ]
        == 0
    )


@pytest.mark.parametrize(
    ("game", "bots", "more", "error", "words"),
    [
        ("chess", ["house:idle"], {}, ValueError, 'no game called "chess"'),
        ("conveyor", ["house:nobody"], {}, ValueError, "no house bot nobody"),
        ("conveyor", ["missing.py"], {}, ValueError, "missing.py"),
        ("conveyor", "house:idle", {}, TypeError, "must be a list"),
        ("conveyor", [7], {}, TypeError, "not 7"),
        ("conveyor", [], {}, ValueError, "takes 1 to 4 bots, not 0"),
        ("conveyor", [None], {}, ValueError, "every seat is empty"),
        ("conveyor", ["house:idle"], {"seed": -1}, ValueError, "a seed is a whole number"),
        ("conveyor", ["house:idle"], {"settings": {"size": 1}}, ValueError, "size"),
    ],
)
def test_bad_input_is_told_its_cause(game, bots, more, error, words):
    with pytest.raises(error, match=words):
        stallmanite.play(game, bots, **more)


def test_the_sdks_types_work_outside_a_game_and_its_questions_do_not():
    position = diplomacy.Position.opening()
    later = copy.deepcopy(position)
    later.advance({"france": (order for order in ["A PAR - BUR"])})
    assert [str(it.unit_at("BUR")) for it in (position, later)] == ["None", "A BUR"]
    assert conveyor.Pos(1, 1).step(direction=conveyor.Direction.TOP) == (1, 0)
    assert conveyor.local_size() == 5
    with pytest.raises(ZeroDivisionError):
        later.advance({"france": (1 / 0 for _ in "x")})
    with pytest.raises(stallmanite.Error, match="only during a turn"):
        conveyor.beam()


def test_debugging_stops_at_a_turn_with_the_memory_that_the_bot_had():
    bot = wanderer()
    with Path(bot, "bot.py").open("a") as file:
        file.write("    assert conveyor.turn() != 20\n")
    stallmanite.play("conveyor", ["house:idle", bot], seed=4, settings=SHORT).save("game.replay")
    seen = []

    def stop(play):
        seen.append((conveyor.turn(), conveyor.seat(), play.__globals__["turns"]))

    stallmanite.debug("game.replay", bot, turn=50, stop=stop)
    assert seen == [(50, conveyor.Seat.BLUE, 29)], "it started again after the lost turn"
    with pytest.warns(UserWarning, match="did not do as in the replay"):
        stallmanite.debug("game.replay", bot, turn=9, seat="red", stop=stop)
    with pytest.raises(ValueError, match="blue did not play in turn 999"):
        stallmanite.debug("game.replay", bot, turn=999, stop=stop)
    with pytest.raises(ValueError, match="one of red, blue"):
        stallmanite.debug("game.replay", lambda: None, turn=1)


def test_the_command_plays_natively_on_a_console_that_is_not_utf_8(program):
    Path("zoé.py").write_text("def play():\n    print('hello')\n", encoding="utf-8")
    plain = {**os.environ, "PYTHONIOENCODING": "ascii"}
    ran = program(
        "play", "--native", "zoé.py", "house:idle", "--set=duration=5", "--replay=r", env=plain
    )
    assert "not metered" in ran.stderr and "hello" in ran.stdout and "zo\\xe9" in ran.stdout
    assert json.loads(program("play", "--native", "zoé.py", "--json").stdout)["seats"][0]["native"]
    assert stallmanite.verify("r")["checked"] == "rules"
    Path("bad.py").write_text("def play():\n    int('x')\n")
    assert 'bad.py", line 2, in play' in program("play", "--native", "bad.py", status=1).stderr
    assert program("play", "--native", "house:idle", status=1).stderr.count("Traceback") == 0


def test_compare_gives_its_verdict_and_its_errors():
    result = stallmanite.compare(
        "house:big-ones", "house:idle", seed=1, settings={"throw_intervals": [6, 3]}
    )
    assert result["verdict"] == "a"
    with pytest.raises(ValueError, match='no game called "chess"'):
        stallmanite.compare("a", "b", game="chess")
    with pytest.raises(TypeError, match="not functions"):
        stallmanite.compare(print, "house:idle")


@pytest.mark.parametrize("call", ["play", "compare"])
def test_ctrl_c_stops_a_long_call_and_leaves_no_process(call):
    Path("slow.py").write_text("def play():\n    sum(range(1_000_000))\n")
    settings = {"duration": 3600, "fuel": 1_000_000_000}
    # A shell starts a job in the background with this signal ignored.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    # The timer's thread runs only if the call lets go of the interpreter.
    threading.Timer(2, os.kill, [os.getpid(), signal.SIGINT]).start()
    with pytest.raises(KeyboardInterrupt):
        if call == "play":
            stallmanite.play("conveyor", ["slow.py"], settings=settings)
        stallmanite.compare("slow.py", "house:idle", settings=settings)
    children = subprocess.run(
        ["ps", "-o", "args=", "--ppid", str(os.getpid())], capture_output=True
    )
    assert b"slow.py" not in children.stdout


@pytest.mark.skipif(not shutil.which("chromium"), reason="it needs Chromium")
@pytest.mark.parametrize("game", ["diplomacy", "connect-four"])
def test_a_games_page_plays_with_no_server(game, folder):
    played = stallmanite.play(game, ["house:random"], seed=1)
    played.save("game.html")
    assert html.escape(Path("game.html").read_text(encoding="utf-8")) in played._repr_html_()
    options = ["--headless", "--no-sandbox", "--virtual-time-budget=5000", "--dump-dom"]
    shown = subprocess.check_output(["chromium", *options, (folder / "game.html").as_uri()])
    assert b'data-state="ready"' in shown
