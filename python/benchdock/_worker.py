"""The script that makes an interpreter a worker. It imports the package that it lies in."""

import importlib.util
import io
import os
import sys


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


def main() -> int:
    is_on_path = sys.path[0].endswith("benchdock")
    import_package(sys.path.pop(0) if is_on_path else os.path.dirname(__file__))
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
