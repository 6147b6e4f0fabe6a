"""Says what ended a turn, in the bot's own files and lines."""

import collections
import sys
import traceback

from . import hints
from .importing import sources
from .loading import BadEntry

MOST_FRAMES = 24
# Of a traceback, when a bot has raised the limit on recursion.
DEEPEST = 1200

# A function, a file, a line and a column.
Frame = tuple[str, str, int, int]


class OwnStack(traceback.StackSummary):
    """Keeps endless recursion short to read, and cheap to format."""

    def __init__(self, frames: list[traceback.FrameSummary]) -> None:
        super().__init__(frame for frame in frames if frame.filename in sources)
        self.formatted: dict[object, str] = {}

    def format_frame_summary(self, frame_summary: traceback.FrameSummary, **_: object) -> str:
        place = (frame_summary.filename, frame_summary.lineno, frame_summary.colno)
        if place not in self.formatted:
            self.formatted[place] = super().format_frame_summary(frame_summary)
        return self.formatted[place]

    def format(self, **_: object) -> list[str]:
        entries = super().format()
        if len(entries) > MOST_FRAMES:
            entries[8:-8] = [f"  [{len(entries) - 16} more calls]\n"]
        return entries


def explain(error: BaseException) -> list[bytes]:
    """The fields of a report, as shared/script.h has them."""
    sys.setrecursionlimit(1000)
    if isinstance(error, BadEntry):
        headline, text, frames = str(error), "", [("", error.file, error.line, 0)]
    else:
        headline, text, frames = describe(error)
    fields = [headline, text, *(part for frame in frames[:MOST_FRAMES] for part in frame)]
    return [str(field).encode(errors="backslashreplace") for field in fields]


def describe(error: BaseException) -> tuple[str, str, list[Frame]]:
    if hint := hints.for_error(error):
        error.add_note(hint)
    last = collections.deque([error.__traceback__], DEEPEST)
    while last[-1] and last[-1].tb_next:
        last.append(last[-1].tb_next)
    error.__traceback__ = last[0]
    report = traceback.TracebackException.from_exception(error, lookup_lines=False)
    keep_own_frames(report)
    frames = [(f.name, f.filename, f.lineno or 0, (f.colno or 0) + 1) for f in report.stack[::-1]]
    lines = list(report.format_exception_only())
    if isinstance(error, SyntaxError):
        lines = lines[-1:]
        if error.filename in sources:
            frames.insert(0, ("", error.filename, error.lineno or 0, max(error.offset or 0, 0)))
    return "".join(lines).strip(), "".join(report.format()).rstrip(), frames


def keep_own_frames(first: traceback.TracebackException) -> None:
    chain = [first]
    for report in chain:
        report.stack = OwnStack(report.stack)
        chain += filter(None, [report.__cause__, report.__context__, *(report.exceptions or [])])
