"""Inspect, with a scripted model. Neither asks anything of another host."""

import os
import subprocess
import sys
from contextlib import closing
from functools import cache
from pathlib import Path

import pytest
from inspect_ai import eval
from inspect_ai.log import list_eval_logs, read_eval_log

from compbench.app.server import Server
from compbench.harnesses.inspect.task import run
from compbench.runs.folder import RunFolder
from tests.extras.inspect.scripted import Model
from tests.forking import TIMEOUT

MODEL = "openai-api/scripted/one"
TASK = "l1.knowledge.fact"


@pytest.fixture
def model(tmp_path, monkeypatch):
    for name in [
        name for name in os.environ if name.startswith("INSPECT_") or name.lower().endswith("_proxy")
    ]:
        monkeypatch.delenv(name)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "data"))
    monkeypatch.setenv("INSPECT_EVAL_CTL_SERVER", "false")
    monkeypatch.setenv("INSPECT_DISPLAY", "plain")
    scripted = Model()
    with closing(Server(scripted)) as server:
        scripted.url = f"{server.url}/v1"
        monkeypatch.setenv("SCRIPTED_BASE_URL", scripted.url)
        monkeypatch.setenv("SCRIPTED_API_KEY", "the-scripted-key")
        # Inspect would download a tokeniser. Refused, it estimates tokens from a text's length.
        monkeypatch.setenv("https_proxy", server.url)
        yield scripted


class Inspect:
    """The real command."""

    def line(self, *arguments):
        return [Path(sys.executable).with_name("inspect"), *map(str, arguments)]

    def __call__(self, *arguments):
        ended = subprocess.run(self.line(*arguments), capture_output=True, text=True, timeout=TIMEOUT)
        assert ended.returncode == 0, ended.stdout + ended.stderr
        return ended

    @property
    def log(self):
        return read_eval_log(list_eval_logs("logs")[0])


@pytest.fixture
def inspect(model):
    return Inspect()


@pytest.fixture
def usual(model):
    """Inspect keeps a model for the whole process by its name and address, and each test has another."""
    quietly = {"display": "none", "ctl_server": False}
    return {"model": MODEL, "model_base_url": model.url, "max_retries": 0, **quietly}


@pytest.fixture
def evaluate(usual):
    """Inspect in this process, which is quicker. It plays one small task by tools, unless told otherwise."""

    def evaluate(arguments=(), **options):
        arguments = {"task": TASK, "mode": "tools", "out": "run", **dict(arguments)}
        logs = eval(run(**arguments), **usual | options)
        return logs[0] if len(logs) == 1 else logs

    return evaluate


@pytest.fixture(scope="session")
def oracle(compbench, tmp_path_factory):
    @cache
    def play(*options):
        out = tmp_path_factory.mktemp("oracle") / "run"
        ended = compbench("run", "--agent", "oracle", "--workers", 1, "--out", out, *options)
        assert ended.returncode == 0, ended.stderr
        return RunFolder.open(out)

    return play


def figures(log):
    (score,) = log.results.scores
    return {name: metric.value for name, metric in score.metrics.items()}


def rows(path="run"):
    return sorted(RunFolder.open(Path(path)).results(), key=lambda row: (row.task, row.seed, row.repeat))


def steps(path="run"):
    """Those of the run's only episode that have an action."""
    (row,) = rows(path)
    return RunFolder.open(Path(path)).steps(row.job)[:-1]
