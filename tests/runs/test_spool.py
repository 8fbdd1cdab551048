"""Episodes that are too long to hold in memory."""

import os
import pickle
import tempfile
import tracemalloc
from dataclasses import replace
from pathlib import Path

import pytest

from compbench.runs import spool
from compbench.runs.folder import RunFolder, StoredEpisode
from compbench.runs.format import Job, Settings
from compbench.runs.play import record
from compbench.runs.regrade import regrade
from compbench.runs.replay import replay
from compbench.runs.runner import plan
from compbench.runs.spool import Screenshots, Steps, from_parts, in_parts
from compbench.task.move import Move


@pytest.fixture(autouse=True)
def temporary(monkeypatch, tmp_path):
    monkeypatch.setattr(spool, "IN_MEMORY", 100_000)
    (folder := tmp_path / "temporary").mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(folder))
    return folder


@pytest.fixture
def long(trace):
    """1,100 steps, with 22 MB of trees and as much of pictures."""
    played, names = trace(), [f"{number:03}.png" for number in range(1100)]
    steps = (played.steps[0].model_copy(update={"tree": "." * 20_000, "screenshot": name}) for name in names)
    pictures = Screenshots((name, os.urandom(20_000)) for name in names)
    return replace(played, steps=Steps(steps), screenshots=pictures)


def test_a_long_episode_is_sent_stored_and_regraded_in_little_memory(long, new_run, temporary):
    run, copy = new_run(), new_run("copy")
    tracemalloc.start()
    try:
        regrade(run, [run.add(pickle.loads(pickle.dumps(long)))], into=copy)
        assert tracemalloc.get_traced_memory()[1] < 5_000_000
    finally:
        tracemalloc.stop()
    stored = StoredEpisode(copy, long.result)
    assert stored.steps() == list(long.steps)
    assert {name: stored.screenshot(name) for name in long.screenshots} == long.screenshots
    assert not list(temporary.iterdir())


def test_it_goes_to_another_machine_in_small_parts(long):
    parts = []
    pickled, spools = in_parts(long, lambda part: parts.append(part) or len(parts) - 1)
    assert max(map(len, [pickled, *parts])) <= spool.IN_MEMORY
    arrived = from_parts(pickled, spools, parts.__getitem__)
    assert (arrived.steps[:], arrived.screenshots) == (long.steps[:], long.screenshots)


def test_reading_a_file_lists_no_folder(trace, new_run, monkeypatch):
    stored = StoredEpisode(run := new_run(), run.add(played := trace()))
    monkeypatch.delattr(Path, "iterdir")
    assert stored.screenshot("002.png") == played.screenshots["002.png"]


def test_a_spooled_episode_replays(tmp_path):
    def looks(_, __, act):
        while True:
            act(Move('describe({"table": "Tickets"})'))

    settings, job = Settings(mode="tools", observe="text", max_steps=1100), Job(task="l1.sort.user", seed=0)
    played = record(looks, None, settings, job)
    assert (type(played.steps), len(played.steps), played.result.status) == (Steps, 1101, "step_limit")
    run = RunFolder.create(tmp_path / "run", plan("oracle", settings, [job]))
    again = replay(run, run.add(played))
    assert (again.refusal, again.differences) == ("", ())


def test_a_disk_that_takes_no_file_is_no_failure_of_the_agent(temporary):
    def looks(_, __, act):
        temporary.rmdir()
        while True:
            act(Move('describe({"table": "Tickets"})'))

    with pytest.raises(FileNotFoundError):
        record(looks, None, Settings(mode="tools", max_steps=1100), Job(task="l1.sort.user", seed=0))
