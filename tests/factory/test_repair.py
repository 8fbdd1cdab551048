import re
from types import SimpleNamespace
from typing import get_args

import pytest

from benchmarks.defects import inject
from compbench.domains.office.filler.wording import COST_CENTRE
from compbench.factory.build import make, slots
from compbench.factory.drafting import REPAIRS, Difficulty, plans, repair
from compbench.factory.knowledge import intents, knowledge
from compbench.task.packs.checking import defects_of
from compbench.task.packs.graph import inferences, shape, sources, split_of
from compbench.task.packs.procedure import Kind


@pytest.fixture(scope="module")
def made():
    """A task of each intent, with its slot."""
    return [(slot, make(slot)) for slot in slots(len(intents()), 7, "train", Difficulty())]


def test_a_cost_centre_looks_like_the_companys_own():
    assert knowledge().codes["cost centre"] == COST_CENTRE


def test_every_intent_makes_a_task_with_a_demonstration(made):
    assert [each.task.intent for _, each in made] == list(intents())
    assert all(each.demonstration.result.success for _, each in made)
    assert {intent.category for intent in intents().values()} == {"IT", "People", "Procurement", "Finance"}


@pytest.mark.parametrize("kind", get_args(Kind))
def test_an_injected_defect_is_named_and_repaired(made, kind):
    named = set()
    for slot, each in made[::3]:
        if spoilt := inject(each.task, kind, slot.world, slot.dice(kind)):
            repaired, rounds = repair(spoilt, each.task, lambda: None)
            assert (bool(rounds[0]), rounds[-1], repaired) == (True, [], each.task)
            named.update(defect.kind for defect in rounds[0])
    assert kind in named


def test_the_probe_reads_the_world_and_not_the_planners_values(made):
    task = made[0][1].task
    assert defects_of(task.model_copy(update={"values": {}})) == []
    protocol = task.papers.texts["protocol"].replace(task.values["tracking code"], "ABC-1")
    (defect,) = defects_of(task.with_texts({"protocol": protocol}))
    assert "alone has: annotate" in defect.evidence


def test_a_trial_that_crashes_is_not_taken_for_a_step_that_matters(made, monkeypatch):
    monkeypatch.setattr(
        "compbench.task.packs.shortcuts.Solver", lambda *_: SimpleNamespace(result=lambda: {}["bug"])
    )
    assert [defect.evidence for defect in defects_of(made[0][1].task)] == ["'bug'"]


def test_a_graph_that_departs_from_the_prose_is_found(made):
    task = made[0][1].task
    graph = [
        node.model_copy(update={"above": not node.above}) if node.op == "threshold" else node
        for node in task.graph
    ]
    assert "The graph and the plan differ" in defects_of(task.model_copy(update={"graph": graph}))[0].evidence


def test_an_answer_in_any_words_is_a_leak(made):
    task = made[-1][1].task
    told = task.with_texts({"ticket": f"I make it {task.values['headroom']}.\n{task.papers.texts['ticket']}"})
    assert [defect.kind for defect in defects_of(told)] == ["leak or shortcut"]


def test_a_retired_article_that_would_do_is_a_shortcut(made):
    task = next(each.task for _, each in made if each.task.papers.retired_article)
    documents = task.papers.model_copy(update={"retired_article": task.papers.texts["article"]})
    assert "current edition" in defects_of(task.model_copy(update={"papers": documents}))[0].evidence


def test_a_repair_that_removes_work_is_not_taken(made):
    task = made[0][1].task
    protocol = task.papers.texts["protocol"]
    easier = task.with_texts({"protocol": re.sub(r" (Keep|We want only) those[^.]*\.", "", protocol)})
    _, rounds = repair(easier, easier, lambda: easier)
    assert len(rounds) == 1 + REPAIRS
    assert "not those of the plan" in rounds[-1][0].evidence


def test_a_premise_that_no_step_needs_is_found(made):
    task = made[0][1].task
    protocol = "The request should name the lucky number.\n\n" + task.papers.texts["protocol"]
    ticket = "The lucky number is 7.\n" + task.papers.texts["ticket"]
    idle = task.with_texts({"protocol": protocol, "ticket": ticket})
    assert [defect.evidence for defect in defects_of(idle)] == [
        "The work comes out the same without the lucky number."
    ]


@pytest.mark.parametrize(("depth", "breadth"), [(2, 1), (4, 3), (7, 1)])
def test_the_difficulty_holds_and_the_splits_share_no_shape(depth, breadth):
    graphs = {
        split: [
            next(plans(slot)).graph
            for slot in slots(len(intents()), 0, split, Difficulty(depth=depth, breadth=breadth))
        ]
        for split in ("train", "test")
    }
    for split, its in graphs.items():
        assert {split_of(graph) for graph in its} == {split}
        assert min(map(inferences, its)) >= depth
        assert min(len(sources(graph) - {"ticket", "protocol", "record"}) for graph in its) >= breadth
    assert not set(map(shape, graphs["train"])) & set(map(shape, graphs["test"]))
