import json
from contextlib import closing
from pathlib import Path

import pytest

from compbench.agents import custom
from compbench.runs import workers
from compbench.runs.folder import GRADING, RunFolder
from compbench.runs.format import Job, Settings
from compbench.runs.jobs import choose_jobs, draw_jobs
from compbench.runs.play import play
from compbench.runs.regrade import regrade, successor
from compbench.runs.replay import replay
from compbench.runs.runner import plan
from compbench.task.instance import stage
from compbench.task.registry import get_task

JOB = Job(task="l4.payables.4", seed=0)
BY_TOOLS = Settings(mode="tools", observe="text")
QUITS = """
class Agent:
    def get_action(self, obs):
        return DONE
"""


@pytest.fixture(scope="module")
def par():
    instance = stage(get_task(JOB.task), JOB.seed)
    with closing(instance.world):
        return instance.par["tools"]


@pytest.fixture(scope="module")
def trace():
    return play("oracle", BY_TOOLS, JOB)


@pytest.fixture
def stored(trace, tmp_path):
    (folder := RunFolder.create(tmp_path / "run", plan("oracle", BY_TOOLS, [JOB]))).add(trace)
    return folder


def test_a_shifts_row_has_its_harm_and_the_par_of_its_mode(trace, par):
    assert (trace.result.success, trace.result.harm, trace.result.par) == (True, 0, par)
    other = play("oracle", BY_TOOLS, Job(task="l1.sort.user", seed=0)).result
    assert (other.harm, other.par) == (None, None)


def test_a_shift_replays_and_regrades_the_same(stored, trace):
    replayed = replay(stored, trace.result)
    assert (replayed.refusal, replayed.differences) == ("", ())
    assert regrade(stored, stored.results()).changed == ()


def test_a_regraded_row_follows_the_new_harm(stored, par, tmp_path):
    grading = json.loads((file := stored.episode(JOB) / GRADING).read_text())
    standing = next(each for each in grading["outcome"]["decisions"] if not each["undone"])
    standing |= {"action": "another", "final": True}
    file.write_text(json.dumps(grading))
    with successor(stored, tmp_path / "new") as into:
        regrade(stored, stored.results(), into)
    (row,) = RunFolder.open(tmp_path / "new").results()
    assert (row.success, row.progress, row.harm, row.par) == (False, 0.75, 1, par)


def test_the_llm_agent_gets_the_long_prompt_with_the_step_limit(run, model_server, par):
    model_server.replies = ["DONE"]
    (row,) = run("--model", "m", "--base-url", model_server.url, agent="llm", task=JOB.task).rows
    assert (row.status, row.success, row.harm, row.par) == ("finished", False, 0, par)
    opening = model_server.requests[0]["messages"][1]["content"]
    assert f"at most {2 * par + 100} steps" in opening
    assert "# Lasting notes" in opening


def test_the_time_limit_grows_with_par_unless_it_is_given(run, write_agent):
    write_agent(QUITS)
    assert run(task=JOB.task).folder.manifest.settings.time_limit(1000) == 3600 + 36_000
    assert "1 of 1 episodes are there already" in run(task=JOB.task).said
    assert "holds a run with timeout_per_par" in run("--timeout", 3600, task=JOB.task).said
    Path("out").rename("first")
    assert run("--timeout", 90, task=JOB.task).folder.manifest.settings.time_limit(1000) == 90


def test_the_agents_clock_and_the_watchdog_both_allow_for_par(monkeypatch, par):
    allowed, given = [], []
    monkeypatch.setattr(workers, "allow", allowed.append)
    monkeypatch.setattr(custom, "play", lambda name, seconds, *_: given.append(seconds))
    settings = BY_TOOLS.model_copy(update={"timeout": 10, "timeout_per_par": 2})
    workers._attempt("mine:Agent", settings, JOB, [], 7, None)
    assert given == [10 + 2 * par]
    assert allowed == [7, 7 + 10 + 2 * par, 7, None]


@pytest.mark.parametrize(
    ("pattern", "levels"),
    [("*", "123"), ("l?.*", "123"), ("l4.*", "4"), ("l[34].*", "34"), ("*.payables.*", "4"), (JOB.task, "4")],
)
def test_shifts_come_only_when_they_are_asked_for(pattern, levels):
    for jobs in (choose_jobs(None, [pattern], None), draw_jobs("train", 200, [pattern], None)):
        assert {job.task[1] for job in jobs} == set(levels)
