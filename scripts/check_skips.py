"""check_skips.py LOG...: fails if CTest's logs show a test that was skipped for want of anything
but a GPU or its toolkit. The skip may be one test within a script."""

import re
import sys
from pathlib import Path

# These are how GoogleTest, unittest, pytest and tests/support/product.py tell of a skip.
SKIP = re.compile(
    r"^\[  SKIPPED \] \D.*|^OK \(skipped=\d+\)$|^(\d+ passed, )?\d+ skipped\b.* in [\d.]+s.*"
    r"|^skipped: .*",
    re.MULTILINE,
)
NEEDS_A_GPU = re.compile(r'^Command: "[^"]*/tests/gpu/|^needs nvcc$', re.MULTILINE)


def unwanted_skips(log: str) -> list[str]:
    parts = re.split(r"^\d+/\d+ Testing: (.*)$", log, flags=re.MULTILINE)
    if len(parts) == 1:
        return ["a log holds no test at all"]
    return [
        f"{name}: {found[0]}"
        for name, output in zip(parts[1::2], parts[2::2], strict=True)
        if (found := SKIP.search(output)) and not NEEDS_A_GPU.search(output)
    ]


def main() -> int:
    logs = (Path(name).read_text(errors="replace") for name in sys.argv[1:])
    skips = [skip for log in logs for skip in unwanted_skips(log)]
    print("\n".join(skips) or "no test was skipped, but for those that need a GPU")
    return 1 if skips else 0


if __name__ == "__main__":
    sys.exit(main())
