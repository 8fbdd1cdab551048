"""New names for people and applications. Each plot has its own, so that none depends on another plot."""

import tomllib
from collections.abc import Container, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import count
from math import gcd
from typing import Any

from compbench.authoring import Dice
from compbench.domains.office.filler.names import Name
from compbench.domains.office.filler.wording import words

from .wording import FOLDER

_MOST_PLOTS = 1_100


@cache
def catalogue() -> Mapping[str, Any]:
    return tomllib.loads((FOLDER / "catalogue.toml").read_text("utf-8"))


@dataclass(frozen=True)
class Allotment:
    place: int
    """Among the shift's plots."""
    people: Iterator[Name]
    applications: Iterator[str]


class Pairs:
    """All pairs from two lists, shuffled with no need to list them."""

    def __init__(self, firsts: Sequence[str], seconds: Sequence[str], dice: Dice) -> None:
        self._firsts, self._seconds, self.count = firsts, seconds, len(firsts) * len(seconds)
        # Near the golden section, neighbours in the order seldom share a first half.
        self._start, strides = dice.randrange(self.count), count(self.count * dice.randint(375, 390) // 1_000)
        self._stride = next(it for it in strides if gcd(it, self.count) == 1)

    def __getitem__(self, at: int) -> Name:
        first, second = divmod((self._start + at * self._stride) % self.count, len(self._seconds))
        return self._firsts[first], self._seconds[second]


def allotments(dice: Dice, taken: Container[str]) -> Iterator[Allotment]:
    """`taken` has the names of the people whom the company had before."""
    listed = catalogue()
    people = Pairs(words("names")["first"], words("names")["last"], dice)
    stems = Pairs(listed["beginnings"], listed["endings"], dice)

    def applications(place: int) -> Iterator[str]:
        for shift, edition in enumerate(listed["editions"]):
            yield from ("".join(stems[at + shift]) + edition for at in range(place, stems.count, _MOST_PLOTS))

    for place in range(_MOST_PLOTS):
        theirs = (people[at] for at in range(place, people.count, _MOST_PLOTS))
        yield Allotment(place, (it for it in theirs if " ".join(it) not in taken), applications(place))
