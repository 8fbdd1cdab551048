"""How the browser oracle of a shift gets to a record. Its desk and the count of its steps both go by this."""

from collections.abc import Iterable
from enum import IntEnum

from compbench.world.numbers import NUMBER
from compbench.world.records import Record

HOME, MAILBOX, ELSEWHERE = "My Work", "Mail", ""


class Way(IntEnum):
    """Each is the number of steps that it takes by bids."""

    STAY = 0
    LINK = 1
    SEARCH = 3


class Route:
    def __init__(self, place: Record | str) -> None:
        self.arrive(place)

    def arrive(self, place: Record | str, links: Iterable[str] = ()) -> None:
        """`links` are the names of the records to which the oracle knows the page to have a link."""
        self.place, self.links = place, set(links)

    def way_to(self, record: Record) -> Way:
        return Way.STAY if record == self.place else Way.LINK if record.name in self.links else Way.SEARCH


def numbers_in(passages: Iterable[str]) -> list[str]:
    """Mail links each to its record, and an article links those of articles."""
    return [found[0] for passage in passages for found in NUMBER.finditer(passage)]


def articles_in(passages: Iterable[str]) -> list[str]:
    return [number for number in numbers_in(passages) if number.startswith("KB")]
