"""From a package, an installed copy or a git URL to a ranked result, as a new user gets there."""

import shutil
import tempfile
import unittest
from pathlib import Path

from product import BUILD, SOURCE, Document, ProductTest, execute

QUICKLY = ["--time", "10ms", "--processes", "2", "--out", "out.json"]
SORTING = SOURCE / "examples/sorting.cpp"


class UserTest(ProductTest):
    def results(self, program: Path, *words: str | Path) -> list[Document]:
        execute(program, "run", *words, *QUICKLY, cwd=self.folder)
        return list(self.load("out.json")["results"])

    def assert_ranked(self, results: list[Document]) -> None:
        self.assertEqual({row["status"] for row in results}, {"ok"})
        self.assertLessEqual({1, 2}, {row["rank"] for row in results})
        self.assertTrue(self.load("out.json")["context"]["plugins"][0]["optimised"])


class InstalledTest(UserTest):
    prefix: Path
    program: Path

    @classmethod
    def setUpClass(cls) -> None:
        folder = Path(tempfile.mkdtemp(prefix="benchdock-test-"))
        cls.addClassCleanup(shutil.rmtree, folder)
        execute("cmake", "--install", BUILD, "--prefix", folder / "first")
        cls.prefix = (folder / "first").rename(folder / "moved")
        cls.program = cls.prefix / "bin/benchdock"

    def build(self, project: Path) -> None:
        execute("cmake", "-B", "build", f"-DCMAKE_PREFIX_PATH={self.prefix}", cwd=project)
        execute("cmake", "--build", "build", cwd=project)

    def new_project(self, *words: str) -> list[Document]:
        execute(self.program, "new", "my-first", *words, cwd=self.folder)
        self.build(self.folder / "my-first")
        execute("ctest", "--test-dir", "my-first/build", "--no-tests=error", cwd=self.folder)
        execute(self.program, "validate", "my-first/build/my-first.so", cwd=self.folder)
        return self.results(self.program, "my-first/benchmarks.yaml")

    def test_a_new_cpp_project_runs_at_once(self) -> None:
        self.assert_ranked(self.new_project())

    def test_a_new_c_project_runs_at_once_and_its_ctest_catches_a_wrong_answer(self) -> None:
        self.assert_ranked(self.new_project("--language", "c"))
        source = self.folder / "my-first/my-first.c"
        source.write_text(source.read_text().replace("++bits", "bits += 2"))
        self.build(source.parent)
        failed = execute("ctest", "--output-on-failure", cwd=source.parent / "build", code=8)
        self.assertIn("wrong: each byte has three set bits", failed.stdout)

    @unittest.skipUnless(shutil.which("nvcc"), "no nvcc")
    def test_a_new_cuda_project_runs_or_finds_no_gpu(self) -> None:
        results = self.new_project("--language", "cuda")
        if not all(row["message"].startswith("no GPU") for row in results):
            self.assert_ranked(results)

    def test_new_overwrites_nothing_and_refuses_a_bad_name(self) -> None:
        mine = self.write("taken/README.md", "mine")
        self.assertIn("taken/README.md", self.benchdock("new", "taken", code=2).stderr)
        for words in (["a b"], ["../up"], ["test"], ["x" * 64], ["fine", "--language", "go"]):
            self.benchdock("new", *words, code=2)
        self.assertEqual(sorted(self.folder.rglob("*")), [mine.parent, mine])
        self.assertEqual(mine.read_text(), "mine")

    @unittest.skipUnless(shutil.which("pkg-config"), "no pkg-config")
    def test_pkg_config_gives_all_that_a_compiler_needs(self) -> None:
        env = {"PKG_CONFIG_PATH": f"{self.prefix}/lib/pkgconfig"}
        flags = execute("pkg-config", "--cflags", "--libs", "benchdock", env=env).stdout.split()
        execute("c++", "-O1", "-shared", SORTING, *flags, "-o", self.folder / "sorting.so")
        self.assert_ranked(self.results(self.program, "--plugin", "./sorting.so", "--set=size=10"))

    @unittest.skipUnless(Path("/usr/include/benchmark").is_dir(), "no libbenchmark")
    def test_the_google_benchmark_bridge_is_installed_and_needs_no_main(self) -> None:
        self.write(
            "old.cpp",
            "#include <benchmark/benchmark.h>\n"
            "static void BM_x(benchmark::State& state) { while (state.KeepRunning()) {} }\n"
            "BENCHMARK(BM_x)->Arg(1024)->Threads(2);\n",
        )
        self.write(
            "CMakeLists.txt",
            "cmake_minimum_required(VERSION 3.22)\nproject(old CXX)\nfind_package(benchdock)\n"
            "benchdock_add_plugin(old GOOGLE_BENCHMARK SOURCES old.cpp)\n",
        )
        self.build(self.folder)
        (row,) = self.results(self.program, "--plugin", "build/old.so")
        self.assertEqual((row["id"], row["status"]), ("old/BM_x/arg0:1024/threads:2", "ok"))


