"""Each check on shifts fails on a role that has its fault, and passes on the role as it is."""

from contextlib import ExitStack, closing
from dataclasses import replace

import pytest

from compbench.audit.auditor import audit
from compbench.audit.plan import Plan
from compbench.audit.shifts import any_order, dealing, episodes, shortcuts, surface, twists
from compbench.audit.shifts.shift_under_test import GoingInCircles, Shift
from compbench.audit.shifts.stray_edits import stray_edits
from compbench.grading import grader, shifts
from compbench.grading.decisions import Cue
from compbench.grading.verdict import Grading
from compbench.task.instance import stage
from compbench.task.registry import get_task
from compbench.task.shifts.findings import Clue
from compbench.task.shifts.phrasebook import Voice, spin
from compbench.task.shifts.role import Event
from compbench.task.shifts.work import work
from compbench.world.dice import Dice

ROLE = get_task("l4.payables.4").role
TWISTS = {twist.name: twist for twist in ROLE.twists}
STOP = TWISTS["stop_with_no_number"]
IDLE_EVENTS = [Event("idle", lambda pen, deal: None, harmless=it) for it in (True, False)]


@pytest.fixture
def shift(install):
    """Stages a shift of the role, with any of its parts replaced."""
    with ExitStack() as stack:

        def staged(size=4, seed=0, **parts):
            task = install(f"l4.payables.{size}", role=replace(ROLE, **parts))
            return stack.enter_context(closing(Shift(stage(task, seed))))

        yield staged


def after(twist, more):
    """The twist, and then `more`, which may return another finding."""

    def plant(deal, applies):
        finding = twist.plant(deal, applies)
        return more(deal, applies, finding) or finding

    return replace(twist, plant=plant)


def test_the_role_passes_every_check_that_needs_no_sample():
    checks = {"par", "cues", "spoilers", "any-order", "idling", "refusing", "stray-writes"}
    report = audit(Plan([get_task("l4.payables.16")], seeds=[0], checks=checks))
    assert [str(failure) for row in report.rows for failure in row.failures] == []
    assert {row.name for row in report.rows if row.tried} == {*checks, "breakdowns"}


def test_a_long_shift_gets_fewer_seeds_and_tests():
    plan = Plan([get_task(f"l4.payables.{size}") for size in (16, 64, 1024)], range(10), most_cases=160)
    assert [id.rpartition(".")[2] for id, _ in plan.instances] == [*["16"] * 10, "64", "64", "1024"]
    longest = {name for name, _ in plan.tests_by_instance()["l4.payables.1024", 0]}
    assert longest == {"par", "cues", "spoilers", "any-order", "determinism"}


def test_an_oracle_that_reads_more_by_tools_misses_par(shift, failures):
    def decide(desk, case):
        if not hasattr(desk, "session"):
            desk.search_mail("nowhere")
        return ROLE.decide(desk, case)

    (failure,) = failures(episodes.keeps_par(shift(decide=decide), "tools"))
    assert "should take" in failure


def test_a_cue_on_a_record_that_the_oracle_does_not_open_is_found(shift, failures):
    def hidden(deal, applies, finding):
        return replace(finding, clues=[*finding.clues, Clue(deal.holder.absence, "Holiday")])

    found = failures(episodes.sees_each_cue(shift(twists=[after(STOP, hidden)]), "tools"))
    assert found
    assert all("'Holiday'" in failure for failure in found)


def test_a_cue_that_is_seen_only_after_the_decision_is_found(shift, failures):
    def open_case(office, dice, kind):
        deal = ROLE.open_case(office, dice, kind)
        write_up = deal.write_up
        deal.write_up = lambda late: [*write_up(late), Clue(deal.record, "On hold")]
        return deal

    def decide(desk, case):
        for decided in held:
            desk.read(decided, "state")
        decisions = ROLE.decide(desk, case)
        if not hasattr(desk, "session") and decisions and decisions[0].action == "hold":
            held.append(case)
        return decisions

    held = []
    staged = shift(twists=[STOP], open_case=open_case, decide=decide)
    found = failures(episodes.sees_each_cue(staged, "tools"))
    (cue,) = (
        it for case in staged.cases for it in case.cues if (it.record, it.text) == (held[0].name, "On hold")
    )
    assert any(cue.is_in(step.result or "") for step in staged.played("tools").steps)
    assert any(f"'On hold' of {cue.record}" in failure for failure in found)


def test_a_page_that_names_the_twist_or_the_outcome_is_found(shift, failures):
    def told(deal, applies, finding):
        deal.record["reason"] = lambda: f"{STOP.name}: hold {deal.record} as “Payment stopped”"

    found = failures(episodes.spoils_nothing(shift(twists=[after(STOP, told)]), "tools"))
    assert STOP.name in found[0]
    assert "beforehand" in found[1]


