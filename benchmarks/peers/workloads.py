"""Each piece of work: benchdock's instances, the peers' forms, and the limit."""

import importlib
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any

import tensorflow_forms as tf

np = importlib.import_module("numpy")  # These are not installed where the types are checked.
stats = importlib.import_module("scipy.stats")


@dataclass
class Work:
    """A selection is a case and its parameters. Each side is given its fastest instance or form."""

    name: str
    ours: str
    peers: dict[str, tf.Forms]
    limit: str = ""
    limit_share: float = 1  # of the limit's iteration that equals this work


def sampling() -> Iterator[Work]:
    for name, samples, low, high in (
        ("general", 1000, np.random.default_rng(0).random(1000), 5),
        ("two_sd", 100, np.full(10000, -2), 2),
        ("one_tail", 100, np.full(10000, 2), np.inf),
    ):
        lows, highs = low.astype("f4"), np.full(len(low), high, "f4")
        draw = partial(stats.truncnorm.rvs, lows, highs, size=(samples, len(low)))
        yield Work(
            f"truncated_normal {name}",
            f"truncated_normal/{name} impl=simd",
            {"TensorFlow": tf.truncated_normal(samples, lows, highs), "scipy": ready("rvs", draw)},
            "truncated_normal_limits/million work=philox",
        )


def ready(name: str, run: tf.Run) -> tf.Forms:
    return {name: lambda: run}


def add_in_place(arrays: list[Any], total: Any) -> None:
    np.add(arrays[0], arrays[1], out=total)
    for array in arrays[2:]:
        total += array


def sums() -> Iterator[Work]:
    for count in (10, 300):
        matrix = np.random.default_rng(0).random((count, 16384), "f4")
        total = np.empty_like(matrix[0])
        numpy = ready("+=", partial(add_in_place, list(matrix), total))
        numpy |= ready("sum", partial(matrix.sum, axis=0, out=total))
        yield Work(
            f"add_n 16384 x {count}",
            f"accumulate_n/add_n size=16384 inputs={count} impl=simd",
            {"TensorFlow": tf.add_n(list(matrix)), "NumPy": numpy},
            f"accumulate_n_limits/add_n inputs={count} work=read",
        )
    for size in (16384, 128):
        for order in ("replicated", "unordered", "ordered", "reversed"):
            yield Work(
                f"step {order} {size} x 300",
                f"accumulate_n/step order={order} size={size} inputs=300",
                {"TensorFlow": tf.step(order, size, 300)},
            )


def pipelines() -> Iterator[Work]:
    yield Work(
        "resampling dirac",
        "resampling/dirac optimize=true",
        {"TensorFlow": tf.dirac(np.random.default_rng(0).integers(4, size=1000), 1000)},
        "resampling_limits/dirac work=by_hand",
    )
    yield Work(
        "map then batch, 500 batches",
        "choose_fastest/map_batch outputs=500 optimize=true pipeline=map_then_batch",
        {"TensorFlow": tf.map_then_batch(500)},
        "control_flow_limits/step work=call",
        0.1,
    )
    yield Work(
        "chain of 50 maps",
        "control_flow/chain_of_maps length=50 optimize=true executor=compiled",
        {"TensorFlow": tf.chain_of_maps(50, 10000)},
        "control_flow_limits/step work=call",
    )
    yield Work(
        "sequential loop, 20000 iterations",
        "control_flow/sequential iterations=20000 executor=compiled",
        {"TensorFlow": tf.sequential(20000)},
        "control_flow_limits/step work=call",
        0.04,
    )
    yield Work(
        "parallel at full size, making its input",
        "control_flow_limits/bytes work=map_fn_and_input",
        {"TensorFlow": tf.parallel(100, 10_000_000)},
        "control_flow_limits/bytes work=memcpy",
    )


def all_work() -> list[Work]:
    return [*sampling(), *sums(), *pipelines()]
