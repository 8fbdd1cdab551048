"""The records that a company has before any task adds its own."""

from collections.abc import Iterable
from datetime import date
from typing import Any

from compbench.world.company import Company
from compbench.world.core_tables import ATTACHED
from compbench.world.dice import Dice
from compbench.world.once import once
from compbench.world.tables import ByName, Field, Kind, Value
from compbench.world.validation import blaming, refuse, repeated
from compbench.world.values import spell
from compbench.world.world import Invalid, World

Draft = dict[str, Any]
"""A record in the making. Its dates are dates, its money is cents, and its references are other drafts."""

_TYPES = {Kind.BOOLEAN: int, Kind.INTEGER: int, Kind.MONEY: int, Kind.DATE: date, Kind.MOMENT: date}


class Filler:
    """What a domain's `populate` works with. `filler[table]` has the drafts that were added so far."""

    def __init__(self, company: Company) -> None:
        self.company, tables = company, company.declared.tables
        self._drafts = ByName[list[Draft]](tables.kind, ((name, []) for name in tables))

    def dice(self, table: str) -> Dice:
        """Each table has its own, so that a change to one redraws no other."""
        return Dice(self.company.key, table)

    def add(self, table: str, drafts: Iterable[Draft]) -> list[Draft]:
        self._drafts[table].extend(added := list(drafts))
        return added

    def __getitem__(self, table: str) -> list[Draft]:
        return self._drafts[table]


@once
def company_world(company: Company) -> World:
    """The company's starting records, but for articles. It is shared: write only to a copy."""
    world, filler = World.empty(company), Filler(company)
    for name, domain in company.declared.domains.items():
        with blaming(f"The domain {name}, in populate"):
            domain.populate(filler)
    for name, table in company.declared.tables.items():
        first = Dice(company.key, name, "first id").randint(10_000, 60_000) if "number" in table.fields else 1
        for id, draft in enumerate(filler[name], first):
            draft["id"] = id
    for name in company.declared.tables:
        with blaming(f"The records that populate adds to {name}"):
            _load(world, name, filler)
    for name in world.tables:
        world.directory(name)  # made here, every copy shares them
    return world


def _load(world: World, table: str, filler: Filler) -> None:
    """Fields that the company leaves out get values too, from which tasks draw impossible requests."""
    drafts, declared = filler[table], world.company.declared.tables[table]
    for name in {name for draft in drafts for name in draft} - {"id"}:
        if name != "record" or table not in ATTACHED:  # theirs may be of any table
            _check(declared[name], [it for draft in drafts if (it := draft.get(name)) is not None], filler)
    try:
        if drafts:
            world.load(table, [{name: _stored(value) for name, value in draft.items()} for draft in drafts])
    except Invalid as error:
        raise ValueError(error) from None


def _check(field: Field, values: list[Any], filler: Filler) -> None:
    if field.target:
        if not set(map(id, values)) <= set(map(id, filler[field.target])):
            raise ValueError(f"{field.name} takes one of the drafts in filler[{field.target!r}].")
        return
    kind = _TYPES.get(field.kind, str)
    mistyped = [repr(value) for value in values if not isinstance(value, kind)]
    wanted = "whole cents" if field.kind is Kind.MONEY else f"the type {kind.__name__}"
    refuse(f"{field.name} takes {wanted}, not", mistyped[:1])
    if field.choices:
        refuse(f"The choices of {field.name} do not include", set(values) - set(field.choices))
    refuse(f"{field.name} is unique, yet two have", repeated(map(str, values)) if field.unique else ())


def _stored(value: Draft | date | Value) -> Value:
    if isinstance(value, dict):
        return int(value["id"])
    return spell(value) if isinstance(value, date) else value
