"""Whole oracle episodes give the observations that they give in a stock BrowserEnv."""

import re

import pytest
from browsergym.utils.obs import IGNORED_AXTREE_ROLES, flatten_axtree_to_str

from compbench import task_class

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
def test_an_oracle_episode_is_the_same_in_a_stock_environment(play, seed_in, in_stock, task, company):
    seed = seed_in(task, company)
    ours = play(task, seed, observe="full").solve()

    def replay(env):
        return env.reset(seed=seed)[0], [env.step(action) for action in ours.actions]

    first, steps = in_stock(replay, task_class(task), patient=True)
    assert steps[-1][1] == ours.reward == 1.0
    observations = [first, *(step[0] for step in steps)]
    for action, mine, stock in zip(["reset", *ours.actions], ours.observations, observations, strict=True):
        expected = comparable(stock)
        for part, found in comparable(mine).items():
            assert found == expected[part], f"{part} after {action}"