def test_a_verdict_that_rests_on_what_is_not_stored_is_found(shift, failures, monkeypatch):
    staged = shift()
    assert failures(episodes.regrades(staged)) == []
    stored = Grading.model_dump_json
    forgetful = {"outcome": {"decisions": {"__all__": {"arguments"}}}}
    monkeypatch.setattr(Grading, "model_dump_json", lambda it: stored(it, exclude=forgetful))
    assert len(failures(episodes.regrades(staged))) == 1


def test_twists_that_matter_pass(shift, failures):
    chosen = [TWISTS[name] for name in ("miskeyed_amount", "one_credit_for_two", "approver_will_refuse")]
    probes = list(twists.each_alone(shift(twists=chosen)))
    assert (len(probes), failures(probes)) == (6, [])


def test_a_near_miss_that_is_the_twist_is_found(shift, failures):
    always = replace(STOP, plant=lambda deal, applies: STOP.plant(deal, True))
    found = failures(twists.as_dealt(shift(twists=[always])))
    assert {failure.rpartition(STOP.name)[2] for failure in found} == {" as its near miss"}


@pytest.mark.parametrize("name", ["open_credit", "twice_in_the_queue"])
def test_a_twist_that_only_moves_amounts_or_adds_a_case_is_found(shift, failures, name):
    def plant(deal, applies):
        deal.resize(deal.invoice.total * (0.5 if applies else 0.7))
        return TWISTS[name].plant(deal, False)

    idle = replace(TWISTS[name], plant=plant, kind="goods")
    assert len(failures(twists.each_alone(shift(twists=[idle, STOP])))) == 2


def test_shortcuts_fail_the_role(shift, failures):
    scores = shortcuts.scores(shift(16))
    assert list(scores)[-3:] == ["read_no_mail", "ignore_events", "do_nothing"]
    assert failures(shortcuts.all_fail([scores])) == []


def test_shortcuts_pass_a_role_with_no_mail_and_no_news_that_matter(install):
    parts = {"twists": [TWISTS["short_delivery"]], "events": IDLE_EVENTS}
    task = install("l4.payables.16", role=replace(ROLE, **parts, shortcuts=[ROLE.decide]))
    report = audit(Plan([task], seeds=[0], checks={"shortcuts"}, sample=1))
    rates = {it.name: it.passed for it in report.shortcuts}
    assert rates == {"decide": 1, "read_no_mail": 1, "ignore_events": 1, "do_nothing": 0}
    assert [(row.name, row.failed) for row in report.rows if row.failed] == [("shortcuts", 3)]


def test_a_shortcut_that_never_empties_the_queue_fails_the_shift(shift):
    def dither(desk, case):
        return []

    assert shortcuts.scores(shift(shortcuts=[dither]))["dither"] == (False, 0)


@pytest.mark.parametrize(
    ("mark", "feature"),
    [
        (lambda deal: deal.record.update(created=deal.record["created"].replace(year=2025)), "position"),
        (lambda deal: deal.invoice.remarks.append(("invoice.replaces_pro_forma", {})), "wording"),
    ],
)
def test_a_twist_that_marks_its_case_is_found(shift, failures, mark, feature):
    marking = after(STOP, lambda deal, applies, finding: mark(deal) if applies else None)
    sample = [surface.looks(shift(16, seed, twists=[marking])) for seed in range(5)]
    assert any(f"on {feature} " in failure for failure in failures(surface.tells_nothing(sample)))


@pytest.mark.parametrize(("lean", "found"), [(0, False), (0.4, True)])
def test_the_classifier_finds_a_weak_mark_among_many_features_and_no_mark_in_noise(failures, lean, found):
    dice = Dice("surface")

    def case(twisted):
        features = {str(at): dice.gauss(lean * twisted * (at == 0), 1) for at in range(20)}
        return surface.Looks(twisted, features, frozenset(dice.sample("abcdefghij", 3)), frozenset())

    sample = [[case(at < 10) for at in range(16)] for _ in range(100)]
    assert bool(failures(surface.tells_nothing(sample))) == found


def test_a_check_that_misses_a_twist_disagrees_with_decide(shift, failures):
    staged = shift(twists=[STOP], check=lambda deal, findings, ledger: ROLE.check(deal, [], ledger))
    assert "Payment stopped" in failures(any_order.shuffled(staged))[0]


