"""test_instances.py has the second opinion on every workflow. Here are its harder cases and its failures."""

from contextlib import closing
from dataclasses import replace
from datetime import timedelta

import pytest

from compbench.task.checks.claims import Claim, only
from compbench.task.checks.second_opinion import disagreements, examples_of, failed_examples
from compbench.task.instance import stage
from compbench.task.registry import built_in, get_task
from compbench.task.splits import company_of

FAMILIES = {task.family: task for task in built_in() if task.level == 3}


def opinion(task, round=0):
    """On a seed of one company, since building each company's world takes longer than all the rest."""
    seed = [seed for seed in range(100) if company_of(task, seed).key == "alderway"][round]
    instance = stage(task, seed)
    with closing(instance.world):
        return list(disagreements(instance))


@pytest.mark.parametrize("family", ["balance-workload", "same-as-colleague", "warranty"])
def test_it_agrees_where_the_seed_draws_the_rule(family):
    assert [each for round in range(1, 10) for each in opinion(FAMILIES[family], round)] == []


def test_it_agrees_at_l2_where_the_ticket_stays_open():
    assert opinion(get_task("l2.onboard.standard")) == []


@pytest.mark.parametrize("family", FAMILIES)
def test_perform_gives_the_worked_examples(family):
    assert list(failed_examples(FAMILIES[family])) == []


def mutant(id, verb, slip):
    """The task, with `slip(desk, ...)` in place of one of the verbs that its `perform` uses."""
    task = get_task(id)

    class Careless:
        def __init__(self, desk):
            self.desk = desk

        def __getattr__(self, name):
            return (lambda *a, **k: slip(self.desk, *a, **k)) if name == verb else getattr(self.desk, name)

    return replace(task, perform=lambda desk, brief: task.perform(Careless(desk), brief))


def retimed(change):
    return lambda desk, bookings, window, gap: desk.schedule(*change(bookings, window, gap))


MINUTE = timedelta(minutes=1)
SCHEDULE = "l3.schedule-changes.impact-mixed-new-wide-small"
SLIPS = {
    "one too many": (
        "l3.restock.mean-dock",
        "order",
        lambda desk, item, quantity, *rest, **delivery: desk.order(item, quantity + 1, *rest, **delivery),
    ),
    "a tie ignored": ("l3.duplicate-problems.either-small", "any_of", lambda desk, pairs, do: do(pairs[0])),
    "a note forgotten": ("l3.duplicate-problems.critical-small", "annotate", lambda *_: None),
    "a day late": ("l3.warranty.standard", "answer", lambda desk, day: desk.answer(day + timedelta(1))),
    "a field dropped": (
        "l3.coach-problems.mean",
        "create",
        lambda desk, table, group, **values: desk.create(table, **values),
    ),
    "no tie-break": (
        "l3.sort.asset",
        "show_list",
        lambda desk, q: desk.show_list(replace(q, order=q.order[:-1])),
    ),
    "no date": (
        "l3.filter-by-chart.incident-max",
        "show_list",
        lambda desk, q: desk.show_list(replace(q, groups=tuple(group[:1] for group in q.groups))),
    ),
    "any order": (
        SCHEDULE,
        "schedule",
        retimed(lambda bs, w, gap: ([replace(b, rank=0) for b in bs], w, gap)),
    ),
    "a looser gap": (SCHEDULE, "schedule", retimed(lambda bs, w, gap: (bs, w, gap and gap + 1))),
    "a shorter window": (
        SCHEDULE,
        "schedule",
        retimed(lambda bs, w, gap: (bs, replace(w, closes=w.closes - MINUTE), gap)),
    ),
}


@pytest.mark.parametrize("slip", SLIPS)
def test_a_mistake_in_perform_is_caught_by_both(slip):
    task = mutant(*SLIPS[slip])
    assert opinion(task)
    assert list(failed_examples(task))


def with_solver(id, solve):
    task = get_task(id)
    return replace(task, checks=replace(task.checks, solve=solve))


def test_another_obstacle_is_a_disagreement():
    task = with_solver("l3.order.dock-absent", lambda ledger, brief: [Claim("blocked", brief.item)])
    assert "The second solver alone has: blocked Docking Station" in opinion(task)


def test_a_tie_that_the_words_do_not_foresee_is_a_disagreement():
    task = with_solver("l3.warranty.standard", lambda ledger, brief: [only("ab", "the laptop")])
    assert opinion(task) == ["The words leave it open: 2 candidates for the laptop."]


def test_a_workflow_needs_checks_and_an_atomic_task_does_not():
    unchecked, atomic = replace(get_task("l3.warranty.standard"), checks=None), get_task("l1.sort.asset")
    assert opinion(unchecked) == ["warranty has no second solver."]
    assert list(failed_examples(unchecked)) == ["warranty has no worked examples."]
    assert [*opinion(atomic), *failed_examples(atomic), *examples_of(atomic)] == []
