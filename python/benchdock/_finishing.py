"""Learns from a body's first run what work it leaves unfinished, so that its time is counted.

Most bodies leave none, and are then called as they are.
"""

from collections import deque
from collections.abc import Awaitable, Callable, Iterable, Iterator
from itertools import islice
from typing import Any

from benchdock._devices import device_waits
from benchdock._handles import StrayHandles
from benchdock._lazy import finish, finish_in_loop, lazy_parts, needs_loop
from benchdock._tasks import StrayTasks, current_loop

Body = Callable[..., Any]
Batches = Iterable[Iterable[tuple[Any, ...]]]

#: How many items of a container tell whether it holds lazy work.
SAMPLE = 16


def _then(body: Body, step: Callable[[Any], object]) -> Body:
    return lambda *arguments: step(body(*arguments))


class FirstRun:
    """Runs the body once. One of the two public methods must follow, and finishes that run."""

    def __init__(self, body: Body, handles: StrayHandles, *arguments: Any) -> None:
        self._body = body
        self._handles = handles
        self._strays = StrayTasks()
        self._result = body(*arguments)
        # An open file is no work.
        if isinstance(self._result, Iterator) and not hasattr(self._result, "read"):
            self._run_iterator()
        self._parts = list(lazy_parts(self._result, SAMPLE))
        self.needs_loop = any(map(needs_loop, self._parts))

    def _run_iterator(self) -> None:
        """Its items are kept only if they are lazy, as there may be very many."""
        items = list(islice(self._result, SAMPLE))
        if any(True for _ in lazy_parts(items, SAMPLE)):
            self._result = [*items, *self._result]
            self._body = _then(self._body, list)
        else:
            deque(self._result, maxlen=0)
            self._result = None
            self._body = _then(self._body, lambda later: deque(later, maxlen=0))

    def finishing_body(self) -> Body:
        """Returns a body that finishes its work, for when no event loop is needed."""
        result, self._result = self._result, None
        steps = [finish] * bool(self._parts) + device_waits(result)
        if self._strays.are_pending():
            steps.append(self._strays.finish_from_outside)
        if self._handles.were_begun():
            steps.append(self._handles.finish)
        else:
            self._handles.close()

        def take_steps(value: Any) -> None:
            for step in steps:
                step(value)

        take_steps(result)
        return _then(self._body, take_steps) if steps else self._body

    def go_on_in_loop(self, batches: Batches) -> None:
        """Calls the body with each tuple of arguments, all within one run of the event loop."""
        import asyncio

        bound = [part.get_loop() for part in self._parts if asyncio.isfuture(part)]
        (bound[0] if bound else current_loop()).run_until_complete(self._run_all(batches))

    async def _run_all(self, batches: Batches) -> None:
        import asyncio

        body = self._body
        value, self._result, self._parts = self._result, None, []
        if is_awaitable := isinstance(value, Awaitable):
            value = await value
        is_lazy = any(True for _ in lazy_parts(value, SAMPLE))
        waits = device_waits(value)

        async def finish_value(value: Any) -> None:
            if is_lazy:
                await finish_in_loop(value)
            for wait in waits:
                wait(value)

        async def finish_strays() -> None:
            await self._strays.finish()
            # A job in a pool may need the loop to run.
            for wait in self._handles.take_running():
                await asyncio.to_thread(wait)
            self._handles.forget()

        await finish_value(value)
        await finish_strays()
        for batch in batches:
            if is_awaitable and not is_lazy and not waits:
                for arguments in batch:
                    await body(*arguments)
            else:
                for arguments in batch:
                    value = body(*arguments)
                    await finish_value(await value if is_awaitable else value)
            arguments, value = (), None  # The last input too is dropped while the clock is paused.
            await finish_strays()
