"""The declarations that ship with benchdock read what the real harnesses print."""

import shutil
import unittest
from pathlib import Path

import product

CRATES = Path("/usr/share/cargo/registry")

GO = """package sums

import ("fmt"; "testing"; "time")

var kept []byte

func BenchmarkSleep(b *testing.B) {
    for i := 0; i < b.N; i++ { time.Sleep(2 * time.Millisecond) }
}

func BenchmarkMake(b *testing.B) {
    b.Run("size=64", func(b *testing.B) {
        fmt.Println("Benchmarking", b.N)
        b.ReportAllocs()
        for i := 0; i < b.N; i++ { kept = make([]byte, 64) }
    })
}

func TestNothing(t *testing.T) { t.Fail() }
"""

SLEEP = "|| std::thread::sleep(std::time::Duration::from_millis(2))"
RUST = {
    "bencher": f"""#[macro_use] extern crate bencher;
fn sleep(b: &mut bencher::Bencher) {{ b.bench_n(3, |b| b.iter({SLEEP})) }}
benchmark_group!(all, sleep);
benchmark_main!(all);""",
    "criterion": f"""fn sleep(c: &mut criterion::Criterion) {{
    c.benchmark_group("those that are slow").bench_function("sleep", |b| b.iter({SLEEP}));
}}
criterion::criterion_group!(all, sleep);
criterion::criterion_main!(all);""",
}


class Declarations(product.ProductTest):
    def results_of(self, path, harness, *arguments):
        entry = {"path": str(path), "harness": harness, "arguments": arguments}
        self.write("m.yaml", {"programs": [entry]})
        self.benchdock("run", "m.yaml", "--time=10ms", "--processes=2", "--out=out.json")
        return {result["id"]: result for result in self.load("out.json")["results"]}

    def assert_sleeps(self, result):
        self.assertTrue(2e6 <= result["time_ns"]["estimate"] < 1e9, result)

    def build_rust(self, crate):
        if not Path("/usr/bin/cargo").exists() or not any(CRATES.glob(f"{crate}-[0-9]*")):
            self.skipTest(f"needs Debian's cargo and librust-{crate}-dev")
        self.write("src/main.rs", RUST[crate])
        package = f'[package]\nname = "{crate}_user"\nversion = "1.0.0"\nedition = "2018"\n'
        self.write("Cargo.toml", f'{package}[dependencies]\n{crate} = "*"\n')
        source = f'crates-io = {{replace-with = "debian"}}\ndebian = {{directory = "{CRATES}"}}'
        self.write("home/config.toml", f"[source]\n{source}\n")
        target = product.BUILD / "tests/cargo"
        variables = {
            "CARGO_HOME": str(self.folder / "home"),
            "CARGO_TARGET_DIR": str(target),
            "CARGO_PROFILE_DEV_DEBUG": "false",
            "RUSTC": "/usr/bin/rustc",
        }
        product.execute("/usr/bin/cargo", "build", "--offline", cwd=self.folder, env=variables)
        return target / "debug" / f"{crate}_user"

    @unittest.skipUnless(shutil.which("go"), "needs golang-go")
    def test_go(self):
        self.write("go.mod", "module sums\n")
        self.write("sums_test.go", GO)
        variables = {"GOCACHE": str(self.folder / "cache"), "GOPROXY": "off"}
        product.execute("go", "test", "-c", cwd=self.folder, env=variables)
        results = self.results_of("sums.test", "go")
        by_name = {name.split("-")[0]: result for name, result in results.items()}
        self.assertEqual(len(by_name), 2)
        self.assert_sleeps(by_name["sums_test/BenchmarkSleep"])
        counters = by_name["sums_test/BenchmarkMake.size=64"]["counters"]
        self.assertEqual(counters, {"bytes_per_op": 64, "allocs_per_op": 1})

    def test_bencher(self):
        results = self.results_of(self.build_rust("bencher"), "bencher")
        self.assert_sleeps(results["bencher_user/sleep"])

    def test_criterion(self):
        program = self.build_rust("criterion")
        name = "criterion_user/those_that_are_slow.sleep"
        self.assert_sleeps(self.results_of(program, "criterion")[name])
        self.assertFalse((self.folder / "target").exists())
        flags = ["--output-format=bencher", "--noplot", "--warm-up-time=1", "--measurement-time=1"]
        self.assert_sleeps(self.results_of(program, "bencher", *flags)[name])


if __name__ == "__main__":
    unittest.main()
