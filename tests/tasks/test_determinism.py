"""Instances and suites stay the same in another process, and when the benchmark grows."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from compbench.task.instance import stage
from compbench.task.registry import built_in, get_task
from compbench.task.splits import company_of
from compbench.task.suites import SUITES, suite

ROOT = Path(__file__).parents[2]
PRINT = """
import json, os, sys, time_machine
time_machine.travel(os.environ["DAY"]).start()
from compbench.task.instance import stage
from compbench.task.registry import get_task
from compbench.task.suites import SUITES, suite
from compbench.world.company import companies
prints = {id: stage(get_task(id), seed).fingerprint for id, seed in json.load(sys.stdin).items()}
print(json.dumps({"prints": prints, "companies": [*companies()], **{name: suite(name) for name in SUITES}}))
"""


@pytest.fixture
def copy(tmp_path):
    """The package, laid out as it is installed."""
    package = shutil.copytree(ROOT / "compbench", tmp_path / "compbench")
    for folder in ("domains", "knowledge_base", "oracles", "tasks"):
        shutil.copytree(ROOT / folder, package / folder)
    return package


def in_copy(copy, tasks, company, extra=(), **settings):
    """What a process finds in the copy, once it is shown to agree with this one on a task of each family.

    The tasks are staged in one company, since building a company's world takes longer than all the rest.
    """
    chosen = {(task.level, task.family): task for task in tasks if task.level != 2}.values()
    seeds = {t.id: next(seed for seed in range(10) if company_of(t, seed).key == company) for t in chosen}
    asked, env = json.dumps(seeds | dict(extra)), os.environ | settings
    command = [sys.executable, "-c", PRINT]
    found = json.loads(subprocess.check_output(command, input=asked, text=True, cwd=copy.parent, env=env))
    prints = {id: stage(get_task(id), seed).fingerprint for id, seed in seeds.items()}
    assert {id: found["prints"][id] for id in seeds} == prints
    for name in SUITES.keys() - {"all"}:
        assert [*map(tuple, found[name])] == suite(name)
    return found


def test_another_family_hash_seed_time_zone_and_date_change_no_instance_and_no_published_suite(copy):
    (copy / "tasks/l2/refresh").mkdir()
    for name, place in {
        "workflow.py": "tasks/l2/refresh/workflow.py",
        "checks.py": "tasks/l2/refresh/check.py",
        "tickets.md": "tasks/l3/tickets/refresh.md",
        "protocol.md": "knowledge_base/protocols/refresh.md",
    }.items():
        shutil.copy(ROOT / "examples/refresh/compbench_refresh" / name, copy / place)
    settings = {"PYTHONHASHSEED": "1", "TZ": "Pacific/Kiritimati", "DAY": "2024-02-29"}
    found = in_copy(copy, built_in(), "alderway", {"l3.refresh.small": 0}, **settings)
    added = {id for id, _ in found["all"]} - {task.id for task in built_in()}
    assert added == {f"l{level}.refresh.{size}" for level in (2, 3) for size in ("small", "large")}


def test_another_company_hash_seed_locale_and_date_change_no_instance_and_no_published_suite(copy):
    text = (copy / "domains/companies/alderway.toml").read_text().replace("in_rotation = true\n", "")
    (copy / "domains/companies/abbeyfield.toml").write_text(text.replace("Alderway", "Abbeyfield"))
    settings = {"PYTHONHASHSEED": "2", "TZ": "America/Adak", "LC_ALL": "C", "DAY": "2031-12-31"}
    assert "abbeyfield" in in_copy(copy, reversed(built_in()), "fennimark", **settings)["companies"]
