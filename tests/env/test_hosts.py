"""The environment in the places where people run it."""

import asyncio
import warnings
from concurrent.futures import ThreadPoolExecutor

import gymnasium as gym
import pytest
from gymnasium.utils.env_checker import check_env

TASK = "l1.menu.impersonate"
ID = f"browsergym/compbench.{TASK}"


def test_it_works_inside_a_running_event_loop_and_leaves_asyncio_working(play):
    async def cell():
        return play(TASK).solve().reward

    assert [asyncio.run(cell()), asyncio.run(cell())] == [1.0, 1.0]


def test_several_play_at_once_on_threads_that_did_not_make_them(play):
    plays = [play("l1.create.incident", seed) for seed in range(3)]
    with ThreadPoolExecutor(3) as pool:
        assert [played.reward for played in pool.map(lambda played: played.solve(), plays)] == [1.0] * 3


@pytest.mark.parametrize(
    ("mode", "settings"),
    [
        ("sync", {}),
        ("async", {"shared_memory": False}),
        ("async", {"shared_memory": False, "context": "spawn"}),
    ],
    ids=["sync", "fork", "spawn"],
)
def test_it_works_in_a_vector_environment(play, mode, settings):
    actions = play(TASK, 1).solve().actions
    envs = gym.make_vec(ID, 2, vectorization_mode=mode, vector_kwargs=settings)
    try:
        observations, _ = envs.reset(seed=[1, 2])
        assert observations["goal"][0] != observations["goal"][1]
        for action in actions:
            _, rewards, terminated, _, info = envs.step((action, "noop(0)"))
        assert (list(rewards), list(terminated)) == ([1.0, 0.0], [True, False])
        assert info["task_info"]["verdict"]["success"][0]
        assert envs.step(envs.action_space.sample())[0]["last_action"][0] == ""  # it began a new episode
    finally:
        envs.close()


@pytest.mark.parametrize("observe", ["full", "text", "screenshot"])
def test_gymnasiums_checker_passes(observe):
    with gym.make(ID, observe=observe) as env, warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        check_env(env.unwrapped)
    # BrowserGym's space for elapsed_time has no upper bound.
    assert [
        str(w.message) for w in caught if "infinity" not in str(w.message) and "WARN" in str(w.message)
    ] == []
