"""Workloads as TensorFlow graphs, each in every form that might be its fastest.

A form is a graph that one call of a session runs to the end, so that no loop is Python's. The
graph optimiser is off, since it would fold the work away.
"""

import importlib
import os
import random
from collections.abc import Callable
from functools import partial
from typing import Any
from unittest import mock

os.environ.setdefault("TF_CPP_MIN_LOG_LEVEL", "3")
tf = importlib.import_module("tensorflow").compat.v1  # It has no type annotations.
map_op = importlib.import_module("tensorflow.python.data.ops.map_op")
loops = importlib.import_module("tensorflow.python.ops.control_flow_util_v2")
tf.logging.set_verbosity(tf.logging.ERROR)

Run = Callable[[], object]
Forms = dict[str, Callable[[], Run]]

THREADS = len(os.sched_getaffinity(0))


def compile_graph(build: Callable[[], Any], inline: bool = False) -> Run:
    """`inline` runs the graph's nodes on the calling thread, which suits small ones."""
    with tf.Graph().as_default():
        target = build()
        config = tf.ConfigProto(
            intra_op_parallelism_threads=THREADS,
            inter_op_parallelism_threads=-1 if inline else THREADS,
        )
        config.graph_options.optimizer_options.opt_level = tf.OptimizerOptions.L0
        config.graph_options.rewrite_options.disable_meta_optimizer = True
        session = tf.Session(config=config)
        session.run(tf.global_variables_initializer())
        run: Run = session.make_callable(target)
        return run


def scheduled(name: str, build: Callable[[], Any]) -> Forms:
    return {
        name: partial(compile_graph, build),
        f"{name}, inline": partial(compile_graph, build, inline=True),
    }


def step_inputs(order: str, size: int, count: int) -> list[Any]:
    inputs = [tf.random.uniform([size])]
    if order == "replicated":
        return inputs * count
    for _ in range(count - 1):
        chained = order != "unordered"
        inputs.append(tf.tanh(1 + inputs[-1]) if chained else tf.random.uniform([size]))
    if order == "unordered":
        random.Random(0).shuffle(inputs)
    return inputs[::-1] if order == "reversed" else inputs


def step(order: str, size: int, count: int) -> Forms:
    def build(method: str) -> Any:
        inputs = step_inputs(order, size, count)
        return add(inputs, method), inputs[-1 if order == "reversed" else 0]

    def add(inputs: list[Any], method: str) -> Any:
        if method == "add_n":
            return tf.add_n(inputs)
        if method == "shape":
            zeros = tf.zeros([size])
        else:
            known = inputs[0] if method == "first" else tf.raw_ops.Merge(inputs=inputs)[0]
            zeros = tf.zeros_like(known, optimize=False)
        total = tf.raw_ops.TemporaryVariable(shape=[size], dtype=tf.float32, var_name="total")
        total = tf.raw_ops.Assign(ref=total, value=zeros)
        added = [tf.raw_ops.AssignAdd(ref=total, value=x, use_locking=True) for x in inputs]
        with tf.control_dependencies(added):
            return tf.raw_ops.DestroyTemporaryVariable(ref=total, var_name="total")

    forms: Forms = {}
    for method in ("add_n", "first", "merge", "shape"):
        forms |= scheduled(method, partial(build, method))
    return forms


def mapped(dataset: Any, function: Callable[..., Any], single_threaded: bool) -> Any:
    """Only a private class can choose the executor."""
    return map_op._MapDataset(dataset, function, use_inter_op_parallelism=not single_threaded)


def pipeline(make: Callable[[bool], Any], outputs: int) -> Forms:
    """Skipping pulls the outputs inside the runtime. `make` is told which executor to use."""

    def build(single_threaded: bool) -> Any:
        options = tf.data.Options()
        options.experimental_optimization.apply_default_optimizations = False
        options.autotune.enabled = False
        last = make(single_threaded).skip(outputs - 1).take(1).with_options(options)
        return tf.data.experimental.get_single_element(last)

    return scheduled("inter_op", partial(build, False)) | scheduled(
        "single_threaded", partial(build, True)
    )


def dirac(labels: Any, outputs: int) -> Forms:
    def make(_: bool) -> Any:
        source = tf.data.Dataset.from_tensor_slices(labels).repeat()
        return source.rejection_resample(lambda x: x, [0.0, 0, 0, 1], [0.25] * 4, seed=142)

    return {name: form for name, form in pipeline(make, outputs).items() if "inter_op" in name}


def map_then_batch(outputs: int) -> Forms:
    source = partial(tf.data.Dataset.range, 1_000_000)
    return pipeline(
        lambda single: mapped(source().repeat(), lambda x: x + 1, single).batch(100), outputs
    )


def chain_of_maps(length: int, outputs: int) -> Forms:
    def make(single_threaded: bool) -> Any:
        dataset = tf.data.Dataset.range(outputs)
        for _ in range(length):
            dataset = mapped(dataset, lambda x: x + 1, single_threaded)
        return dataset

    return pipeline(make, outputs)


def loop(iterations: int, is_recurrence: bool) -> Forms:
    def count(limit: Any) -> Any:
        if not is_recurrence:
            return tf.while_loop(lambda i: i < limit, lambda i: i + 1, [0])
        zero = tf.constant(0, tf.int64)
        end = tf.cast(limit, tf.int64)
        return tf.while_loop(lambda i, _: i < end, lambda i, y: (i + 1, y * y + i), [zero, zero])[1]

    def with_xla() -> Run:
        compiled = tf.function(lambda limit: tf.squeeze(count(limit)), jit_compile=True)
        return partial(compiled, tf.constant(iterations))

    def make(single_threaded: bool) -> Any:
        # That executor cannot run a lowered loop.
        with mock.patch.object(loops, "_DISABLE_LOWER_USING_SWITCH_MERGE", single_threaded):
            return mapped(tf.data.Dataset.from_tensors(iterations), count, single_threaded)

    return pipeline(make, 1) | {"XLA": with_xla}


def parallel(matrix: Any) -> Forms:
    def square(row: Any) -> Any:
        return row * tf.transpose(row)

    return {
        "map_fn": partial(
            compile_graph, lambda: tf.map_fn(square, tf.Variable(matrix), parallel_iterations=10)
        ),
        "whole": partial(compile_graph, lambda: tf.square(tf.Variable(matrix))),
    }
