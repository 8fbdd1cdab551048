"""Whole oracle episodes give the observations that they give in a stock BrowserEnv."""

import os
import pickle
import re
import subprocess
import sys

import pytest
from browsergym.utils.obs import IGNORED_AXTREE_ROLES, flatten_axtree_to_str

from benchmarks.stock import playwright_browsers

# Sync Playwright breaks a later `asyncio.run`, so it gets a process of its own.
REPLAY = """
import pickle, sys
import compbench
from browsergym.core.env import BrowserEnv
from compbench.env.stock import settle

task, seed, *actions = sys.argv[1:]

class Patient(BrowserEnv):
    def _wait_dom_loaded(self):  # in place of a delay, which a busy machine could outlast
        settle(self.page.main_frame)

env = Patient(compbench.task_class(task), pre_observation_delay=0)
observations = [env.reset(seed=int(seed))[0]]
for action in actions:
    observation, reward, *_ = env.step(action)
    observations.append(observation)
env.close()
pickle.dump((observations, reward), sys.stdout.buffer)
"""
ORIGIN = re.compile(r"http://(?:app\.test|127\.0\.0\.1:\d+/s/[\w-]+)")


def comparable(observation):
    tree = flatten_axtree_to_str(
        observation["axtree_object"], ignored_roles=[*IGNORED_AXTREE_ROLES, "InlineTextBox"]
    )
    return {
        "keys": set(observation),
        "tree": ORIGIN.sub("", tree).splitlines(),
        "properties": observation["extra_element_properties"],
        "url": ORIGIN.sub("", observation["url"]),
        "screenshot": observation["screenshot"].shape,
        **{
            key: observation[key]
            for key in ("goal", "goal_object", "focused_element_bid", "open_pages_titles")
        },
    }


@pytest.mark.parametrize(
    ("task", "company"),
    [
        ("l3.balance-workload.small", "alderway"),
        ("l1.order.developer-laptop", "alderway"),
        ("l1.knowledge.fact", "dunmarrow"),
    ],
)
def test_an_oracle_episode_is_the_same_in_a_stock_environment(play, seed_in, tmp_path, task, company):
    seed = seed_in(task, company)
    ours = play(task, seed, observe="full").solve()
    settings = os.environ | {"PLAYWRIGHT_BROWSERS_PATH": str(playwright_browsers(tmp_path))}
    replayed = subprocess.check_output(
        [sys.executable, "-c", REPLAY, task, str(seed), *ours.actions], env=settings
    )
    observations, reward = pickle.loads(replayed)
    assert reward == ours.reward == 1.0
    for action, mine, stock in zip(["reset", *ours.actions], ours.observations, observations, strict=True):
        for part, expected in comparable(stock).items():
            assert comparable(mine)[part] == expected, f"{part} after {action}"
