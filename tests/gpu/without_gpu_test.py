"""With a CUDA toolkit and no GPU, plugins build and load, and their instances are skipped."""

import re
import unittest

from product import SOURCE, ProductTest, execute

NO_GPU = {"CUDA_VISIBLE_DEVICES": ""}


class WithoutGpu(ProductTest):
    def test_every_instance_of_the_gpu_manifest_is_skipped_with_the_reason(self) -> None:
        self.benchdock("run", SOURCE / "manifests/gpu.yaml", "--out", "r.json", env=NO_GPU)
        results = self.load("r.json")["results"]
        self.assertGreater(len(results), 8)
        for result in results:
            self.assertEqual(result["status"], "skipped")
            self.assertRegex(result["message"], "no GPU|of memory")

    def test_a_call_says_why_it_cannot_run(self) -> None:
        words = ("call", "accumulate_n.add_n", "inputs=[[1]]", "--impl", "cuda")
        self.assertIn("no GPU", self.benchdock(*words, code=1, env=NO_GPU).stderr)

    def test_the_cache_is_cold_or_hot(self) -> None:
        words = ("run", "--filter", "gpu_limits/copy", "--dry-run", "--gpu-cache")
        self.benchdock(*words, "hot")
        self.assertIn("expected cold or hot", self.benchdock(*words, "warm", code=2).stderr)

    def test_cu_files_build_for_sm_80_and_sm_90_unless_the_user_says_otherwise(self) -> None:
        self.write(
            "CMakeLists.txt",
            f"""cmake_minimum_required(VERSION 3.22)
            project(mine CXX)
            include("{SOURCE}/sdk/cmake/benchdock_add_plugin.cmake")
            add_library(benchdock::sdk INTERFACE IMPORTED)
            benchdock_add_plugin(mine SOURCES "{SOURCE}/examples/softmax_cuda.cu")""",
        )

        def code_for(*options: str) -> list[str]:
            words = ("cmake", "-B", "build", "-DCMAKE_EXPORT_COMPILE_COMMANDS=ON", *options)
            execute(*words, cwd=self.folder, env={"CUDAARCHS": ""})
            commands = (self.folder / "build/compile_commands.json").read_text()
            return re.findall(r"code=\[(.*?)\]", commands)

        self.assertEqual(code_for(), ["sm_80", "compute_90,sm_90"])
        self.assertEqual(code_for("-DCMAKE_CUDA_ARCHITECTURES=86-real"), ["sm_86"])


if __name__ == "__main__":
    unittest.main()
