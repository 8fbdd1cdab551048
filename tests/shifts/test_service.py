import re
from datetime import date

import pytest

from compbench.task.registry import get_task
from compbench.tasks.l4.service.corner import Corner
from compbench.world.clock import NOW
from compbench.world.dice import Dice

ROLE = get_task("l4.service.16").role
WORDS = ROLE.phrasebook

OWNER, OTHER = "assign to its own group", "assign to another group"
REPAIRED, REPLACED = "send_for_repair, Work booked", "ship, wipe, Work booked"
SHIPPED, ASKED = "ship, Work booked", "ask_approver, ship, Work booked"
ON_THE_DAY, LATER = "book the day asked for", "book a later day"
OUTCOMES = {
    # The twist: what is done with it, and with its near miss. Parts come in the order of the alphabet.
    "switch_down": ("raise on the Switch", OWNER),
    "server_down": ("raise on the Server", OWNER),
    "one_switch_three_calls": ("raise on the Switch", OWNER),
    "one_server_two_services": ("raise on the Server", OWNER),
    "problem_already_open": ("link_to_problem", OWNER),
    "outage_over": ("Fault cleared", OWNER),
    "colleague_blames_the_symptom": ("raise on the Switch", "link_to_problem"),
    "crowded_access_point": ("raise on the Access point", OTHER),
    "planned_outage": ("Planned work", "raise on the Server"),
    "on_another_computer": ("raise on the Switch", OWNER),
    "which_computer": ("ask_caller, .*", OWNER),
    "follows_a_change": (OTHER, OWNER),
    "change_on_the_network": (OTHER, OWNER),
    "known_error": ("Workaround given", OWNER),
    "with_a_project": (OTHER, OWNER),
    "solved_elsewhere_last_time": (OTHER, OWNER),
    "old_precedent": (OTHER, OWNER),
    "called_twice": ("mark_as_repeat", OWNER),
    "password_given_away": (OTHER, OWNER),
    "warranty_just_over": (REPLACED, REPAIRED),
    "extended_cover": (REPAIRED, REPLACED),
    "cover_cut_short": (REPLACED, REPAIRED),
    "it_was_dropped": (REPLACED, REPAIRED),
    "repaired_too_often": (REPLACED, REPAIRED),
    "leased_device": ("return_to_lessor, ship, Work booked", REPAIRED),
    "caller_on_legal_hold": ("preserve, ship, Work booked", REPAIRED),
    "tag_of_an_old_device": (REPLACED, REPAIRED),
    "one_repair_too_many": (f"(send_for_repair, ){{4,}}{REPAIRED}", REPAIRED),
    "two_repairs_condemn_a_batch": (f"(send_for_repair, ){{3,}}{REPAIRED}", REPAIRED),
    "safety_notice": (f"(send_for_repair, )+{REPAIRED}", REPAIRED),
    "colleague_gave_up_on_it": (f"cancel_work_order, cancel_work_order, {REPAIRED}", REPAIRED),
    "replacement_already_sent": ("wipe, Work booked", REPLACED),
    "model_out_of_support": ("ship another model, wipe, Work booked", REPLACED),
    "namesake": ("(collect|wipe) another's, .*", "(collect, )+(wipe, )+Work booked"),
    "leaver_on_legal_hold": ("(collect, )+(preserve, )+Work booked", "(collect, )+(wipe, )+Work booked"),
    "leased_among_the_kit": (".*return_to_lessor, .*", "(collect, )+(wipe, )+Work booked"),
    "team_keeps_one": ("leave 1, .*", "(collect, )+(wipe, )+Work booked"),
    "borrowed_device": (".*collect another's, .*", "(collect, )+(wipe, )+Work booked"),
    "not_leaving_after_all": ("Not leaving", "(collect, )+(wipe, )+Work booked"),
    "reported_by_a_teammate": ("Not authorised", "(collect, )+(wipe, )+Work booked"),
    "colleague_booked_the_wrong_laptop": (
        "cancel_work_order, collect.*wipe, Work booked",
        "leave 1, collect.*",
    ),
    "just_over_the_limit": (ASKED, SHIPPED),
    "manager_away": ("ask a stand-in, ship, Work booked", SHIPPED),
    "approved_by_a_lapsed_deputy": (ASKED, SHIPPED),
    "manager_said_no": ("Approval refused", SHIPPED),
    "approver_picks_another_model": ("ask.*, ship another model, Work booked", SHIPPED),
    "approver_will_say_no": ("ask.*, Approval refused", SHIPPED),
    "same_as_a_colleague": ("(ship another model, ){2,3}Work booked", "ship another model, Work booked"),
    "already_has_one": ("Already has one", SHIPPED),
    "second_thoughts": ("ship another model, Work booked", SHIPPED),
    "no_spare_in_the_locker": ("wipe, await_stock", REPLACED),
    "down_to_the_reorder_level": (f"reorder, {SHIPPED}", SHIPPED),
    "last_one_for_two": ("await_stock", SHIPPED),
    "leaver_has_the_only_one": (f"await_stock, {SHIPPED}", SHIPPED),
    "short_notice": (LATER, ON_THE_DAY),
    "maintenance_day_moved": (LATER, ON_THE_DAY),
    "engineer_not_ready": (LATER, ON_THE_DAY),
    "item_frozen": (LATER, ON_THE_DAY),
    "frozen_underneath": (LATER, ON_THE_DAY),
    "day_taken": (LATER, ON_THE_DAY),
    "two_want_one_day": (LATER, ON_THE_DAY),
    "work_underneath_comes_first": (f"{ON_THE_DAY}, {LATER}", ON_THE_DAY),
    "must_follow_other_work": (f"{ON_THE_DAY}, {LATER}", ON_THE_DAY),
    "withdrawn_by_mail": ("Withdrawn", OWNER),
}
WORKED_LAST = ("two_repairs_condemn_a_batch", "last_one_for_two", "two_want_one_day")
"""These fall on whichever of two calls comes second."""


