import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from compbench.task.instance import stage
from compbench.task.registry import get_task
from compbench.task.version import BENCHMARK_VERSION

PINNED = Path(__file__).with_name("fingerprints.json")
PRINT = """
import json, os, time_machine
time_machine.travel(os.environ.get("DAY", "2026-01-01")).start()
from compbench.task.instance import stage
from compbench.task.version import BENCHMARK_VERSION
from compbench.task.registry import tasks
chosen = list(tasks().values())[:: int(os.environ.get("STEP", 1))]
prints = {task.id: stage(task, 7).fingerprint for task in chosen}
print(json.dumps({"benchmark_version": BENCHMARK_VERSION, "seed 7": prints}, indent=2))
"""


@pytest.mark.parametrize(
    "settings",
    [
        {"PYTHONHASHSEED": "1", "TZ": "Pacific/Kiritimati", "DAY": "2024-02-29"},
        {"PYTHONHASHSEED": "2", "TZ": "America/Adak", "LC_ALL": "C", "DAY": "2031-12-31", "STEP": "5"},
    ],
)
def test_fingerprints_hold_across_processes_hash_seeds_time_zones_and_dates(settings):
    """If an instance is meant to change, raise BENCHMARK_VERSION and pin what PRINT prints."""
    printed = subprocess.check_output([sys.executable, "-c", PRINT], env=os.environ | settings)
    pinned = json.loads(PINNED.read_text())
    assert json.loads(printed)["seed 7"] == dict(
        list(pinned["seed 7"].items())[:: int(settings.get("STEP", 1))]
    )
    assert pinned["benchmark_version"] == BENCHMARK_VERSION


def test_a_fingerprint_is_of_the_state_and_not_of_the_writes_that_led_to_it():
    instance = stage(get_task("l3.onboard.standard"), 0)
    before, title = instance.fingerprint, instance.world.get("user", 5)["title"]
    instance.world.update("user", 5, {"title": "Another"})
    assert instance.fingerprint != before
    instance.world.update("user", 5, {"title": title})
    assert instance.fingerprint == before
