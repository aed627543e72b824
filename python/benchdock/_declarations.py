"""The records that the native module registers, with the numbers of abi.h."""

from collections.abc import Callable
from typing import Any, NamedTuple

from benchdock import _runtime

BOOLEAN, INTEGER, REAL, TEXT, TENSOR = 1, 2, 3, 4, 5
SLOT_LIST, SLOT_OPTIONAL = 1, 2
PARAM_VARIANTS, PARAM_PATH = 1, 4


class Param(NamedTuple):
    name: str
    values: list[Any]
    flags: int = 0


class Case(NamedTuple):
    name: str
    doc: str
    params: list[Param]
    op: str | None
    points: list[list[Any]] | None
    tags: list[str]
    run: Callable[[_runtime.StateHandle], None]


class Slot(NamedTuple):
    name: str
    kind: int
    flags: int = 0
    default: Any = None
    doc: str = ""


def summary_of(function: object) -> str:
    """Returns the first paragraph of a docstring, as one line."""
    return " ".join((function.__doc__ or "").strip().split("\n\n")[0].split())
