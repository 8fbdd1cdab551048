import os
import re
from copy import deepcopy
from pathlib import Path

import pytest
from agentlab.agents.generic_agent import AGENT_4o_MINI
from agentlab.experiments.loop import ExpResult
from agentlab.experiments.study import Study
from joblib.externals.loky import get_reusable_executor
from starlette.responses import JSONResponse

from compbench.agentlab import benchmark
from compbench.task.suites import suite
from compbench.task.version import BENCHMARK_VERSION

GUIDE = (Path(__file__).parents[3] / "docs/agentlab.md").read_text("utf-8")
SEEDS = dict(suite("smoke"))
DONE = "<action>send_msg_to_user('DONE')</action>"
SEQUENTIAL = {"parallel_backend": "sequential", "strict_reproducibility": True}


@pytest.fixture(autouse=True)
def scripted_openai(model_server, monkeypatch):
    monkeypatch.setenv("OPENAI_BASE_URL", model_server.url)
    monkeypatch.setenv("OPENAI_API_KEY", "sk-scripted")


@pytest.fixture
def teach(model_server, play):
    """Has the model give the oracle's actions for one task, and give up on any goal but that one's."""

    def record(task):
        solved = play(task, SEEDS[task]).solve()

        # Workers ask in any order, so the prompt must say where its episode stands.
        def reply_to(request):
            prompt = "".join(part["text"] for part in request["messages"][-1]["content"])
            if solved.instance.goal not in prompt:
                return DONE
            return f"<action>{solved.actions[prompt.count('## step ')]}</action>"

        model_server.reply_to = reply_to
        return solved.actions

    return record


@pytest.fixture
def study_of(tmp_path):
    def make(*tasks, repeats=1):
        chosen = benchmark("smoke", repeats).subset_from_list([f"compbench.{task}" for task in tasks])
        return Study([deepcopy(AGENT_4o_MINI)], chosen, dir=tmp_path / "study")

    return make


@pytest.fixture
def workers():
    yield
    # joblib keeps them, and with them the address of this test's server.
    get_reusable_executor(reuse=True).shutdown(kill_workers=True)


def episodes(study):
    return [ExpResult(args.exp_dir) for args in study.exp_args_list]


def test_a_sequential_study_rewards_solved_work_only_and_records_the_version(study_of, teach):
    actions = teach("l3.onboard.standard")
    study = study_of("l1.create.incident", "l3.onboard.standard")
    study.run(**SEQUENTIAL)
    failed, passed = episodes(study)
    assert (failed.summary_info["cum_reward"], passed.summary_info["cum_reward"]) == (0.0, 1.0)
    assert [step.action for step in passed.steps_info[:-1]] == actions
    assert failed.steps_info[-1].task_info["verdict"]["missing"]
    summary = study.get_results()[1].iloc[0]
    assert (summary["avg_reward"], summary["n_completed"], summary["n_err"]) == (0.5, "2/2", 0)
    assert study.reproducibility_info["benchmark_version"] == str(BENCHMARK_VERSION)


def test_the_guides_example_runs_in_two_workers(teach, workers, contacts, capsys):
    teach("l1.filter.incident")
    (example,) = re.findall(r"```python\n(.*?)```", GUIDE, re.DOTALL)
    exec(example, names := {})
    rewards = dict(names["episodes"][["task_name", "cum_reward"]].to_numpy())
    assert rewards == {f"compbench.{task}": float(task == "l1.filter.incident") for task in SEEDS}
    assert names["summary"][["n_completed", "n_err"]].to_numpy().tolist() == [["6/6", 0]]
    assert not list(names["study"].dir.glob("_*")), "A relaunch has hidden an error."
    assert re.search(r"^1 +0\.333333 +0\.333333$", capsys.readouterr().out, re.MULTILINE)
    assert len({pid for pid, _ in contacts()} - {str(os.getpid())}) == 2


def test_a_relaunch_plays_only_the_failed_repeat_and_needs_the_same_version(
    study_of, model_server, monkeypatch
):
    # AgentLab raises at once on this reply. After an HTTP error it would sleep for a minute.
    broken = JSONResponse({"choices": [], "usage": {"prompt_tokens": 1, "completion_tokens": 0}})
    model_server.replies = [DONE, broken, DONE]
    first = study_of("l1.create.incident", repeats=2)
    first.run(**SEQUENTIAL, n_relaunch=1)
    study = Study.load(first.dir)
    assert study.find_incomplete() == (1, 1)
    with monkeypatch.context() as later:
        later.setattr("compbench.agentlab.BENCHMARK_VERSION", BENCHMARK_VERSION + 1)
        with pytest.raises(ValueError, match="benchmark_version has changed"):
            study.run(**SEQUENTIAL)
    study.run(**SEQUENTIAL)
    assert ([episode.status for episode in episodes(study)], len(model_server.requests)) == (["done"] * 2, 3)


def test_prose_around_an_action_costs_no_step_and_the_step_limit_leaves_a_verdict(study_of, model_server):
    model_server.replies = ["<action>I will noop(0) now.</action>", "<action>noop(0)</action>"]
    study = study_of("l1.create.incident")
    study.override_max_steps(2)
    study.run(**SEQUENTIAL)
    (episode,) = episodes(study)
    *acted, last = episode.steps_info
    assert [step.action for step in acted] == ["noop(0)"] * 2
    assert (last.truncated, last.task_info["verdict"]["success"]) == (True, False)


def test_the_step_limit_can_be_raised(study_of, tmp_path):
    study = study_of("l1.create.incident")
    study.override_max_steps(70)
    with study.exp_args_list[0].env_args.make_env(None, tmp_path) as env:
        assert (env.spec.max_episode_steps, env.unwrapped.max_steps) == (70, 70)
