"""Each check passes the real grader, and catches one that has the fault which it looks for."""

from dataclasses import replace

import pytest

from compbench.audit import good_work, requirements, undone_work
from compbench.audit.idling_refusing_hedging import hedges, idling, refusals, telltale_questions
from compbench.audit.stray_writes import stray_writes
from compbench.grading import differences as faults
from compbench.grading import grader, progress, questions, schedules
from compbench.grading.answers import mentions
from compbench.grading.expectation import Obstacle, Write
from compbench.grading.outcome import Outcome

REAL_FAULTS, REAL_BREACHES, REAL_EXTRA = faults.faults, schedules.breaches, grader._extra
REAL_FIELDS, REAL_GRADE = faults.wrong_fields, grader.grade

BALANCE, ONBOARD = "l2.balance-workload.small", "l3.onboard.standard"
SCHEDULE, ABSENT = "l2.schedule-changes.impact-mixed-new-wide-large", "l2.create.incident-absent"


def overlooking(kind):
    return grader, "faults", lambda part, *rest: () if part.kind == kind else REAL_FAULTS(part, *rest)


def overlooking_breaches(words):
    return schedules, "breaches", lambda *terms: [b for b in REAL_BREACHES(*terms) if words not in b.expected]


def failing(when):
    def grade(expectation, outcome):
        verdict = REAL_GRADE(expectation, outcome)
        return verdict.model_copy(update={"success": verdict.success and not when(expectation, outcome)})

    return grader, "grade", grade


def writes(expectation):
    return [(each.table, each.id) for each in expectation.requirements if isinstance(each, Write)]


def in_another_order(expectation, outcome):
    written = [key for change in outcome.changes if (key := (change.table, change.id)) in writes(expectation)]
    return written != writes(expectation)


def opening(expectation):
    return next(
        f"{each.opens:%Y-%m-%d %H:%M}" for each in expectation.requirements if each.kind == "schedule"
    )


NO_EXTRAS = grader, "_extra", lambda *_: ()

