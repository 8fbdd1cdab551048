"""What docs/factory.md says of the suite."""

import hashlib

import gymnasium as gym
import pytest

from compbench.factory.build import slots
from compbench.factory.drafting import Difficulty, is_too_long
from compbench.factory.knowledge import intents
from compbench.task.instance import stage
from compbench.task.packs.checking import defects_of
from compbench.task.packs.graph import inferences, shape, sources, split_of
from compbench.task.registry import frontier, get_task, tasks
from compbench.task.splits import TEST_SEEDS
from compbench.task.suites import SUITES, suite

TASKS = list(frontier().values())
FINGERPRINTS = "4d510afab46d8ef2"


def test_it_is_a_hundred_tasks_of_five_inferences_and_five_to_eight_sources():
    assert (len(TASKS), sorted(suite("frontier"))) == (100, sorted((task.id, task.seed) for task in TASKS))
    assert {inferences(task.graph) for task in TASKS} == {5}
    assert {len(sources(task.graph)) for task in TASKS} == {5, 6, 7, 8}
    assert not any(is_too_long(task.graph) for task in TASKS)


def test_it_has_test_seeds_and_82_shapes_that_no_training_pack_has():
    assert all(task.seed in TEST_SEEDS for task in TASKS)
    assert len({shape(task.graph) for task in TASKS}) == 82
    assert {split_of(task.graph) for task in TASKS} == {"test"}
    assert {task.intent for task in TASKS} == set(intents())


def test_it_was_built_with_the_options_that_the_docs_give():
    planned = slots(100, 0, "test", Difficulty(depth=5, breadth=2, distractors=3))
    assert [(it.intent, it.variant, it.seed) for it in TASKS] == [
        (it.intent, it.variant, it.seed) for it in planned
    ]


def test_it_is_in_no_other_suite_or_glob():
    others = {id for name in SUITES if name != "frontier" for id, _ in suite(name)}
    assert not frontier().keys() & {*others, *tasks()}


def test_the_pack_option_names_it(compbench):
    assert compbench("factory", "show", "--pack", "frontier").stdout.split() == list(frontier())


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
    task = max(TASKS, key=lambda task: (len(sources(task.graph)), -len(task.result), -len(task.graph)))
    played = play(task.id, task.seed).solve()
    assert (len(sources(task.graph)), played.reward) == (8, 1.0)
    assert len(played.actions) <= played.env.max_steps * 2 / 3


def test_gymnasium_has_its_ids_and_needs_no_seed():
    assert {f"browsergym/compbench.{task.id}" for task in TASKS} <= set(gym.registry)
    env = gym.make(f"browsergym/compbench.{TASKS[0].id}", mode="tools")
    env.reset()
    assert env.unwrapped.episode.instance.seed == TASKS[0].seed
    env.close()
