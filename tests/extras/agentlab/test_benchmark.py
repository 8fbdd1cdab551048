import pytest

from compbench.agentlab import benchmark
from compbench.env.actions import ACTION_SET
from compbench.errors import UsageError
from compbench.task.suites import SUITES, suite
from compbench.task.version import BENCHMARK_VERSION


@pytest.mark.parametrize("name", SUITES)
def test_a_benchmark_has_the_instances_of_its_suite_and_the_limits_of_their_levels(name):
    limits = {"l1": 50, "l2": 150, "l3": 200, "l4": None}
    listed = [(args.task_name, args.task_seed, args.max_steps) for args in benchmark(name, 2).env_args_list]
    assert listed == [(f"compbench.{id}", seed, limits[id[:2]]) for id, seed in suite(name)] * 2


def test_each_task_has_one_row_of_metadata():
    l1 = benchmark("l1")
    assert len(l1.task_metadata) * 10 == len(l1.env_args_list)
    row = benchmark("smoke").task_metadata.set_index("task_name").loc["compbench.l3.onboard.standard"]
    assert (row["level"], row["skill"], row["family"]) == (3, "memory", "onboard")


def test_subsets_keep_the_version():
    smoke = benchmark("smoke")
    subsets = [
        smoke.subset_from_list(["compbench.l1.create.incident"]),
        smoke.subset_from_glob("level", "3"),
        smoke.subset_from_task_ratio(0.5, seed=0),
        smoke.subset_from_regexp("family", "onboard").subset_from_glob("level", "2"),
    ]
    assert [len(subset.env_args_list) for subset in subsets] == [1, 2, 3, 1]
    assert {subset.get_version() for subset in subsets} == {str(BENCHMARK_VERSION)}


def test_agents_are_offered_only_actions_that_the_environment_takes():
    offered = benchmark("smoke").high_level_action_set_args.make_action_set().action_set.keys()
    assert {"click", "noop", "send_msg_to_user", "report_infeasible"} <= offered <= set(ACTION_SET.action_set)


def test_an_unknown_suite_is_told_the_known_ones():
    with pytest.raises(UsageError, match=r"no suite 'smok'\. Did you mean smoke\? The suites are smoke, l1"):
        benchmark("smok")


@pytest.mark.parametrize("repeats", [0, -1, 1.5, "2"])
def test_repeats_are_a_count(repeats):
    with pytest.raises(UsageError, match="repeats is a whole number"):
        benchmark("smoke", repeats)
