"""The `benchdock` command of a wheel, which has its workers use this interpreter."""

import os
import signal
import sys

from benchdock import _paths


def main() -> None:
    os.environ.setdefault("BENCHDOCK_PYTHON", sys.executable)
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    program = os.path.join(_paths.PREFIX, "bin", "benchdock")
    os.execv(program, [program, *sys.argv[1:]])


if __name__ == "__main__":
    main()
