"""Ranks and checks two ways to find a key in a sorted list."""

import bisect
from collections.abc import Callable
from pathlib import Path

import benchdock

plugin = benchdock.Plugin("my_plugin", "0.1.0")


@plugin.case("search", params={"size": [1_000, 100_000]}, variants={"method": ["linear", "binary"]})
def search(state: benchdock.State, size: int, method: str) -> None:
    """Finds a key among sorted ones"""
    keys = list(range(size))  # Set-up is untimed.
    wanted = keys[int(size * float(Path(state.data_dir, "place.txt").read_text()))]
    find: Callable[[list[int], int], int]
    find = list.index if method == "linear" else bisect.bisect_left

    state.measure(lambda: find(keys, wanted))

    # A variant that fails its check gets no time and no rank.
    state.require(keys[find(keys, wanted)] == wanted, "the key is found")
