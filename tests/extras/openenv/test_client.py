import json
import os
import subprocess
from pathlib import Path

import pytest
from openenv import GenericEnvClient

COMPBENCH = Path(__file__).parents[3] / ".venv/bin/compbench"
OPERATOR = {"Authorization": "Bearer the-operator"}


@pytest.fixture(scope="module")
def url():
    command, env = [COMPBENCH, "serve", "--port", "0"], os.environ | {"COMPBENCH_TOKEN": "the-operator"}
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, env=env) as server:
        try:
            yield server.stdout.readline().split()[-1]
        finally:
            server.terminate()


@pytest.mark.parametrize(
    ("task", "mode", "dialogue"),
    [("l3.onboard.standard", "tools", True), ("l1.filter.incident", "browser", False)],
)
def test_the_client_completes_an_episode_with_the_oracles_actions(url, tmp_path, task, mode, dialogue):
    terms = ["--task", task, "--seeds", "7", "--mode", mode, *["--dialogue"] * dialogue]
    subprocess.run([COMPBENCH, "run", "--agent", "oracle", *terms, "--out", tmp_path / "run"], check=True)
    actions = json.loads((tmp_path / "run/results.jsonl").read_text())["actions"]
    with GenericEnvClient(url, headers=OPERATOR).sync() as env:
        first = env.reset(task=task, seed=7, mode=mode, dialogue=dialogue)
        results = [env.step({"action": action}) for action in actions]
        state = env.state()
    assert {"goal", "result" if mode == "tools" else "tree"} < set(first.observation)
    assert [(each.reward, each.done) for each in results] == [(0, False)] * (len(actions) - 1) + [(1, True)]
    assert (state["step_count"], state["verdict"]["success"]) == (len(actions), True)


def test_the_client_raises_the_servers_error_and_carries_on(url):
    with GenericEnvClient(url, headers=OPERATOR).sync() as env:
        env.reset(task="l1.knowledge.fact", mode="tools")
        with pytest.raises(RuntimeError, match=r"Did you mean l3\.onboard\.standard.*VALIDATION_ERROR"):
            env.reset(task="l3.onbord.standard")
        result = env.step({"action": 'finish({"outcome": "done"})'})
    assert (result.reward, result.done) == (0, True)


def test_a_client_without_the_token_cannot_connect(url):
    with pytest.raises(ConnectionError, match="401"), GenericEnvClient(url).sync():
        pass