def seed_with_every_rule(shift):
    for seed in range(50):
        day = shift("", role="service", kind="fault", seed=seed)
        rules = day.staged.script.files[day.names[0]].rules
        if rules.precedent and rules.repairs and rules.batch and rules.one_each:
            return seed
    raise AssertionError("No seed has every rule.")


def in_short(day, name, done):
    """A decision, as it compares with what the call says at its face."""
    world, call = day.session.world, day.session.world.named("call", name)
    action, arguments = done.action, done.arguments
    if action == "assign_to_group":
        owner = world.get("group", world.get("equipment", call["item"])["group"])["name"]
        return OWNER if arguments["group"] == owner else OTHER
    if action == "raise_problem":
        return f"raise on the {world.named('equipment', arguments['item'])['type']}"
    if action == "book_change":
        booked = date.fromisoformat(arguments["day"])
        return ON_THE_DAY if f" {booked.day} {booked:%B %Y}" in call["description"] else LATER
    if action == "ask_approver":
        is_manager = (
            world.named("user", arguments["approver"])["id"] == world.get("user", call["caller"])["manager"]
        )
        return action if is_manager else "ask a stand-in"
    if action == "ship":
        broken = call["device"] and world.get("product", world.get("device", call["device"])["model"])["name"]
        return action if arguments["model"] in (broken or call["description"]) else "ship another model"
    if call["person"] and "device" in arguments:
        return action + " another's" * (world.named("device", arguments["device"])["user"] != call["person"])
    return arguments.get("resolution") or arguments.get("reason") or action


def course(day, case):
    world = day.session.world
    steps = [(it.action in ROLE.parts, in_short(day, case.name, it)) for it in case.done]
    parts = sorted(words for is_part, words in steps if is_part)
    ordered = [parts.pop(0) if is_part else words for is_part, words in steps]
    kit = world.store.having("device", user=world.named("call", case.name)["person"], state="In use")
    left = {it["tag"] for it in kit} - {it.arguments.get("device") for it in case.done}
    return ", ".join([f"leave {len(left)}"] * (0 < len(left) < len(kit)) + ordered)


@pytest.mark.parametrize("side", ["twist", "near miss"])
def test_each_twist_and_each_near_miss_has_its_outcome(shift, side):
    assert OUTCOMES.keys() == {twist.name for twist in ROLE.twists}
    cases = [f"~{twist}" if side == "near miss" else twist for twist in OUTCOMES]
    day = shift(*cases, role="service", kind="fault", seed=seed_with_every_rule(shift))
    plots = zip(OUTCOMES, day.staged.plots, strict=True)
    order = [name for twist, names in plots for name in names[:: -1 if twist in WORKED_LAST else 1]]
    for name in order * 2:  # A later call can reopen an earlier one.
        while day.day.right(name):
            day.decide(name)
    verdict = day.work()
    done = {case.name: course(day, case) for case in verdict.cases}
    found = zip(OUTCOMES.items(), (done[name] for name in day.names), strict=True)
    wrong = {twist: it for (twist, its), it in found if not re.fullmatch(its[side == "near miss"], it)}
    assert (wrong, verdict.success) == ({}, True)


def test_one_callers_two_services_never_go_by_one_name(shift):
    day = shift(*["~called_twice"] * 60, role="service")
    names = [{day.read(name, "item").partition(" (")[0] for name in plot} for plot in day.staged.plots]
    assert {len(pair) for pair in names} == {2}


def test_calls_are_of_several_days_and_all_that_is_written_on_one_comes_between_it_and_the_shift(shift):
    day = shift(*(f"~{twist}" for twist in OUTCOMES), role="service", kind="fault")
    world, began = day.session.world, f"{NOW:%Y-%m-%d %H:%M}"
    calls = [world.named("call", name) for name in day.staged.script.files]
    times = [
        (call["created"], written)
        for call in calls
        for written in (
            *(note["written"] for note in world.attached("note", "call", call["id"])),
            *(message.sent for message in day.desk.search_mail(call["number"])),
        )
    ]
    assert len({call["created"][:10] for call in calls}) == 5
    assert len(times) > 30
    assert [it for it in times if not it[0] < it[1] < began] == []


def test_no_two_corners_of_the_longest_shift_share_a_name():
    offices, applications = [{"city": it} for it in ("Boston", "Bogota")], list(map(str, range(60)))
    corners = [Corner(at, offices, applications, Dice(at)) for at in range(300)]
    names = [it.locker for it in corners] + [
        name for it in corners * 3 for name in (it.network_device("AP"), it.server("db"), it.service()[1])
    ]
    assert len(set(names)) == len(names)


def test_mail_notes_and_requests_have_six_wordings_and_rules_have_three():
    for kind, least in ((r".*\.text|note\..*|asked\..*|symptom\..*", 6), (r"rule\..*|clause\..*", 3)):
        assert [
            name for name, its in WORDS.wordings.items() if re.fullmatch(kind, name) and len(its) < least
        ] == []
