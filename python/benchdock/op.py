"""An op that is declared in Python: its trials, and the rule that judges its implementations."""

from collections.abc import Callable, Iterable, Mapping
from functools import partial
from typing import Any, TypeVar

from benchdock import _runtime
from benchdock._declarations import summary_of
from benchdock.errors import Error, require

Function = TypeVar("Function", bound=Callable[..., Any])
MakeTrial = Callable[[Any, _runtime.CallView | None], Mapping[str, Any]]


class OpRecord:
    """What the native module registers, and calls back."""

    def __init__(
        self,
        plugin: str,
        name: str,
        reference: Callable[..., Any],
        outputs: Iterable[str] | Mapping[str, type],
        rtol: float,
        atol: float,
        deterministic: bool,
    ) -> None:
        from benchdock._signatures import argument_slots, slot_for

        if not isinstance(outputs, Mapping):
            outputs = dict.fromkeys([outputs] if isinstance(outputs, str) else outputs, object)
        self.name = name
        self.full_name = f"{plugin}.{name}"
        self.doc = summary_of(reference)
        self.reference = reference
        self.arguments = argument_slots(reference)
        self.outputs = [slot_for(key, kind) for key, kind in outputs.items()]
        self.tolerance = (rtol, atol)
        self.deterministic = deterministic
        self.trials: list[MakeTrial] = []
        self.validator: Callable[..., Any] | None = None
        self.rule: Callable[..., Any] | None = None

    def make_trial(
        self, index: int, seed: int, like: _runtime.CallView | None
    ) -> dict[str, Any] | None:
        from benchdock._hard_draws import generator_for

        if index >= len(self.trials):
            return None
        return dict(self.trials[index](generator_for(seed), like))

    def validate(self, call: _runtime.CallView) -> None:
        from benchdock._signatures import arguments_for

        assert self.validator is not None
        self.validator(**arguments_for(self.validator, call.arguments()))

    def verify(self, call: _runtime.CallView) -> None:
        from benchdock._signatures import arguments_for

        if self.rule is not None:
            verdict = self.rule(**arguments_for(self.rule, call.arguments() | call.outputs()))
            return require(verdict is None or verdict, "the op's rule does not hold")
        # Through the worker runtime, so that a slow reference's answers are shared.
        reference = _runtime.OpenCall(self.full_name, "reference")
        for name, value in call.arguments().items():
            reference.set(name, value)
        reference.run()
        found = call.outputs()
        for name, expected in reference.outputs().items():
            _require_close(name, expected, found[name], *self.tolerance)


class Op:
    """What `Plugin.op` gives. Calling it calls the reference."""

    def __init__(self, record: OpRecord) -> None:
        self._record = record

    def __call__(self, *arguments: Any, **named: Any) -> Any:
        return self._record.reference(*arguments, **named)

    def trials(self, count: int = 1) -> Callable[[Function], Function]:
        """Decorates `make(random, index)`, which returns a dict of arguments to check on.

        `random` is a NumPy generator. An op needs at least one trial; include the hard inputs.
        """

        def add(make: Function) -> Function:
            def make_one(index: int, random: Any, _like: object) -> Any:
                return make(random, index)

            self._record.trials += [partial(make_one, index) for index in range(count)]
            return make

        return add

    def values(self, arguments: str | Iterable[str], low: float, high: float) -> "Op":
        """Declares that values in this range are fair for those tensors, at every timed shape."""

        def draw(random: Any, like: Any) -> Any:
            if like.dtype.kind in "iub":
                return random.uniform(low, high + 1, like.shape) // 1
            return random.uniform(low, high, like.shape)

        return self._add_values(arguments, draw)

    def magnitudes(self, arguments: str | Iterable[str], smallest: float, largest: float) -> "Op":
        """Like `values`, for both signs and all magnitudes between two positive numbers."""

        def draw(random: Any, like: Any) -> Any:
            sizes = smallest * (largest / smallest) ** random.random(like.shape)
            return random.choice([-1, 1], like.shape) * sizes

        return self._add_values(arguments, draw)

    def validate(self, function: Function) -> Function:
        """Decorates a function that takes arguments by name, and calls `refuse` on bad ones."""
        self._record.validator = function
        return function

    def rule(self, function: Function) -> Function:
        """Decorates a function that takes arguments and outputs by name, and calls `require`."""
        self._record.rule = function
        return function

    def _add_values(self, arguments: str | Iterable[str], draw: Callable[[Any, Any], Any]) -> "Op":
        names = [arguments] if isinstance(arguments, str) else list(arguments)
        if unknown := set(names) - {slot.name for slot in self._record.arguments}:
            raise Error(f"{self._record.full_name} has no argument {min(unknown)}")

        def make(random: Any, like: _runtime.CallView | None) -> dict[str, Any]:
            import numpy as np

            from benchdock._arrays import map_arrays

            def redraw(array: Any) -> Any:
                drawn = draw(random, array)
                if array.dtype.kind in "iu":
                    limits = np.iinfo(array.dtype)
                    drawn = np.clip(drawn, limits.min, np.nextafter(limits.max + 1.0, 0))
                return np.asarray(drawn).astype(array.dtype)

            timed = {} if like is None else like.arguments()
            return {
                key: map_arrays(redraw, value) if key in names else value
                for key, value in timed.items()
            }

        self._record.trials.append(make)
        return self


def _require_close(name: str, expected: Any, found: Any, rtol: float, atol: float) -> None:
    """Words a mismatch as the C++ SDK does."""
    import numpy as np

    if isinstance(expected, list):
        require(len(expected) == len(found), f"{name}: its length is not the reference's")
        for index, pair in enumerate(zip(expected, found, strict=True)):
            _require_close(f"{name} {index}", *pair, rtol, atol)
        return
    expected, found = np.asarray(expected), np.asarray(found)
    require(
        (expected.dtype, expected.shape) == (found.dtype, found.shape),
        f"{name}: expected {expected.dtype} of shape {expected.shape}, "
        f"found {found.dtype} of shape {found.shape}",
    )
    if expected.dtype.kind in "fV":
        close = np.isclose(found.astype(float), expected.astype(float), rtol, atol, equal_nan=True)
    else:
        close = np.asarray(found == expected)
    if not close.all():
        place = np.unravel_index(close.argmin(), close.shape)
        where = str([int(index) for index in place]) if place else ""
        require(False, f"{name}{where}: expected {expected[place]}, found {found[place]}")
