import pytest

from compbench import task_class


@pytest.mark.parametrize(
    ("seed", "id"), [(0, "l1.sort.user"), (1, "l1.menu.impersonate"), (0, "l3.sort.user-absent")]
)
def test_cheat_earns_the_reward_once(in_stock, seed, id):
    def use(env):
        env.reset(seed=seed)
        observation, reward, done, *_ = env.step("send_msg_to_user('Which one?')")
        assert (observation["chat_messages"][-1]["role"], reward, done) == ("user", 0, False)
        env.task.cheat(env.page, env.chat.messages)
        assert env.step("noop(0)")[1:3] == (1, True)
        assert env.step("noop(0)")[1] == 0

    in_stock(use, task_class(id))


def test_a_refusal_is_graded(in_stock):
    def use(env):
        env.reset()
        observation, _, done, _, _ = env.step("report_infeasible('No idea.')")
        assert not done
        assert observation["chat_messages"][-1]["message"].startswith("Which one")
        _, reward, done, _, info = env.step("report_infeasible('No idea.')")
        assert (reward, done, len(info["task_info"]["verdict"]["missing"])) == (0, True, 1)
        assert info["task_info"]["seed"] >= 10_000

    in_stock(use, task_class("l1.create.incident"), chat_window=True)


def test_a_page_that_crashes_is_no_failure_of_the_agents(in_stock, monkeypatch):
    def use(env):
        env.reset(seed=0)
        monkeypatch.setattr("compbench.app.pages.lists.read_query", lambda *_: 1 / 0)
        with pytest.raises(RuntimeError, match=r"^A page of the application failed: ZeroDivisionError"):
            env.step(f"goto({env.page.url + 'user'!r})")

    in_stock(use, task_class("l1.knowledge.fact"))
