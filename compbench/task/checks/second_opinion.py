"""Checking the expected result itself.

Goal, expectation and oracle all come from `perform`, so they could share one mistake. A family's `Checks`
come from the protocol's words instead: another solver, and examples that were worked out beforehand.
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing
from typing import Any

from compbench.grading import schedules
from compbench.grading.expectation import CLOSED, AnyOf, Filter, Note, Requirement, Schedule, Write
from compbench.task.checks.claims import ClaimsDesk, Timetable, Unclear
from compbench.task.checks.examples import Example, ExampleDesk
from compbench.task.checks.ledger import Ledger
from compbench.task.checks.notation import lines_of
from compbench.task.desk import Blocked
from compbench.task.instance import Instance
from compbench.task.task import Task
from compbench.world.changes import Change
from compbench.world.installed import schema_of
from compbench.world.values import BadValue, spelt
from compbench.world.world import NotFound, Refused, World


def disagreements(instance: Instance) -> Iterator[str]:
    """How a workflow's expectation differs from what its second solver finds."""
    task, world = instance.task, instance.world
    if task.level == 1:
        return
    if not task.checks:
        yield f"{task.family} has no second solver."
        return
    try:
        claims = list(task.checks.solve(Ledger(world), instance.assignment.brief))
        with closing((desk := ClaimsDesk(world)).world):
            desk.do([claim for claim in claims if not isinstance(claim, Timetable)])
            if task.level == 3 and instance.ticket and desk.ending.kind != "infeasible":
                desk.update(instance.ticket, state=CLOSED)
            found = lines_of(_effects(world, desk.requirements()))
    except Unclear as unclear:
        yield f"The words leave it open: {unclear}."
        return
    except (BadValue, Blocked, NotFound, Refused) as refusal:
        yield f"What the second solver claims cannot be done: {refusal}"
        return
    required = instance.expectation.requirements
    expected = lines_of(_effects(world, required))
    yield from _differences(expected, "The expectation", found, "The second solver")
    trials = [claim for claim in claims if isinstance(claim, Timetable)]
    yield from _misjudged(trials, [each for each in required if isinstance(each, Schedule)])


def examples_of(task: Task) -> Sequence[Example]:
    """The worked examples of the task's family."""
    return list(task.checks.examples()) if task.checks else ()


def failed_examples(task: Task) -> Iterator[str]:
    """How `perform` departs from the worked examples. A workflow must have some."""
    if task.level > 1 and not examples_of(task):
        yield f"{task.family} has no worked examples."
    for number, example in enumerate(examples_of(task), 1):
        desk = ExampleDesk(schema_of(task.domains).actions, example)
        name = f"Example {number} of {task.family}"
        try:
            task.perform(desk, example.brief)
            yield from _differences(example.lines, name, lines_of(desk.asked), "`perform`")
        except (LookupError, ValueError, Unclear) as error:  # such as a field that the example does not show
            yield f"{name} raises {error!r}."


def _differences(ours: Iterable[str], we: str, theirs: Iterable[str], they: str) -> Iterator[str]:
    surplus = Counter(ours)
    surplus.subtract(theirs)
    return (f"{we if count > 0 else they} alone has: {each}" for each, count in surplus.items() if count)


def _effects(world: World, requirements: Iterable[Requirement]) -> Iterator[Requirement]:
    """The requirements without what depends on the route: actions, filters' words and new records' names."""
    for each in requirements:
        match each:
            case AnyOf(options=options):
                yield each.model_copy(update={"options": [list(_effects(world, it)) for it in options]})
            case Write(table=table, name=name):
                yield each.model_copy(update={"action": "", "name": f"{table} {name}"})
            case Note(table=table, name=name):
                name = f"{table} {name}" if name in world.directory(table) else f"the new {table}"
                yield each.model_copy(update={"name": name})
            case Filter():
                yield each.model_copy(update={"filter": ""})
            case _ if not isinstance(each, Schedule):
                yield each


def _misjudged(trials: Sequence[Timetable], terms: Sequence[Schedule]) -> Iterator[str]:
    if terms and not any(trial.valid for trial in trials):
        yield "The second solver finds no valid schedule."
    slots: dict[str, Any] = {
        slot.name: {"table": each.table, "id": slot.id} for each in terms for slot in each.slots
    }
    for trial in trials:
        if trial.times.keys() != slots.keys():
            yield f"The expectation schedules {sorted(slots)}, and the second solver {sorted(trial.times)}."
            return
        times = {name: spelt({"start": start, "end": end}) for name, (start, end) in trial.times.items()}
        changes = [Change(**slots[name], deed="update", name=name, after=times[name]) for name in times]
        if trial.valid == any(any(schedules.breaches(schedule, changes)) for schedule in terms):
            fault = "fails a valid" if trial.valid else "passes an invalid"
            yield f"The expectation {fault} schedule: {times}"
            return