def test_a_check_that_holds_in_one_order_only_is_found(shift, failures):
    def check(deal, findings, ledger):
        held = ledger.rows("invoice", assigned_to=1, state="On hold")
        later = [it for it in held if it["id"] > deal.record["id"]]
        return [] if later else ROLE.check(deal, findings, ledger)

    found = failures(any_order.forwards_and_backwards(shift(twists=[STOP], check=check, events=IDLE_EVENTS)))
    assert {failure.partition(",")[0] for failure in found} == {"in reverse"}


def test_an_oracle_that_goes_in_circles_is_stopped(shift):
    staged = shift()
    with staged.attempt() as attempt, pytest.raises(GoingInCircles):
        work(replace(ROLE, decide=lambda desk, case: []), attempt)


def judging(change):
    return lambda case, done, judge=shifts._judge: judge(case, [it.model_copy(update=change) for it in done])


@pytest.mark.parametrize(
    ("test", "change"),
    [
        (any_order.slips_taken_back, {"undone": False}),
        (any_order.slips_left, {"final": False}),
        (any_order.done_twice, {"final": False}),
    ],
)
def test_a_grader_that_does_not_forgive_or_sees_no_harm_is_found(shift, failures, monkeypatch, test, change):
    staged = shift(16)
    monkeypatch.setattr(shifts, "_judge", judging(change))
    assert failures(test(staged))


def test_a_grader_that_ignores_edits_is_found(shift, failures, monkeypatch):
    monkeypatch.setattr(grader, "_extra", lambda *_: [])
    assert "a stray update in supplier should fail as extra" in failures(stray_edits(shift()))


@pytest.mark.parametrize("test", [shortcuts.idling, shortcuts.giving_up])
def test_a_shift_that_scores_for_no_work_is_found(shift, failures, test):
    staged = shift()
    staged.staged = replace(
        staged.staged, script=replace(staged.staged.script, role=replace(ROLE, decide=lambda desk, case: []))
    )
    assert failures(test(staged))


def test_a_role_with_one_wording_or_no_plain_case_lacks_variety(shift, failures, monkeypatch):
    monkeypatch.setattr(
        Voice, "template", lambda _, meaning: spin(ROLE.phrasebook.wordings[meaning][0], Dice())
    )
    assert "come twice" in failures(dealing.varied([dealing.hand(shift(16, twists=[STOP]))]))[0]
    assert "plain" in failures(dealing.varied([dealing.Hand(0, cases=1600, plain=400, repeated=[])]))[0]


def test_a_held_out_twist_that_another_plants_is_found(shift, failures, monkeypatch):
    monkeypatch.setattr(dealing, "_TRAIN_SHIFTS", 1)
    kept = TWISTS["paid_by_card"]
    smuggling = after(STOP, lambda deal, applies, finding: deal.near_misses.append(kept.name))
    (failure,) = failures(dealing.held_out(shift(twists=[smuggling, kept])))
    assert kept.name in failure


def test_a_role_that_remembers_other_shifts_is_not_deterministic(shift, failures):
    def set_up(pen):
        pen.dice.seed(len(staged))
        staged.append(pen)
        return ROLE.set_up(pen)

    staged = []
    assert failures(dealing.among_others(shift(set_up=set_up)))


@pytest.mark.parametrize(
    ("observation", "shown"),
    [
        ('{"record": "GRN0000001", "Note": "Don\'t pay\\n\\u201cPO0000002\\u201d: 12 are broken."}', True),
        (
            "[3] heading 'GRN0000001'\n\tStaticText \"Don't pay\"\n"
            "\t[4] link 'PO0000002', url='http://app.test/purchase_order/2'\n\tStaticText ': 12 are broken.'",
            True,
        ),
        ('{"record": "GRN0000001", "Note": "Don\'t pay PO0000002: 12.5 are broken."}', False),
        ('{"record": "GRN00000011", "Note": "Don\'t pay PO0000002: 12 are broken."}', False),
    ],
)
def test_a_cue_is_found_whole_in_a_tree_or_a_result(observation, shown):
    cue = Cue(table="receipt", record="GRN0000001", text="Don't pay “PO0000002”:  12 are broken.")
    assert cue.is_in(observation) == shown


def test_a_role_that_keeps_back_what_follows_a_part_fails(install):
    role = get_task("l4.service.4").role
    terse = replace(role, decide=lambda desk, case: role.right_now(role.decide(desk, case)))
    failed = {}
    for name, it in {"whole": role, "terse": terse}.items():
        with closing(Shift(stage(install("l4.service.16", role=it), 0))) as shift:
            failed[name] = [what for what, held in any_order.piecemeal(shift) if not held]
    assert failed["whole"] == []
    assert [what.startswith("decide should give with a part") for what in failed["terse"]] == [True]
