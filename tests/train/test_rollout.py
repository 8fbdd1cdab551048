import runpy
import sys
from contextlib import closing
from functools import cache
from inspect import getmembers, isfunction
from types import SimpleNamespace

import pytest

from compbench.agents.response_bodies import Function
from compbench.env.tools.calls import declarations
from compbench.env.tools.environment import ToolEnvironment
from compbench.errors import UsageError
from compbench.oracles import solve_with_tools
from compbench.task.instance import stage
from compbench.task.registry import get_task
from compbench.task.version import BENCHMARK_VERSION
from compbench.train.pool import Member, Pool
from compbench.train.rollout import Rollout, exercises

TASK, SEED = "l2.onboard.standard", 10_000


@pytest.fixture
def pool(tmp_path):
    def write(*tasks, dialogue=False, fingerprint=None):
        members = []
        for task in tasks or [TASK]:
            instance = stage(get_task(task), SEED, dialogue)
            with closing(instance.world):
                found = {"fingerprint": fingerprint or instance.fingerprint, "passes": 2, "tries": 4}
            members.append(Member(task=task, seed=SEED, **found))
        about = {"benchmark_version": BENCHMARK_VERSION, "player": "tiny", "mode": "browser"}
        Pool(**about, dialogue=dialogue, members=members).write(file := tmp_path / "pool.json")
        return file

    return write


@pytest.fixture
def grpo_arguments(monkeypatch):
    """TRL's adapter needs nothing of the extra but a table of rows."""
    monkeypatch.setitem(sys.modules, "datasets", SimpleNamespace(Dataset=SimpleNamespace(from_list=list)))
    return runpy.run_module("compbench.train.trl")["grpo_arguments"]


@cache
def oracle(dialogue=False):
    """The goal, and the calls that solve it."""
    calls = []

    def step(move):
        name, _, arguments = move.action[:-1].partition("(")
        calls.append(Function(name=name, arguments=arguments))
        return env.step(move.action)[0]

    with closing(ToolEnvironment(TASK, dialogue=dialogue)) as env:
        first, _ = env.reset(seed=SEED)
        solve_with_tools(env.episode.instance.assignment, first, step)
    return first["goal"], calls


def reward_for(exercise, calls):
    with closing(Rollout(exercise)) as rollout:
        rollout.play(calls=calls)
        return rollout.reward()


@pytest.mark.parametrize("dialogue", [False, True])
def test_a_member_is_played_with_tools_on_the_pools_terms(pool, dialogue):
    ((exercise, prompt),), (goal, calls) = exercises(pool(dialogue=dialogue), "success"), oracle(dialogue)
    assert prompt[-1] == {"role": "user", "content": goal}
    assert any(call.name == "message_requester" for call in calls) == dialogue
    assert reward_for(exercise, calls) == 1


def test_unfinished_work_gets_nothing_or_its_progress(pool):
    file, (_, calls) = pool(), oracle()
    ((binary, _),), ((graded, _),) = exercises(file, "success"), exercises(file, "progress")
    assert reward_for(binary, calls[:-1]) == 0
    assert (
        0 < reward_for(graded, calls[:-2]) < reward_for(graded, calls[:-1]) < reward_for(graded, calls) == 1
    )


@pytest.mark.parametrize(
    ("text", "ends"),
    [
        ("DONE", True),
        ("Done with step 1. Next I will order the laptop.", False),
        ("<think>DONE", False),
        ("", False),
    ],
)
def test_prose_ends_a_rollout_only_if_it_is_an_ending(pool, text, ends):
    ((exercise, _),) = exercises(pool(), "success")
    with closing(Rollout(exercise)) as rollout:
        assert (len(rollout.play(text)), rollout.is_over) == (1, ends)


@pytest.mark.parametrize(
    ("text", "reward"),
    [("Done. The order is placed.", 1), ("<think>Hm.</think>Done! All set.", 1), ("What next?", 0)],
)
def test_a_last_reply_that_says_done_hands_the_work_in(pool, text, reward):
    ((exercise, _),), (_, calls) = exercises(pool(), "success"), oracle()
    with closing(Rollout(exercise)) as rollout:
        rollout.play(calls=calls[:-1])
        rollout.play_last(text)
        assert rollout.reward() == reward


def test_each_rollout_has_the_tools_of_its_own_task(pool, fleet):
    for exercise, _ in exercises(pool(TASK, fleet), "success"):
        with closing(Rollout(exercise)) as rollout:
            assert ("book_service" in str(rollout.tools)) == (exercise.task == fleet)


def test_trl_finds_the_pools_tools_in_their_order(pool, fleet, grpo_arguments):
    arguments = grpo_arguments(pool(fleet))
    environment, (reward,) = arguments["environment_factory"](), arguments["reward_funcs"]
    public = [name for name, _ in getmembers(type(environment), isfunction) if not name.startswith("_")]
    tools = [getattr(environment, name) for name in public if name != "reset"]
    assert tools == declarations(get_task(fleet).domains)
    environment.reset(**arguments["train_dataset"][0])
    assert "Vans" in tools[0]()
    assert reward(environments=[environment], completions=[[{"role": "tool"}]]) == [0]


def test_trl_refuses_a_pool_whose_tasks_have_different_tools(pool, fleet, grpo_arguments):
    with pytest.raises(UsageError, match=f"{TASK} and {fleet} have different tools"):
        grpo_arguments(pool(TASK, fleet))


def test_a_member_that_has_changed_is_refused(pool):
    with pytest.raises(UsageError, match=f"{TASK} on seed {SEED} is not the instance that was probed"):
        list(exercises(pool(fingerprint="0" * 16), "success"))


def test_a_member_that_needs_the_browser_is_refused(pool):
    with pytest.raises(UsageError, match="browser"):
        list(exercises(pool("l1.menu.module"), "success"))


def test_an_unknown_reward_is_refused(pool):
    with pytest.raises(UsageError, match="reward is 'success' or 'progress', not 'speed'"):
        list(exercises(pool(), "speed"))
