"""--shard and `merge`, as a CI matrix uses them."""

import unittest

from sweep import RUN, STEPS, SweepTest


class MatrixTest(SweepTest):
    def run_shards(self, *command: str, count: int = 3) -> list[str]:
        for index in range(1, count + 1):
            self.benchdock(*command, "--shard", f"{index}/{count}", "--out", f"{index}.json")
        return [f"{index}.json" for index in range(count, 0, -1)]

    def test_the_shards_of_each_command_merge_into_the_whole(self) -> None:
        compare = ["compare", STEPS, STEPS, *RUN[3:], "--fail-on", "failed"]
        for command, sides in ((RUN, 1), (["check", "--plugin", STEPS], 1), (compare, 2)):
            self.benchdock("merge", *self.run_shards(*command), "--out", "all.json")
            self.assertTrue(self.load("all.json")["complete"])
            self.assertEqual(
                self.ids("all.json"), [i for i in self.planned() for _ in range(sides)]
            )

    def test_a_shard_may_be_empty(self) -> None:
        self.benchdock("merge", *self.run_shards(*RUN, count=5), "--out", "all.json")
        self.assertEqual((self.ids("5.json"), self.ids("all.json")), ([], self.planned()))

    def test_merge_fails_for_a_missing_shard_but_not_for_a_failed_instance(self) -> None:
        self.write("spoil-1", "")
        self.benchdock(*RUN, "--shard", "1/2", "--out", "1.json", code=1)
        missing = self.benchdock("merge", "1.json", "--out", "all.json", code=1)
        self.assertIn("shard 2/2 is missing", missing.stderr)
        self.assertFalse(self.load("all.json")["complete"])
        self.benchdock(*RUN, "--shard", "2/2", "--out", "2.json")
        self.benchdock("merge", "1.json", "2.json", "--out", "all.json")

    def test_other_settings_make_another_plan(self) -> None:
        self.benchdock(*RUN, "--shard", "1/2", "--out", "1.json")
        self.benchdock(*RUN, "--shard", "2/2", "--out", "2.json", "--seed", "9")
        merged = self.benchdock("merge", "1.json", "2.json", "--out", "all.json", code=1)
        self.assertIn("2.json is from another plan", merged.stderr)

    def test_an_earlier_file_balances_the_shards(self) -> None:
        self.benchdock(*RUN, "--out", "earlier.json")
        earlier = self.load("earlier.json")
        earlier["results"][-1]["wall_seconds"] = 1e4
        self.write("earlier.json", earlier)
        first = self.benchdock(*RUN, "--shard", "1/2", "--balance", "earlier.json", "--dry-run")
        self.assertEqual(first.stdout.split(), self.planned()[-2:])

    def test_bad_flags_and_keys_are_refused_before_anything_runs(self) -> None:
        self.write("bad.yaml", "slurm: {partiton: a}\nbenchmarks: [steps/*]\n")
        for words, reason in (
            (["--shard", "0/2"], "I from 1"),
            (["--slurm", "0"], "--slurm"),
            (["--slurm", "2", "--shard", "1/2"], "--shard"),
            (["--balance", "a.json"], "--balance"),
            (["--slurm-account", "a"], "--slurm N"),
            (["--slurm", "2", "--slurm-options=--wrap=ls"], "--wrap"),
            (["--slurm", "2", "--slurm-options=--mem 8G"], "one word"),
            (["--slurm", "2", "bad.yaml"], 'did you mean "partition"'),
        ):
            self.assertIn(reason, self.benchdock(*RUN, *words, code=2).stderr)
        self.assertFalse(self.trace())

    def test_a_machine_without_slurm_says_so(self) -> None:
        refused = self.benchdock(*RUN, "--slurm", "2", code=2, env={"PATH": str(self.folder)})
        self.assertIn("sbatch", refused.stderr)


if __name__ == "__main__":
    unittest.main()
