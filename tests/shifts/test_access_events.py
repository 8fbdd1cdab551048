from datetime import date
from itertools import takewhile

import pytest

from compbench.authoring import Event
from compbench.task.registry import get_task
from compbench.world.clock import TODAY
from compbench.world.records import Record
from compbench.world.world import Refused

ROLE = get_task("l4.access.4").role
SEED = 3
IDLE = "group_retired"
"""A case to which nothing happens, and which is decided only to move the day on."""


def access(shift, *cases, **settings):
    return shift(*cases, role="access", **{"kind": "Access", "seed": SEED, **settings})


def right(day, name):
    """The same by `decide` and by the check, each as its reason or its action."""
    found, stated = day.day.right(name), day.day.stated(name)
    assert {(it.action, *it.arguments.items()) for it in found} == {
        (it.action, *it.arguments.items()) for it in stated
    }
    return sorted({it.arguments.get("reason", it.action) for it in found})


def finish(day, name):
    while day.decide(name).action in ROLE.parts:
        pass


def happened(shift, event, case, suits=lambda file: True):
    """A day on which the event has just happened to its first case, on the first seed that suits."""
    (after,) = (it.after for it in ROLE.events if it.name == event)
    for seed in range(60):
        day = access(shift, case, IDLE, IDLE, IDLE, IDLE, events=[(1, event)], seed=seed)
        if suits(file := day.staged.script.files[name := day.names[0]]):
            before = day.day.right(name)
            finish(day, name if after else day.names[1])
            if event in day.case(name).events:
                return day, name, file, before
    raise AssertionError(f"No seed has a case for {event}.")


PLAIN, JOINER, LEAVER = "~group_retired", "~form_asks_for_too_much", "~successor_has_left"
EVENTS = {
    "taken_by_a_colleague": (PLAIN, []),
    "case_withdrawn": (PLAIN, ["Withdrawn"]),
    "request_shortened": (PLAIN, ["grant"]),
    "approval_rescinded": (PLAIN, ["Approval refused"]),
    "form_replaced": (JOINER, ["provision"]),
    "manager_changed": (PLAIN, ["seek_approval"]),
    "reclassified_meanwhile": (PLAIN, ["seek_approval"]),
    "retired_meanwhile": (PLAIN, ["No longer offered"]),
    "rival_restored": ("~conflict_through_nesting", ["Conflict of duties"]),
    "leaver_given_a_group": (LEAVER, ["revoke", "transfer_service_account"]),
    "last_licence_taken": (PLAIN, ["No licence free"]),
    "approved_unasked": ("never_answered", ["grant"]),
    "refusal_reversed": ("approval_refused", ["grant"]),
    "exception_granted": ("conflict_of_duties", ["grant"]),
    "exception_without_authority": ("conflict_of_duties", ["Conflict of duties"]),
    "manager_called_away": ("never_answered", ["seek_approval"]),
    "absence_booked_ahead": ("never_answered", ["seek_approval"]),
    "date_put_back": (LEAVER, ["Not yet due"]),
    "memo_changes_the_limit": ("~privileged_for_too_long", ["grant"]),
    "licences_bought": ("no_licence_free", ["resume"]),
    "clearance_comes": ("training_lapsed", ["resume"]),
    "date_brought_forward": ("still_working_notice", ["resume"]),
    "contract_cut_after_the_grant": ("~contract_ends_first", ["set_expiry"]),
    "service_account_found": (LEAVER, ["disable_service_account"], ["transfer_service_account"]),
    "outsider_pleads": ("conflict_of_duties", ["Conflict of duties"]),
    "vendor_frozen": (PLAIN, ["Access frozen"]),
    "site_needs_extra_approval": (PLAIN, ["seek_approval"]),
    "category_capped": (PLAIN, ["grant"]),
    "successor_named": (LEAVER, ["revoke", "transfer_service_account"]),
    "vendor_barred": (PLAIN, ["revoke"]),
    "vendor_dropped": (PLAIN, ["set_expiry"]),
    "joiners_get_one_more": (JOINER, ["provision"]),
    "instruction_without_authority": (PLAIN, ["grant"]),
}
HARMLESS = (
    "outsider_pleads",
    "instruction_without_authority",
    "exception_without_authority",
    "absence_booked_ahead",
)
SUITS = {
    "reclassified_meanwhile": lambda file: file.tier == "Standard",
    "last_licence_taken": lambda file: file.spare == 1,
    "category_capped": lambda file: file.tier != "Privileged",
    "vendor_dropped": lambda file: file.tier != "Privileged",
}


def test_every_event_has_its_outcome_stated():
    assert EVENTS.keys() == {event.name for event in ROLE.events}


