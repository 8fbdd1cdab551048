"""Every built-in task, staged once. Run this file as a program to pin the fingerprints anew."""

import json
from contextlib import closing
from pathlib import Path

import pytest

from compbench.audit.instance_under_test import Case
from compbench.task.checks.second_opinion import disagreements
from compbench.task.instance import stage
from compbench.task.registry import built_in, built_in_roles, get_task
from compbench.task.version import BENCHMARK_VERSION

FILE = Path(__file__).with_name("fingerprints.json")
PINNED = json.loads(FILE.read_text())
SHIFTS = [get_task(f"l4.{role}.{size}") for role in built_in_roles() for size in (4, 16, 64)]


@pytest.mark.parametrize("task", built_in(), ids=lambda task: task.id)
def test_an_instance_is_as_pinned_and_the_second_solver_and_the_tool_oracle_agree(tools, task):
    """If an instance is meant to change, raise BENCHMARK_VERSION and pin again."""
    played = None if task.browser_only else tools(task.id, 7).solve()
    if played:
        assert (played.reward, played.env.episode.grading.verdict.progress) == (1.0, 1.0)
        assert (played.questions, played.unseen_words()) == ([], [])
    with closing(Case(played.instance if played else stage(task, 7))) as case:
        verdict = case.verdict()
        assert (verdict.success, verdict.progress) == (True, 1.0)
        if task.level == 3:  # L2 has the same work
            assert list(disagreements(case.instance)) == []
        assert case.instance.fingerprint == PINNED["seed 7"][task.id]


@pytest.mark.parametrize("task", SHIFTS, ids=lambda task: task.id)
def test_a_shift_is_as_pinned_and_the_tool_oracle_works_it_in_par(tools, task):
    played = tools(task.id, 7).solve()
    assert (played.reward, len(played.moves)) == (1.0, played.instance.par["tools"])
    assert played.instance.fingerprint == PINNED["seed 7"][task.id]


def test_the_pins_are_of_this_version_and_of_these_tasks():
    assert PINNED["benchmark_version"] == BENCHMARK_VERSION
    assert list(PINNED["seed 7"]) == [task.id for task in (*built_in(), *SHIFTS)]


def test_a_fingerprint_is_of_the_state_and_not_of_the_writes_that_led_to_it():
    instance = stage(get_task("l3.onboard.standard"), 0)
    before, title = instance.fingerprint, instance.world.get("user", 5)["title"]
    instance.world.update("user", 5, {"title": "Another"})
    assert instance.fingerprint != before
    instance.world.update("user", 5, {"title": title})
    assert instance.fingerprint == before


if __name__ == "__main__":
    prints = {task.id: stage(task, 7).fingerprint for task in (*built_in(), *SHIFTS)}
    FILE.write_text(json.dumps({"benchmark_version": BENCHMARK_VERSION, "seed 7": prints}, indent=2) + "\n")
