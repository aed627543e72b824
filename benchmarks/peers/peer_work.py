"""What the peers' plugins share: the work, its checks, and the choice of the fastest form."""

import os
import time
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

import numpy as np

import benchdock

Run = Callable[[], Any]
#: For each way of doing some work, a function that sets it up.
Forms = Mapping[str, Callable[[], Run]]

STEP: dict[str, list[Any]] = {
    "order": ["replicated", "unordered", "ordered", "reversed"],
    "size": [128, 16384],
    "inputs": [300],
}
SEQUENTIAL = {"iterations": [20000]}
PARALLEL = {"rows": [100], "columns": [100000]}

#: Smaller work is that of an op's trials, which is not worth compiling.
LARGE = 16384


def _time(run: Run) -> float:
    run()
    began, count = time.perf_counter(), 0
    while count < 2 or time.perf_counter() - began < 0.02:
        run()
        count += 1
    return (time.perf_counter() - began) / count


def fastest(forms: Forms, work: str) -> Run:
    """Tries the forms once for each work. All workers share the choice, through a folder."""
    note = Path(os.environ["PEER_CHOICES"], f"{work} of {', '.join(forms)}")
    if not note.exists():
        note.write_text(min(forms, key=lambda name: _time(forms[name]())))
    return forms[note.read_text()]()


def sample_exactly(shape: list[int], parameters: list[Any], seed: int, dtype: str) -> Any:
    """Only scipy is right for every interval."""
    from scipy import stats

    mean, stddev, low, high = (
        p.astype(float).reshape(p.shape + (1,) * (len(shape) - p.ndim)) for p in parameters
    )
    if 0 in shape:
        return np.empty(shape, dtype)
    random = np.random.default_rng(seed)
    drawn = stats.truncnorm.rvs(
        (low - mean) / stddev, (high - mean) / stddev, mean, stddev, size=shape, random_state=random
    )
    inner_low = np.where(
        low.astype(dtype) < low, np.nextafter(low.astype(dtype), np.inf), low.astype(dtype)
    )
    inner_high = np.where(
        high.astype(dtype) > high, np.nextafter(high.astype(dtype), -np.inf), high.astype(dtype)
    )
    return np.clip(np.asarray(drawn, dtype), inner_low, inner_high)


def add_sampler(
    plugin: benchdock.Plugin, name: str, forms_for: Callable[[list[int], list[Any], int], Forms]
) -> None:
    """The peer samples float32 rows with ordinary bounds. It leaves the rest to scipy."""

    @plugin.impl("truncated_normal.sample", name, prepares=True)
    def prepare(
        shape: list[int], mean: Any, stddev: Any, min: Any, max: Any, seed: int, dtype: str
    ) -> Run:
        parameters = [mean, stddev, min, max]
        is_rows = all(
            p.shape == tuple(shape[:1]) and p.dtype == dtype == "float32" for p in parameters
        )

        def is_ordinary() -> bool:
            low, high = (min - mean) / stddev, (max - mean) / stddev
            return bool(low.max() < 2.5 and high.min() > -2.5 and (high - low).min() > 0.5)

        if len(shape) != 2 or 0 in shape or not is_rows or not is_ordinary():
            return lambda: sample_exactly(shape, parameters, seed, dtype)
        run = fastest(forms_for(shape, parameters, seed % 2**31), f"sample {shape} {min[0]:.0f}")
        return lambda: run() if is_ordinary() else sample_exactly(shape, parameters, seed, dtype)


def add_summer(
    plugin: benchdock.Plugin, name: str, forms_for: Callable[[list[Any]], Forms]
) -> None:
    @plugin.impl("accumulate_n.add_n", name, prepares=True)
    def prepare(inputs: list[Any]) -> Run:
        if inputs[0].dtype != np.float32 or inputs[0].ndim != 1 or len(inputs) < 2:
            benchdock.skip("two or more vectors of float32 only")
        return fastest(forms_for(inputs), f"add_n {len(inputs)} {inputs[0].size}")


def add_step(plugin: benchdock.Plugin, forms_for: Callable[[str, int, int], Forms]) -> None:
    """A form returns the sum, and the first vector that it drew."""

    @plugin.case("step", params=STEP)
    def step(state: benchdock.State, order: str, size: int, inputs: int) -> None:
        """Produces vectors and adds them, as accumulate_n/step does"""
        run = fastest(forms_for(order, size, inputs), f"step {order} {size} {inputs}")
        state.measure(run)
        total, term = (np.asarray(part, float) for part in run())
        if order == "unordered":
            scores = (total - inputs / 2) / np.sqrt(inputs / 12)
            return state.require(
                abs(scores.mean()) < 0.6 and 0.6 < scores.std() < 1.4, "it sums uniform vectors"
            )
        expected = np.zeros(size)
        for _ in range(inputs):
            expected += term
            term = term if order == "replicated" else np.tanh(1 + term)
        state.require(np.allclose(total, expected, 1e-4), "the sum is right")


def add_loops(plugin: benchdock.Plugin, forms_for: Callable[[int, bool], Forms]) -> None:
    """`forms_for` is told whether the loop is the recurrence."""

    @plugin.case("sequential", params=SEQUENTIAL)
    def count(state: benchdock.State, iterations: int) -> None:
        """Counts in a loop, as control_flow/sequential does"""
        run = fastest(forms_for(iterations, False), f"sequential {iterations}")
        state.measure(run)
        state.require(int(run()) == iterations, "it counts to the end")

    @plugin.case("recurrence", params=SEQUENTIAL)
    def recur(state: benchdock.State, iterations: int) -> None:
        """Repeats y = y * y + i, as control_flow/recurrence does"""
        run = fastest(forms_for(iterations, True), f"recurrence {iterations}")
        state.measure(run)
        y = 0
        for i in range(iterations):
            y = (y * y + i) % 2**64
        state.require(int(run()) % 2**64 == y, "it ends with the right value")


def add_parallel(plugin: benchdock.Plugin, forms_for: Callable[[Any], Forms]) -> None:
    @plugin.case("parallel", params=PARALLEL)
    def square(state: benchdock.State, rows: int, columns: int) -> None:
        """Squares each row of a matrix, as control_flow/parallel does"""
        matrix = np.random.default_rng(state.seed).random((rows, columns), "f4")
        run = fastest(forms_for(matrix), f"parallel {rows} {columns}")
        state.measure(run)
        state.require(np.allclose(run(), matrix * matrix), "each element is squared")
