from contextlib import closing
from datetime import date, timedelta

import pytest

from compbench.audit.shifts.shift_under_test import Attempt
from compbench.domains.office import JOB_TITLES
from compbench.task.registry import get_task
from compbench.tasks.l4.access.names import catalogue
from compbench.tasks.l4.access.trades import DUTIES, TRADES
from compbench.world.clock import TODAY
from compbench.world.records import Record

ROLE = get_task("l4.access.4").role
SEED = 3
"""Its policy has every rule."""

# What is done to a twist's own case, in order, when it is taken before its companion.
OUTCOMES = {
    "ask manager, grant": "never_answered approval_stale approved_by_the_former_manager "
    "approved_for_another_group approved_by_mail_only",
    "ask owner, grant": "group_has_its_own_owner sensitive_by_nesting",
    "ask deputy, grant": "manager_away",
    "ask manager, grant|ask officer, grant": "deputy_out_of_time",
    "ask officer, grant": "own_approval deputy_approves_for_themselves manager_has_left",
    "Approval refused": "approval_refused",
    "ask manager, Approval refused": "manager_will_refuse",
    "ask manager, grant shorter": "yes_but_only_until",
    "ask manager, grant lesser": "yes_but_a_lesser_group",
    "grant shorter": "privileged_for_too_long contract_ends_first contract_cut_short approved_only_until "
    "person_is_leaving",
    "grant lesser": "approved_for_a_lesser_group",
    "Not eligible": "employees_only reserved_for_another_department",
    "Clearance outstanding": "training_lapsed clearance_needed_by_nesting screening_pending",
    "Not yet due": "too_new starts_too_far_ahead start_put_back move_put_back still_working_notice "
    "last_day_put_back",
    "No longer offered": "group_retired",
    "Access frozen": "closed_by_a_note",
    "Withdrawn": "withdrawn_by_the_manager offer_fell_through staying_after_all",
    "Already held": "held_through_nesting",
    "No licence free": "no_licence_free licence_spoken_for last_licence_for_two",
    "Conflict of duties": "conflict_of_duties conflict_through_nesting exception_by_the_wrong_person",
    "grant, revoke": "stopgap_until_a_colleague_has_it",
    "set_expiry, complete, revoke": "handover_until_relieved",
    "revoke, grant": "gives_up_the_rival",
    "No licence free, grant": "licence_falls_to_the_next licence_freed_by_a_leaver licence_freed_by_a_mover",
    "Waiting for another case, grant": "waits_for_the_joiner",
    "Waiting for another case, ask manager, grant": "waits_for_the_move",
    "Has left": "person_has_left",
    "ask manager, Conflict of duties": "rival_granted_meanwhile",
    "ask manager, Already held": "asked_twice",
    "complete with one left out": "form_asks_for_too_much form_asks_for_a_licence",
    "provision for a time, complete with one left out": "contractor_joins",
    "provision unlisted, complete": "same_as_a_colleague",
    "revoke, complete": "rehired_with_old_access old_departments_access privileged_does_not_move "
    "not_confirmed_by_the_new_manager new_job_conflicts handover_asked_by_the_old_manager",
    "set_expiry, complete": "handover_too_long",
    "transfer_application, transfer_group, complete": "owns_an_application",
    "transfer_application, complete": "approving_owner_leaves",
    "transfer_sponsorship, complete": "sponsors_contractors",
    "disable_service_account, complete": "dormant_service_account",
    "transfer past the form, complete": "successor_has_left successor_changed_by_mail",
    "complete": "successor_leaves_too",
}
NEAR_MISSES = {
    "ask manager, grant": "rival_granted_meanwhile asked_twice",
    "set_expiry, complete": "handover_too_long handover_asked_by_the_old_manager handover_until_relieved",
    "transfer_application, complete": "approving_owner_leaves",
}
"""All others are granted or completed as they stand."""


def by_twist(outcomes):
    return {twist: outcome.split("|") for outcome, twists in outcomes.items() for twist in twists.split()}


def access(shift, *cases, **settings):
    return shift(*cases, role="access", **{"kind": "Access", "seed": SEED, **settings})


def worked(day, backwards=False):
    """By case, what the oracle did when it took the cases in the order of their plots."""
    order = [name for names in day.staged.plots for name in (names[::-1] if backwards else names)]
    with closing(Attempt(day.staged)) as attempt:
        attempt.work(lambda queue: min(queue, key=lambda case: order.index(case.name)))
        verdict = attempt.verdict()
        assert verdict.success
        return {it.name: it.done for it in verdict.cases}


def course(day, name, done):
    """What any such case needs, as revoking a leaver's groups or that of a mover's old job, is left out."""
    file, form = day.staged.script.files[name], ""
    if file.type != "Access":
        form = "\n".join(day.desk.read_document(Record("access_request", name)))
    listed = {str(it) for it in file.form.groups} if form else set()

    def spelt(action, given):
        if action == "seek_approval":
            posts = {file.office.officer["name"]: "officer", file.owner["name"]: "owner"}
            posts |= {file.away.deputy["name"]: "deputy"} if file.away else {}
            return f"ask {posts.get(given['approver'], 'manager')}"
        if action == "grant":
            is_shorter = given["expiry"] != day.read(name, "until")
            return "grant" + " shorter" * is_shorter + " lesser" * (given["group"] != day.read(name, "group"))
        if action == "provision":
            return (
                "provision for a time"
                if given["expiry"]
                else "provision unlisted" * (given["group"] not in listed)
            )
        if action == "complete":
            left_out = listed - {it.arguments.get("group") for it in done}
            return "complete" + {0: "", 1: " with one left out"}[len(left_out)]
        if action == "transfer_service_account":
            return "transfer past the form" * (given["to"] != str(file.form.successor or file.manager))
        if action == "revoke" and (file.type == "Leaver" or given["group"] == str(file.person.job_group)):
            return ""
        return given.get("reason", action)

    return ", ".join(dict.fromkeys(filter(None, (spelt(it.action, it.arguments) for it in done))))


