from collections import Counter

import pytest

from compbench.runs.format import Settings
from compbench.runs.selection import select
from compbench.task import registry
from compbench.task.splits import TEST_SEEDS
from compbench.task.suites import suite

ROLES = registry.built_in_roles()
SEEDS = {"l4": {4: 10, 16: 10, 64: 5}, "l4-long": {256: 2, 1024: 1}, "l4-human": {4: 10}}


@pytest.mark.parametrize("name", SEEDS)
def test_a_suite_has_each_role_at_its_sizes(name):
    instances = suite(name)
    wanted = {f"l4.{role}.{size}": count for role in ROLES for size, count in SEEDS[name].items()}
    assert Counter(id for id, _ in set(instances)) == Counter(id for id, _ in instances) == wanted
    assert all(seed in TEST_SEEDS for _, seed in instances)


def test_a_new_role_does_not_change_the_published_suites_unnoticed():
    assert sorted(ROLES) == ["access", "payables", "service"]
    assert [len(suite(name)) for name in SEEDS] == [75, 9, 30]


def test_short_shifts_come_first_and_the_roles_take_turns():
    tasks = [registry.get_task(id) for id, _ in suite("l4")]
    assert (sizes := [int(task.variant) for task in tasks]) == sorted(sizes)
    assert [task.family for task in tasks] == ROLES * 25


def test_people_get_instances_that_agents_get_and_the_suite_all_has_none():
    assert set(suite("l4-human")) < set(suite("l4"))
    assert Counter(id[:2] for id, _ in suite("all")) == {"l1": 33, "l2": 341, "l3": 341}


@pytest.mark.parametrize("mode", ["browser", "tools"])
@pytest.mark.parametrize("name", SEEDS)
def test_a_suite_is_played_whole_in_either_mode(name, mode):
    jobs = select(Settings(mode=mode), pytest.fail, suite=name)
    assert [(job.task, job.seed) for job in jobs] == suite(name)


def test_another_packages_role_joins_no_suite(tmp_path, compbench, monkeypatch):
    (tmp_path / "night_shift.py").write_text(
        "from dataclasses import replace\n"
        "from compbench.tasks.l4.payables import ROLE\n"
        "TASKS = tuple(replace(ROLE, name='night').tasks())\n"
    )
    (installed := tmp_path / "night_shift-1.dist-info").mkdir()
    (installed / "METADATA").write_text("Metadata-Version: 2.1\nName: night-shift\nVersion: 1\n")
    (installed / "entry_points.txt").write_text("[compbench.tasks]\nnight = night_shift:TASKS\n")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    assert "l4.night.4" in compbench("tasks", "--level", 4).stdout
    listed = compbench("tasks", "--suite", "l4").stdout
    assert ("night" in listed, listed.count("l4.")) == (False, len(suite("l4")))
