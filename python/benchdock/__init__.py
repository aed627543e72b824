"""Is this faster, and is it still right?

`call` runs an op on arrays. `run`, `check`, `tune`, `compare`, `bisect` and `history` do what the
commands of those names do, and return `Results`. `Plugin` declares cases, ops and implementations
in Python.
"""

from typing import TYPE_CHECKING

from benchdock import _loading, _paths, _runtime
from benchdock._loading import load_plugin
from benchdock._runtime import call
from benchdock.errors import Error, InputError, RunError, Skipped, Wrong, refuse, require, skip
from benchdock.op import Op
from benchdock.plugin import Plugin
from benchdock.state import Better, OpCall, State

if TYPE_CHECKING:
    from benchdock.progress import Progress
    from benchdock.results import Results
    from benchdock.running import bisect, check, compare, history, load, run, tune

__version__: str = _paths.VERSION
#: The folder with the program, the bundled plugins and the SDK; give it as CMAKE_PREFIX_PATH.
PREFIX: str = _paths.PREFIX

__all__ = [
    "PREFIX", "Better", "Error", "InputError", "Op", "OpCall", "Plugin", "Progress", "Results",
    "RunError", "Skipped", "State", "Wrong", "bisect", "call", "check", "compare", "history",
    "load", "load_plugin", "refuse", "require", "run", "skip", "tune",
]  # fmt: skip

_runtime.install(_loading.load, _loading.find)


def __getattr__(name: str) -> object:
    """Imports the engine only on demand, so that a worker starts sooner and loads no library."""
    if name not in __all__:
        raise AttributeError(f"module 'benchdock' has no attribute {name!r}")
    from benchdock import running

    return getattr(running, name)


def __dir__() -> list[str]:
    return __all__
