"""Checking the expected result itself.

Goal, expectation and oracle all come from `perform`, so they could share one mistake. A family's `Checks`
come from the protocol's words instead: another solver, and examples that were worked out beforehand.
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from decimal import Decimal

from compbench.work import schedules
from compbench.work.answers import Selection
from compbench.work.claims import Claim, Either, Timetable, Unclear, alternatives, line
from compbench.work.examples import Example, ScriptedDesk, answer_line
from compbench.work.expectation import (
    CLOSED,
    Answer,
    AnyOf,
    Filter,
    Made,
    Note,
    Obstacle,
    Requirement,
    Schedule,
    Sorting,
    Write,
)
from compbench.work.instance import Instance
from compbench.work.ledger import Ledger, Stored
from compbench.work.task import Task
from compbench.world.changes import Change
from compbench.world.records import World
from compbench.world.schema import Row
from compbench.world.values import spell


def disagreements(instance: Instance) -> Iterator[str]:
    """How a workflow's expectation differs from what its second solver finds."""
    task, world = instance.task, instance.world
    if task.level == 1:
        return
    if not task.checks:
        yield f"{task.family} has no second solver."
        return
    requirements = instance.expectation.requirements
    try:
        claims = list(task.checks.solve(Ledger(world), instance.assignment.brief))
        if task.level == 3 and instance.ticket:
            claims.append(Claim("update", Ledger(world).named("ticket", instance.ticket.name), state=CLOSED))
        # Work that is blocked leaves nothing behind, so a solver need not stop at an obstacle.
        claims = [c for c in claims if isinstance(c, Claim) and c.verb == "blocked"] or claims
        found = [each for c in claims if not isinstance(c, Timetable) for each in _claimed(world, c)]
    except Unclear as unclear:
        yield f"The words leave it open: {unclear}."
        return
    expected = [each for r in requirements if not isinstance(r, Schedule) for each in _required(world, r)]
    yield from _differences(expected, "The expectation", found, "The second solver")
    trials = [claim for claim in claims if isinstance(claim, Timetable)]
    yield from _misjudged(trials, [each for each in requirements if isinstance(each, Schedule)])


def examples_of(task: Task) -> Sequence[Example]:
    """The worked examples of the task's family."""
    return task.checks.examples() if task.checks else ()


def failed_examples(task: Task) -> Iterator[str]:
    """How `perform` departs from the worked examples. A workflow must have some."""
    if task.level > 1 and not examples_of(task):
        yield f"{task.family} has no worked examples."
    for number, example in enumerate(examples_of(task), 1):
        desk = ScriptedDesk(example)
        try:
            task.perform(desk, example.brief)
        except (LookupError, ValueError, Unclear) as error:  # such as a field that the example does not show
            yield f"Example {number} of {task.family} raises {error!r}."
            continue
        yield from _differences(example.lines, f"Example {number} of {task.family}", desk.done, "`perform`")


def _differences(ours: Iterable[str], we: str, theirs: Iterable[str], they: str) -> Iterator[str]:
    surplus = Counter(ours)
    surplus.subtract(theirs)
    return (f"{we if count > 0 else they} alone has: {each}" for each, count in surplus.items() if count)


def _required(world: World, requirement: Requirement) -> list[str]:
    match requirement:
        case AnyOf(options=options):
            return alternatives([each for r in option for each in _required(world, r)] for option in options)
        case Write(table=table, id=id, deed=deed):
            values = {
                name: f"the new {value.table}" if isinstance(value, Made) else value
                for name, value in requirement.values.items()
            }
            if deed != "insert":
                claim = Claim(deed, Ledger(world).row(table, id), **values)
            elif table == "requested_item":
                del values["price"]  # the catalog works it out
                claim = Claim("order", values.pop("item"), **values)
            else:
                claim = Claim("create", table, **values)
        case Note(table=table, name=name, text=text):
            made = name not in world.directory(table)
            claim = Claim("note", f"the new {table}" if made else Ledger(world).named(table, name), text=text)
        case Answer(form="number", value=value):
            claim = Claim("answer", Decimal(value))
        case Answer(form="selection", value=value):
            names, _, total = value.partition("; ")
            claim = Claim("answer", Selection(tuple(names.split(", ")), Decimal(total) if total else None))
        case Answer(value=value):
            claim = Claim("answer", value)
        case Filter(table=table, rows=rows):
            claim = Claim("filter", table, rows=sorted(rows))
        case Sorting(table=table, order=order):
            claim = Claim("sort", table, by=list(order))
        case Obstacle(names=(name, *_)):
            claim = Claim("blocked", name)
        case _:
            return [repr(requirement)]
    return _claimed(world, claim)


def _claimed(world: World, claim: Claim | Either) -> list[str]:
    if isinstance(claim, Either):
        return alternatives([each for c in option for each in _claimed(world, c)] for option in claim.options)
    subject, values = claim.subject, claim.values
    name = f"{subject.table} {_shown(world, subject)}" if isinstance(subject, Stored) else subject
    match claim.verb, subject:
        case "answer", _:
            return [answer_line(subject)]
        case "create", str(table):
            values = _news(world, table, values, {})
        case "update", Stored():
            if not (values := _news(world, subject.table, values, subject)):
                return []
        case "order", str(item):
            form = world.company.options(world.named("catalog_item", item)["order_form"])
            usual = {
                f"{option.field.label}: {world.show(option.field, option.field.default)}" for option in form
            }
            options = "; ".join(sorted(set(str(values.get("options", "")).split("; ")) - usual))
            values = _news(world, "requested_item", {**values, "options": options}, {})
    return [line(claim.verb, name, values)]


def _news(world: World, table: str, values: Mapping[str, object], row: Row) -> dict[str, object]:
    """The values, as shown, that someone must enter: those that are not derived and not there anyway."""
    fields = world.tables[table].fields
    before = {name: world.show(f, row.get(name, f.default)) for name, f in fields.items() if name in values}
    shown = {
        name: _shown(world, v) for name, v in values.items() if not (name in fields and fields[name].derive)
    }
    return {name: text for name, text in shown.items() if text != before.get(name)}


def _shown(world: World, value: object) -> str:
    return world.name(value.table, value) if isinstance(value, Stored) else spell(value)


def _misjudged(trials: Sequence[Timetable], terms: Sequence[Schedule]) -> Iterator[str]:
    if terms and not any(trial.valid for trial in trials):
        yield "The second solver finds no valid schedule."
    ids = {slot.name: slot.id for schedule in terms for slot in schedule.slots}
    for trial in trials:
        if trial.times.keys() != ids.keys():
            yield f"The expectation schedules {sorted(ids)}, and the second solver {sorted(trial.times)}."
            return
        times = {
            name: {"start": spell(start), "end": spell(end)} for name, (start, end) in trial.times.items()
        }
        changes = [Change(table="change", id=ids[n], deed="update", name=n, after=times[n]) for n in times]
        if trial.valid == any(any(schedules.breaches(schedule, changes)) for schedule in terms):
            fault = "fails a valid" if trial.valid else "passes an invalid"
            yield f"The expectation {fault} schedule: {times}"
            return
