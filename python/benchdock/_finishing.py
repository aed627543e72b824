"""Finishes work that a body has only begun, so that its time is counted."""

import sys
from collections.abc import Callable, Iterator
from types import CoroutineType
from typing import Any

Finish = Callable[[Any], object]


def finishing(body: Callable[..., object], *arguments: Any) -> Callable[..., object]:
    """Runs the body once. Returns it as it is if its result is finished, and otherwise wrapped."""
    result = body(*arguments)
    finish = _finisher_for(result)
    if finish is None:
        return body
    finish(result)
    return lambda *later: finish(body(*later))


def _finisher_for(result: Any) -> Finish | None:
    if isinstance(result, CoroutineType):
        import asyncio

        return asyncio.new_event_loop().run_until_complete
    if isinstance(result, Iterator) and not hasattr(result, "read"):  # An open file is no work.
        from collections import deque

        return lambda items: deque(items, maxlen=0)
    if (futures := sys.modules.get("concurrent.futures")) and isinstance(result, futures.Future):
        return lambda future: future.result()
    jax = sys.modules.get("jax")
    if jax and any(isinstance(leaf, jax.Array) for leaf in jax.tree_util.tree_leaves(result)):
        finish: Finish = jax.block_until_ready
        return finish
    if (torch := sys.modules.get("torch")) and torch.cuda.is_initialized():
        return lambda _: torch.cuda.synchronize()
    return None
