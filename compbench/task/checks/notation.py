"""Requirements as lines of text: for comparing two sets of them, and as worked examples spell them."""

from collections.abc import Iterable, Mapping
from decimal import Decimal
from itertools import groupby

from compbench.grading import expectation as e
from compbench.task.checks.claims import Unclear
from compbench.world.values import spell


def lines_of(requirements: Iterable[e.Requirement]) -> list[str]:
    return [each for requirement in requirements for each in _lines(requirement)]


def _lines(requirement: e.Requirement) -> list[str]:
    match requirement:
        case e.AnyOf(options=options):
            return alternatives(map(lines_of, options))
        case e.Write(table=table, deed=deed, name=name, action=action):
            values = {
                field: f"the new {value.table}" if isinstance(value, e.Made) else value
                for field, value in requirement.values.items()
                if field not in requirement.defaults
            }
            return [line(action or (f"create {table}" if deed == "insert" else f"{deed} {name}"), values)]
        case e.Note(name=name, text=text):
            return [f"note {name}: {text}"]
        case e.Schedule():
            return _terms(requirement)
        case e.Answer():
            return [f"answer {_answer(requirement)}"]
        case e.Obstacle(names=names):
            return [f"blocked {names[0]}"]
        case e.Filter(table=table, filter=words, rows=rows):
            return [f"filter {table}: {words or sorted(rows)}"]
        case e.Sorting(table=table, order=order):
            return [f"sort {table}: {', '.join(order)}"]
        case e.Page(address=address):
            return [f"open {address}"]
        case e.ActingUser(name=name):
            return [f"impersonate {name}"]


def line(head: str, values: Mapping[str, object]) -> str:
    said = ", ".join(f"{name}={spell(values[name])}" for name in sorted(values))
    return f"{head}: {said}" if said else head


def alternatives(options: Iterable[Iterable[str]]) -> list[str]:
    """The lines that all options share, and then one line for what they do not."""
    if not (distinct := {frozenset(option) for option in options}):
        raise Unclear("a choice has no option")
    shared = frozenset.intersection(*distinct)
    rest = " OR ".join(sorted(" + ".join(sorted(option - shared)) or "nothing" for option in distinct))
    return [*sorted(shared), *([rest] if len(distinct) > 1 else [])]


def _terms(schedule: e.Schedule) -> list[str]:
    ranks = groupby(sorted(schedule.slots, key=lambda slot: (slot.rank, slot.name)), lambda slot: slot.rank)
    lengths = ", then ".join(" and ".join(f"{it.name} for {it.minutes}" for it in rank) for _, rank in ranks)
    gaps = [] if schedule.largest_gap is None else [f"with gaps of at most {schedule.largest_gap}"]
    return [f"schedule {lengths}", f"between {spell(schedule.opens)} and {spell(schedule.closes)}", *gaps]


def _answer(answer: e.Answer) -> str:
    """The same for every order of a selection, and for a sum with or without its cents."""
    if answer.form == "selection":
        names, _, total = answer.value.partition("; ")
        return ", ".join(sorted(names.split(", "))) + (total and f"; {Decimal(total).normalize():f}")
    return f"{Decimal(answer.value).normalize():f}" if answer.form == "number" else answer.value
