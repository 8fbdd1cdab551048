import hashlib

import gymnasium as gym
import pytest

from compbench.task.instance import stage
from compbench.task.packs.checking import defects_of
from compbench.task.packs.graph import inferences, sources, split_of
from compbench.task.registry import frontier, get_task
from compbench.task.splits import is_for_training
from compbench.task.suites import suite

TASKS = list(frontier().values())
FINGERPRINTS = "5f7caefab129f252"


def test_it_is_a_hundred_deep_test_tasks_whose_shapes_no_training_pack_has():
    assert len(suite("frontier")) == 100
    assert min(inferences(task.graph) for task in TASKS) >= 4
    assert min(len(sources(task.graph)) for task in TASKS) >= 3
    assert {split_of(task.graph) for task in TASKS} == {"test"}
    assert not any(is_for_training(task.intent, task.seed) for task in TASKS)


def test_its_instances_are_fixed():
    """If they are meant to change, raise BENCHMARK_VERSION."""
    digest = hashlib.sha256()
    for id, seed in suite("frontier"):
        instance = stage(get_task(id), seed)
        digest.update(instance.fingerprint.encode())
        instance.world.close()
    assert digest.hexdigest()[:16] == FINGERPRINTS


@pytest.mark.parametrize("task", TASKS[::9], ids=lambda task: task.id)
def test_the_probe_finds_nothing_and_the_tool_oracle_passes(tools, task):
    assert (defects_of(task), tools(task.id, None).solve().reward) == ([], 1.0)


def test_the_browser_oracle_reads_every_carrier(play):
    task = max(TASKS, key=lambda task: len(sources(task.graph)))
    played = play(task.id, task.seed).solve()
    assert (len(sources(task.graph)), played.reward) == (8, 1.0)
    assert len(played.actions) <= played.env.max_steps * 2 / 3


def test_gymnasium_has_its_ids_and_needs_no_seed():
    env = gym.make(f"browsergym/compbench.{TASKS[0].id}", mode="tools")
    env.reset()
    assert env.unwrapped.episode.instance.seed == TASKS[0].seed
    env.close()
