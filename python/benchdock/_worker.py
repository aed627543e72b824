"""The script that makes an interpreter a worker. It imports the package that it lies in."""

import importlib.util
import io
import os
import sys
from importlib.machinery import PathFinder


def import_package(package: str) -> None:
    spec = importlib.util.spec_from_file_location("benchdock", os.path.join(package, "__init__.py"))
    assert spec is not None and spec.loader is not None
    sys.modules["benchdock"] = importlib.util.module_from_spec(spec)
    try:
        spec.loader.exec_module(sys.modules["benchdock"])
    except ImportError as error:
        sys.exit(
            f"{sys.executable} cannot import the benchdock in {package} ({error}). Install "
            "benchdock with that interpreter's pip, or name another in BENCHDOCK_PYTHON"
        )


def places_of(module: str) -> list[str]:
    """Returns the file of a module, or the folders of a package. It imports neither."""
    parts = module.split(".")
    spec = importlib.util.find_spec(parts[0])
    for count in range(2, len(parts) + 1):
        if spec is None or spec.submodule_search_locations is None:
            return []
        spec = PathFinder.find_spec(parts[count - 1], list(spec.submodule_search_locations))
    if spec is None:
        return []
    return list(spec.submodule_search_locations or filter(None, [spec.origin]))


def list_plugins() -> None:
    """Prints where the installed packages have their plugins."""
    from importlib.metadata import entry_points

    for entry in sorted(entry_points(group="benchdock.plugins"), key=lambda entry: entry.name):
        for place in places_of(entry.value.partition(":")[0].strip()):
            sys.stdout.buffer.write(os.fsencode(place) + b"\n")


def main() -> int:
    is_on_path = sys.path[0].endswith("benchdock")
    package = sys.path.pop(0) if is_on_path else os.path.dirname(__file__)
    if sys.argv[1:] == ["--list-plugins"]:
        list_plugins()
        return 0
    import_package(package)
    from benchdock import _loading, _runtime

    _loading.is_worker = True
    _loading.mark_listings_of_imports()
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(line_buffering=True)
    arguments = sys.argv[1:]
    del sys.argv[1:]  # Some libraries read them when they are imported.
    return _runtime.serve(arguments)


if __name__ == "__main__":
    sys.exit(main())
elif __name__ == "__mp_main__":  # In a child that `multiprocessing` has spawned.
    import_package(os.path.dirname(__file__))
    from benchdock._loading import PluginFinder

    sys.meta_path.append(PluginFinder)
