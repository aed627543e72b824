"""Follows a run, and shows it on standard error."""

import sys
from collections.abc import Callable
from dataclasses import dataclass


@dataclass(frozen=True)
class Progress:
    """How far a run has come. `done` includes a share of the group that is being measured."""

    done: float
    total: int
    group: str


class Follower:
    """Turns the engine's events into calls of `show`, or into a line that is redrawn."""

    def __init__(self, show: bool | Callable[[Progress], object]) -> None:
        self._show = show
        self._finished = 0.0
        self._total = 0
        self._line = ""

    def handle(self, kind: str, text: str, instances: float) -> None:
        if kind == "planned":
            self._finished, self._total = 0, int(instances)
        elif kind in ("measuring", "done"):
            self._report(Progress(self._finished + instances, self._total, text))
            self._finished += instances if kind == "done" else 0
        elif kind != "notice" or self._show is not False:
            self.clear()
            print("warning: " * (kind == "warning") + text.rstrip("\n"), file=sys.stderr)

    def clear(self) -> None:
        self._draw("")

    def _report(self, progress: Progress) -> None:
        if callable(self._show):
            self._show(progress)
        elif self._show and (sys.stderr.isatty() or "ipykernel" in sys.modules):
            self._draw(f"{int(progress.done)}/{progress.total} {progress.group}"[:79])

    def _draw(self, line: str) -> None:
        if line != self._line:
            print(f"\r{line:<{len(self._line)}}\r", end="", file=sys.stderr, flush=True)
            self._line = line
