"""The tarball and the wheel of scripts/build-portable need nothing but glibc 2.28."""

import re
import shutil
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
TARBALL = "benchdock-*.tar.gz"
WHEEL = "benchdock-*manylinux*.whl"
GLIBC = re.compile(r"ld-linux|lib(c|m|dl|rt|pthread|util)\.so")


def output(*words, **options):
    return subprocess.run(words, check=True, stdout=subprocess.PIPE, text=True, **options).stdout


def newest_glibc(file):
    found = re.findall(r"Name: GLIBC_([\d.]+)", output("readelf", "--version-info", file))
    return max((tuple(map(int, version.split("."))) for version in found), default=())


def test_the_versions_that_a_file_needs_are_found(tmp_path):
    source = "int puts(char const*); int main(void) { return puts(__func__); }"
    output("cc", "-xc", "-", "-o", tmp_path / "program", input=source)
    assert newest_glibc(tmp_path / "program") >= (2, 2)


@pytest.fixture(params=[TARBALL, WHEEL])
def unpacked(request, tmp_path):
    packages = list(ROOT.glob("dist/" + request.param))
    assert packages, f"dist/ has no {request.param}; run scripts/build-portable"
    newest = max(packages, key=lambda path: path.stat().st_mtime)
    shutil.unpack_archive(newest, tmp_path / "a b", "zip" if request.param == WHEEL else "gztar")
    return tmp_path / "a b"


def test_each_file_needs_only_old_symbols_and_bundled_libraries(unpacked):
    files = [
        file
        for file in unpacked.rglob("*")
        if file.is_file() and file.read_bytes()[:4] == b"\x7fELF"
    ]
    assert {"benchdock", "benchdock-worker", "accumulate_n.so"} <= {file.name for file in files}
    for file in files:
        assert newest_glibc(file) <= (2, 28), file
        assert str(ROOT) not in output("readelf", "--dynamic", file), file
        for name, path in re.findall(r"(\S+) => (.*)", output("ldd", file)):
            assert GLIBC.search(name) or path.startswith(str(unpacked)), (file, name, path)


def test_each_bundled_library_has_its_licence(unpacked):
    bundled = next(unpacked.glob("**/lib/benchdock/bundled"))
    lines = (bundled / "licences/index.tsv").read_text().splitlines()[1:]
    libraries_of = {line.split("\t")[0]: line.split("\t")[3].split() for line in lines}
    listed = {name for names in libraries_of.values() for name in names}
    assert listed == {file.name for file in bundled.glob("*.so*")}
    assert {"eigen", "libstdcxx", "chart.js"} <= libraries_of.keys()
    for package in libraries_of:
        assert any((bundled / "licences" / package).iterdir()), package


# The programs of a wheel can be run only once pip has set their modes.
@pytest.mark.parametrize("unpacked", [TARBALL], indirect=True)
def test_it_runs_a_bundled_plugin_and_builds_another(unpacked):
    program = next(unpacked.glob("*/bin/benchdock"))
    plain = {"PATH": "/usr/bin:/bin", "HOME": str(unpacked)}
    for selection in ("--filter=accumulate_n/add_n", f"--plugin={ROOT}/examples/my_sum.cpp"):
        output(program, "run", selection, "--time=5ms", "--set=size=128", env=plain)
