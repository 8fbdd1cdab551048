"""What a person changed in a record's form. Only that is saved, so what another tab saved stays."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Self

from compbench.app.pages import stale
from compbench.app.visit import Visit
from compbench.world.tables import Row, Table
from compbench.world.world import World


def defaults(table: Table) -> Row:
    return {name: field.default for name, field in table.fields.items()}


def texts_of(world: World, table: Table, row: Row) -> dict[str, str]:
    return {name: world.show(field, row[name]) for name, field in table.fields.items()}


def changed(typed: Mapping[str, str], shown: Mapping[str, str]) -> dict[str, str]:
    """Browsers send their own line breaks, so those are no change."""
    return {
        name: text
        for name, text in typed.items()
        if text.strip().splitlines() != shown.get(name, "").splitlines()
    }


@dataclass(frozen=True)
class Edits:
    table: Table
    seen: Row
    """The record as the form showed it."""
    texts: Mapping[str, str]

    @classmethod
    def of(cls, visit: Visit, table: Table, id: int) -> Self:
        typed = stale.typed(visit)
        with stale.as_shown(visit) as then:
            seen = then.get(table.name, id)
            texts = changed(typed, texts_of(then, table, seen))
        # Whoever fills in a conditional field also means the value that reveals it.
        revealing = [field.when[0] for field in table.fields.values() if field.when and field.name in texts]
        return cls(table, seen, texts | {name: typed[name] for name in revealing if name in typed})

    def clashes(self, world: World, row: Row) -> dict[str, str]:
        """A complaint for each edit that would overwrite what was saved since the form was shown."""
        now = texts_of(world, self.table, row)
        return {
            name: f"This was {f'changed to “{now[name]}”' if now[name] else 'emptied'} after you opened "
            "the form. Save again to replace that with yours."
            for name in changed(self.texts, now)
            if name in now and row[name] != self.seen[name]
        }