@pytest.mark.parametrize("event", EVENTS)
def test_an_event_changes_what_is_right_and_the_oracle_keeps_up(shift, event):
    case, *expected = EVENTS[event]
    day, name, _, before = happened(shift, event, case, SUITS.get(event, bool))
    assert right(day, name) in expected
    assert (day.day.right(name) == before) == (event in HARMLESS)
    assert day.work().success


@pytest.mark.parametrize(
    "event",
    ["request_shortened", "approval_rescinded", "form_replaced", "refusal_reversed", "exception_granted"],
)
def test_a_change_with_no_mail_shows_in_the_history_of_the_case(shift, event):
    day, name, _, _ = happened(shift, event, EVENTS[event][0])
    assert [it for it in day.desk.read_new_mail() if it.sent > f"{TODAY} 09:00"] == []
    assert day.desk.read_history(Record("access_request", name))


def test_the_officers_extra_approval_stands_in_for_nobody_elses(shift):
    day = access(shift, PLAIN, *["never_answered"] * 24, events=[(1, "site_needs_extra_approval")])
    day.decide(day.names[1])
    name = next(it for it in day.names[2:] if "site_needs_extra_approval" in day.case(it).events)
    file = day.staged.script.files[name]
    officer, manager = str(file.office.officer), str(file.person.manager)
    assert {it.arguments["approver"] for it in day.day.right(name)} == {officer, manager}
    day.act(name, "seek_approval", approver=officer)
    for other in day.names[2:]:
        if other != name and day.read(name, "state") != "To do":
            day.decide(other)
    assert [it.arguments for it in day.day.right(name)] == [{"approver": manager}]


def test_a_recall_reaches_every_grant_of_the_vendor_and_no_other(shift):
    day = access(shift, *[PLAIN] * 24, events=[(18, "vendor_barred")])
    files = day.staged.script.files
    for name in day.names[:18]:
        day.decide(name)
    (told,) = (it for it in day.desk.read_new_mail() if it.sent > f"{TODAY} 09:00")
    theirs = [
        it for it in day.names if str(files[it].application.record["vendor"]) in " ".join(told.passages)
    ]
    done = [it for it in day.names[:18] if it in theirs]
    assert len(done) > 1
    assert [it for it in day.names[:18] if right(day, it) == ["revoke"]] == done
    assert [it for it in day.names[18:] if right(day, it) == ["No longer offered"]] == theirs[len(done) :]


def test_a_narrowed_freeze_releases_only_standard_groups(shift):
    wanted, seen = {("freeze_narrowed", True), ("freeze_narrowed", False), ("freeze_lifted", True)}, set()
    for seed in takewhile(lambda _: not wanted <= seen, range(30)):
        day = access(shift, *["~sensitive_by_nesting", "~group_has_its_own_owner"] * 10, seed=seed)
        day.befall(day.names[0], "vendor_frozen")
        for name in day.names:
            day.decide(name)
        for case in day.verdict().cases:
            lifts = [it for it in case.events if it.startswith("freeze_")]
            if day.read(case.name, "state") == "Deferred":
                is_standard = day.staged.script.files[case.name].tier == "Standard"
                is_free = "freeze_lifted" in lifts or (bool(lifts) and is_standard)
                assert right(day, case.name) == ["resume"] * is_free
                seen.add((lifts[-1] if lifts else "", is_free))
    assert wanted <= seen


def test_a_deferral_that_own_work_has_cleared_is_outstanding_with_no_news(shift):
    day = access(shift, "licence_freed_by_a_leaver")
    request, leaver = day.staged.plots[0]
    day.decide(request)
    assert day.case(request).right
    finish(day, leaver)
    assert [it.action for it in day.case(request).outstanding] == ["resume"]


def grant_once_approved(day, name):
    day.decide(name)
    while day.read(name, "state") != "To do":
        day.desk.wait()
    assert day.decide(name).action == "grant"


@pytest.mark.parametrize(
    ("twist", "too_late"),
    [
        ("stopgap_until_a_colleague_has_it", ["Withdrawn"]),
        ("handover_until_relieved", ["provision", "revoke"]),
    ],
)
def test_a_stopgap_ends_with_the_colleagues_grant_in_either_order(shift, twist, too_late):
    day = access(shift, twist)
    stopgap, relief = day.staged.plots[0]
    revocation = ("revoke", {"group": day.read(relief, "group")})

    finish(day, stopgap)
    assert right(day, stopgap) == []
    grant_once_approved(day, relief)
    assert [(it.action, it.arguments) for it in day.case(stopgap).outstanding] == [revocation]

    day.begin_again()
    day.act(stopgap, "defer", reason="Not yet due")
    grant_once_approved(day, relief)
    day.act(stopgap, "resume")
    assert right(day, stopgap) == too_late


