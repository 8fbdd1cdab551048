"""The lists that stand on a record's form."""

from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from compbench.world.company import Company
from compbench.world.query import Query, where
from compbench.world.tables import Table


class Listing(NamedTuple):
    """The records of a table whose field `link` refers to the record, or holds its name."""

    table: Table
    link: str

    @property
    def is_about(self) -> bool:
        """It could stand on any form, so it is shown only where it has rows."""
        return self.link == self.table.about

    @property
    def heading(self) -> str:
        return self.table.plural if self.is_about else f"{self.table.plural} ({self.table[self.link].label})"

    def query(self, name: str) -> Query:
        return where(self.table.name, **{self.link: name})


def listings(company: Company, table: str) -> tuple[Listing, ...]:
    return tuple(sorted(_listings(company, table), key=lambda listing: not listing.is_about))


@lru_cache(maxsize=1024)
def listing(company: Company, table: str, listed: str) -> Listing:
    for each in listings(company, table):
        if each.table.name == listed:
            return each
    raise LookupError(f"The table {listed} is not listed under the table {table}.")


def _listings(company: Company, table: str) -> Iterator[Listing]:
    for other in company.tables.values():
        yield from (Listing(other, link) for link in other.listed_under if other[link].target == table)
        if other.about:
            yield Listing(other, other.about)
