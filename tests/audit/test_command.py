import json
import os
import re
from pathlib import Path

import pytest

from compbench import list_tasks
from compbench.audit.checks import CHECKS
from compbench.cli import application
from compbench.cli.audit import usual_tasks
from compbench.runs.jobs import choose_jobs

PACKAGE = """
from types import SimpleNamespace
from compbench.task.task import atomic

def stage(scene):
    return SimpleNamespace(code=scene.dice.code("@@@###"))

def perform(desk, brief):
    desk.answer(abs(hash(brief.code)))

TASKS = [atomic("mine", "hashed", stage, perform, ("{code}?",))]
"""


def test_another_package_is_audited_and_its_failure_exits_1(compbench, tmp_path):
    (tmp_path / "mine.py").write_text(PACKAGE)
    (about := tmp_path / "mine-1.dist-info").mkdir()
    (about / "METADATA").write_text("Name: mine\nVersion: 1\n")
    (about / "entry_points.txt").write_text("[compbench.tasks]\nmine = mine:TASKS\n")
    settings = os.environ | {"PYTHONPATH": str(tmp_path), "PYTHONHASHSEED": "1"}
    checks = [f"--check={name}" for name in ("idling", "levels", "determinism", "bounds")]
    finished = compbench(
        "audit", "--task=l1.mine.*", "--seeds=4", "--workers=1", "--json", *checks, env=settings
    )
    rows = {row["name"]: row for row in json.loads(finished.stdout)["rows"]}
    assert (finished.returncode, [row["number"] for row in rows.values()]) == (1, list(range(1, 28)))
    assert [(name, row["number"]) for name, row in rows.items() if row["failed"]] == [("determinism", 16)]
    (failure,) = rows["determinism"]["failures"]
    assert (failure["task"], failure["seed"]) == ("l1.mine.hashed", 4)
    assert "PYTHONHASHSEED=2" in failure["expected"]
    statuses = [rows[name]["status"] for name in ("idling", "refusing", "oracle", "levels", "bounds")]
    assert statuses == ["passed", "not run", "not run", "no cases", "passed in part"]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--task", "l9.*"], "no task"),
        (["--seeds", "x"], "0-4,9"),
        (["--check", "stray"], "stray-writes"),
        (["--check", "oracle"], "Add --browser"),
    ],
)
def test_a_wrong_call_exits_2_with_one_line(compbench, arguments, cause):
    finished = compbench("audit", *arguments)
    (line,) = finished.stderr.splitlines()
    assert (finished.returncode, cause in line) == (2, True)


def test_two_workers_find_what_one_does(compbench):
    arguments = ["audit", "--task=l1.menu.*", "--seeds=0", "--check=idling", "--check=hedging", "--json"]
    assert json.loads(compbench(*arguments, "--workers=2").stdout) == json.loads(
        compbench(*arguments, "--workers=1").stdout
    )


def test_only_the_longest_shifts_are_left_out_unless_named():
    chosen = {job.task for job in choose_jobs(None, usual_tasks(), "0")}
    assert set(list_tasks()) - chosen == {id for id in list_tasks(level=4) if id.endswith(".1024")}


def test_the_docs_have_every_check():
    page = (Path(__file__).parents[2] / "docs/audit.md").read_text("utf-8")
    assert re.findall(
        r"^\| `([a-z][a-z-]+)` \| ([^|]+) \|", page.partition("## The checks")[2], re.MULTILINE
    )[: len(CHECKS)] == [(name, check.fault) for name, check in CHECKS.items()]


def test_the_table_names_failures_by_task_and_seed(install, capsys):
    install("l1.knowledge.fact", stage=lambda scene: 1 / 0)
    assert application()(["audit", "--task", "l1.knowledge.*", "--workers", "1"], standalone_mode=False) == 1
    printed = capsys.readouterr().out
    assert "breakdowns: A breakdown is taken for a result" in printed
    assert re.search("l1.knowledge.fact seed 0: nothing should be raised, but .*ZeroDivisionError", printed)
    assert re.search(r"^ *oracle +The oracle cannot finish +0 +0 +not run", printed, re.MULTILINE)
