"""Writing a shift's records. They are numbered by date once all are drafted, so no number marks a twist."""

from collections import defaultdict
from datetime import date, datetime, time
from typing import Any

from compbench.world.dice import Dice
from compbench.world.tables import Kind, Row, Table, Value
from compbench.world.values import show, spell
from compbench.world.world import World

_DATED_BY = ("created", "sent", "written")


class Drafted(dict[str, Any]):
    """A record. Dates are dates, money is cents, and a reference is another of these.

    A value may also be a function, which is called when all records have their numbers.
    """

    def __init__(self, table: Table, values: Row, rank: float = 0) -> None:
        super().__init__(values)
        self.table, self.rank = table, rank

    def __str__(self) -> str:
        title = self.table[self.table.title]
        return str(title.derive(self) if title.serial and title.derive else self[title.name])

    def shown(self, field: str) -> str:
        value = _settled(self.get(field))
        return str(value) if isinstance(value, Drafted) else show(self.table[field], _stored(value))


class Scribe:
    def __init__(self, world: World, dice: Dice) -> None:
        self.world, self._dice = world, dice
        self._drafts = defaultdict[str, list[Drafted]](list)
        self._changes: list[tuple[Drafted, Drafted, Row]] = []

    def add(self, table: str, /, **values: object) -> Drafted:
        self._drafts[table].append(draft := Drafted(self.world.tables[table], values, self._dice.random()))
        return draft

    def attach(self, table: str, record: Drafted, /, **values: object) -> Drafted:
        """Add a work note, a document or a line of history to a record."""
        return self.add(table, table=record.table.name, record=record, **values)

    def drop(self, draft: Drafted) -> None:
        drafts = self._drafts[draft.table.name]
        del drafts[next(at for at in reversed(range(len(drafts))) if drafts[at] is draft)]

    def existing(self, table: str, id: int) -> Drafted:
        return Drafted(self.world.tables[table], self.world.get(table, id))

    def change(self, record: Drafted, by: Drafted, /, **values: object) -> None:
        """Change a record during the shift. Its draft stays, as every episode of the instance shares it."""
        self._changes.append((record, by, values))

    def load(self) -> None:
        """Make the drafts a part of the starting state."""
        for drafts in self._drafts.values():
            drafts.sort(key=_place)
            for id, draft in enumerate(drafts, self._dice.randint(10_000, 60_000)):
                draft["id"] = id
        for table, drafts in self._drafts.items():
            self.world.load(table, map(_row, drafts))

    def put(self) -> None:
        """Write the drafts and the changes to a world in which work has begun."""
        world = self.world
        for record, by, values in self._changes:
            table, before = record.table, world.get(record.table.name, record["id"])
            brief = {name: it for name, it in values.items() if table[name].kind is not Kind.PARAGRAPH}
            for name, value in _row(brief).items():
                was, now = (world.show(table[name], each) for each in (before[name], value))
                told = {"author": by, "written": world.store.now, "field": name, "before": was, "after": now}
                if was != now:
                    self.attach("history", record, **told)
        for name, drafts in self._drafts.items():
            for id, draft in enumerate(drafts, world.store.next_id(name)):
                draft["id"] = id
        for name, drafts in self._drafts.items():
            for draft in drafts:
                world.put(name, _row(draft))
        for record, _, values in self._changes:
            world.put(record.table.name, {"id": record["id"], **_row(values)})


def _place(draft: Drafted) -> tuple[datetime, float]:
    """One with no date of its own goes with the record that it belongs to."""
    when = next((draft[name] for name in _DATED_BY if name in draft), None)
    if when is None:
        return _place(next(value for value in draft.values() if isinstance(value, Drafted)))
    return when if isinstance(when, datetime) else datetime.combine(when, time()), draft.rank


def _row(values: Row) -> dict[str, Value]:
    return {name: _stored(_settled(value)) for name, value in values.items()}


def _settled(value: Any) -> Any:
    return value() if callable(value) else value


def _stored(value: Drafted | date | Value) -> Value:
    if isinstance(value, Drafted):
        return int(value["id"])
    return spell(value) if isinstance(value, date) else value
