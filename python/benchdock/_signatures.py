"""Reads what a function takes, for ops and their implementations."""

import inspect
import types
import typing
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from benchdock import _declarations as abi
from benchdock.errors import Error

KINDS = {bool: abi.BOOLEAN, int: abi.INTEGER, float: abi.REAL, str: abi.TEXT}


def slot_for(name: str, annotation: Any, default: Any = inspect.Parameter.empty) -> abi.Slot:
    flags = abi.SLOT_OPTIONAL if default is None else 0
    if default is inspect.Parameter.empty:
        default = None
    if typing.get_origin(annotation) in (typing.Union, types.UnionType):
        annotation = next(part for part in typing.get_args(annotation) if part is not type(None))
    if annotation is inspect.Parameter.empty:
        annotation = type(default)
    if (typing.get_origin(annotation) or annotation) in (list, tuple, Sequence):
        flags |= abi.SLOT_LIST
        annotation = (typing.get_args(annotation) or [type((default or [None])[0])])[0]
    return abi.Slot(name, KINDS.get(annotation, abi.TENSOR), flags, default)


def argument_slots(function: Callable[..., Any]) -> list[abi.Slot]:
    parameters = inspect.signature(function, eval_str=True).parameters.values()
    return [slot_for(each.name, each.annotation, each.default) for each in parameters]


def arguments_for(
    function: Callable[..., Any], given: Mapping[str, Any], **offered: Any
) -> dict[str, Any]:
    """Returns what the function lists of `given` and `offered`. `**rest` takes all of `given`."""
    chosen: dict[str, Any] = {}
    for name, parameter in inspect.signature(function).parameters.items():
        if parameter.kind is parameter.VAR_KEYWORD:
            chosen |= given
        elif name in given or name in offered:
            chosen[name] = given[name] if name in given else offered[name]
        elif (
            parameter.default is parameter.empty and parameter.kind is not parameter.VAR_POSITIONAL
        ):
            raise Error(f"the function takes {name}, but the op has only {', '.join(given)}")
    return chosen
