"""Tasks with the faults that authors make, through the whole audit of the check concerned."""

from dataclasses import dataclass
from itertools import count

import pytest

from compbench.audit import leaks
from compbench.audit.auditor import audit
from compbench.audit.determinism import among_others
from compbench.audit.plan import Plan
from compbench.task import splits
from compbench.task.dialogue_gaps import Gap
from compbench.task.registry import get_task
from compbench.world.company import companies
from compbench.world.dice import Dice
from compbench.world.query import Query, where

KNOWLEDGE, OFFBOARD = "l1.knowledge.fact", "l3.offboard.standard"
IN_ONE_COMPANY = {"companies": ("alderway",)}


def found(check, *tasks, seeds=(0,), sample=0):
    """The failures of one check."""
    (row,) = (
        row for row in audit(Plan(tasks, seeds, checks=[check], sample=sample)).rows if row.name == check
    )
    assert row.tried
    return " ".join(map(str, row.failures))


@dataclass(frozen=True)
class Brief:
    team: str


def escalation(tell):
    """A task to find a team's one problem with a code. `tell` chooses it, and may leave a mark on it."""

    def stage(scene):
        team = scene.pick(Query("group"))
        problems = scene.sample(where("problem", group=team), 6, "number")
        for problem in scene.find(where("problem", group=team, state="Open")):
            scene.update(problem, state="Fix in progress")
        for problem in problems:
            scene.update(problem, state="Open", handover_code=None)
        scene.update(tell(scene, problems), handover_code="X")
        return Brief(team.name)

    def perform(desk, brief):
        problems = desk.find(where("problem", group=brief.team, state="Open"), "handover_code")
        desk.annotate(next(problem for problem in problems if problem["handover_code"]), "Escalated")

    return {"stage": stage, "perform": perform, "goals": ("Escalate for {team}.",), **IN_ONE_COMPANY}


def worded(scene, problems):
    scene.update(problems[0], summary="Planted")
    return problems[0]


def aged(scene, problems):
    scene.update(problems[0], created="2020-01-01")
    return problems[0]


def test_a_target_that_is_drawn_fairly_is_no_leak(install):
    assert not found(
        "leaks", install(KNOWLEDGE, **escalation(lambda scene, problems: problems[0])), sample=25
    )


@pytest.mark.parametrize(
    ("tell", "guess"),
    [
        (lambda scene, problems: max(problems, key=str), "the greatest id"),
        (lambda scene, problems: max(problems, key=str), "the least position"),
        (aged, "the least created"),
        (worded, "the word 'planted'"),
    ],
)
def test_a_telltale_target_is_a_leak(install, tell, guess):
    assert guess in found("leaks", install(KNOWLEDGE, **escalation(tell)), sample=12)


def test_an_answer_that_the_goal_holds_is_a_leak(install):
    served = install(
        KNOWLEDGE,
        stage=lambda scene: Brief(scene.dice.code("@@###")),
        perform=lambda desk, brief: desk.answer(brief.team),
        goals=("What is the code? It is not far from {team}.",),
        **IN_ONE_COMPANY,
    )
    assert "copying it" in found("leaks", served, sample=8)


def test_luck_alone_is_seldom_as_good_as_its_bound():
    dice = Dice("luck")
    rates = [sum(dice.chance(0.2) for _ in range(30)) / 30 for _ in range(2000)]
    assert sum(leaks.chance_of(rate, 0.2, 30) < 0.01 for rate in rates) <= 0.01 * len(rates)


@pytest.fixture
def constant(install):
    return install(
        KNOWLEDGE,
        stage=lambda scene: Brief("IT"),
        perform=lambda desk, _: desk.answer(7),
        goals=("{team}?",),
        gaps=(),
        **IN_ONE_COMPANY,
    )


def test_an_answer_that_never_changes_can_be_guessed(constant):
    assert "not 100.0%" in found("guessing", constant)


@pytest.mark.parametrize(
    "parts",
    [{"gaps": (Gap("kind", "kind"),)}, {"goals": ("{question} ({question.text})",)}],
    ids=["needless", "told anyway"],
)
def test_a_fact_that_need_not_be_asked_for_is_found(install, parts):
    assert "never asking should score at most 2%, not 100.0%" in found(
        "guessing", install(KNOWLEDGE, **parts, **IN_ONE_COMPANY)
    )


def test_a_task_that_never_changes_lacks_variety(constant):
    failures = found("variety", constant, sample=5)
    assert "should differ, not 1" in failures
    assert "'7' should be the result of at most 1" in failures


def test_a_task_that_ignores_the_split_is_trained_on(constant):
    assert "seed 10000 should not equal l1.knowledge.fact seed 0" in found("splits", constant, sample=2)


def test_what_is_held_out_must_not_be_trained_on(monkeypatch):
    held_out = next(company for company in companies().values() if company.held_out)
    monkeypatch.setattr("compbench.task.instance.company_of", lambda task, seed: held_out)
    monkeypatch.setattr(splits, "is_for_training", lambda family, seed: True)
    failures = found("splits", get_task(OFFBOARD), sample=2)
    assert all(words in failures for words in ("no test seed", held_out.key, "a held-out family"))


def ignoring_the_rules(desk, brief):
    (leaver,) = desk.find(where("user", user_id=brief.user_id))
    desk.update(leaver, title="Left")


def test_work_that_ignores_its_rules_needs_no_protocol(install):
    failures = found("protocol", install(OFFBOARD, perform=ignoring_the_rules))
    assert all(words in failures for words in ("the retired protocol", "look-alike", "the commonest rules"))


def test_work_that_departs_from_its_protocol_meets_a_second_opinion(install):
    failures = found("second-opinion", install(OFFBOARD, perform=ignoring_the_rules))
    assert "second solver should agree" in failures
    assert "worked examples should hold" in failures


def test_a_workflow_needs_a_second_opinion(install):
    assert "has no worked examples" in found("second-opinion", install(OFFBOARD, checks=None))


def test_the_level_that_was_not_chosen_is_compared_too(install):
    assert "the same work" in found("levels", install(OFFBOARD, perform=ignoring_the_rules))


def test_a_task_that_remembers_earlier_instances_drifts(case, failures):
    calls = count()
    drifting = case(KNOWLEDGE, perform=lambda desk, brief: desk.answer(next(calls)))
    assert len(failures(among_others(drifting))) == 2


def test_a_task_that_raises_is_a_failure_and_the_others_go_on(install):
    broken = install(KNOWLEDGE, stage=lambda scene: {}["brief"])
    report = audit(Plan([broken, get_task("l1.menu.module")], [3], checks=["idling", "breakdowns"], sample=0))
    rows = {row.name: row for row in report.rows}
    (failure,) = map(str, rows["breakdowns"].failures)
    assert failure.startswith("l1.knowledge.fact seed 3: nothing should be raised, but ")
    assert failure.endswith("KeyError: 'brief'")
    assert (report.failed, rows["idling"].status, rows["refusing"].status) == (True, "passed", "not run")
