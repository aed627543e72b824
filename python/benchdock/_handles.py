"""Waits for the futures, threads and processes that a body starts, and need not return."""

import sys
import threading
import time
from collections.abc import Callable
from typing import Any, NamedTuple

from benchdock._tasks import PATIENCE_SECONDS, SERVICE_SECONDS
from benchdock.errors import Error


class Kind(NamedTuple):
    """A class whose objects stand for work elsewhere."""

    module: str
    name: str
    begins: str  # the method that is called when such work is handed over
    waits: str
    is_job: bool  # a pool makes it for one job; otherwise it is a pool's own if a pool makes it

    def find(self) -> type | None:
        return getattr(sys.modules.get(self.module), self.name, None)


KINDS = [
    Kind("concurrent.futures._base", "Future", "__init__", "result", True),
    Kind("multiprocessing.pool", "ApplyResult", "__init__", "get", True),
    Kind("multiprocessing.process", "BaseProcess", "start", "join", False),
    Kind("subprocess", "Popen", "__init__", "communicate", False),
    Kind("threading", "Thread", "start", "join", False),
]
POOLS = ("concurrent.futures.", "multiprocessing.")


def way_to_wait(value: Any) -> Callable[..., object] | None:
    """Returns the method that waits for the value's work, if it has any that has begun."""
    for kind in KINDS:
        if (found := kind.find()) and isinstance(value, found):
            has_begun = getattr(value, "ident", True) is not None
            has_ended = getattr(value, "returncode", None) is not None
            return getattr(value, kind.waits) if has_begun and not has_ended else None
    return None


def _is_running(handle: Any) -> bool:
    if hasattr(handle, "done"):
        return not handle.done()
    if hasattr(handle, "ready"):
        return not handle.ready()
    if hasattr(handle, "poll"):
        return handle.poll() is None
    return getattr(handle, "_closed", False) is False and bool(handle.is_alive())


class StrayHandles:
    """Records what this thread begins, from the body's first run until `close`."""

    def __init__(self) -> None:
        self._begun: list[tuple[Kind, Any]] = []
        self._originals: list[tuple[type, str, Any]] = []
        self._is_first_run = True
        for kind in KINDS:
            if found := kind.find():
                self._watch(kind, found)

    def _watch(self, kind: Kind, found: type) -> None:
        original = getattr(found, kind.begins)
        measuring_thread = threading.get_ident()

        def begin(handle: Any, *arguments: Any, **keywords: Any) -> None:
            original(handle, *arguments, **keywords)
            is_from_pool = sys._getframe(1).f_globals.get("__name__", "").startswith(POOLS)
            is_work = is_from_pool == kind.is_job and not isinstance(handle, threading.Timer)
            if is_work and threading.get_ident() == measuring_thread:
                self._begun.append((kind, handle))

        self._originals.append((found, kind.begins, original))
        setattr(found, kind.begins, begin)

    def close(self) -> None:
        while self._originals:
            setattr(*self._originals.pop())

    def were_begun(self) -> bool:
        return bool(self._begun)

    def forget(self) -> None:
        self._begun.clear()

    def take_running(self) -> list[Callable[[], object]]:
        """Returns a function to wait for each. A thread or a process from the first run may be a
        service that starts when it is first needed, so it gets only a moment."""
        begun, self._begun = self._begun, []
        is_first_run, self._is_first_run = self._is_first_run, False
        return [
            _briefly(handle) if is_first_run and not kind.is_job else _wholly(kind, handle)
            for kind, handle in begun
            if _is_running(handle)
        ]

    def finish(self, _: object = None) -> None:
        for wait in self.take_running():
            wait()


def _briefly(handle: Any) -> Callable[[], None]:
    def wait() -> None:
        end = time.perf_counter() + SERVICE_SECONDS
        while _is_running(handle) and time.perf_counter() < end:
            time.sleep(SERVICE_SECONDS / 100)

    return wait


def _wholly(kind: Kind, handle: Any) -> Callable[[], object]:
    def wait_for_daemon() -> None:
        handle.join(PATIENCE_SECONDS)
        if handle.is_alive():
            raise Error(
                f"the body leaves the daemon {handle.name} running, so its work has no end to "
                "time; join it, or start it before measuring"
            )

    return wait_for_daemon if getattr(handle, "daemon", False) else getattr(handle, kind.waits)
