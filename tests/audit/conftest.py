from dataclasses import replace

import pytest

from compbench.audit.instance_under_test import Case
from compbench.task.instance import stage
from compbench.task.registry import get_task, tasks


@pytest.fixture
def case():
    """Stages a task, with any of its parts replaced."""
    cases = []

    def staged(id, seed=0, **parts):
        cases.append(Case(stage(replace(get_task(id), **parts), seed)))
        return cases[-1]

    yield staged
    for each in cases:
        each.close()


@pytest.fixture
def install(monkeypatch):
    """Registers a task for one test, with any of its parts replaced."""

    def installed(id, **parts):
        task = replace(get_task(id), **parts)
        monkeypatch.setitem(tasks(), task.id, task)
        return task

    return installed


@pytest.fixture
def failures():
    return lambda probes: [what for what, held in probes if not held]
