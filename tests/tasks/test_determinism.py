import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from compbench.work.instance import BENCHMARK_VERSION, stage
from compbench.work.registry import get_task

PINNED = Path(__file__).with_name("fingerprints.json")
PRINT = """
import json
from compbench.work.instance import BENCHMARK_VERSION, stage
from compbench.work.registry import tasks
prints = {id: stage(task, 7).fingerprint for id, task in tasks().items()}
print(json.dumps({"benchmark_version": BENCHMARK_VERSION, "seed 7": prints}, indent=2))
"""


@pytest.mark.parametrize(
    "settings",
    [
        {"PYTHONHASHSEED": "1", "TZ": "Pacific/Kiritimati"},
        {"PYTHONHASHSEED": "2", "TZ": "America/Adak", "LC_ALL": "C"},
    ],
)
def test_fingerprints_hold_across_processes_hash_seeds_time_zones_and_dates(settings):
    """If an instance is meant to change, raise BENCHMARK_VERSION and pin what PRINT prints."""
    printed = subprocess.check_output([sys.executable, "-c", PRINT], env=os.environ | settings)
    assert json.loads(printed) == json.loads(PINNED.read_text())
    assert json.loads(printed)["benchmark_version"] == BENCHMARK_VERSION


def test_seeds_give_different_instances():
    assert len({stage(get_task("l3.onboard.standard"), seed).goal for seed in range(3)}) == 1
    assert len({stage(get_task("l3.onboard.standard"), seed).fingerprint for seed in range(10)}) == 10
