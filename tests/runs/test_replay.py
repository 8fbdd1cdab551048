import gzip
import json
import shutil

import pytest
from PIL import Image

from compbench.runs.folder import RunFolder

TASKS = ("--task", "l1.menu.impersonate", "--task", "l2.warranty.standard")


@pytest.fixture(scope="module")
def original(compbench, tmp_path_factory):
    """One episode passes, and the other runs out of steps."""
    out = tmp_path_factory.mktemp("runs") / "original"
    compbench("run", "--agent", "oracle", *TASKS, "--max-steps", 18, "--workers", 2, "--out", out)
    return out


def test_a_parallel_run_replays_in_one_other_process(compbench, original):
    assert {result.status for result in RunFolder.open(original).results()} == {"finished", "step_limit"}
    finished = compbench("replay", original, "--workers", 1)
    assert (finished.returncode, finished.stdout) == (0, "2 of 2 episodes replay the same.\n")


def test_each_difference_is_reported_and_a_changed_instance_is_refused(compbench, original, tmp_path):
    folder = RunFolder.open(shutil.copytree(original, tmp_path / "run"))
    passed, other = sorted(folder.results(), key=lambda result: result.task)
    files = folder.episode(passed)
    steps = gzip.decompress((files / "steps.jsonl.gz").read_bytes())
    (files / "steps.jsonl.gz").write_bytes(gzip.compress(steps.replace(b"'Go'", b"'Gone'", 1)))
    Image.new("RGB", (1280, 720)).save(files / "001.png")
    grading = (files / "grading.json").read_text()
    (files / "grading.json").write_text(grading.replace('"success":true', '"success":false'))
    rows = (folder.path / "results.jsonl").read_text()
    (folder.path / "results.jsonl").write_text(rows.replace(other.fingerprint, "0" * 16))
    finished = compbench("replay", folder.path, "--json")
    differing, refused = sorted(json.loads(finished.stdout)["others"], key=lambda replay: replay["task"])
    assert (finished.returncode, "fingerprint" in refused["refusal"], refused["differences"]) == (1, True, [])
    found = differing["differences"]
    assert [(d["step"], d["part"]) for d in found] == [
        (0, "tree"),
        (1, "screenshot"),
        (passed.steps, "verdict"),
    ]
    assert ("'Gone'" in found[0]["stored"], "'Go'" in found[0]["replayed"]) == (True, True)
