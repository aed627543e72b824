"""Waits for the array libraries whose calls return before their work is done."""

import sys
from collections.abc import Callable
from typing import Any

Wait = Callable[[Any], object]


def device_waits(value: Any) -> list[Wait]:
    """Returns what to call on such a value for its work to be finished."""
    waits: list[Wait] = []
    jax = sys.modules.get("jax")
    if jax and any(isinstance(leaf, jax.Array) for leaf in jax.tree_util.tree_leaves(value)):
        waits.append(jax.block_until_ready)
    if (torch := sys.modules.get("torch")) and torch.cuda.is_initialized():
        cuda = torch.cuda
        # Waiting for a GPU starts it, so those that hold no tensor are left alone.
        devices = [
            device
            for device in range(cuda.device_count())
            if device == cuda.current_device() or cuda.memory_reserved(device) > 0
        ]
        waits.append(lambda _: [cuda.synchronize(device) for device in devices])
    return waits


def wait_for_devices(value: Any) -> None:
    for wait in device_waits(value):
        wait(value)
