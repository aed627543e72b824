"""Edits that double an instance's time, each by another route, are all measured."""

import platform
import sys
import unittest

import product

sys.path.insert(0, str(product.SOURCE / "benchmarks/reach"))
import edits  # noqa: E402

#: These must also leave the other instance unmeasured.
PRECISE = [
    "a static callee",
    "another callee",
    "a global variable",
    "a thread-local variable",
    "a circle in another order",
    "another of two variables that start alike",
    "the end of a long string",
    "a real constant",
    "a jump table",
    "a cold part",
    "the set-up",
    "an alias",
    "static functions of one name",
    "assembly with no type",
    "a static library",
    "a shared library",
    "a library that is opened later",
    "a link to another data file",
    "the names in a folder",
    "a helper program",
    "a forked child",
    "a rare path",
    "a rare path that reads a file",
    "the type that a handler catches",
    "the copy of an inline function that the linker takes",
]
OTHERS = [
    "constructors in another order",
    "a section that gains an item",
    "data that is found by its name",
    "a shared library's data",
    "a weak variable appears that a shared library reads",
    "shared libraries in another order",
    "a plugin that is stripped by its link",
    "a plugin that is patched after its link",
    "an object that a linker script names",
    "a call is bound to an older version of a library function",
    "a table is walked from a marker in one object to a marker in another",
    "a setting in an ELF note is found through the program headers",
    "the declared size of an exported table is asked of the loader",
    "an unwinding rule alone ends a backtrace later",
    "a fast routine is no longer exported to a lookup by name",
    "a plain routine stands in for the changed one under a debugger",
    "assembly falls through into a changed function of the next object",
    "two identical handlers become one and compare equal",
    "a link that is only read points to another level",
    "the build dates an index before its source",
    "the interpreter of a script's interpreter changes",
]


class Edits(unittest.TestCase):
    def test_each_is_found_to_be_slower(self):
        by_name = {
            edit.name: edit
            for file in edits.HERE.glob("*.edits")
            for edit in edits.read_edits(file)
        }
        toolchains = list(edits.TOOLCHAINS)
        for index, name in enumerate(PRECISE + OTHERS):
            toolchain = toolchains[index % len(toolchains)]
            with self.subTest(name, toolchain=toolchain):
                outcome = edits.judge(by_name[name], toolchain, [str(product.PROGRAM)])
                self.assertEqual(outcome.work, "slower")
                if name in PRECISE:
                    self.assertEqual(outcome.idle, "unchanged")


if __name__ == "__main__":
    product.need("clang++-19", "ld.lld")
    if platform.machine() != "x86_64":
        product.skip_all("some of the edits are in x86 assembly")
    unittest.main()
