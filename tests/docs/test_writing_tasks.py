import importlib
import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from compbench import authoring
from compbench.task.checks.second_opinion import disagreements, failed_examples
from compbench.task.instance import stage

ROOT = Path(__file__).parents[2]
EXAMPLE = ROOT / "examples/refresh"
GUIDE = (ROOT / "docs/writing-tasks.md").read_text("utf-8")
SOURCE = "".join(file.read_text("utf-8") for file in EXAMPLE.glob("compbench_refresh/*.*"))

SECOND_OPINION = """
import compbench_refresh, compbench, gymnasium
from compbench.task.instance import stage
from compbench.task.checks.second_opinion import disagreements, failed_examples

compbench.list_tasks()
for task in compbench_refresh.TASKS:
    gymnasium.spec(f"browsergym/compbench.{task.id}")
    print(task.id, *failed_examples(task), *disagreements(stage(task, 0)))
"""


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    """The environment of a process that has the example. A build litters its source, so that is a copy."""
    folder = tmp_path_factory.mktemp("example")
    source = shutil.copytree(EXAMPLE, folder / "source")
    offline = ["--no-deps", "--no-build-isolation", "--no-index", "--disable-pip-version-check"]
    subprocess.run(
        [sys.executable, "-m", "pip", "install", *offline, "--target", folder / "site", source], check=True
    )
    return os.environ | {"PYTHONPATH": str(folder / "site")}


def test_the_oracle_solves_the_installed_example_from_its_ticket(installed, compbench, tmp_path):
    arguments = ["--task", "l3.refresh.small", "--mode", "tools", "--workers", 1, "--json"]
    run = compbench("run", "--agent", "oracle", *arguments, "--out", tmp_path / "run", env=installed)
    assert run.returncode == 0, run.stderr
    assert [(tally["level"], tally["passed"]) for tally in json.loads(run.stdout)] == [(3, 1)]


def test_the_example_agrees_with_its_second_opinion_and_may_be_imported_first(installed):
    said = subprocess.check_output([sys.executable, "-c", SECOND_OPINION], env=installed, text=True)
    assert said.splitlines() == [
        f"l{level}.refresh.{size}" for size in ("small", "large") for level in (2, 3)
    ]


def test_the_example_as_it_was_released_still_gives_the_same_instances(monkeypatch):
    """That one spells out its steps and its tickets in Python."""
    monkeypatch.syspath_prepend(EXAMPLE)
    monkeypatch.syspath_prepend(Path(__file__).parent)
    released, current = map(importlib.import_module, ("released_refresh", "compbench_refresh"))
    for old, new in zip(released.TASKS, current.TASKS, strict=True):
        instance = stage(old, 0)
        assert [*failed_examples(old), *disagreements(instance)] == []
        assert instance.fingerprint == stage(new, 0).fingerprint


def test_the_example_imports_only_what_is_public():
    assert set(re.findall(r"^(?:from|import) (compbench\S*)", SOURCE, re.MULTILINE)) == {
        "compbench.authoring"
    }


def test_the_guides_code_is_the_examples():
    blocks = re.findall(r"```(?:python|markdown)\n(.*?)```", GUIDE, re.DOTALL)
    assert blocks
    assert [part for block in blocks for part in block.split("\n\n\n") if part not in SOURCE] == []


def test_the_guide_names_all_that_is_public_and_every_verb():
    verbs = [name for name in vars(authoring.Desk) if not name.startswith("_")]
    guides = "".join(file.read_text("utf-8") for file in ROOT.glob("docs/writing-*.md"))
    assert [name for name in (*authoring.__all__, *verbs) if not re.search(rf"`{name}\b", guides)] == []
