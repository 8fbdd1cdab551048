"""How the built-in tasks are written."""

import ast
import re
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import pytest

from compbench.task.brief import guard
from compbench.task.instance import solve_directly, stage
from compbench.task.registry import built_in

TASKS = Path(__file__).parents[2] / "tasks"
EXPLICIT = [task for task in built_in() if task.level == 2]
FAMILIES = {task.family: task for task in EXPLICIT if task.skill != "infeasible"}


def imports(file):
    for node in ast.walk(ast.parse(file.read_text("utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and not node.level:
            yield node.module


def test_they_import_only_what_an_outsider_may():
    imported = {name for file in TASKS.rglob("*.py") for name in imports(file)}
    outside = {name for name in imported if not name.startswith("compbench.domains.")}
    assert {name for name in outside if name.startswith("compbench")} == {"compbench.authoring"}


def test_no_l2_goal_points_to_a_ticket_or_keeps_any_markup():
    leftover = re.compile(r"ticket|protocol|\{region\}|\[\[|\$[a-z]|^#", re.MULTILINE | re.IGNORECASE)
    assert [task.id for task in EXPLICIT if leftover.search(task.goals[0])] == []


@pytest.mark.parametrize("family", FAMILIES)
def test_an_l2_goal_tells_all_that_perform_uses_and_a_dialogue_leaves_out_only_its_gaps(family):
    task = FAMILIES[family]
    instance = stage(task, 7, dialogue=True)
    with closing(instance.world):
        assert all(f"[{gap.topic} to be confirmed]" in instance.goal for gap in task.gaps)
        assignment = instance.assignment
        told = guard(assignment.brief, assignment.briefing, has_seen=lambda line: True)
        solve_directly(instance.world, replace(assignment, brief=told), instance.ticket).world.close()
