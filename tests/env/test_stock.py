"""Sync Playwright breaks a later `asyncio.run`, so a stock BrowserEnv runs in a process of its own."""

import json
import os
import subprocess
import sys

import pytest

from benchmarks.stock import playwright_browsers

CHEAT = """
import json, sys
import compbench
from browsergym.core.env import BrowserEnv

results = {}
for seed, id in enumerate(sys.argv[1:]):
    env = BrowserEnv(compbench.task_class(id), pre_observation_delay=0)
    env.reset(seed=seed)
    observation, reward, done, *_ = env.step("send_msg_to_user('Which one?')")
    before = [observation["chat_messages"][-1]["role"], reward, done]
    env.task.cheat(env.page, env.chat.messages)
    results[id] = [before, env.step("noop(0)")[1:3], env.step("noop(0)")[1]]
    env.close()
print(json.dumps(results))
"""
REFUSE = """
import compbench
from browsergym.core.env import BrowserEnv

env = BrowserEnv(compbench.task_class("l1.create.incident"), pre_observation_delay=0)
env.reset()
obs, _, done, _, _ = env.step("report_infeasible('No idea.')")
assert not done and obs["chat_messages"][-1]["message"].startswith("Which one")
_, reward, done, _, info = env.step("report_infeasible('No idea.')")
print(reward, done, info["task_info"]["seed"] >= 10_000, len(info["task_info"]["verdict"]["missing"]))
"""
CRASH = """
import compbench, pytest
from browsergym.core.env import BrowserEnv
from compbench.app.pages import lists

env = BrowserEnv(compbench.task_class("l1.knowledge.fact"), pre_observation_delay=0)
env.reset(seed=0)
lists.read_query = lambda *_: 1 / 0
with pytest.raises(RuntimeError) as raised:
    env.step(f"goto({env.page.url + 'user'!r})")
print(raised.value)
"""


@pytest.fixture
def stock(tmp_path):
    settings = os.environ | {"PLAYWRIGHT_BROWSERS_PATH": str(playwright_browsers(tmp_path))}
    return lambda *arguments: subprocess.check_output(
        [sys.executable, "-c", *arguments], env=settings, text=True
    )


@pytest.mark.parametrize(
    "ids",
    [
        ["l1.sort.user", "l1.menu.impersonate"],
        ["l2.sort.user-absent", "l3.duplicate-expenses.any-small"],
    ],
    ids=["atomic", "workflows"],
)
def test_cheat_earns_the_reward_once(stock, ids):
    assert json.loads(stock(CHEAT, *ids)) == {id: [["user", 0, False], [1, True], 0] for id in ids}


def test_a_refusal_is_graded(stock):
    assert stock(REFUSE).split() == ["0.0", "True", "True", "1"]


def test_a_page_that_crashes_is_no_failure_of_the_agents(stock):
    assert stock(CRASH).startswith("A page of the application failed: ZeroDivisionError")