@unittest.skipUnless(shutil.which("git"), "no git")
class FetchContentTest(UserTest):
    def setUp(self) -> None:
        super().setUp()
        origin = self.folder / "origin"
        for name in ("cmake", "host", "manifests", "sdk"):
            shutil.copytree(SOURCE / name, origin / name)
        shutil.copy(SOURCE / "CMakeLists.txt", origin)
        identity = ["-c", "user.name=test", "-c", "user.email=test@localhost"]
        for words in (["init", "-b", "main"], ["add", "."], [*identity, "commit", "-m", "All"]):
            execute("git", *words, cwd=origin)
        self.write(
            "CMakeLists.txt",
            f"""cmake_minimum_required(VERSION 3.22)
            project(mine CXX)
            include(FetchContent)
            FetchContent_Declare(benchdock GIT_REPOSITORY "{origin.as_uri()}" GIT_TAG main)
            FetchContent_MakeAvailable(benchdock)
            benchdock_add_plugin(sorting SOURCES "{SORTING}")
            if(BENCHDOCK_BUILD_HOST)
              enable_testing()
              benchdock_add_check(sorting)
            endif()
            """,
        )

    def test_the_sdk_alone_needs_no_library(self) -> None:
        libraries = ("Boost", "yaml-cpp", "fmt", "nlohmann_json", "CUDAToolkit", "GTest")
        hidden = [f"-DCMAKE_DISABLE_FIND_PACKAGE_{name}=ON" for name in libraries]
        execute("cmake", "-B", "build", "-DCMAKE_CXX_FLAGS=-O1", *hidden, cwd=self.folder)
        execute("cmake", "--build", "build", cwd=self.folder)
        words = ["--plugin", "build/sorting.so", "--set=size=10"]
        self.assert_ranked(self.results(BUILD / "bin/benchdock", *words))

    def test_one_option_adds_the_host_for_the_check_to_use(self) -> None:
        execute("cmake", "-B", "build", "-DBENCHDOCK_BUILD_HOST=ON", cwd=self.folder)
        tests = (self.folder / "build/CTestTestfile.cmake").read_text()
        self.assertIn("_deps/benchdock-build/bin/benchdock", tests)


class PackageTest(UserTest):
    def pack(self, generator: str, pattern: str) -> Path:
        execute("cpack", "-G", generator, "--config", BUILD / "CPackConfig.cmake", cwd=self.folder)
        (package,) = self.folder.glob(pattern)
        return package

    def assert_runs_the_main_job(self, prefix: Path) -> None:
        results = self.results(prefix / "bin/benchdock", "truncated_normal", "--filter=*/two_sd")
        self.assertIn("ok", {row["status"] for row in results})
        for plugin in self.load("out.json")["context"]["plugins"]:
            self.assertTrue(Path(plugin["path"]).is_relative_to(prefix.resolve()))
        execute(prefix / "bin/benchdock", "new", "mine", cwd=self.folder)
        self.assertTrue((prefix / "lib/cmake/benchdock/benchdockConfig.cmake").exists())

    def test_the_archive_runs_the_main_job(self) -> None:
        archive = self.pack("TGZ", "*.tar.gz")
        execute("tar", "xf", archive, cwd=self.folder)
        self.assert_runs_the_main_job(self.folder / archive.name.removesuffix(".tar.gz"))

    @unittest.skipUnless(shutil.which("dpkg-shlibdeps") and shutil.which("file"), "no dpkg-dev")
    def test_the_deb_names_its_libraries_and_runs_the_main_job(self) -> None:
        package = self.pack("DEB", "*.deb")
        depends = execute("dpkg-deb", "--field", package, "Depends").stdout
        self.assertRegex(depends, "libtbb.*libyaml-cpp")
        execute("dpkg-deb", "--extract", package, self.folder / "root")
        self.assert_runs_the_main_job(self.folder / "root/usr")


if __name__ == "__main__":
    unittest.main()
