"""Keeps the machine busy with work that comes and goes."""

import contextlib
import multiprocessing
import os
import random
import time
from collections.abc import Iterator


def come_and_go(seed: int) -> None:
    """Copies memory for up to a second, rests for as long, and so on."""
    chance, block = random.Random(seed), bytearray(4 << 20)
    while True:
        until = time.monotonic() + chance.uniform(0.02, 1)
        while time.monotonic() < until:
            bytes(block)
        time.sleep(chance.uniform(0.02, 1))


@contextlib.contextmanager
def machine(state: str) -> Iterator[None]:
    count = len(os.sched_getaffinity(0)) if state == "loaded" else 0
    seeds = [random.getrandbits(32) for _ in range(count)]
    loads = [
        multiprocessing.Process(target=come_and_go, args=[seed], daemon=True) for seed in seeds
    ]
    for load in loads:
        load.start()
    try:
        yield
    finally:
        for load in loads:
            load.kill()
            load.join()