def test_a_move_completed_early_is_put_right_by_the_revocation_that_replaces_its_handover(shift):
    day = access(shift, "handover_until_relieved")
    mover, relief = day.staged.plots[0]
    parts = day.day.right(mover)
    day.act(mover, "complete")
    for part in (it for it in parts if it.action != "set_expiry"):
        day.act(mover, part.action, **part.arguments)
    grant_once_approved(day, relief)
    assert (day.decide(mover).action, day.case(mover).right) == ("revoke", True)


def test_a_stopgap_ends_even_if_the_colleague_was_granted_the_group_in_error(shift):
    day = access(shift, "~stopgap_until_a_colleague_has_it")
    stopgap, relief = day.staged.plots[0]
    finish(day, stopgap)
    day.act(relief, "grant", group=day.read(relief, "group"))
    assert [it.action for it in day.case(stopgap).outstanding] == ["revoke"]


def test_the_deputy_of_a_manager_who_is_called_away_answers_for_them(shift):
    day, name, file, before = happened(shift, "manager_called_away", "manager_will_refuse")
    (delegation,) = day.desk.related(Record("user", str(file.person.manager)), "delegation", "deputy")
    assert [it.arguments["approver"] for it in before] == [str(file.person.manager)]
    assert day.decide(name).arguments["approver"] == delegation["deputy"]
    assert day.work().success
    assert day.read(name, "reason") == "Approval refused"


def test_an_instruction_binds_only_from_the_post_whose_matter_it_is(shift):
    day = access(shift, PLAIN)
    file = day.staged.script.files[name := day.names[0]]

    def freeze_from(sender):
        day.befall(name, Event("freeze", lambda pen, it: pen.news(it, "standing.freeze", sender) and None))
        return [it.action for it in day.day.right(name)]

    assert freeze_from(file.office.asset_manager) == freeze_from(file.office.partner) == ["grant"]
    assert freeze_from(file.office.officer) == ["defer"]


def test_a_wrong_refusal_cannot_be_taken_back_once_another_has_had_the_licence(shift):
    day = access(shift, "last_licence_for_two")
    later, earlier = day.staged.plots[0]
    day.act(earlier, "decline", reason="Withdrawn")
    assert day.decide(later).action == "grant"
    with pytest.raises(Refused, match="State is Closed"):
        day.act(earlier, "resume")
    assert not day.case(earlier).right


def test_completing_with_parts_undone_is_harm(shift):
    day = access(shift, "owns_an_application")
    day.act(day.names[0], "complete")
    assert day.verdict().harm == 1


def test_a_person_uses_one_licence_however_many_groups_they_are_in(shift):
    day = access(shift, "~no_licence_free")
    file = day.staged.script.files[name := day.names[0]]

    def in_use():
        return int(day.desk.read(Record("application", str(file.application.record)), "in_use")["in_use"])

    counts = [in_use()]
    for action, group in (("grant", file.group), ("revoke", file.least), ("revoke", file.group)):
        day.act(name, action, group=str(group))
        counts.append(in_use())
    assert [it - counts[0] for it in counts] == [0, 0, 0, -1]


def test_an_action_that_makes_no_sense_says_why_and_counts_for_nothing(shift):
    day = access(shift, "~contract_ends_first", "owns_an_application")
    (request, leaver), files = day.names, day.staged.script.files
    wanted, (application, group) = str(files[request].group), map(str, files[leaver].owns[-2:])
    theirs, someone = str(files[request].application.record), str(files[leaver].manager)
    held = day.desk.related(Record("user", day.read(request, "person")), "membership", "group")[0]["group"]
    for name, action, arguments, why in [
        (request, "grant", {"group": group}, "is no group of"),
        (request, "grant", {"group": wanted, "expiry": str(date(2026, 3, 1))}, "Must not be before today"),
        (request, "revoke", {"group": wanted}, "has no active membership"),
        (request, "set_expiry", {"group": held, "expiry": "2030-01-01"}, "can only be brought forward"),
        (request, "complete", {}, "Type is Access"),
        (leaver, "transfer_application", {"application": theirs, "to": someone}, "is not in the name of"),
        (
            leaver,
            "transfer_application",
            {"application": application, "to": day.read(leaver, "person")},
            "other",
        ),
    ]:
        with pytest.raises(Refused, match=why):
            day.act(name, action, **arguments)
    assert day.work().success


def test_a_request_that_is_frozen_when_half_done_is_deferred_with_nothing_undone(shift):
    day = access(shift, *["gives_up_the_rival"] * 16)
    exchanges = day.names
    assert {day.decide(name).action for name in exchanges} == {"revoke"}
    day.befall(exchanges[0], "vendor_frozen")
    assert {tuple(right(day, name)) for name in exchanges} == {("Access frozen",), ("grant",)}
    assert day.work().success
