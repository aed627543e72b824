"""Waits for the asyncio tasks that a body starts, and neither awaits nor returns."""

import sys
import warnings
from typing import TYPE_CHECKING, Any

from benchdock.errors import Error

if TYPE_CHECKING:
    import asyncio

#: Tasks from the first run that outlast this are taken for services, such as a connection's own.
SERVICE_SECONDS = 0.02
#: A task from a later run must end within this.
PATIENCE_SECONDS = 2


def current_loop() -> "asyncio.AbstractEventLoop":
    """What the case has set up may be bound to the thread's loop, so that one is used."""
    import asyncio

    with warnings.catch_warnings():
        warnings.simplefilter("ignore", DeprecationWarning)
        try:
            if not (loop := asyncio.get_event_loop()).is_closed():
                return loop
        except RuntimeError:
            pass
    asyncio.set_event_loop(loop := asyncio.new_event_loop())
    return loop


def _pending_tasks() -> "set[asyncio.Task[Any]]":
    module = sys.modules.get("asyncio")
    return module.all_tasks(current_loop()) if module else set()


class StrayTasks:
    """Make one before the body's first run. Tasks are counted, and not told apart, so that a body
    may replace one that lasts, as it does with a timer."""

    def __init__(self) -> None:
        self._earlier = _pending_tasks()
        self._services: int | None = None
        self._is_needless = False

    def are_pending(self) -> bool:
        return bool(_pending_tasks() - self._earlier)

    def finish_from_outside(self, _: object) -> None:
        """For a body that is no coroutine, and so may run the loop by itself."""
        if self._is_needless:
            return
        count = len(_pending_tasks() - self._earlier)
        if self._services is not None and count <= self._services:
            self._is_needless = True
        else:
            current_loop().run_until_complete(self.finish())

    async def finish(self) -> None:
        import asyncio

        others = self._earlier | {asyncio.current_task()}
        if self._services is None:
            if strays := asyncio.all_tasks() - others:
                await asyncio.wait(strays, timeout=SERVICE_SECONDS)
            self._services = len(asyncio.all_tasks() - others)
        while len(strays := asyncio.all_tasks() - others) > self._services:
            done, _ = await asyncio.wait(
                strays, timeout=PATIENCE_SECONDS, return_when=asyncio.FIRST_COMPLETED
            )
            if not done:
                raise Error(
                    "the body leaves more and more asyncio tasks running, so its work has no end "
                    "to time; await them, or start them before measuring"
                )
            for task in done:
                if not task.cancelled():
                    task.result()
        self._services = len(strays)
