"""The same actions, flaws and all, get the same steps and verdict however the agent arrives."""

import json
import shutil
import sys
from contextlib import closing
from pathlib import Path

import pytest

from compbench.env.tools.calls import split_call
from compbench.runs.folder import RunFolder
from compbench.runs.format import Job, Settings
from compbench.runs.play import play
from tests.serve.conftest import Served
from tests.serve.mcp_client import connected, with_token
from tests.serve.toolbox.oracle_calls import as_call

TASK = "l2.onboard.standard"
MISTAKES = {"browser": "click('99999')", "tools": 'describe({"table": "Unicorns"})'}
IN_PYTHON = """
import json, pathlib

class Replaying:
    def __init__(self):
        (self.actions,) = json.loads(pathlib.Path("actions.json").read_text()).values()

    def get_action(self, obs):
        return self.actions.pop(0), {}
"""


def over_http(served, token, actions, mode):
    agent = served.client(token)
    for action in actions:
        agent.post("/action", content=action).raise_for_status()


def over_mcp(served, token, actions, mode):
    with connected(with_token(f"{served.url}/mcp", token)) as client:
        for action in actions:
            client.call(*(split_call if mode == "tools" else as_call)(action))


def as_stored(path):
    folder = RunFolder.open(path)
    (row,) = folder.results()
    pages = [(step.url, step.tree, step.result, bool(step.last_action_error)) for step in folder.steps(row)]
    return row.status, row.steps, folder.grading(row).verdict, pages


@pytest.mark.parametrize(
    ("mode", "status"), [("tools", "finished"), ("tools", "step_limit"), ("browser", "finished")]
)
def test_a_flawed_attempt_is_stored_alike(compbench, tmp_path, mode, status):
    """It begins with a mistake, and ends or runs out of steps before the last piece of work."""
    job = Job(task=TASK, seed=1)
    right = play("oracle", Settings(mode=mode, observe="text"), job)
    *work, _, ending = right.result.actions
    actions = [MISTAKES[mode], *work, *[ending] * (status == "finished")]
    (tmp_path / "actions.json").write_text(json.dumps({right.grading.goal: actions}))
    (tmp_path / "in_python.py").write_text(IN_PYTHON)
    shutil.copy(Path(__file__).parent / "command/replaying.py", tmp_path)

    terms = ("--task", TASK, "--seeds", 1, "--mode", mode, "--observe", "text", "--max-steps", len(actions))
    for way, agent in (
        ("agent", "in_python:Replaying"),
        ("command", f"{sys.executable} replaying.py actions.json"),
    ):
        ran = compbench("run", f"--{way}", agent, *terms, "--out", way, cwd=tmp_path)
        assert ran.returncode == 0, ran.stderr
    plan = Settings(mode=mode, observe="text", max_steps=len(actions)), [job]
    for way in (over_http, over_mcp):
        with closing(Served(tmp_path / way.__name__, plan)) as served:
            way(served, served.operator.post("/episodes/next").json()["token"], actions, mode)

    first, *others = (as_stored(tmp_path / way) for way in ("agent", "command", "over_http", "over_mcp"))
    assert (first[0], first[1], first[2].success) == (status, len(actions), False)
    assert 0 < first[2].progress < 1
    assert others == [first] * 3
