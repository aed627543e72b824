"""The ops and cases of accumulate_n, through the program."""

import json
import struct
import unittest
from typing import Any

from product import ProductTest


class AccumulateN(ProductTest):
    def call(self, op: str, *words: str) -> Any:
        return json.loads(self.benchdock("call", f"accumulate_n.{op}", *words).stdout)["sum"]

    def refusal(self, op: str, *words: str) -> str:
        return self.benchdock("call", f"accumulate_n.{op}", *words, code=1).stderr

    def npy(self, name: str, dtype: str, shape: tuple[int, ...], elements: bytes = b"") -> str:
        header = repr({"descr": dtype, "fortran_order": False, "shape": shape}).ljust(117) + "\n"
        (self.folder / name).write_bytes(b"\x93NUMPY\1\0\x76\0" + header.encode() + elements)
        return name

    def test_every_implementation_rounds_float16_once(self) -> None:
        one = self.npy("one.npy", "<f2", (1,), struct.pack("<e", 1))
        small = [self.npy("small.npy", "<f2", (1,), struct.pack("<e", 2**-11))] * 7
        for impl in ("reference", "eigen", "simd"):
            for names in ([one, *small], [*small, one]):
                [total] = self.call("add_n", f"inputs=[{','.join(names)}]", "--impl", impl)
                self.assertEqual(struct.pack("<e", total), struct.pack("<e", 1.00390625))

    def test_add_n_refuses_inputs_that_do_not_match(self) -> None:
        tall = self.npy("tall.npy", "<f4", (9, 10), bytes(360))
        flat = self.npy("flat.npy", "<f4", (1, 10), bytes(40))
        self.assertIn(
            "accumulate_n.add_n: inputs[1] must have the shape (9, 10) like inputs[0], got (1, 10)",
            self.refusal("add_n", f"inputs=[{tall},{flat}]"),
        )
        self.assertIn("at least one tensor, got none", self.refusal("add_n", "inputs=[]"))
        self.assertIn(
            "inputs[1] must be int64 like inputs[0], got float64",
            self.refusal("add_n", "inputs=[[1],[1.5]]"),
        )
        narrow = self.npy("narrow.npy", "|i1", (1,), b"1")
        self.assertIn("got int8", self.refusal("add_n", f"inputs=[{narrow}]"))

    def test_accumulate_adds_the_slices_of_a_tensor(self) -> None:
        for impl in ("reference", "simd"):
            total = self.call("accumulate", "inputs=[[1,2],[3,4],[5,6]]", "shape=[2]", "--impl", impl)
            self.assertEqual(total, [9, 12])

    def test_accumulate_refuses_a_shape_that_disagrees(self) -> None:
        message = self.refusal("accumulate", "inputs=[[1,2],[3,4]]", "shape=[3]")
        self.assertIn("shape must be that of the inputs, (2), got (3)", message)

    def test_an_empty_stream_needs_a_shape(self) -> None:
        inputs = "inputs=" + self.npy("empty.npy", "<f4", (0, 2))
        self.assertIn("got none", self.refusal("accumulate", inputs))
        self.assertEqual(self.call("accumulate", inputs, "shape=[2]"), [0, 0])

    def test_step_has_128_instances(self) -> None:
        ids = self.benchdock("run", "--filter", "accumulate_n/step", "--dry-run").stdout.split()
        self.assertEqual(len(ids), 128)
        self.assertEqual(ids[0], "accumulate_n/step/order:replicated/size:128/inputs:1/method:add_n")

    def test_step_reports_what_each_method_holds(self) -> None:
        selection = ("--set", "order=reversed", "--set", "size=128", "--set", "inputs=300")
        self.benchdock("check", "--filter", "accumulate_n/step", *selection, "--out", "r.json")
        held = [result["counters"]["peak_bytes"] / 512 for result in self.load("r.json")["results"]]
        self.assertEqual(held, [301, 301, 3, 3])


if __name__ == "__main__":
    unittest.main()
