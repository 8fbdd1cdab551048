import json
import os

import pytest

from compbench.cli import application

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
    finished = compbench("audit", "--task", "l1.mine.*", "--seeds", 4, "--workers", 1, "--json", env=settings)
    rows = {row["number"]: row for row in json.loads(finished.stdout)["rows"]}
    assert (finished.returncode, list(rows)) == (1, list(range(1, 21)))
    assert [number for number, row in rows.items() if row["failed"]] == [16]
    (failure,) = rows[16]["failures"]
    assert (failure["task"], failure["seed"]) == ("l1.mine.hashed", 4)
    assert "PYTHONHASHSEED=2" in failure["expected"]
    statuses = [rows[number]["status"] for number in (1, 9, 10, 13, 17)]
    assert statuses == ["passed", "not run", "not run", "no cases", "passed in part"]


@pytest.mark.parametrize(
    ("arguments", "cause"), [(["--task", "l9.*"], "no task"), (["--seeds", "x"], "0-4,9")]
)
def test_a_wrong_call_exits_2_with_one_line(compbench, arguments, cause):
    finished = compbench("audit", *arguments)
    (line,) = finished.stderr.splitlines()
    assert (finished.returncode, cause in line) == (2, True)


def test_the_table_names_failures_by_task_and_seed(install, capsys):
    install("l1.knowledge.fact", stage=lambda scene: 1 / 0)
    assert application()(["audit", "--task", "l1.knowledge.*", "--workers", "1"], standalone_mode=False) == 1
    assert (
        "l1.knowledge.fact seed 0: nothing should be raised, but ZeroDivisionError" in capsys.readouterr().out
    )
