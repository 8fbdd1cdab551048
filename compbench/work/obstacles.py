"""What a request names, and which of those things makes it impossible."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass

from compbench.work.desk import Blocked
from compbench.work.expectation import Obstacle
from compbench.work.naming import Part, Vocabulary
from compbench.world.order_forms import OPTION_LABELS
from compbench.world.query import Op, Query
from compbench.world.records import World
from compbench.world.tables import TABLES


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
    """An option's item, which a report may name beside it."""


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
        if unmet := next((need for need in self.each if not need.possible), None):
            context = (*self.places, *unmet.within)
            allowed = (*unmet.part.names, *context)
            rivals = (name for need in self.each for name in need.part.names if name not in allowed)
            raise Obstructed(
                Obstacle(
                    names=unmet.part.names,
                    rivals=tuple(dict.fromkeys(rivals)),
                    context=(*context, *unmet.part.hints),
                    pages=(*self.pages, *unmet.pages),
                    table=unmet.table,
                )
            )


def of_record(world: World, table: str, texts: Mapping[str, str]) -> Needs:
    return _of_table(world, table, texts.items())


def of_query(world: World, query: Query) -> Needs:
    conditions = [(c.field, c.value if c.op is Op.IS else "") for group in query.groups for c in group]
    return _of_table(world, query.table, [*conditions, *((sort.field, "") for sort in query.order)])


def of_order(world: World, name: str, options: Mapping[str, str], delivery: Mapping[str, str]) -> Needs:
    item, availability = world.named("catalog_item", name), world.tables["catalog_item"]["availability"]
    offered = {option.field.name for option in world.company.options(item["order_form"])}
    each = [
        _Need(Part((OPTION_LABELS[option],), (text, "option", "options")), option in offered, within=(name,))
        for option, text in options.items()
    ]
    shortages = [choice for choice in availability.choices if choice != "Available"]
    names = tuple(dict.fromkeys((name, availability.label, "Availability")))
    hints = (*name.split(), *f"{name}s".split(), *shortages, "stock", "unavailable")
    each.append(
        _Need(
            Part(names, hints),
            item["availability"] == "Available",
            "catalog_item",
            ("/catalog", "/catalog_item"),
        )
    )
    return Needs(
        [*each, *_fields(world, "request", delivery.items())],
        places=("service catalog", *world.company.trails["/catalog"]),
        pages=(f"/catalog/{item['id']}", f"/catalog_item/{item['id']}"),
    )


def _of_table(world: World, name: str, texts: Iterable[tuple[str, str]]) -> Needs:
    table, trail = world.tables[name], world.company.trails.get(f"/{name}", ())
    places = (table.label, table.plural, TABLES[name].label, *trail)
    return Needs(list(_fields(world, name, texts)), places, pages=(f"/{name}",))


def _fields(world: World, table: str, texts: Iterable[tuple[str, str]]) -> Iterator[_Need]:
    for name, text in texts:
        if not (field := world.tables[table].fields.get(name)):
            yield _Need(Part((TABLES[table][name].label,), (text,)), False)
        elif field.target and text:
            part = Part((text, field.label), hints=tuple(text.split()))
            yield _Need(part, text in world.directory(field.target), field.target, (f"/{field.target}",))
        else:
            yield _Need(Part((field.label,), (text,)), True)
