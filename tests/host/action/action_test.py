"""The steps of action.yml, on a local repository and against a mock of the API on loopback."""

import json
import os
import shutil
import unittest
from pathlib import Path

import product

product.need("gh", "cmark-gfm", "ccache", modules=("yaml",))

import github  # noqa: E402

HOSTILE = "@all <img src=x> [a](http://b) ` | #1 ::error::x"


class Action(product.ProductTest):
    def setUp(self):
        super().setUp()
        self.server = github.Server()
        self.addCleanup(self.server.server_close)
        self.addCleanup(self.server.shutdown)
        self.project = self.folder / "project"
        source = (product.SOURCE / "tests/host/fixtures/priced.c").read_text()
        self.write("project/suite.c", '#include "cost.h"\n' + source)
        build = "$CC -O1 -c suite.c && $CC -shared -fPIC suite.c -o suite.so"
        self.write("project/benchdock.yaml", {"build": {"command": build, "layouts": 1}})
        self.git("init", "--initial-branch=main")
        self.git("remote", "add", "origin", ".")
        self.commit(1000)
        self.git("checkout", "-b", "topic")

    def git(self, *words):
        identity = ("-c", "user.name=Test", "-c", "user.email=test@example.com")
        product.execute("git", *identity, *words, cwd=self.project)

    def commit(self, cost, message="Change"):
        self.write("project/cost.h", f"#define COST {cost}\n")
        self.git("add", "--all")
        self.git("commit", "--allow-empty", "--message", message)

    def job(self, token="may-write", path=f"{product.PROGRAM.parent}:"):
        context = {
            "github.token": token,
            "github.event.pull_request.base.ref": "main",
            "github.event.pull_request.number": "7",
        }
        variables = {"GITHUB_API_URL": self.server.url, "PATH": path + os.environ["PATH"]}
        return github.Job(
            self.folder / "machine", self.folder / "caches", self.project, context, variables
        )

    def test_one_comment_is_kept_up_to_date_and_its_text_stays_text(self):
        self.commit(2000)
        for _ in range(3):
            self.server.add_comment("Looks good", "User")
        job = self.job()
        self.assertEqual(job.use_action(arguments="--time 10ms"), 3, job.log)
        posted = self.server.comments[3]["body"]
        self.assertIn("The gate failed", posted)

        self.server.comments[0]["body"] = posted
        self.commit(2000, f"{HOSTILE}\n\nBenchdock-Accept: priced/x 2.1x {HOSTILE}")
        self.commit(2000, f"Typo\n\nBenchdock-Accept: {HOSTILE}")
        job = self.job()
        self.assertEqual(job.use_action(arguments="--time 10ms"), 0, job.log)
        self.assertEqual(len(self.server.comments), 4)
        self.assertEqual(self.server.comments[0]["body"], posted)
        self.write("comment.md", self.server.comments[3]["body"])
        page = product.execute(
            "cmark-gfm", "--unsafe", "-e", "table", "-e", "autolink", self.folder / "comment.md"
        ).stdout
        self.assertIn("The gate passed", page)
        self.assertIn("<code>accepted: @all &lt;img", page)
        outside_code = "".join(part.rpartition("</code>")[2] for part in page.split("<code>"))
        for markup in ("@all", "<img", "<a ", "#1"):
            self.assertNotIn(markup, outside_code)

    def test_a_token_that_may_not_write_leaves_only_the_summary(self):
        self.commit("(999 + 1)")
        job = self.job(token="from-a-fork")
        self.assertEqual(job.use_action(arguments="--time 10ms"), 0, job.log)
        self.assertEqual(self.server.comments, [])
        self.assertIn("The gate passed", (job.machine / "summary").read_text())
        self.assertIn("::notice::benchdock wrote no comment (HTTP 403)", job.log)
        self.assertNotIn("::error::", job.log)

    def test_two_uses_in_a_job_keep_apart(self):
        self.commit(2000)
        job = self.job()
        self.assertEqual(job.use_action(arguments="--time 10ms"), 3, job.log)
        self.assertEqual(job.use_action(arguments="--time 10ms --threshold 200%"), 0, job.log)
        self.assertEqual(list(job.artifacts), ["benchdock-bench-0", "benchdock-bench-0-2"])
        files = [folder / "results.json" for folder in job.artifacts.values()]
        outcomes = [json.loads(file.read_text())["gate"]["outcome"] for file in files]
        self.assertEqual(outcomes, ["failed", "passed"])
        self.assertEqual(job.results, files[1])
        self.assertEqual(len(self.server.comments), 2)

    def test_a_run_that_cannot_compare_replaces_an_earlier_pass(self):
        self.commit("(999 + 1)")
        self.assertEqual(self.job().use_action(arguments="--time 10ms"), 0)
        self.assertEqual(self.job().use_action(base="gone"), 2)
        self.assertEqual(len(self.server.comments), 1)
        self.assertIn("could not compare", self.server.comments[0]["body"])

    @unittest.skipIf(shutil.which("benchdock"), "the Action would use the installed benchdock")
    def test_a_later_job_compiles_neither_benchdock_nor_the_base_again(self):
        self.commit(2000)
        # This cmake installs the build under test, and counts how often it was asked to.
        cmake = self.write(
            "tools/cmake",
            f"""#!/bin/sh
            test "$1" = --install || exit 0
            echo >> '{self.folder}/installs'
            exec '{shutil.which("cmake")}' --install '{product.BUILD}' --prefix "$4"
            """,
        )
        cmake.chmod(0o755)
        hits = []
        for _ in range(2):
            job = self.job(path=f"{cmake.parent}:")
            self.assertEqual(job.use_action(arguments="--time 10ms"), 3, job.log)
            objects = Path(job.variables["XDG_CACHE_HOME"]) / "benchdock/.builds/ccache"
            lines = product.execute("ccache", "--dir", objects, "--print-stats").stdout.splitlines()
            hits.append(int(dict(line.split() for line in lines)["preprocessed_cache_hit"]))
        self.assertEqual((self.folder / "installs").read_text(), "\n")
        self.assertEqual(hits, [0, 2])


if __name__ == "__main__":
    unittest.main()
