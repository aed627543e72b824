"""What a case is given: the timed loop, and ways to report and to check."""

import time
from collections.abc import Callable, Iterator
from contextlib import closing
from enum import Enum
from itertools import chain, repeat
from typing import Any, Literal, NoReturn, TypeVar, overload

from benchdock import _runtime, errors
from benchdock._devices import wait_for_devices
from benchdock._finishing import FirstRun
from benchdock._handles import StrayHandles

Input = TypeVar("Input")

#: Fresh inputs are made for about this long at a time, which bounds their memory.
BATCH_SECONDS = 1e-4
MAX_BATCH = 256


class Better(Enum):
    """Which way a metric improves."""

    lower = "lower"
    higher = "higher"


class OpCall:
    """A call of an op, for `State.measure`. It borrows its tensors.

    With no `impl`, it uses the instance's variant if the case ranks that op's implementations, and
    otherwise the op's default. `impl` is given by position, as keywords are the op's arguments.
    """

    def __init__(self, op: str, impl: str | None = None, /, **arguments: Any) -> None:
        self._call = _runtime.OpenCall(op, impl)
        for name, value in arguments.items():
            self._call.set(name, value)

    def run(self) -> None:
        """Runs the call once."""
        self._call.run()

    def outputs(self) -> dict[str, Any]:
        """Returns copies of the last run's outputs."""
        import copy

        return copy.deepcopy(self._call.outputs())


class State:
    """One instance of a case, in one worker. A case measures exactly once."""

    def __init__(self, handle: _runtime.StateHandle) -> None:
        self._handle = handle

    @property
    def seed(self) -> int:
        """The seed for inputs, which is the same for all variants and sides."""
        return int(self._handle.setting("seed"))

    @property
    def threads(self) -> int:
        """How many threads the case may use."""
        return int(self._handle.setting("threads"))

    @property
    def cache_dir(self) -> str:
        """A folder that all workers and runs of this version of the file share."""
        return str(self._handle.setting("cache_dir"))

    @property
    def data_dir(self) -> str:
        """The folder `data` beside the plugin's file, or else the folder of that file."""
        return str(self._handle.setting("data_dir"))

    def fixture(self, key: str, make: Callable[[], Any]) -> Any:
        """Returns what `make()` returns, which only one worker of the run calls.

        A NumPy array comes back read-only, bytes or an `array.array` as a `memoryview`, and text
        as a copy. The key must tell apart all that `make` depends on, such as a parameter. Each
        seed has fixtures of its own.
        """
        from benchdock._fixtures import pieces_of, view_of

        return view_of(self._handle.fixture(key, lambda: pieces_of(make())))

    def set_items(self, count: float) -> None:
        """Says how many items one iteration handles."""
        self._handle.set_option("items", float(count))

    def set_bytes(self, count: float) -> None:
        """Says how many bytes one iteration handles."""
        self._handle.set_option("bytes", float(count))

    def set_flops(self, count: float) -> None:
        """Says how many floating-point operations one iteration does."""
        self._handle.set_option("flops", float(count))

    def set_counter(self, name: str, value: float) -> None:
        """Reports any other number. The result has its median over the workers."""
        self._handle.set_counter(name, value)

    def set_metric(
        self, name: str, value: float, better: Better | Literal["lower", "higher"], unit: str = ""
    ) -> None:
        """Sets a counter that gets a verdict, as the time does."""
        self._handle.set_metric(name, value, Better(better) is Better.higher, unit)

    def need_memory(self, count: float) -> None:
        """Skips the instance if the machine has fewer bytes free."""
        self._handle.set_option("memory", float(count))

    def one_input(self) -> None:
        """Has an op timed on this one input, even if the branch predictor learns it."""
        self._handle.set_option("one_input", True)

    def cold_cache(self) -> None:
        """Empties the CPU's caches, untimed, before each iteration."""
        self._handle.set_option("cold_cache", True)

    def require(self, ok: object, what: str) -> None:
        """Ends the case as `wrong` unless `ok` is true, even if the exception is caught."""
        if not ok:
            self._handle.conclude(errors.WRONG, what)
            raise errors.Wrong(what)

    def skip(self, why: str) -> NoReturn:
        """Ends the case as `skipped`."""
        self._handle.conclude(errors.SKIPPED, why)
        raise errors.Skipped(why)

    @overload
    def measure(self, body: Callable[[], object] | OpCall, /) -> None: ...

    @overload
    def measure(
        self, make_input: Callable[[], Input], body: Callable[[Input], object], /
    ) -> None: ...

    def measure(self, first: Any, second: Any = None, /) -> None:
        """Times `body()`, or an op call with its checks, or `body(make_input())`.

        Making and dropping inputs is untimed. Work that the body has only begun is finished inside
        the time: the coroutines, generators and arrays of JAX that it returns, the tasks, futures,
        threads and processes that it starts, and PyTorch's work on any GPU.
        """
        if isinstance(first, OpCall):
            self._handle.measure_call(first._call)
            return
        with closing(StrayHandles()) as handles:
            if second is None:
                self._measure_body(first, handles)
            else:
                self._measure_on_inputs(first, second, handles)

    def measure_manual(self, body: Callable[[], float]) -> None:
        """Measures with the body's own clock: it returns its time, in seconds."""
        while count := self._handle.next_slice():
            self._handle.report_time(1e9 * sum(body() for _ in range(count)), count)

    def _measure_body(self, body: Callable[[], object], handles: StrayHandles) -> None:
        next_slice = self._handle.next_slice
        if not (count := next_slice()):
            return
        first = FirstRun(body, handles)
        counts = chain([count - 1], iter(next_slice, 0))
        if first.needs_loop:
            return first.go_on_in_loop(repeat((), count) for count in counts)
        body = first.finishing_body()
        for count in counts:
            for _ in repeat(None, count):
                body()

    def _measure_on_inputs(
        self, make_input: Callable[[], Any], body: Callable[[Any], object], handles: StrayHandles
    ) -> None:
        batches = self._batches_of(make_input, handles)
        if (batch := next(batches, None)) is None:
            return
        first = FirstRun(body, handles, next(batch))
        rest = chain([batch], batches)
        if first.needs_loop:
            return first.go_on_in_loop(((item,) for item in batch) for batch in rest)
        body = first.finishing_body()
        for batch in rest:
            for item in batch:
                body(item)
            item = None  # The last input too is dropped while the clock is paused.

    def _batches_of(
        self, make_input: Callable[[], Any], handles: StrayHandles
    ) -> Iterator[Iterator[Any]]:
        """Makes each batch of inputs, and drops the one before, while the clock is paused."""
        handle = self._handle
        inputs: list[Any] = []
        while count := handle.next_slice():
            while count:
                handle.pause_clock()
                inputs.clear()
                end = time.perf_counter() + BATCH_SECONDS
                while not inputs or (
                    len(inputs) < min(count, MAX_BATCH) and time.perf_counter() < end
                ):
                    inputs.append(make_input())
                wait_for_devices(inputs)
                handles.forget()
                count -= len(inputs)
                handle.resume_clock()
                yield iter(inputs)
