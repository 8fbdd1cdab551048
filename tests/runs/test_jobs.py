from collections import Counter

import pytest

from compbench.errors import UsageError
from compbench.runs.jobs import draw_jobs
from compbench.task.registry import get_task
from compbench.task.splits import HELD_OUT_FAMILIES, TRAIN_SEEDS, company_of


def test_train_instances_are_distinct_balanced_and_none_is_kept_for_testing():
    jobs = draw_jobs("train", 5000, [], None)
    tasks = [get_task(job.task) for job in jobs]
    counts = Counter((task.level, task.family) for task in tasks)
    assert len(set(jobs)) == 5000
    assert max(counts.values()) - min(counts.values()) <= 1
    assert {level for level, _ in counts} == {1, 2, 3}
    assert not {task.family for task in tasks} & set(HELD_OUT_FAMILIES)
    assert all(job.seed in TRAIN_SEEDS for job in jobs)
    assert not any(company_of(task, job.seed).held_out for task, job in zip(tasks, jobs, strict=True))


def test_a_larger_draw_begins_with_the_smaller_one():
    assert draw_jobs("train", 500, [], None)[:50] == draw_jobs("train", 50, [], None)


def test_test_instances_go_round_every_company():
    jobs = draw_jobs("test", 20, ["l1.menu.*"], "100-199")
    assert {job.seed for job in jobs} <= set(range(100, 200))
    assert set(Counter(company_of(get_task(job.task), job.seed).key for job in jobs).values()) == {2}


@pytest.mark.parametrize(
    ("count", "patterns", "seeds", "cause"),
    [
        (1, ["l3.offboard.*"], None, "held out"),
        (1, [], "9999-10001", "from 10000"),
        (1, [], "10000,10005", "one range"),
        (5, ["l1.menu.*"], "10000-10001", "give 4 balanced"),
        (10**12, [], None, "at most"),
    ],
)
def test_a_draw_that_cannot_be_made_is_refused(count, patterns, seeds, cause):
    with pytest.raises(UsageError, match=cause):
        draw_jobs("train", count, patterns, seeds)
