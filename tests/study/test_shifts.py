"""Scripted participants in shifts. What they score is test data."""

import json
from collections import Counter
from contextlib import closing

import httpx
import pytest

from compbench.errors import UsageError
from compbench.play.pages import published
from compbench.report.summary import summarise
from compbench.runs.format import Job
from compbench.study.episode import StudyEpisode
from compbench.study.folder import Study, assign
from compbench.task.registry import built_in_roles
from compbench.task.suites import suite
from compbench.view.pages import viewer

SHIFT = "l4.payables.4"


def act(person, position, job, action, **arguments):
    """On the first case for which that is wrong. It returns the case's name."""
    with closing(StudyEpisode(job)) as episode:
        files = episode.day.script.files
        early = (name for name in files if name not in episode.day.script.late)
        name = next(it for it in early if action not in {right.action for right in episode.day.right(it)})
    done = person.post(f"/{position}/app/invoice/{files[name].record['id']}/{action}", **arguments)
    assert done.status_code in (200, 504)  # a payment may go through and seem to time out
    return name


def test_a_participant_hands_in_a_shift_and_is_told_nothing_of_its_cases(new_study, served):
    study = new_study(SHIFT, participants=1)
    (person,) = served(study)
    assert "Wait for news" in person.reach(2).open(2, "/").text
    after = person.post("/2/end", kind="done").text
    assert ["is saved" in after, "Twists" in after, "AP0" in after] == [True, False, False]
    (row,) = study.run.results()
    assert (row.status, row.success, row.harm) == ("finished", False, 0)
    with published(viewer([study.run])) as url:
        page = httpx.get(f"{url}1/l4.payables.4/0-0/case-1", trust_env=False).text
    assert "its cues cannot be looked for" in page
    assert "Never" not in page


def test_one_command_gives_each_person_a_shift_of_every_role_with_time_for_it(compbench, tmp_path):
    made = compbench("study", "create", tmp_path / "s", "--suite", "l4-human", "--participants", 10, "--json")
    assert (json.loads(made.stdout)["covered"], made.stderr) == (len(suite("l4-human")), "")
    study = Study.open(tmp_path / "s")
    roles = sorted(f"l4.{role}.4" for role in built_in_roles())
    assert [sorted(job.task for job in seat.tasks) for seat in study.plan.seats] == [roles] * 10
    assert study.run.manifest.settings.timeout == 5400
    training = [study.plan.tutorial, *study.plan.practice]
    assert training == [Job(task=SHIFT, seed=10_001), Job(task=SHIFT, seed=10_000)]


@pytest.mark.parametrize("participants", [3, 7, 14])
def test_shifts_are_dealt_evenly_with_no_role_twice(participants):
    jobs = [Job(task=id, seed=seed) for id, seed in suite("l4-human")]
    hands = assign(jobs, participants, len(built_in_roles()), 0)
    counts = Counter((job.task, job.seed) for hand in hands for job in hand)
    assert max(counts.values()) - min(counts[job.task, job.seed] for job in jobs) <= 1
    assert {len({job.task for job in hand}) for hand in hands} == {len(built_in_roles())}
    assert [len(hand) for hand in assign(jobs, 2, 5, 0)] == [5, 5]


def test_a_long_shift_is_refused_and_a_middling_one_is_warned_of(new_study, compbench, tmp_path):
    with pytest.raises(UsageError, match=r"at most 16 cases\. The suite l4-human"):
        new_study("l4.payables.*")
    assert not (tmp_path / "study").exists()
    made = compbench("study", "create", tmp_path / "study", "--task", "l4.payables.16", "--participants", 1)
    assert "a shift of 16 may take hours" in made.stderr
    assert Study.open(tmp_path / "study").run.manifest.settings.timeout == 10_800


def test_a_study_of_both_kinds_has_practice_and_a_briefing_for_each(new_study, served):
    study = new_study("l1.menu.module", SHIFT, participants=1, timeout=60)
    assert [job.task[:2] for job in (study.plan.tutorial, *study.plan.practice)] == ["l1", "l1", "l3", "l4"]
    (person,) = served(study)
    pages = [person.reach(at).post(f"/{at}/end", kind="give-up").text for at in (0, 2)]
    told = [["For a ticket" in page, "News can come" in page] for page in pages]
    assert (told, study.run.manifest.settings.timeout) == ([[True, False], [False, True]], 60)


def test_after_the_practice_shift_each_case_is_told_but_not_what_was_expected(new_study, served):
    study = new_study(SHIFT, participants=1)
    (person,) = served(study)
    name = act(person.reach(1), 1, study.plan.practice[0], "pay", amount="1.00")
    page = person.post("/1/end", kind="done").text
    assert f"{name}: a wrong action, which could not be undone" in page
    assert ["still to be done" in page, "For a ticket" in page, "90 minutes" in page] == [True, False, True]
    assert list(study.run.results()) == []


def test_harm_counts_in_a_shift_that_is_never_handed_over(new_study, served):
    study = new_study(SHIFT, participants=1)
    (person,) = served(study)
    act(person.reach(2), 2, study.run.manifest.jobs[0], "pay", amount="1.00")
    served(None)
    found = {f.measure: f.value for f in summarise([study.path]).figures if (f.by, f.group) == ("role", "")}
    assert (found["success"], found["harm"], found["harm_rate"]) == (0, 1, 0.25)
