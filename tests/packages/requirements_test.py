"""Configuring with a library that is too old says what to do."""

import subprocess
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]


def test_an_old_library_is_named_with_the_version_that_is_needed(tmp_path):
    (tmp_path / "hwy-config.cmake").write_text("set(hwy_VERSION 0.16.0)")
    options = [f"-Dhwy_DIR={tmp_path}", "-DBENCHDOCK_BUILD_HOST=OFF", "-DBENCHDOCK_CUDA=OFF"]
    done = subprocess.run(
        ["cmake", "-S", ROOT, "-B", tmp_path / "build", *options], capture_output=True, text=True
    )
    assert done.returncode != 0
    assert "needs hwy 1.0.3 or later, and found 0.16.0" in " ".join(done.stderr.split())