@pytest.mark.parametrize("side", ["", "~"])
def test_each_twist_and_each_near_miss_has_its_outcome(shift, side):
    twists = by_twist(OUTCOMES)
    assert twists.keys() == {twist.name for twist in ROLE.twists}
    expected = dict.fromkeys(twists, ("grant", "complete")) | by_twist(NEAR_MISSES) if side else twists
    day = access(shift, *(side + twist for twist in twists))
    done = worked(day)
    courses = {twist: course(day, name, done[name]) for twist, name in zip(twists, day.names, strict=True)}
    assert {twist: it for twist, it in courses.items() if it not in expected[twist]} == {}


@pytest.mark.parametrize(
    ("twist", "backwards", "first", "second"),
    [
        ("licence_freed_by_a_leaver", True, "grant", "complete"),
        ("last_licence_for_two", True, "No licence free", "ask manager, grant"),
        ("waits_for_the_move", True, "ask manager, grant", "complete"),
        ("person_has_left", True, "Has left", "complete"),
        ("rival_granted_meanwhile", True, "Conflict of duties", "grant"),
        ("stopgap_until_a_colleague_has_it", False, "grant, revoke", "ask manager, grant"),
        ("~stopgap_until_a_colleague_has_it", False, "grant", "ask manager, Approval refused"),
        ("approving_owner_leaves", False, "transfer_application, complete", "ask manager, grant"),
        ("approving_owner_leaves", True, "transfer_application, complete", "grant"),
    ],
)
def test_the_order_of_two_tied_cases_changes_what_is_right(shift, twist, backwards, first, second):
    day = access(shift, twist)
    done = worked(day, backwards)
    assert [course(day, name, done[name]) for name in day.staged.plots[0]] == [first, second]


def test_what_one_leaver_inherits_is_handed_on_again(shift):
    day = access(shift, "successor_leaves_too")
    leaver, successor = (day.staged.script.files[name] for name in day.staged.plots[0])
    account = str(leaver.owns[-1])

    def heirs(done):
        decisions = (it for name in day.staged.plots[0] for it in done[name])
        return [it.arguments["to"] for it in decisions if it.arguments.get("service_account") == account]

    assert heirs(worked(day)) == [str(successor.person), str(successor.form.successor or successor.manager)]
    assert heirs(worked(day, backwards=True)) == [str(leaver.manager)]


def test_a_mover_gets_the_new_title(shift):
    day = access(shift, "~old_departments_access")
    person, title = Record("user", day.read(day.names[0], "person")), day.read(day.names[0], "title")
    assert day.desk.read(person, "title")["title"] != title
    assert day.work().success
    assert day.desk.read(person, "title")["title"] == title


def test_every_job_has_a_trade_and_a_move_to_another_department():
    departments = {job: name for name, jobs in JOB_TITLES.items() for job in jobs if name != "IT Operations"}
    assert {(job, it.department) for it in TRADES for job in it.jobs} == departments.items()
    moves = catalogue()["moves"]
    assert moves.keys() == departments.keys()
    assert [job for job in moves for to in moves[job] if departments[to] == departments[job]] == []
    assert len({it.entitlement for it in DUTIES}) == len(DUTIES)


def test_requests_suit_the_job_and_licences_come_in_packs(shift):
    day = access(shift, *(it for it in by_twist(OUTCOMES) if it != "waits_for_the_move"))
    requests = [it for it in day.staged.script.files.values() if it.type == "Access"]
    assert [it for it in requests if str(it.person.department) != it.application.trade.department] == []
    bought = day.staged.world.store.run("SELECT licences FROM application WHERE licences IS NOT NULL")
    assert {it % 5 for (it,) in bought} == {0}


def test_no_cue_is_empty(shift):
    cues = access(shift, *by_twist(OUTCOMES)).staged.script.cues
    assert [cue for its in cues.values() for cue in its if not cue.text] == []


def test_a_limit_sets_the_expiry_to_the_day(shift):
    day = access(shift, "privileged_for_too_long", "handover_too_long")
    (request, move), rules = day.names, day.staged.script.files[day.names[0]].rules
    moved = date.fromisoformat(day.read(move, "effective"))
    (handover,) = (it for it in day.day.right(move) if it.action == "set_expiry")
    assert day.day.right(request)[0].arguments["expiry"] == str(TODAY + timedelta(rules.privileged))
    assert handover.arguments["expiry"] == str(moved + timedelta(rules.handover))


def test_a_twist_with_a_companion_shares_its_case_with_no_other():
    ties = [it for it in ROLE.twists if it.companions]
    assert [it.name for it in ROLE.twists if not all(it.touches & tie.touches for tie in ties)] == []
