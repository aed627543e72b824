"""Plugins from other compilers, standard libraries and languages, in one host."""

import shutil
import unittest
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from product import SOURCE, Document, ProductTest, execute

HERE = Path(__file__).parent / "boundary"
STRICT = ["-O1", "-Wall", "-Wextra", "-Wpedantic", "-Werror", "-shared", "-fPIC"]
CLANG = shutil.which("clang++-19") or shutil.which("clang++")
TOOLCHAINS = {
    "gcc": ["g++"],
    "old_strings": ["g++", "-D_GLIBCXX_USE_CXX11_ABI=0"],
    "no_exceptions": ["g++", "-fno-exceptions", "-fno-rtti"],
    "libcxx": [CLANG or "clang++", "-stdlib=libc++"],
}


class BoundaryTest(ProductTest):
    def run_plugins(self, *words: str) -> dict[str, Document]:
        plugins = [word for path in self.folder.glob("*.so") for word in ("--plugin", str(path))]
        settings = ["--time", "10ms", "--processes", "2", "--fail-on", "slower"]
        self.benchdock("run", *plugins, *settings, *words, "--out", "out.json")
        return {row["id"]: row for row in self.load("out.json")["results"]}

    def build_first_release(self) -> None:
        execute("gcc", "-std=c11", *STRICT, HERE / "first_release.c", "-o", "c.so", cwd=self.folder)

    def build_guest(self, name: str) -> None:
        flags = ["-std=c++17", *STRICT, f"-I{SOURCE}/sdk/include", f'-DGUEST_NAME="{name}"']
        execute(*TOOLCHAINS[name], *flags, HERE / "guest.cpp", "-o", f"{name}.so", cwd=self.folder)

    def test_a_plugin_built_from_the_first_header_still_runs(self) -> None:
        self.build_first_release()
        rows = self.run_plugins()
        self.assertEqual(rows["first_release/call/impl:reference"]["status"], "ok")
        claimed = rows["first_release/claim/nanoseconds:250"]
        self.assertAlmostEqual(claimed["time_ns"]["estimate"], 250)
        self.assertAlmostEqual(claimed["ns_per_item"], 1)
        self.assertEqual((claimed["clock"], claimed["counters"]), ("manual", {"answer": 42}))

    @unittest.skipUnless(CLANG and list(Path("/usr/lib").glob("*/libc++.so")), "no clang or libc++")
    def test_every_toolchain_runs_in_workers_and_in_one_process(self) -> None:
        self.build_first_release()
        with ThreadPoolExecutor(2) as pool:
            list(pool.map(self.build_guest, TOOLCHAINS))
        for rows in (self.run_plugins(), self.run_plugins("--in-process")):
            for name in TOOLCHAINS:
                self.assertEqual(rows[f"first_release/call/impl:{name}"]["status"], "ok")
                cases = {row["case"]: row for row in rows.values()}
                self.assertEqual(cases[f"{name}/ok"]["status"], "ok")
                for status in ("wrong", "skipped", "error"):
                    self.assertEqual(cases[f"{name}/{status}"]["status"], status)
                    self.assertIn("keeps_in_its_own_buffer", cases[f"{name}/{status}"]["message"])

    @unittest.skipUnless(shutil.which("rustc"), "no rustc")
    def test_the_rust_example_runs(self) -> None:
        flags = ["--edition", "2021", "--crate-type", "cdylib", "-O", "-Dwarnings"]
        source = SOURCE / "examples/rust/collatz.rs"
        execute("rustc", *flags, source, "-o", self.folder / "collatz.so")
        self.assertEqual(self.run_plugins()["collatz/steps"]["status"], "ok")
        self.benchdock("validate", "collatz.so")


if __name__ == "__main__":
    unittest.main()
