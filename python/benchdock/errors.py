"""The exceptions, and the statuses that they become at the C boundary."""

from __future__ import annotations

import os
from types import TracebackType
from typing import TYPE_CHECKING, NoReturn

if TYPE_CHECKING:
    from benchdock.results import Results

ERROR, SKIPPED, WRONG, BAD_INPUT = 1, 2, 3, -1
MAX_MESSAGE = 3500  # The worker runtime keeps 4096 bytes, and may add to them.


class Error(Exception):
    """An op or a run has failed. The message is that of the command line."""


class InputError(Error, ValueError):
    """The request is wrong, and nothing was measured."""


class RunError(Error):
    """A run could not go on, or could not be saved. `results` has what was measured."""

    def __init__(self, message: str, results: Results) -> None:
        super().__init__(message)
        self.results = results

    def __reduce__(self) -> tuple[type[RunError], tuple[str, Results]]:
        return type(self), (str(self), self.results)


class Skipped(Error):
    """A case does not apply here, or an implementation declines its arguments."""


class Wrong(Error):
    """A check has failed."""


def skip(why: str) -> NoReturn:
    """Ends a case as `skipped`, or declines an implementation's arguments."""
    raise Skipped(why)


def refuse(why: str) -> NoReturn:
    """For an op's validator: fails the call, because its arguments are not valid."""
    raise Error(why)


def require(ok: object, what: str) -> None:
    """For an op's rule: marks the implementation `wrong` unless `ok` is true."""
    if not ok:
        raise Wrong(what)


def from_status(status: int, message: bytes) -> BaseException:
    if message.partition(b"\n")[0].endswith(b"KeyboardInterrupt: "):
        return KeyboardInterrupt()
    kinds = {SKIPPED: Skipped, WRONG: Wrong, BAD_INPUT: InputError}
    return kinds.get(status, Error)(message.decode(errors="replace"))


def to_status(error: BaseException, trace: TracebackType | None) -> tuple[int, bytes]:
    """Any exception but benchdock's own is an error. Its traceback follows a one-line summary."""
    status = SKIPPED if isinstance(error, Skipped) else WRONG if isinstance(error, Wrong) else ERROR
    message = str(error)
    if not isinstance(error, Error):
        import traceback

        own = os.path.dirname(__file__)
        while trace is not None and trace.tb_frame.f_code.co_filename.startswith(own + os.sep):
            trace = trace.tb_next
        whole = "".join(traceback.format_exception(type(error), error, trace)).rstrip()
        summary = f"{type(error).__name__}: {message}".splitlines()[0][:300]
        message = summary if whole == summary else f"{summary}\n{whole[-MAX_MESSAGE + 300 :]}"
    return status, message.replace("\0", " ").encode(errors="replace")
