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
