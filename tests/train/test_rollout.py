from contextlib import closing

import pytest

from compbench.agents.responses import Function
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
    def write(task=TASK, dialogue=False, fingerprint=None):
        instance = stage(get_task(task), SEED, dialogue)
        with closing(instance.world):
            found = {"fingerprint": fingerprint or instance.fingerprint, "passes": 2, "tries": 4}
        about = {"benchmark_version": BENCHMARK_VERSION, "player": "tiny", "mode": "browser"}
        file = tmp_path / "pool.json"
        Pool(**about, dialogue=dialogue, members=[Member(task=task, seed=SEED, **found)]).write(file)
        return file

    return write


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


def test_a_member_that_has_changed_is_refused(pool):
    with pytest.raises(UsageError, match=f"{TASK} on seed {SEED} is not the instance that was probed"):
        list(exercises(pool(fingerprint="0" * 16), "success"))


def test_a_member_that_needs_the_browser_is_refused(pool):
    with pytest.raises(UsageError, match="browser"):
        list(exercises(pool("l1.menu.module"), "success"))


def test_an_unknown_reward_is_refused(pool):
    with pytest.raises(UsageError, match="reward is 'success' or 'progress', not 'speed'"):
        list(exercises(pool(), "speed"))
