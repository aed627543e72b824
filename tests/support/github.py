"""Stands in for GitHub: a runner for the steps of action.yml, and the API for comments."""

import json
import os
import re
import shutil
import subprocess
import threading
import time
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

import product
import yaml

ACTION = yaml.safe_load((product.SOURCE / "action.yml").read_text())


class Api(BaseHTTPRequestHandler):
    """Lists two comments on a page. A job's token has no user."""

    def log_message(self, *_):
        pass

    def answer(self, status, body, **headers):
        self.send_response(status)
        for name, value in {"Content-Type": "application/json", **headers}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(json.dumps(body).encode())

    def do_GET(self):
        path, _, query = self.path.partition("?")
        if path != "/repos/team/project/issues/7/comments":
            return self.answer(403, {"message": "Resource not accessible by integration"})
        page = int((re.findall(r"\bpage=(\d+)", query) or [1])[0])
        more = len(self.server.comments) > 2 * page
        link = {"Link": f'<{self.server.url}{path}?page={page + 1}>; rel="next"'} if more else {}
        return self.answer(200, self.server.comments[2 * page - 2 : 2 * page], **link)

    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))["body"]
        if self.headers["Authorization"] != "token may-write":
            return self.answer(403, {"message": "\n::error::refused"})
        if self.command == "POST":
            comment = self.server.add_comment("", "Bot")
        else:
            comment = self.server.comments[int(self.path.rpartition("/")[2]) - 1]
        comment["body"] = body
        return self.answer(200, comment)

    def do_PATCH(self):
        self.do_POST()


class Server(HTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), Api)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.comments = []
        threading.Thread(target=self.serve_forever, daemon=True).start()

    def add_comment(self, body, kind):
        user = {"login": kind.lower(), "type": kind}
        self.comments.append({"id": len(self.comments) + 1, "body": body, "user": user})
        return self.comments[-1]


def evaluate(expression, context):
    """Knows the few operators that action.yml uses."""

    def operand(text):
        if found := re.fullmatch(r"(\S+) ([!=])= '(.*)'", text):
            return (context.get(found[1], "") == found[3]) == (found[2] == "=")
        assert re.fullmatch(r"[\w.-]+|!cancelled\(\)", text), text
        return text == "!cancelled()" or context.get(text, "")

    if " && " in expression:
        return all(operand(part) for part in expression.split(" && "))
    return next(filter(None, map(operand, expression.split(" || "))), "")


def expand(text, context):
    return re.sub(r"\$\{\{ (.*?) \}\}", lambda found: str(evaluate(found[1], context)), str(text))


class Job:
    """One job on a fresh machine, whose home and temporary folder lie in `machine`.

    `caches` is a folder that lasts from job to job.
    """

    def __init__(self, machine, caches, workspace, context, variables):
        shutil.rmtree(machine, ignore_errors=True)
        (machine / "temp").mkdir(parents=True)
        caches.mkdir(exist_ok=True)
        self.machine, self.caches, self.workspace = machine, caches, workspace
        self.context = {"github.job": "bench", "strategy.job-index": "0", **context}
        self.context |= {"github.run_id": str(time.time_ns()), "github.run_attempt": "1"}
        self.variables = os.environ | {
            "HOME": str(machine),
            "XDG_CACHE_HOME": str(machine / "cache"),
            "RUNNER_TEMP": str(machine / "temp"),
            "GITHUB_ACTIONS": "true",
            "GITHUB_ACTION_PATH": str(product.SOURCE),
            "GITHUB_OUTPUT": str(machine / "output"),
            "GITHUB_REPOSITORY": "team/project",
            "GITHUB_STEP_SUMMARY": str(machine / "summary"),
            **variables,
        }
        self.artifacts = {}
        self.log = ""

    def use_action(self, **inputs):
        """Returns the exit code of the first step that failed, or 0."""
        context = dict(self.context)
        for name, declared in ACTION["inputs"].items():
            context[f"inputs.{name}"] = inputs.get(name, expand(declared["default"], context))
        code = 0
        for step in ACTION["runs"]["steps"]:
            condition = step.get("if", "True")
            if (code and "cancelled" not in condition) or expand(condition, context) in (
                "",
                "False",
            ):
                continue
            if "run" in step:
                failure, outputs = self.run(step, context)
                code = code or failure
            else:
                given = {name: expand(value, context) for name, value in step["with"].items()}
                outputs = self.imitate(step["uses"].partition("@")[0], given)
            context |= {f"steps.{step.get('id')}.outputs.{key}": value for key, value in outputs}
        self.results = Path(expand(ACTION["outputs"]["results"]["value"], context))
        return code

    def run(self, step, context):
        output = Path(self.variables["GITHUB_OUTPUT"])
        output.write_text("")
        own = {name: expand(value, context) for name, value in step.get("env", {}).items()}
        done = subprocess.run(
            ["bash", "-eo", "pipefail", "-c", step["run"]],
            cwd=self.workspace / expand(step.get("working-directory", "."), context),
            env=self.variables | own,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            check=False,
        )
        self.log += done.stdout
        return done.returncode, [line.split("=", 1) for line in output.read_text().splitlines()]

    def imitate(self, action, given):
        if action == "actions/upload-artifact":
            assert given["name"] not in self.artifacts, "an artifact's name must be new"
            self.artifacts[given["name"]] = Path(given["path"])
        elif action == "actions/cache/save":
            shutil.copytree(given["path"], self.caches / given["key"], symlinks=True)
        else:
            assert action == "actions/cache/restore"
            found = sorted(self.caches.glob(given.get("restore-keys", given["key"]) + "*"))
            if found:
                shutil.copytree(found[-1], given["path"], symlinks=True, dirs_exist_ok=True)
                return [("cache-hit", str(found[-1].name == given["key"]).lower())]
        return []
