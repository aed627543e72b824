"""Declares a plugin: its cases, its ops, and its implementations of any op."""

import os
import sys
from collections.abc import Callable, Iterable, Mapping
from functools import partial
from typing import Any, TypeVar

from benchdock import _loading, _runtime
from benchdock._declarations import PARAM_PATH, PARAM_VARIANTS, Case, Param, summary_of
from benchdock.errors import Error
from benchdock.op import Op, OpRecord
from benchdock.state import State

Function = TypeVar("Function", bound=Callable[..., Any])
Prepare = Callable[[_runtime.CallView], Callable[[], Any]]


class Plugin:
    """Assign one to a variable at the top level of a file, with its name and version written out.

    benchdock reads those two from the text, so it imports the file only once it is selected. A
    worker runs many instances unless `reuse_workers` is false, so an import is paid for seldom.
    An op is named `plugin.op`, or just `op` if it is one of this plugin.
    """

    def __init__(
        self, name: str, version: str, doc: str = "", *, reuse_workers: bool = True
    ) -> None:
        self.name = name
        self.version = version
        self._options = {
            "doc": doc,
            "reuse_workers": reuse_workers,
            "compiler": f"Python {sys.version.split()[0]}",
        }
        self._cases: list[Case] = []
        self._ops: list[OpRecord] = []
        self._impls: list[tuple[str, str, Prepare]] = []

    def case(
        self,
        name: str,
        *,
        params: Mapping[str, Iterable[Any]] | None = None,
        variants: Mapping[str, Iterable[Any]] | None = None,
        implementations: str | None = None,
        points: Iterable[Iterable[Any]] | None = None,
        tags: str | Iterable[str] = (),
    ) -> Callable[[Function], Function]:
        """Decorates `function(state, **parameters)`, which sets up, measures once, and checks.

        `params` are swept, and the values of the one parameter in `variants` are ranked against
        the first. `implementations` names an op whose implementations are the variants instead.
        `points` are the combinations of the first parameters that run by default. A parameter
        whose values are `pathlib.Path`s takes any path, from the manifest's folder. `tags` are for
        `--tag` and `--exclude-tag`.
        """
        declared = [_param(key, values) for key, values in (params or {}).items()]
        declared += [
            _param(key, values, PARAM_VARIANTS) for key, values in (variants or {}).items()
        ]

        def add(function: Function) -> Function:
            def run(handle: _runtime.StateHandle) -> None:
                function(State(handle), **{p.name: _value_of(p, handle) for p in declared})
                _loading.note_modules()

            listed = None if points is None else [_as_list(point) for point in points]
            doc = summary_of(function)
            self._cases.append(
                Case(name, doc, declared, implementations, listed, _as_list(tags), run)
            )
            return function

        return add

    def op(
        self,
        name: str,
        *,
        outputs: Iterable[str] | Mapping[str, type] = ("result",),
        rtol: float = 0,
        atol: float = 0,
        deterministic: bool = False,
    ) -> Callable[[Callable[..., Any]], Op]:
        """Decorates the reference of a new op, and gives an `Op` to add trials to.

        An argument is a tensor, unless its annotation or its default is a bool, int, float, str
        or a list. An output is a tensor, unless `outputs` maps its name to such a type. An answer
        must be within `atol + rtol * abs(expected)` of the reference's, unless the op has a rule.
        """

        def add(reference: Callable[..., Any]) -> Op:
            own_name = name.removeprefix(self.name + ".")
            record = OpRecord(self.name, own_name, reference, outputs, rtol, atol, deterministic)
            self._ops.append(record)
            self.impl(name, "reference")(reference)
            return Op(record)

        return add

    def impl(
        self,
        op: str,
        name: str,
        *,
        arrays: Callable[[Any], Any] | None = None,
        prepares: bool = False,
    ) -> Callable[[Function], Function]:
        """Decorates an implementation of an op of any plugin, native or not.

        The function takes, by name, those of the op's arguments that it lists, and `threads` if it
        lists that. It returns the output, or a tuple or dict of several. Tensors are NumPy arrays
        that share the caller's memory, and must not be kept; `arrays`, such as `torch.from_dlpack`,
        converts them. With `prepares`, the function is untimed, and returns the function to time.
        That takes no arguments, and must read the tensors each time, as their elements change.
        """

        def add(function: Function) -> Function:
            self._impls.append((op, name, partial(_bind, function, arrays, prepares)))
            return function

        return add

    def register(self, registrar: _runtime.Registrar) -> None:
        """Hands all the declarations to the worker runtime, which calls this."""
        for key, value in self._options.items():
            registrar.set_option(key, value)
        for record in self._ops:
            registrar.add_op(record)
            if record.deterministic:
                registrar.set_option("deterministic", record.name)
        for impl in self._impls:
            registrar.add_impl(*impl)
        for case in self._cases:
            registrar.add_case(case)


def _as_list(values: Any) -> list[Any]:
    listed = [values] if isinstance(values, str | int | float | os.PathLike) else values
    return [_plain(value) for value in listed]


def _plain(value: Any) -> Any:
    if isinstance(value, os.PathLike):
        return os.fspath(value)
    return value.item() if hasattr(value, "item") else value


def _param(name: str, values: Any, flags: int = 0) -> Param:
    given = [values] if isinstance(values, str | int | float | os.PathLike) else list(values)
    is_path = any(isinstance(value, os.PathLike) for value in given)
    return Param(name, _as_list(given), flags | PARAM_PATH * is_path)


def _value_of(param: Param, handle: _runtime.StateHandle) -> Any:
    value = handle.parameter(param.name)
    if not param.flags & PARAM_PATH:
        return value
    from pathlib import Path

    return Path(value)


def _bind(
    function: Callable[..., Any],
    convert: Callable[[Any], Any] | None,
    prepares: bool,
    call: _runtime.CallView,
) -> Callable[[], Any]:
    """Does, untimed, all that need not be done for each call."""
    from benchdock._signatures import arguments_for

    arguments = arguments_for(function, call.arguments(), threads=call.threads())
    if convert is None and not _loading.is_worker:
        from benchdock import _arrays

        # A worker checks its inputs afterwards. Elsewhere they are the caller's own.
        _arrays.map_arrays(_arrays.read_only, arguments)
    if convert is not None:
        from benchdock._arrays import map_arrays, shares_memory

        pairs: list[tuple[Any, Any]] = []

        def convert_and_note(array: Any) -> Any:
            pairs.append((array, convert(array)))
            return pairs[-1][1]

        converted = map_arrays(convert_and_note, arguments)
        # A copy would go stale when the elements change, so it has to be made in each call.
        if not all(shares_memory(*pair) for pair in pairs):
            if prepares:
                raise Error(
                    "`arrays` makes copies here, so convert them in the function that is timed"
                )
            return lambda: function(**map_arrays(convert, arguments))
        arguments = converted
    if prepares:
        prepared: Callable[[], Any] = function(**arguments)
        return prepared
    return partial(function, **arguments)
