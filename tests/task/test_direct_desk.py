"""What a procedure leaves on the direct desk is required, and every way that it allows passes."""

from datetime import datetime
from types import SimpleNamespace

import pytest

from compbench.authoring import Booking, Window, atomic, where
from compbench.grading.grader import grade
from compbench.task.direct_desk import DirectDesk
from compbench.task.instance import stage


def judge_of(query, perform):
    """Tells whether some work passes a task on two of the query's records."""

    def brief(scene):
        return SimpleNamespace(records=scene.sample(query, 2))

    task = atomic("own", "task", brief, lambda desk, it: perform(desk, *it.records), ("Do it.",))
    instance = stage(task, 0)

    def passes(work):
        work(desk := DirectDesk(instance.world), *instance.assignment.brief.records)
        return grade(instance.expectation, desk.outcome()).success

    return passes


def test_a_scheduled_records_other_changes_are_required():
    def schedule(desk, change, _, hour=1):
        opens, start, end, closes = (datetime(2026, 6, 1, it) for it in (0, hour, hour + 1, 9))
        desk.schedule([Booking(change, start, end)], Window(opens, closes), None)

    def perform(desk, change, other, hour=1):
        schedule(desk, change, other, hour)
        desk.update(change, state="Scheduled")

    passes = judge_of(where("change", state="New"), perform)
    assert passes(lambda *given: perform(*given, hour=5))
    assert not passes(schedule)


@pytest.mark.parametrize(("state", "right"), [("In stock", True), ("Retired", True), ("In use", False)])
def test_an_option_may_contain_another(state, right):
    def put(desk, device, state):
        desk.update(device, state=state, cost_centre="CC-0001")

    def perform(desk, device, _):
        desk.any_of(["In stock", "Retired"], lambda state: put(desk, device, state))

    passes = judge_of(where("hardware", state="In stock"), perform)
    assert passes(lambda desk, device, _: put(desk, device, state)) == right


@pytest.mark.parametrize(("summary", "right"), [("Down", True), ("Offline", True), ("Slow", False)])
def test_an_option_may_refer_to_a_new_record_whatever_its_number(summary, right):
    def link(desk, incident, summaries):
        problem = desk.create("problem", summary="Outage")
        desk.any_of(summaries, lambda summary: desk.update(incident, problem=problem, summary=summary))

    def after_a_slip(desk, incident, _):
        desk.delete(desk.create("problem", summary="A slip"))
        link(desk, incident, [summary])

    passes = judge_of(where("incident"), lambda desk, incident, _: link(desk, incident, ["Down", "Offline"]))
    assert passes(after_a_slip) == right


def test_a_record_that_an_option_only_annotates_may_be_changed_outside_it():
    def note(desk, *incidents):
        desk.any_of(incidents, lambda incident: desk.annotate(incident, "HO-1"))

    def perform(desk, one, other):
        note(desk, one, other)
        desk.update(other, summary="Seen")

    passes = judge_of(where("incident", state="New"), perform)
    assert (passes(perform), passes(note)) == (True, False)
