"""The workloads in TensorFlow. The two ops run eagerly, and the rest as graphs."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
import peer_work
import tensorflow_forms as graphs
from peer_work import Forms
from tensorflow_forms import tf

import benchdock

plugin = benchdock.Plugin("peer_tensorflow", "1.0.0")


def shared(array: Any) -> Any:
    """TensorFlow aborts on memory that is not aligned, so that is left for each call to copy."""
    if array.ctypes.data % 64 != 0:
        return array
    return tf.compat.v2.experimental.dlpack.from_dlpack(array.__dlpack__())


def samples(shape: list[int], parameters: list[Any], seed: int) -> Forms:
    mean, stddev, low, high = parameters

    def stateful() -> Any:
        return tf.raw_ops.ParameterizedTruncatedNormal(
            shape=shape, means=mean, stdevs=stddev, minvals=low, maxvals=high
        )

    def stateless() -> Any:
        drawn = tf.random.stateless_parameterized_truncated_normal(
            shape[::-1], [seed, 0], mean, stddev, low, high
        )
        return tf.transpose(drawn)

    return {"stateful": lambda: stateful, "stateless": lambda: stateless}


def sums(inputs: list[Any]) -> Forms:
    terms = [shared(term) for term in inputs]
    return {"AddN": lambda: partial(tf.raw_ops.AddN, inputs=terms)}


def measure_pipeline(
    state: benchdock.State, name: str, forms: Forms, is_right: Callable[[Any], object]
) -> None:
    run = peer_work.fastest(forms, name)
    state.measure(run)
    state.require(is_right(run()), "the last element is right")


@plugin.case("dirac", params={"outputs": [1000]})
def dirac(state: benchdock.State, outputs: int) -> None:
    """Keeps one of four even classes, as resampling/dirac does"""
    labels = np.random.default_rng(state.seed).integers(4, size=1000)
    measure_pipeline(state, "dirac", graphs.dirac(labels, outputs), lambda last: last == (3, 3))


@plugin.case("map_batch", params={"outputs": [500]})
def map_batch(state: benchdock.State, outputs: int) -> None:
    """Adds 1 and makes batches of 100, as choose_fastest/map_batch does"""
    measure_pipeline(
        state, "map_batch", graphs.map_then_batch(outputs), lambda last: last[-1] == 100 * outputs
    )


@plugin.case("chain_of_maps", params={"length": [50]})
def chain_of_maps(state: benchdock.State, length: int) -> None:
    """Sends 10000 integers through maps of x + 1, as control_flow/chain_of_maps does"""
    measure_pipeline(
        state, "chain", graphs.chain_of_maps(length, 10000), lambda last: last == 9999 + length
    )


peer_work.add_sampler(plugin, "tensorflow", samples)
peer_work.add_summer(plugin, "tensorflow", sums)
peer_work.add_step(plugin, graphs.step)
peer_work.add_loops(plugin, graphs.loop)
peer_work.add_parallel(plugin, graphs.parallel)
