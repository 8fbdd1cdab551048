"""What records are called. Pages, desks and the grader all refer to a record by its name."""

from collections import Counter, defaultdict
from dataclasses import dataclass

import sqlalchemy as sa

from compbench.world.store import Store
from compbench.world.tables import Table
from compbench.world.values import BadValue, clean


@dataclass
class Directory:
    """One table's names. Namesakes carry their qualifier: "Ana Ruiz (aruiz2)"."""

    names: dict[int, str]
    _ids: dict[str, list[int]]
    owner: Store | None = None
    """The one store that has it, and so may add to it. Copies of a world share all others."""

    @classmethod
    def of(cls, store: Store, table: Table) -> "Directory":
        columns = store.sql[table.name].c
        statement = sa.select(columns.id, columns[table.title], columns[table.qualifier or table.title])
        rows = store.connection.execute(statement).all()
        if not table.qualifier:
            titles = {id: title for id, title, _ in rows}
            return cls(titles, {title.casefold(): [id] for id, title in titles.items()})
        bearers = Counter(title.casefold() for _, title, _ in rows)
        names, ids = {}, defaultdict(list)
        for id, title, qualifier in rows:
            qualified = f"{title} ({qualifier})"
            names[id] = qualified if bearers[title.casefold()] > 1 else title
            for spelling in {title.casefold(), qualifier.casefold(), qualified.casefold()}:
                ids[spelling].append(id)
        return cls(names, dict(ids))

    def adding(self, store: Store, id: int, name: str) -> "Directory":
        """With one more record, of a table that has no namesakes."""
        ours = self if self.owner is store else Directory(dict(self.names), dict(self._ids), store)
        ours.names[id], ours._ids[name.casefold()] = name, [id]
        return ours

    def __contains__(self, name: object) -> bool:
        """Whether any record answers to a name or a qualifier."""
        return str(name).casefold() in self._ids

    def find(self, text: str, table: Table) -> int | None:
        if not (name := " ".join(clean(text, limit=1000).split())):
            return None
        if not (ids := self._ids.get(name.casefold(), [])):
            raise BadValue(f"No {table.label.lower()} is called “{name}”. Search for the exact name.")
        if len(ids) > 1:
            namesakes = ", ".join(self.names[id] for id in ids)
            raise BadValue(f"{len(ids)} {table.plural.lower()} are called “{name}”. Pick one: {namesakes}.")
        return ids[0]
