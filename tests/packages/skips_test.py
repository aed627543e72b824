"""CI fails on each kind of skip, unless a GPU is what is wanting."""

import subprocess
import sys
from pathlib import Path

import pytest

SCRIPT = Path(__file__).resolve().parents[2] / "scripts/check_skips.py"
SKIPPED = "[  SKIPPED ] A.B (0 ms)\n[  SKIPPED ] 1 test, listed below:"


@pytest.mark.parametrize(
    ("program", "output", "fails"),
    [
        ("host/a", "[  PASSED  ] 1 test.\n3 ok, 1 skipped", False),
        ("host/a", f"needs zsh\n{SKIPPED}", True),
        ("host/a", "Ran 3 tests in 1s\n\nOK (skipped=1)", True),
        ("host/a", "4 passed, 2 skipped in 0.31s", True),
        ("host/a", "skipped: needs chromium", True),
        ("gpu/gpu_test", f"built without the CUDA toolkit\n{SKIPPED}", False),
        ("sdk/a", f"needs nvcc\n{SKIPPED}", False),
    ],
)
def test_a_skip_fails_unless_it_needs_a_gpu(tmp_path, program, output, fails):
    log = tmp_path / "LastTest.log"
    log.write_text(
        f'1/2 Testing: First\nCommand: "/b/tests/gpu/gpu_test"\n{SKIPPED}\n'
        f'2/2 Testing: Second\nCommand: "/b/tests/{program}" "--flag"\n{output}\n'
    )
    done = subprocess.run([sys.executable, SCRIPT, log], capture_output=True, text=True)
    assert (done.returncode, "Second" in done.stdout) == (int(fails), fails)


def test_a_log_without_tests_fails(tmp_path):
    log = tmp_path / "LastTest.log"
    log.write_text("Start testing: today\nEnd testing: today\n")
    done = subprocess.run([sys.executable, SCRIPT, log], capture_output=True, text=True)
    assert (done.returncode, done.stdout) == (1, "a log holds no test at all\n")
