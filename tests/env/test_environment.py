import pickle
from contextlib import closing

import gymnasium as gym
import pytest
from browsergym.core.action.highlevel import HighLevelActionSet
from browsergym.core.env import BrowserEnv

import compbench
from compbench.errors import UsageError
from compbench.grading.ending import CLOSING
from compbench.world.changes import changes

TASK = "l3.onboard.standard"
ID = f"browsergym/compbench.{TASK}"


def test_every_task_has_a_gymnasium_id():
    assert {f"browsergym/compbench.{id}" for id in compbench.list_tasks()} <= set(gym.registry)


@pytest.mark.parametrize(
    ("observe", "keys"),
    [
        ("full", {"axtree_object", "dom_object", "extra_element_properties", "screenshot"}),
        ("text", {"axtree_object"}),
        ("screenshot", {"screenshot"}),
    ],
)
def test_an_observation_has_the_keys_of_its_mode(observe, keys):
    with gym.make(ID, observe=observe) as env:
        observation, info = env.reset(seed=7)
        assert isinstance(env.unwrapped, BrowserEnv)
        assert observation in env.observation_space
    assert keys == observation.keys() & {
        "axtree_object",
        "dom_object",
        "extra_element_properties",
        "screenshot",
    }
    assert observation["goal"].endswith(CLOSING)
    assert b"onboard.standard" not in pickle.dumps((observation, info))


def test_reset_without_a_seed_draws_from_the_train_split():
    with gym.make(ID, observe="text") as env:
        seeds = []
        for _ in range(2):
            env.reset()
            seeds.append(env.step("send_msg_to_user('DONE')")[-1]["task_info"]["seed"])
    assert min(seeds) >= 10_000
    assert seeds[0] != seeds[1]


@pytest.mark.parametrize(
    "action", ["send_msg_to_user('**Done.**')", "report_infeasible('Cost centre: gone')"]
)
def test_an_ending_is_graded_once(play, action):
    played = play(TASK)
    played.step(action)
    verdict = played.info["task_info"]["verdict"]
    assert (played.reward, played.terminated, played.truncated) == (0.0, True, False)
    assert verdict.keys() == {"success", "progress", "missing", "wrong", "extra", "cases", "harm"}
    assert len(verdict["missing"]) == 4
    with pytest.raises(gym.error.ResetNeeded):
        played.step("send_msg_to_user('DONE')")


def test_any_other_message_gets_a_reply_and_no_hint(play):
    played = play(TASK)
    messages = played.step("send_msg_to_user('Am I done?')")["chat_messages"]
    assert [message["role"] for message in messages[-2:]] == ["assistant", "user"]
    assert (played.reward, played.terminated, played.info["task_info"]) == (0.0, False, {})


def test_the_step_limit_truncates_with_a_verdict(play):
    played = play(TASK, max_steps=2)
    played.step("noop(0)")
    assert not played.truncated
    played.step("not even an action")
    assert (played.terminated, played.truncated) == (False, True)
    assert played.info["task_info"]["verdict"]["success"] is False


@pytest.mark.parametrize("mode", ["browser", "tools"])
def test_gymnasiums_own_step_limit_ends_with_a_verdict(mode):
    with gym.make(ID, mode=mode, max_episode_steps=2) as first, gym.make(first.spec) as copy:
        for env in (first, copy):
            env.reset(seed=0)
            assert env.step("noop(0)")[3] is False
            _, reward, terminated, truncated, info = env.step("noop(0)")
            assert (reward, terminated, truncated) == (0.0, False, True)
            assert info["task_info"]["verdict"]["success"] is False


@pytest.mark.parametrize("limits", [{"max_episode_steps": 1}, {"max_episode_steps": 9, "max_steps": 1}])
def test_a_vector_of_environments_ends_with_verdicts_at_the_lower_limit(limits):
    with closing(gym.make_vec(ID, 2, mode="tools", **limits)) as envs:
        envs.reset(seed=0)
        *_, truncated, info = envs.step(("describe({})",) * 2)
    assert (list(truncated), list(info["task_info"]["verdict"]["success"])) == ([True] * 2, [False] * 2)


