"""Writes the manual's whole workflows and the Action's steps into a folder, for actionlint.

actionlint reads only workflows, so the steps become those of a workflow with the same inputs.
"""

import importlib
import json
import re
import shutil
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]


def action_as_workflow() -> str:
    action = importlib.import_module("yaml").safe_load((ROOT / "action.yml").read_text())
    inputs = {name: {"type": "string"} for name in action["inputs"]}
    job = {
        "runs-on": "ubuntu-latest",
        "outputs": {name: output["value"] for name, output in action["outputs"].items()},
        "steps": action["runs"]["steps"],
    }
    workflow = {"on": {"workflow_call": {"inputs": inputs}}, "jobs": {"action": job}}
    return json.dumps(workflow, indent=1)


def main() -> None:
    folder = Path(sys.argv[1])
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    (folder / "steps.yml").write_text(action_as_workflow())
    for page in [ROOT / "README.md", *ROOT.glob("docs/**/*.md")]:
        blocks = re.findall(r"^```yaml\n(.*?)^```", page.read_text(), re.MULTILINE | re.DOTALL)
        for number, block in enumerate(blocks):
            if block.startswith("on:"):
                (folder / f"{page.stem}-{number}.yml").write_text(block)


if __name__ == "__main__":
    main()
