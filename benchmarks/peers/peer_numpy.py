"""NumPy's sum and scipy's sampler, as implementations of the bundled ops."""

from typing import Any

import numpy as np
import peer_work
from peer_work import Forms

import benchdock

plugin = benchdock.Plugin("peer_numpy", "1.0.0")


@plugin.impl("truncated_normal.sample", "scipy")
def sample(
    shape: list[int], mean: Any, stddev: Any, min: Any, max: Any, seed: int, dtype: str
) -> Any:
    return peer_work.sample_exactly(shape, [mean, stddev, min, max], seed, dtype)


def sums(inputs: list[Any]) -> Forms:
    total = np.empty_like(inputs[0])

    def in_place() -> Any:
        np.add(inputs[0], inputs[1], total)
        for term in inputs[2:]:
            np.add(total, term, total)
        return total

    return {"in place": lambda: in_place, "sum": lambda: lambda: np.sum(inputs, 0, out=total)}


peer_work.add_summer(plugin, "numpy", sums)
