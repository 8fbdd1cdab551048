"""examples/fleet, installed as a user installs it."""

import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from compbench.task.instance import stage
from compbench.task.registry import built_in
from compbench.task.suites import suite

ROOT = Path(__file__).parents[2]
EXAMPLE = ROOT / "examples/fleet"
GUIDE = (ROOT / "docs/writing-domains.md").read_text("utf-8")
FILES = [EXAMPLE / "pyproject.toml", *EXAMPLE.glob("compbench_fleet/*.*")]
SOURCE = "".join(file.read_text("utf-8") for file in FILES)

BESIDE_FLEET = """
import json, sys
from dataclasses import replace
from compbench.task.instance import stage
from compbench.task.registry import get_task
from compbench.task.suites import suite

stage(fleet := get_task("l3.fleet.small"), 0)
prints = {id: stage(get_task(id), 0).fingerprint for id in sys.argv[1:]}
print(json.dumps([prints, suite("l3"), suite("all")]))
stage(replace(fleet, domains=("service_desk",)), 0)
"""


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    """The environment of a process that has the example. A build litters its source, so that is a copy."""
    folder = tmp_path_factory.mktemp("fleet")
    source = shutil.copytree(EXAMPLE, folder / "source")
    offline = ["--no-deps", "--no-build-isolation", "--no-index", "--disable-pip-version-check"]
    subprocess.run(
        [sys.executable, "-m", "pip", "install", *offline, "--target", folder / "site", source], check=True
    )
    return os.environ | {"PYTHONPATH": str(folder / "site")}


@pytest.fixture(scope="module")
def beside_fleet(installed):
    ids = [task.id for task in built_in()[::180]]
    command = [sys.executable, "-c", BESIDE_FLEET, *ids]
    return subprocess.run(command, env=installed, capture_output=True, text=True)


@pytest.mark.parametrize(
    ("options", "episodes"),
    [("--task l3.fleet.small --observe text", 1), ("--task l?.fleet.* --mode tools", 4)],
    ids=["browser", "tools"],
)
def test_the_oracle_solves_it(installed, compbench, tmp_path, options, episodes):
    rest = ["--seeds", 0, "--workers", 1, "--out", tmp_path / "run", "--json"]
    run = compbench("run", "--agent", "oracle", *options.split(), *rest, env=installed)
    assert run.returncode == 0, run.stderr
    assert sum(tally["passed"] for tally in json.loads(run.stdout)) == episodes


def test_it_passes_the_audit(installed, compbench):
    audit = compbench("audit", "--task", "l?.fleet.small", "--seeds", 0, "--workers", 1, env=installed)
    assert audit.returncode == 0, audit.stdout + audit.stderr


def test_it_changes_no_other_instance_and_no_suite(beside_fleet):
    alone = [{task.id: stage(task, 0).fingerprint for task in built_in()[::180]}, suite("l3"), suite("all")]
    assert beside_fleet.stdout.strip() == json.dumps(alone)


def test_a_task_that_does_not_name_its_domain_is_told_so(beside_fleet):
    assert beside_fleet.stderr.splitlines()[-1].startswith("compbench.errors.UsageError: l3.fleet.small: ")
    assert "van" in beside_fleet.stderr.splitlines()[-1]


def test_it_is_short_and_imports_only_what_is_public():
    assert len(SOURCE.splitlines()) < 200
    assert set(re.findall(r"^(?:from|import) (compbench\S*)", SOURCE, re.MULTILINE)) == {
        "compbench.authoring"
    }


def test_the_guides_code_is_the_examples():
    blocks = re.findall(r"```(?:python|toml)\n(.*?)```", GUIDE, re.DOTALL)
    assert blocks
    assert [block for block in blocks if block not in SOURCE] == []
