from dataclasses import replace

import pytest

from compbench.task.instance import stage
from compbench.task.registry import get_task
from compbench.task.scene import Scene

TASK = get_task("l3.onboard.standard")


def test_rules_that_never_belong_to_the_split_are_refused(monkeypatch):
    monkeypatch.setattr(Scene, "may_ask", lambda *_: False)
    with pytest.raises(ValueError, match="too few values"):
        stage(TASK, 0)


def test_a_pattern_with_no_unused_code_is_refused():
    def stuck(scene):
        scene.unused("user", "active", "true")

    with pytest.raises(ValueError, match="too few codes"):
        stage(replace(TASK, stage=stuck), 0)


def test_an_exception_in_a_tasks_own_code_is_told_with_its_line():
    def perform(desk, brief):
        return "2026-03-16" < 1

    line = perform.__code__.co_firstlineno + 1
    with pytest.raises(ValueError, match=rf"on seed 0, at line {line} of .*test_staging.py: TypeError"):
        stage(replace(TASK, perform=perform), 0)
