"""Finds plugins for `call`, and imports those that are written in Python."""

import os
import sys
from importlib.machinery import FileFinder, ModuleSpec, PathFinder, SourceFileLoader
from types import ModuleType

from benchdock import _runtime
from benchdock.errors import Error, InputError

#: A trace takes a folder that is listed under this ending for an index, and not for an input.
INDEX_ENDING = "//."

is_worker = False
_files: dict[str, bytes] = {}
_seen_modules: set[str] = set(sys.modules)


def load_plugin(plugin: str | os.PathLike[str]) -> None:
    """Makes a plugin's ops and implementations known to `call`.

    It takes what `--plugin` does: a name, a file, a source to compile, or a folder. The plugins
    run in this process and are never unloaded, so a failure of any of them raises.
    """
    from benchdock import _engine

    found = _engine.find_plugins(os.fsencode(plugin))
    for name, path in found:
        if _files.setdefault(name, path) != path:
            raise InputError(
                f"the plugin {name} is loaded already, from {os.fsdecode(_files[name])}"
            )
    for name, _ in found:
        _runtime.load_plugin(name)


def find(name: str) -> bytes:
    from benchdock import _engine

    if name not in _files:
        _files[name] = _engine.find_plugin(name)
    return _files[name]


def load(raw_path: bytes, name: str, registrar: _runtime.Registrar) -> None:
    """A revision's worker starts among its own files, which so win over an installed copy."""
    from benchdock.plugin import Plugin

    path = os.fsdecode(raw_path)
    here = [os.getcwd(), os.path.abspath("src")] if is_worker else []
    for folder in filter(os.path.isdir, reversed([os.path.dirname(path), *here])):
        sys.path.insert(len(sys.path) if _hides_a_package(folder) else 0, folder)
    module = ModuleType(f"benchdock_plugin_{name}")
    os.environ[_variable_for(module.__name__)] = path
    module.__file__ = path
    sys.modules[module.__name__] = module
    with open(path, "rb") as file:
        code = compile(file.read(), path, "exec", dont_inherit=True)
    exec(code, vars(module))
    for declared in vars(module).values():
        if isinstance(declared, Plugin) and declared.name == name:
            declared.register(registrar)
            return note_modules()
    raise Error(f"once it has run, it has no benchdock.Plugin named {name}")


def mark_listings_of_imports() -> None:
    """A new file beside a module would otherwise count as a change to all that imports it."""
    fill_cache = getattr(FileFinder, "_fill_cache", None)

    def fill_marked(finder: FileFinder) -> None:
        path = finder.path
        finder.path = (path or os.getcwd()) + INDEX_ENDING
        try:
            fill_cache(finder)  # type: ignore[misc]
        finally:
            finder.path = path

    FileFinder._fill_cache = fill_marked  # type: ignore[attr-defined]


def _variable_for(module: str) -> str:
    return f"BENCHDOCK_FILE_OF_{module}"


class _TidyLoader(SourceFileLoader):
    def set_data(self, *arguments: object, **keywords: object) -> None:
        """Leaves no cache of bytecode beside the plugin."""


class PluginFinder:
    """Lets a child that `multiprocessing` has spawned import its parent's plugins, and so unpickle
    their functions."""

    @staticmethod
    def find_spec(name: str, *others: object) -> ModuleSpec | None:
        from importlib.util import spec_from_file_location

        path = os.environ.get(_variable_for(name))
        return spec_from_file_location(name, path, loader=_TidyLoader(name, path)) if path else None


def _hides_a_package(folder: str) -> bool:
    """Candidates are often named after a library, as torch.py is. They must not stand in for it."""
    elsewhere = [place for place in sys.path if place != folder]
    for entry in os.scandir(folder + INDEX_ENDING):
        stem, suffix = os.path.splitext(entry.name)
        if suffix == ".py" and entry.is_file() and PathFinder.find_spec(stem, elsewhere):
            with open(entry, "rb") as file:
                if b"Plugin(" in file.read():
                    return True
    return False


def note_modules() -> None:
    """Tells the supervisor of the user's own modules, as opposed to those that are installed."""
    installed = (os.path.dirname(os.__file__) + os.sep, os.path.dirname(__file__) + os.sep)
    for name in sys.modules.keys() - _seen_modules:
        _seen_modules.add(name)
        # Not getattr, which makes a lazy module import itself.
        module = sys.modules.get(name)
        path = (
            object.__getattribute__(module, "__dict__").get("__file__")
            if isinstance(module, ModuleType)
            else None
        )
        if not isinstance(path, str) or path.startswith(installed) or "-packages" + os.sep in path:
            continue
        if os.path.isfile(path):
            _runtime.note_file(os.fsencode(os.path.abspath(path)))
