"""The op and the cases of truncated_normal, through the program."""

import json
import unittest
from typing import Any

from product import ProductTest

CALL = ("call", "truncated_normal.sample")


class TruncatedNormal(ProductTest):
    def sample(self, *words: str) -> Any:
        return json.loads(self.benchdock(*CALL, *words).stdout)["samples"]

    def test_the_defaults_are_two_standard_deviations(self) -> None:
        samples = self.sample("shape=[2000]")
        self.assertTrue(-2 <= min(samples) < -1.8 and 1.8 < max(samples) <= 2)

    def test_parameters_follow_the_leading_axes(self) -> None:
        parameters = ("mean=[10,-10]", "min=[[0,20],[-30,-inf]]", "max=[[1,inf],[-29,-20]]")
        for impl in ("reference", "simd"):
            samples = self.sample("shape=[2,2,50]", *parameters, "dtype=float64", "--impl", impl)
            middles = [[round(sum(row) / 50) for row in rows] for rows in samples]
            self.assertEqual(middles, [[1, 20], [-29, -20]])

    def test_scalar_and_empty_shapes_are_valid(self) -> None:
        self.assertIsInstance(self.sample("shape=[]"), float)
        self.assertEqual(self.sample("shape=[2,0]"), [[], []])

    def test_bad_arguments_are_refused_by_name(self) -> None:
        for words, message in {
            "shape=[3,2] stddev=[1,0,1]": "row 1: stddev must be positive and finite",
            "shape=[3,2] mean=[1,2]": "leading axes of the shape (3, 2), got shape (2)",
            "shape=[0] min=3": "min must be below max, got min 3 and max 2",
            "shape=[2] max=nan": "got min -2 and max nan",
            "shape=[2] dtype=int32": 'dtype must be float32 or float64, got "int32"',
            "shape=[-1]": "no negative length",
            "shape=[4294967296,4294967296]": "under 2^63 bytes",
        }.items():
            with self.subTest(words):
                stderr = self.benchdock(*CALL, *words.split(), code=1).stderr
                self.assertIn("truncated_normal.sample: ", stderr)
                self.assertIn(message, stderr)

    def test_every_case_passes_its_check_in_both_types(self) -> None:
        words = ("--set", "rows=200", "--set", "dtype=float32,float64", "--set", "impl=reference,simd")
        self.benchdock("check", "--filter", "truncated_normal/*", *words, "--out", "r.json")
        self.assertEqual([result["status"] for result in self.load("r.json")["results"]], ["ok"] * 24)


if __name__ == "__main__":
    unittest.main()
