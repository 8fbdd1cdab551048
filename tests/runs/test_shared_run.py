from contextlib import ExitStack

import pytest

from compbench.errors import UsageError
from compbench.runs.folder import RunFolder
from compbench.runs.format import Job, Loss, Settings
from compbench.runs.open_run import open_run, repeats_of
from compbench.runs.planned_run import planned_run
from compbench.runs.shared_run import reserved

TASK, SETTINGS = "l2.triage.small", Settings(mode="tools", observe="text")


@pytest.fixture
def reserve(tmp_path):
    return lambda wanted=None, settings=SETTINGS: reserved(
        tmp_path, "mcp", settings, wanted or repeats_of(TASK, 0)
    )


def test_launches_of_one_instance_at_once_are_its_repeats(reserve, tmp_path, trace):
    with reserve() as first, reserve() as second:
        first.begin()
        second.begin().end(trace())
    folder = RunFolder.open(tmp_path)
    assert [job.repeat for job in folder.manifest.jobs] == [0, 1]
    assert [row.repeat for row in folder.results()] == [1]


def test_an_episode_whose_process_was_killed_is_played_again_and_the_folder_says_so(reserve, tmp_path, trace):
    with reserve():
        pass
    with reserve() as killed:
        killed.begin()
    with reserve() as lost:
        lost.begin().end(Loss("The browser died."))
    with reserve() as again:
        again.begin().end(trace())
    folder = RunFolder.open(tmp_path)
    assert folder.manifest.jobs == (Job(task=TASK, seed=0),)
    assert [row.error for row in folder.discarded()] == [
        "The process that served it was killed.",
        "The browser died.",
    ]


def test_a_plan_is_handed_out_once(reserve, trace):
    plan = [Job(task=TASK, seed=seed) for seed in range(2)]
    with reserve(plan) as first:
        first.begin().end(trace())
    with reserve(plan) as second, ExitStack() as stack:
        assert [first.job, second.job] == plan
        with pytest.raises(UsageError, match="No episode is left"):
            stack.enter_context(reserve(plan))


def test_other_settings_are_scored_apart(reserve, tmp_path, trace):
    for settings in (SETTINGS, SETTINGS.model_copy(update={"dialogue": True})):
        with reserve(settings=settings) as reservation:
            reservation.begin().end(trace())
    assert (reservation.job.repeat, reservation.folder()) == (0, tmp_path / "other-settings/2")


def test_no_other_command_takes_the_folder_while_a_launch_plays(reserve, tmp_path, trace):
    others = open_run(tmp_path, "mcp"), planned_run(tmp_path, "served", SETTINGS, [Job(task=TASK, seed=0)])
    with reserve() as playing:
        booking = playing.begin()
        for other in others:
            with pytest.raises(UsageError, match="Another run is writing"), other:
                pass
        booking.end(trace())
    assert len(list(RunFolder.open(tmp_path).results())) == 1


def test_a_plan_is_fixed_until_an_episode_from_outside_it_joins(reserve, tmp_path, trace):
    is_open = []
    for wanted in ([Job(task=TASK, seed=1)], None):
        with reserve(wanted) as reservation:
            reservation.begin().end(trace(seed=reservation.job.seed))
        is_open.append(RunFolder.open(tmp_path).manifest.open_plan)
    assert is_open == [False, True]


def test_an_episode_that_is_lost_three_times_waits_for_the_rest(reserve):
    seeds = []
    for _ in range(4):
        with reserve([Job(task=TASK, seed=seed) for seed in range(2)]) as reservation:
            reservation.begin().end(Loss("The browser died."))
            seeds.append(reservation.job.seed)
    assert seeds == [0, 0, 0, 1]
