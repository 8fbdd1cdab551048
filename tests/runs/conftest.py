import json
from pathlib import Path

import pytest

from compbench.runs.folder import RunFolder

PRELUDE = """
import ctypes, os, signal, subprocess, sys, threading, time
from pathlib import Path

LOOK, DONE = ('describe({})', {}), ('finish({"outcome": "done"})', {})

def count(name):
    with open(name, "a") as file:
        file.write("x")
    return len(Path(name).read_text())
"""


class Ran:
    def __init__(self, finished):
        self.status, self.said, self.printed = finished.returncode, finished.stderr, finished.stdout
        self.folder = RunFolder.open(Path("out"))
        self.rows = sorted(self.folder.results(), key=lambda row: (row.task, row.seed))

    @property
    def tally(self):
        (tally,) = json.loads(self.printed)
        return tally


@pytest.fixture
def write_agent(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PYTHONDONTWRITEBYTECODE", "1")  # an agent may be mended within the second
    return lambda source: Path("mine.py").write_text(PRELUDE + source)


@pytest.fixture
def run(compbench, write_agent):
    """Plays by tools with the agent that was last written, or with the one that is named."""

    def run(*more, agent="mine:Agent", task="l1.sort.user"):
        usual = ("--mode", "tools", "--workers", 1, "--out", "out")
        return Ran(compbench("run", "--agent", agent, "--task", task, *usual, *more))

    return run
