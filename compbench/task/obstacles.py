"""What a request names, and which of those things makes it impossible."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from compbench.grading.expectation import Obstacle
from compbench.grading.obstacle_reports import Part, Vocabulary
from compbench.task.desk import Blocked
from compbench.world.actions import Action
from compbench.world.do_action import unmet
from compbench.world.query import Op, Query
from compbench.world.tables import Field, Row
from compbench.world.world import World


class Obstructed(Blocked):
    """`Blocked`, as the direct desk finds it: with all that the grader needs to judge a report."""

    def __init__(self, obstacle: Obstacle) -> None:
        super().__init__(f"{obstacle.names[0]}: it is not to be had.")
        self.obstacle = obstacle


@dataclass(frozen=True)
class _Need:
    part: Part
    possible: bool
    table: str = ""
    """If the part is a record, its table."""
    pages: tuple[str, ...] = ()
    """Other pages that show whether it is possible."""
    within: tuple[str, ...] = ()
    """The record that has the option, which a report may name beside it."""


@dataclass(frozen=True)
class Needs:
    """All that one verb of a desk needs to be there."""

    each: Sequence[_Need]
    places: tuple[str, ...]
    pages: tuple[str, ...]

    @property
    def vocabulary(self) -> Vocabulary:
        return Vocabulary(tuple(need.part for need in self.each), self.places)

    def require(self) -> None:
        if first := next((need for need in self.each if not need.possible), None):
            context = (*self.places, *first.within)
            allowed = (*first.part.names, *context)
            rivals = (name for need in self.each for name in need.part.names if name not in allowed)
            obstacle = Obstacle(
                names=first.part.names,
                rivals=tuple(dict.fromkeys(rivals)),
                context=(*context, *first.part.hints),
                pages=(*self.pages, *first.pages),
                table=first.table,
            )
            raise Obstructed(obstacle)


def of_query(world: World, query: Query) -> Needs:
    conditions = [(c.field, c.value if c.op is Op.IS else "") for group in query.groups for c in group]
    return of_fields(world, query.table, [*conditions, *((sort.field, "") for sort in query.order)])


def of_action(world: World, action: Action, row: Row, texts: Mapping[str, str]) -> Needs:
    company, name = world.company, world.name(action.table, row)
    offered, possible = action.fields(company, row), action.fields(company)
    group_of = {field.name: it.name for it in action.groups if it.offered for field in it.possible(company)}
    options, others = [], []
    for key, text in texts.items():
        if group := group_of.get(key):
            part = Part((possible[key].label,), hints=(text, group, group.removesuffix("s")))
            options.append(_Need(part, key in offered, within=(name,)))
        else:
            others.append(_value(world, possible[key], text))
    homes = tuple(dict.fromkeys((action.home, f"/{action.table}")))
    record = _Need(_subject(world, action, name), not unmet(world, action, row), action.table, homes)
    pages = tuple(f"{home}/{row['id']}" for home in homes)
    return Needs([*options, record, *others], company.trails.get(action.home, ()), pages)


def _subject(world: World, action: Action, name: str) -> Part:
    """An unmet precondition may be reported by the record's name, or by that of the field at fault."""
    tables = (world.tables[action.table], world.company.declared.tables[action.table])
    labels = [table[condition.field].label for condition in action.precondition for table in tables]
    states = [it for c in action.precondition for it in tables[0][c.field].choices if not c.holds_for(it)]
    hints = (*name.split(), *f"{name}s".split(), *states, *action.hints)
    return Part(tuple(dict.fromkeys((name, *labels))), hints)


def of_fields(world: World, name: str, texts: Iterable[tuple[str, str]]) -> Needs:
    table, company = world.tables[name], world.company
    each = [_value(world, company.field(name, key), text, key in table.fields) for key, text in texts]
    labels = (table.label, table.plural, company.declared.tables[name].label)
    return Needs(each, (*labels, *company.trails.get(f"/{name}", ())), pages=(f"/{name}",))


def _value(world: World, field: Field, text: str, exists: bool = True) -> _Need:
    if exists and field.target and text:
        # A report that names "Ana Ruiz (aruiz2)" will leave the qualifier out.
        bare = [text.rpartition(" (")[0]] if world.tables[field.target].qualifier and " (" in text else []
        part = Part((text, *bare, field.label), hints=tuple(text.split()))
        return _Need(part, text in world.directory(field.target), field.target, (f"/{field.target}",))
    return _Need(Part((field.label,), (text,)), exists)
