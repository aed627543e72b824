"""--slurm, against a real Slurm that this test starts and stops."""

import signal
import subprocess
import unittest

import slurm
from product import PROGRAM, execute, skip_all
from slurm import ask, wait_until
from sweep import RUN, SweepTest

# Shard 1 has n:1 and n:3, and shard 2 has n:2 and n:4.
ON_SLURM = [*RUN, "--slurm", "2", "--out", "all.json"]


class SlurmTest(SweepTest):
    def start(self, *held: str) -> tuple[subprocess.Popen[str], str]:
        """Gives the run and its job, once it has reached each held step."""
        for n in held:
            self.write(f"hold-{n}", "")
        pipe = subprocess.PIPE
        words = [str(PROGRAM), *ON_SLURM]
        run = subprocess.Popen(words, cwd=self.folder, stdout=pipe, stderr=pipe, text=True)
        self.addCleanup(slurm.drain)
        self.addCleanup(run.kill)
        wait_until(lambda: all(n in self.trace() for n in held), "the held steps begin")
        return run, ask("squeue", "--noheader", "--format=%F").split()[0]

    def finish(self, run: subprocess.Popen[str], code: int) -> str:
        errors = run.communicate(timeout=240)[1]
        self.assertEqual(run.returncode, code, errors)
        return errors

    def assert_whole(self) -> None:
        self.assertTrue(self.load("all.json")["complete"])
        self.assertEqual(self.ids("all.json"), self.planned())

    def test_it_ends_as_a_local_run_does_and_passes_odd_text_as_data(self) -> None:
        odd = "a b'$(touch ran)`touch ran`;%j"
        self.folder /= odd
        self.write("spoil-2", "")
        self.write(f"{odd}.yaml", "slurm: {partition: both, time: 90s}\nbenchmarks: [steps/*]\n")
        words = [*RUN, f"{odd}.yaml", "--set", f"text={odd}"]
        local = self.benchdock(*words, "--out", "local.json", code=1)
        flags = ["--slurm=2", "--slurm-partition=lone", f"--slurm-options=--comment={odd}"]
        remote = self.benchdock(*words, *flags, "--out", "all.json", code=1)

        self.assertEqual(self.ids("all.json"), self.ids("local.json"))
        self.assertEqual(remote.stdout.splitlines()[-1], local.stdout.splitlines()[-1])
        self.assertEqual(list(self.folder.rglob("ran")), [])
        jobs = ask("squeue", "--noheader", "--states=all", "--format=%P %l %h %k").splitlines()
        self.assertEqual(jobs.count(f"lone 2:00 NO {odd}"), 2, jobs)

    def test_a_requeued_task_carries_on_from_its_saved_results(self) -> None:
        run, job = self.start("3")
        first_step = self.trace()["1"]
        execute("scontrol", "requeue", f"{job}_1")
        state = ["squeue", "--noheader", f"--jobs={job}_1", "--format=%T"]
        wait_until(lambda: ask(*state) == "PENDING", "the task is requeued")
        (self.folder / "hold-3").unlink()
        execute("scontrol", "update", f"JobId={job}_1", "StartTime=now")
        self.finish(run, 0)
        self.assert_whole()
        self.assertEqual(self.trace()["1"], first_step)

    def test_a_cancelled_task_is_named_and_resume_submits_only_that(self) -> None:
        run, job = self.start("3")
        execute("scancel", f"{job}_1")
        self.assertRegex(self.finish(run, 1), r"shard 1/2 .*CANCELLED")
        self.assertFalse(self.load("all.json")["complete"])

        (self.folder / "hold-3").unlink()
        (self.folder / "trace").unlink()
        resumed = self.benchdock(*ON_SLURM, "--resume")
        self.assertIn("shard 1 of 2", resumed.stderr)
        self.assertEqual(set(self.trace()), {"3"})
        self.assert_whole()

    def test_ctrl_c_cancels_the_array_and_keeps_what_was_finished(self) -> None:
        run, _ = self.start("3", "4")
        run.send_signal(signal.SIGINT)
        self.finish(run, 128 + signal.SIGINT)
        wait_until(lambda: not ask("squeue", "--noheader"), "the array is gone", seconds=60)
        self.assertEqual(self.ids("all.json"), self.planned()[:4])

    def test_resume_rejoins_an_array_that_outlived_its_command(self) -> None:
        run, job = self.start("3")
        run.kill()
        run.communicate()
        self.assertIn(f"job {job}", self.benchdock(*ON_SLURM, code=2).stderr)
        (self.folder / "hold-3").unlink()
        self.assertNotIn("submitted", self.benchdock(*ON_SLURM, "--resume").stderr)
        self.assert_whole()

    def test_a_folder_that_the_nodes_cannot_see_is_explained(self) -> None:
        # The folder is gone by the time that the task starts, as if it were on another machine.
        words = [str(PROGRAM), *RUN, "--slurm=1", "--slurm-options=--hold", "--out=all.json"]
        run = subprocess.Popen(words, cwd=self.folder, stderr=subprocess.PIPE, text=True)
        self.addCleanup(run.kill)
        wait_until((self.folder / "all.json.slurm/job").exists, "it is submitted")
        (self.folder / "all.json.slurm").rename(self.folder / "elsewhere")
        execute("scontrol", "release", (self.folder / "elsewhere/job").read_text())
        self.assertIn("shared", self.finish(run, 1))

    def test_a_refusal_is_given_in_slurms_words(self) -> None:
        refused = self.benchdock(*ON_SLURM, "--slurm-partition", "none", code=2)
        self.assertIn("invalid partition", refused.stderr)


if __name__ == "__main__":
    if why := slurm.obstacle():
        skip_all(why)
    with slurm.private_slurm():
        unittest.main()