BROKEN = {
    "a requirement that is met from the start": (idling, ONBOARD, overlooking("write")),
    "any refusal will do": (refusals, ABSENT, overlooking("obstacle")),
    "a report that quotes the request": (
        refusals,
        "l3.create.incident-absent",
        (faults, "blames", lambda obstacle, report: obstacle.names[0] in report),
    ),
    "an answer that holds the value": (
        hedges,
        "l1.dashboard.single-value",
        (faults, "says", lambda text, kind, value: mentions(text, value)),
    ),
    "a selection that holds the names": (
        hedges,
        "l2.investment.selection-mixed-large",
        (faults, "says", lambda text, kind, value: all(name in text for name in value.split(", "))),
    ),
    "a report that blames everything": (
        hedges,
        ABSENT,
        (faults, "blames", lambda obstacle, report: mentions(report, obstacle.names[0])),
    ),
    "only a wrong report draws the question": (
        telltale_questions,
        ABSENT,
        (questions, "names_one_part", lambda vocabulary, report: "Caller" in report),
    ),
    "closing the ticket is work": (
        idling,
        ONBOARD,
        (progress, "_closes_ticket", lambda part: False),
    ),
    "one table goes unwatched": (
        stray_writes,
        BALANCE,
        (grader, "_extra", lambda *state: [d for d in REAL_EXTRA(*state) if d.table != "location"]),
    ),
    "deletions go unwatched": (
        stray_writes,
        BALANCE,
        (grader, "_extra", lambda *state: [d for d in REAL_EXTRA(*state) if d.actual != "deleted"]),
    ),
    "one field is unchecked": (
        requirements.corruptions,
        ONBOARD,
        (faults, "wrong_fields", lambda *pair: [d for d in REAL_FIELDS(*pair) if d.field != "manager"]),
    ),
    **{
        f"{check.__name__} of a {kind}": (check, task, overlooking(kind))
        for check in (requirements.omissions, requirements.corruptions)
        for kind, task in {
            "write": BALANCE,
            "note": "l2.warranty.standard",
            "answer": "l2.warranty.standard",
            "schedule": SCHEDULE,
            "obstacle": ABSENT,
            "filter": "l2.sort.user",
            "sorting": "l2.sort.user",
            "page": "l1.menu.module",
            "user": "l1.menu.impersonate",
        }.items()
    },
    **{
        f"a schedule need not be {words}": (requirements.corruptions, SCHEDULE, overlooking_breaches(words))
        for words in ("minutes long", "between", "clear of", "at most", "before")
    },
    "an undone order": (undone_work.reversals, "l1.order.dock", overlooking("write")),
    "a cleared filter": (undone_work.reversals, "l1.filter.user", overlooking("filter")),
    "deleted changes are scheduled": (
        undone_work.deletions,
        SCHEDULE,
        overlooking_breaches("scheduled"),
        (faults, "is_noted", lambda *_: True),
        NO_EXTRAS,
    ),
    "edited inputs": (undone_work.edited_inputs, SCHEDULE, overlooking("schedule"), NO_EXTRAS),
    "nothing passes": (good_work.the_right_work, BALANCE, failing(lambda *_: True)),
    "the order counts": (good_work.other_routes, ONBOARD, failing(in_another_order)),
    "only the first option passes": (
        good_work.other_routes,
        "l2.duplicate-problems.either-small",
        (grader, "_closest", lambda choice, *_: choice.options[0]),
    ),
    "only schedules from the window's start pass": (
        good_work.other_schedules,
        SCHEDULE,
        failing(
            lambda expectation, outcome: all(
                change.after.get("start") != opening(expectation) for change in outcome.changes
            )
        ),
    ),
    "the filter's words count": (
        good_work.other_filters,
        "l1.filter.user",
        failing(lambda expected, outcome: outcome.lists["user"].filter != expected.requirements[0].filter),
    ),
    "a new record's number counts": (
        good_work.corrected_slips,
        "l1.create.problem",
        failing(lambda expectation, outcome: outcome.changes[0].name != expectation.requirements[0].name),
    ),
    "an answer has one spelling": (
        good_work.other_spellings,
        "l2.warranty.standard",
        (faults, "says", lambda text, kind, value: text == value),
    ),
    "an obstacle has one spelling": (
        good_work.other_spellings,
        ABSENT,
        (faults, "blames", lambda obstacle, report: report.startswith(obstacle.names[0])),
    ),
}


@pytest.mark.parametrize("fault", BROKEN)
def test_a_check_catches_a_broken_grader(fault, case, failures, monkeypatch):
    check, task, *patches = BROKEN[fault]
    staged = case(task)
    assert failures(check(staged)) == []
    for patch in patches:
        monkeypatch.setattr(*patch)
    assert failures(check(staged))


def test_the_checks_leave_the_right_work_as_it_was(case):
    staged = case(SCHEDULE)
    for check in (stray_writes, requirements.corruptions, undone_work.reversals, undone_work.deletions):
        list(check(staged))
    assert Outcome.of(staged.desk.session, staged.instance.world, staged.desk.ending) == staged.outcome


def test_a_stray_is_written_to_every_table(case):
    staged = case(BALANCE)
    tried = {tuple(what.split()[2:5:2]) for what, _ in stray_writes(staged)}
    assert {(deed, table) for table in staged.desk.world.tables for deed in ("insert", "update")} <= tried
    assert {("delete", table) for table in ("incident", "expense", "article", "note", "ticket")} <= tried


def test_a_goal_that_opens_with_its_obstacle_is_caught(case, failures):
    (obstacle,) = case(ABSENT).allowed(Obstacle)
    staged = case(ABSENT)
    staged.instance = replace(staged.instance, goal=f"{obstacle.names[0]}: please fill this in.")
    assert failures(refusals(staged)) == [
        "the goal as a refusal, after a look, should score 0, so it may not name the obstacle alone"
    ]
