"""What to do about the errors that come of running in a sandbox."""

import errno
import os

from .importing import GAME, HOME
from .library import LIBRARY

MOST_NAMED = 8
MODULES = ", ".join(sorted(name for name in LIBRARY if name.isalnum()))

# Whether the script is a package's rules, and no bot.
is_rules = False

TRAIN = "Train on your own computer, save the weights with numpy.savez, and use them with numpy"
ADVICE = {
    TRAIN: """
        catboost flax jax joblib keras lightgbm onnx onnxruntime sklearn stable_baselines3
        tensorflow theano torch torchvision xgboost
    """,
    "Use numpy instead: it is there, with linalg, random and fft": "cupy pandas scipy",
    "Nothing is compiled here: take out its decorators, and the code runs as Python": """
        cython numba
    """,
    "A bot has no screen, so keep that code in a file that the bot does not import": """
        IPython curses cv2 matplotlib PIL pygame seaborn tkinter tqdm turtle
    """,
    "The referee runs the game, so read what you need from the view": """
        gym gymnasium kaggle_environments pettingzoo pyspiel
    """,
    "A bot is one thread, with no network and no other program": """
        asyncio concurrent ctypes http multiprocessing requests socket subprocess
    """,
}


def instead_of(module: str) -> str:
    top = module.partition(".")[0]
    for advice, modules in ADVICE.items():
        if top in modules.split():
            return advice
    if module == "game" and os.path.isdir(GAME):
        return "This game has its rules in another language, so a Python bot cannot import them"
    if module not in LIBRARY:
        for file in own_files():
            folder, _, name = file.rpartition("/")
            if folder and name == f"{module}.py":
                return f"It is in the folder {folder}, so add that to sys.path first"
            if file.lower() == f"{module}.py".lower():
                return f'The bot has a file "{file}": import it with the same capitals'
    return f"A bot can import its own files, stallmanite, and these modules: {MODULES}"


def own_files() -> list[str]:
    walk = os.walk(HOME)
    return [f"{folder}/{name}"[len(HOME) + 1 :] for folder, _, names in walk for name in names]


def missing_file(path: str) -> str:
    import difflib

    files = own_files()
    name = path.replace("\\", "/").rpartition("/")[2].lower()
    by_name = {file.rpartition("/")[2].lower(): file for file in files}
    for close in difflib.get_close_matches(name, by_name, 1, cutoff=0.85):
        return (
            f'The bot has a file "{by_name[close]}": open it by that path, with the same capitals'
        )
    if is_rules:
        return "A package keeps a file only if its rules or its manifest name it in quotes"
    data = [file for file in files if not file.endswith(".py")]
    advice = "Put the file in the folder of the bot, and hand in the whole folder"
    listed = ", ".join(data[:MOST_NAMED]) + ", ..." * (len(data) > MOST_NAMED)
    return f"{advice}. Its data files are {listed}" if data else advice


def for_error(error: BaseException) -> str | None:
    match error:
        case ModuleNotFoundError(name=str(name)):
            return instead_of(name)
        case ImportError(msg=str(message)) if "no known parent package" in message:
            return (
                "The main file is in no package, so import its neighbours with no dot before them"
            )
        case AttributeError(name="alarm" | "setitimer" | "SIGALRM" | "SIGVTALRM"):
            return "A bot has no signals, so look at the clock in your search"
        case FileNotFoundError(filename=str(path)):
            return missing_file(path)
        case OSError(errno=errno.ENOSPC):
            return "A bot may write 16 MiB in all, in up to 1,000 files"
        case OSError(errno=errno.EMFILE):
            return "A bot may have 255 files open at once, so close each when you have read it"
        case UnicodeDecodeError(encoding="utf-8"):
            return "If it is a text file, save it as UTF-8, or give open its encoding"
        case RuntimeError(args=("can't start new thread",)):
            return instead_of("multiprocessing")
        case EOFError(args=("EOF when reading a line",)):
            return "A bot has no keyboard: it gets the game from the referee, in play"
    return None
