import json
import os
import signal
import subprocess
from contextlib import contextmanager

import anyio
import httpx
import pytest
from mcp import Client

from compbench.env.tools.calls import split_call
from compbench.env.tools.environment import ToolEnvironment
from compbench.harnesses.harbor.format import END, EPISODE, RECORD, REWARD, RUN, VERDICT, ExportedEpisode
from compbench.harnesses.harbor.sidecar import sidecar
from compbench.runs.folder import RunFolder
from tests.background import Background


@contextmanager
def started(task, home):
    with Background("harbor", "sidecar", task / EPISODE, "--out", home, "--port", 0) as process:
        process.url = process.stdout.readline().split()[-1]
        yield process


def solution(task):
    return [json.loads(line)["action"] for line in (task / "solution/actions.jsonl").read_text().splitlines()]


def solve(task, url):
    subprocess.run(
        [task / "solution/solve.sh"], env={"PATH": os.environ["PATH"], "COMPBENCH_URL": url}, check=True
    )


def ended(home):
    """The reward and the row, once the episode has been ended as Harbor's hook ends it."""
    (home / END).read_text()
    (row,) = RunFolder.open(home / RECORD / RUN).results()
    return float((home / RECORD / REWARD).read_text()), row


@pytest.mark.parametrize("id", ["l3.onboard.standard", "l4.payables.4"])
def test_the_solution_earns_the_reward_with_the_oracles_actions(exported, tools, tmp_path, id):
    with started(exported[id], tmp_path) as process:
        solve(exported[id], process.url)
        reward, row = ended(tmp_path)
    assert (reward, row.status) == (1, "finished")
    assert list(row.actions) == [move.action for move in tools(id, 7).solve().moves]


def test_the_solution_for_an_agent_with_screenshots_alone_names_no_bid(export, tmp_path):
    (task,) = export("--task", "l1.knowledge.fact", "--observe", "screenshot").values()
    assert "install-browser" in (task / EPISODE).with_name("Dockerfile").read_text()
    with started(task, tmp_path) as process:
        solve(task, process.url)
        reward, row = ended(tmp_path)
    assert (reward, [action for action in row.actions if action.startswith(("click", "fill"))]) == (1, [])


def test_a_packs_task_needs_no_pack_beside_it(from_a_pack, tmp_path):
    mine, task = from_a_pack
    with started(task, tmp_path) as process:
        solve(task, process.url)
        reward, row = ended(tmp_path)
    assert (reward, row.task, row.pack) == (1, mine.id, mine.pack)


def test_an_agent_that_does_nothing_gets_0_and_cannot_act_after_the_end(exported, tmp_path):
    with started(exported["l1.filter.incident"], tmp_path) as process:
        reward, row = ended(tmp_path)
        late = httpx.post(f"{process.url}/action", content="describe({})", trust_env=False)
        assert (reward, row.status, row.steps, late.status_code) == (0, "agent_error", 0, 409)
        assert ended(tmp_path) == (reward, row)
    assert "l1.filter.incident seed 7: agent_error at step 0" in (tmp_path / RECORD / VERDICT).read_text()


def test_a_sidecar_that_is_stopped_gives_no_reward(exported, tmp_path):
    with started(exported["l1.filter.incident"], tmp_path) as process:
        assert process.stop(signal.SIGTERM) == 0
    assert [file.name for file in (tmp_path / RECORD).iterdir()] == [RUN]
    assert list(RunFolder.open(tmp_path / RECORD / RUN).results()) == []


@pytest.fixture
def onboarding(exported):
    task = exported["l3.onboard.standard"]
    return ExportedEpisode.read(task / EPISODE, ""), solution(task)


def test_a_fault_of_the_harness_gives_no_reward(onboarding, tmp_path, monkeypatch):
    monkeypatch.setattr(ToolEnvironment, "step", lambda *_: 1 / 0)
    with sidecar(onboarding[0], tmp_path, "127.0.0.1", 0) as (url, episode):
        assert httpx.post(f"{url}/action", content="describe({})", trust_env=False).status_code == 502
        episode.abandon()
    assert not (tmp_path / RECORD / REWARD).exists()


def test_the_reward_for_progress_is_half_if_the_work_is_not_handed_in(onboarding, tmp_path):
    exported, actions = onboarding
    with sidecar(exported.model_copy(update={"reward": "progress"}), tmp_path, "127.0.0.1", 0) as (
        url,
        episode,
    ):
        with httpx.Client(trust_env=False) as client:
            for action in actions[:-1]:
                client.post(f"{url}/action", content=action).raise_for_status()
        episode.abandon()
    assert float((tmp_path / RECORD / REWARD).read_text()) == episode.state.verdict.progress / 2 > 0


def test_an_mcp_client_needs_no_token_and_nothing_tells_it_the_verdict(onboarding, tmp_path):
    exported, actions = onboarding

    async def play(url):
        async with Client(f"{url}/mcp") as client:
            for action in actions:
                await client.call_tool(*split_call(action))

    with (
        sidecar(exported, tmp_path, "127.0.0.1", 0) as (url, episode),
        httpx.Client(trust_env=False) as client,
    ):
        assert client.post(f"{url}/episodes", json={"task": exported.job.task}).status_code == 404
        anyio.run(play, url)
        assert client.get(f"{url}/episodes/{episode.state.id}").status_code == 404
        assert client.get(f"{url}/observation").json() == {"status": "finished"}
    assert (float((tmp_path / RECORD / REWARD).read_text()), episode.state.steps) == (1, len(actions))


def test_a_second_sidecar_cannot_take_over_a_record(compbench, exported, tmp_path):
    (tmp_path / RECORD).mkdir()
    refused = compbench("harbor", "sidecar", exported["l1.filter.incident"] / EPISODE, "--out", tmp_path)
    assert (refused.returncode, "Give --out a new folder" in refused.stderr) == (2, True)
