"""What a task's `stage` function works with."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

from compbench.task.protocol import TRIES
from compbench.world.charts import Mark, chart
from compbench.world.dice import Dice
from compbench.world.query import Query, where
from compbench.world.records import Record, Records
from compbench.world.selection import select_ids
from compbench.world.standard_fields import CLERK_ID
from compbench.world.tables import Field, Table


@dataclass(frozen=True)
class Scene(Records):
    """A private world, with the system's rights, and the instance's dice.

    Prefer `update` to `create`: a record that was already there has no telltale number, age or wording.
    """

    dice: Dice
    region: str
    """Where the request comes from, which decides the protocol that applies."""
    training: bool
    rules: Any = None
    """For a workflow, the rules in force, which its brief must carry as `rules`."""
    decoys: tuple[Any, ...] = ()
    """The rules of the other editions. Work that follows any of them must come out differently."""

    @property
    def tables(self) -> Mapping[str, Table]:
        """The company's, with any imagined field."""
        return self.world.tables

    @property
    def clerk(self) -> Record:
        """The user who plays the task."""
        return self.get("user", CLERK_ID, "name")

    def may_ask(self, *request: object) -> bool:
        """Whether a request belongs to this instance's split. Half of all requests are kept for testing."""
        return Dice("split", *request).chance(0.5) == self.training

    def imagine_field(self, table: str) -> tuple["Scene", Field]:
        """A field that this company's table lacks, and the scene as it would be if the table had it."""
        ours, declared = self.world.tables[table], self.company.declared.tables[table].fields
        field = self.dice.choice([f for f in declared.values() if f.name not in ours.fields])
        tables = {**self.world.tables, table: replace(ours, main=(*ours.main, field))}
        return replace(self, world=replace(self.world, tables=tables)), field

    def ids(self, query: Query) -> set[int]:
        return set(select_ids(self.world, query))

    def get(self, table: str, id: int, *fields: str) -> Record:
        """The record of an id, with those fields or else with all."""
        return self.record(table, self.world.get(table, id), fields or self.tables[table].fields)

    def chart(self, report: Record) -> tuple[Mark, ...]:
        return chart(self.world, self.world.named("report", report.name)).marks

    def sample(self, query: Query, count: int, *fields: str) -> list[Record]:
        """Some of the selected records, at random, with those fields or else with all."""
        if len(ids := select_ids(self.world, query)) < count:
            selected = f"{query.table} with {query.words(self.tables[query.table]) or 'any values'}"
            raise ValueError(f"Staging needs {count} of {selected}, and there are {len(ids)}.")
        return [self.get(query.table, id, *fields) for id in self.dice.sample(ids, count)]

    def pick(self, query: Query) -> Record:
        return self.sample(query, 1)[0]

    def unused(self, table: str, field: str, pattern: str) -> str:
        """A code of that pattern which no record has in that field."""
        for _ in range(TRIES):
            code = self.dice.code(pattern)
            if not self.ids(where(table, **{field: code})):
                return code
        raise ValueError(f"The pattern {pattern!r} has too few codes. Give it more # or @.")
