"""Finds the work that a value has only begun, also within lists and dicts, and finishes it."""

from collections import deque
from collections.abc import AsyncIterator, Awaitable, Iterator
from itertools import islice
from types import GeneratorType
from typing import Any

from benchdock._handles import way_to_wait

CONTAINERS = (list, tuple, set, frozenset, deque, dict)
#: Other iterators within a container may be endless.
LAZY_ITERATORS = (GeneratorType, map, filter)
MAX_DEPTH = 3


def needs_loop(part: object) -> bool:
    return isinstance(part, Awaitable | AsyncIterator)


def lazy_parts(value: Any, max_items: int | None = None, depth: int = 0) -> Iterator[Any]:
    """Looks at no more than `max_items` of each container."""
    if isinstance(value, CONTAINERS):
        items = value.values() if isinstance(value, dict) else value
        for item in islice(items, max_items if depth < MAX_DEPTH else 0):
            yield from lazy_parts(item, max_items, depth + 1)
    elif isinstance(value, LAZY_ITERATORS) or needs_loop(value) or way_to_wait(value):
        yield value


def _finish_part(part: Any) -> None:
    if wait := way_to_wait(part):
        wait()
    else:
        deque(part, maxlen=0)


def finish(value: Any) -> None:
    for part in lazy_parts(value):
        _finish_part(part)


async def finish_in_loop(value: Any) -> None:
    for part in lazy_parts(value):
        if isinstance(part, Awaitable):
            await part
        elif isinstance(part, AsyncIterator):
            async for _ in part:
                pass
        else:
            _finish_part(part)