def test_bad_actions_give_an_error_and_change_nothing(play, tmp_path):
    played, marker = play(TASK), tmp_path / "ran"
    attempts = [
        f"open({str(marker)!r}, 'w')",
        f"click(__import__('pathlib').Path({str(marker)!r}).touch())",
        "goto('/incident')\ngoto('/user')",
        "I will now goto('/incident')",
        "click('99999')",
        "click()",
        f"upload_file('1', {str(marker)!r})",
        f"goto({marker.parent.as_uri()!r})",
        "goto('javascript:document.write(1)')",
        "goto('view-source:http://app.test/')",
        f"goto({played.env.episode.url!r})",
        None,
    ]
    for action in attempts:
        assert played.step(action)["last_action_error"], action
    assert set(played.trees) == {played.trees[0]}
    assert changes(played.session.world, played.instance.world) == []
    assert not marker.exists()
    assert played.step("goto('/incident')")["last_action_error"] == ""


def test_an_action_mapping_is_accepted_and_not_run(play, tmp_path):
    marker = tmp_path / "ran"
    played = play(
        TASK,
        action_mapping=lambda action: f"open({str(marker)!r}, 'w')",
        use_raw_page_output=False,
        terminate_on_infeasible=True,
    )
    assert played.step("goto('/user')")["url"] == "http://app.test/user"
    assert not marker.exists()


@pytest.mark.parametrize(
    "arguments",
    [
        {"use_raw_page_output": True},
        {"terminate_on_infeasible": False},
        {"obsreve": None},
        {"observe": "dom"},
        {"max_steps": 0},
    ],
)
def test_settings_that_cannot_be_honoured_are_refused(arguments):
    with pytest.raises(UsageError, match=next(iter(arguments))):
        gym.make(ID, action_mapping=HighLevelActionSet().to_python_code, **arguments)


@pytest.mark.parametrize("mode", ["browser", "tools"])
def test_the_only_render_mode_is_none(mode):
    with gym.make(ID, mode=mode, render_mode=None) as env:
        assert env.render_mode is None
    with pytest.raises(UsageError, match="render_mode is None, not 'human'"):
        gym.make(ID, mode=mode, render_mode="human")


@pytest.mark.parametrize("seed", [-1, 1.5, "7", 2**31])
def test_a_bad_seed_is_refused(seed):
    with gym.make(ID) as env, pytest.raises(UsageError, match="A seed is a whole number"):
        env.reset(seed=seed)


def test_an_episode_after_another_equals_that_episode_alone(play, seed_in):
    def tour(played):
        for path in ("/", "/problem", "/search?q=a"):
            played.step(f"goto({path!r})")
        return played.trees

    task = "l3.balance-workload.small"
    seed = seed_in(task, "alderway")
    alone = tour(play(task, seed))
    earlier = play(task, seed)
    clerk = earlier.clerk()
    clerk.player.act("goto", "/problem")
    clerk.press("Columns")
    clerk.enter("Created", "No")
    clerk.press("Apply")
    clerk.player.act("goto", "/problem/new")
    clerk.enter(clerk.company.tables["problem"]["summary"].label, "Left behind")
    clerk.press("Submit")
    assert changes(earlier.session.world, earlier.instance.world)
    assert tour(play(task, seed)) == alone


def test_an_environment_starts_each_episode_afresh(play):
    played = play("l1.order.developer-laptop", 2).solve()
    played.observations = [*played.observations, played.env.reset(seed=2)[0]]
    for action in list(played.actions):
        played.step(action)
    half = len(played.trees) // 2
    assert played.trees[:half] == played.trees[half:]
    assert played.reward == 1.0


def test_a_page_that_crashes_is_no_failure_of_the_agents(play, monkeypatch):
    played = play(TASK)
    monkeypatch.setattr("compbench.app.pages.lists.read_query", lambda *_: 1 / 0)
    for action in ("goto('/user')", "send_msg_to_user('DONE')"):
        with pytest.raises(RuntimeError, match="A page of the application failed: ZeroDivisionError"):
            played.step(action)
    assert played.env.episode.grading is None
