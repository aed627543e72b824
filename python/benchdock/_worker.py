"""The script that makes an interpreter a worker. It imports the package that it lies in."""

import importlib.util
import io
import os
import sys


def main() -> int:
    package = sys.path.pop(0) if sys.path[0].endswith("benchdock") else os.path.dirname(__file__)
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
    from benchdock import _loading, _runtime

    _loading.is_worker = True
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(line_buffering=True)
    arguments = sys.argv[1:]
    del sys.argv[1:]  # Some libraries read them when they are imported.
    return _runtime.serve(arguments)


if __name__ == "__main__":
    sys.exit(main())
