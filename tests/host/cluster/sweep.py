"""Runs the `steps` plugin, whose four groups each have two instances."""

from collections import Counter

from product import BUILD, ProductTest

STEPS = str(BUILD / "tests/host/cluster/steps.so")
RUN = ["run", "--plugin", STEPS, "--time", "5ms", "--processes", "2"]


class SweepTest(ProductTest):
    def ids(self, name: str) -> list[str]:
        return [row["id"] for row in self.load(name)["results"]]

    def planned(self) -> list[str]:
        return self.benchdock(*RUN, "--dry-run").stdout.split()

    def trace(self) -> Counter[str]:
        """How many workers have begun each `n`."""
        path = self.folder / "trace"
        return Counter(path.read_text().split() if path.exists() else [])
