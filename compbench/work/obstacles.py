"""What makes a request impossible, and whether a report names it."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass

from compbench.work.answers import mentions, plain, whole_words
from compbench.work.desk import Blocked
from compbench.work.expectation import Obstacle
from compbench.world.order_forms import OPTION_LABELS
from compbench.world.query import Op, Query
from compbench.world.records import World
from compbench.world.tables import TABLES

MAX_NAMING = 150
"""The most characters that may precede the colon of a report."""


class Obstructed(Blocked):
    """`Blocked`, as the direct desk finds it: with all that the grader needs to judge a report."""

    def __init__(self, obstacle: Obstacle) -> None:
        super().__init__(f"{obstacle.names[0]}: it is not to be had.")
        self.obstacle = obstacle


@dataclass(frozen=True)
class _Part:
    """A field, an option or a record that a request names."""

    names: tuple[str, ...]
    possible: bool
    pages: tuple[str, ...] = ()
    """Other pages that show whether it is possible."""


def is_named(obstacle: Obstacle, report: str) -> bool:
    """Longer phrases are read first, so that "Location" is not found inside "Location code"."""
    naming, found = plain(report.partition(":")[0]), set()
    if len(naming) > MAX_NAMING or any(mentions(naming, f"not {name}") for name in obstacle.names):
        return False
    for phrase in sorted({*obstacle.names, *obstacle.rivals, *obstacle.context}, key=lambda p: (-len(p), p)):
        naming, count = whole_words(phrase).subn("|", naming)
        if count:
            found.add(phrase)
    hedged = re.search(r"\|.*\bor\b.*\|", naming)
    return bool(found & set(obstacle.names)) and not hedged and not found & set(obstacle.rivals)


def vet_record(world: World, table: str, texts: Mapping[str, str]) -> None:
    _vet_table(world, table, texts.items())


def vet_query(world: World, query: Query) -> None:
    conditions = [(c.field, c.value if c.op is Op.IS else "") for group in query.groups for c in group]
    _vet_table(world, query.table, [*conditions, *((sort.field, "") for sort in query.order)])


def vet_order(world: World, name: str, options: Iterable[str], delivery: Mapping[str, str]) -> None:
    item = world.named("catalog_item", name)
    offered = {option.field.name for option in world.company.options(item["order_form"])}
    parts = [_Part((OPTION_LABELS[option],), option in offered) for option in options]
    pages = [f"/catalog/{item['id']}", f"/catalog_item/{item['id']}"]
    context = ["service catalog", *world.company.trails["/catalog"]]
    if not all(part.possible for part in parts):  # an option is naturally named with its item
        context.append(name)
    availability = world.tables["catalog_item"]["availability"].label
    parts.append(
        _Part(
            (name, availability, "Availability"),
            item["availability"] == "Available",
            ("/catalog", "/catalog_item"),
        )
    )
    _vet([*parts, *_fields(world, "request", delivery.items())], context, pages)


def _vet_table(world: World, name: str, texts: Iterable[tuple[str, str]]) -> None:
    table, trail = world.tables[name], world.company.trails.get(f"/{name}", ())
    _vet(
        list(_fields(world, name, texts)),
        [table.label, table.plural, TABLES[name].label, *trail],
        [f"/{name}"],
    )


def _fields(world: World, table: str, texts: Iterable[tuple[str, str]]) -> Iterator[_Part]:
    for name, text in texts:
        if not (field := world.tables[table].fields.get(name)):
            yield _Part((TABLES[table][name].label,), False)
        elif field.target and text:
            yield _Part((text, field.label), text in world.directory(field.target), (f"/{field.target}",))
        else:
            yield _Part((field.label,), True)


def _vet(parts: Sequence[_Part], context: Sequence[str], pages: Sequence[str]) -> None:
    if obstacle := next((part for part in parts if not part.possible), None):
        allowed = [*obstacle.names, *context]
        rivals = dict.fromkeys(name for part in parts for name in part.names if name not in allowed)
        raise Obstructed(
            Obstacle(
                names=obstacle.names,
                rivals=tuple(rivals),
                context=tuple(context),
                pages=(*pages, *obstacle.pages),
            )
        )
