"""Dealing a shift's twists and events."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import cycle, islice
from typing import TypeVar

from compbench.task.shifts.role import Event, Role, Twist
from compbench.world.dice import Dice

T = TypeVar("T")

TWISTED = 0.64
"""The share of plots that have a twist. Companions, and rules that a policy lacks, bring it to about 0.6."""
CASES_TO_AN_EVENT = 4
_ANOTHER_APPLIES = 0.35
_SOURCES = ("limit", "records", "mail", "records")


@dataclass(frozen=True)
class Plot:
    """What is planted in one case. A plain case has as much planted as any, so that nothing marks it."""

    planted: tuple[Twist, ...]
    applying: frozenset[str]
    """The rest are near misses."""
    kind: str

    @property
    def cases(self) -> int:
        return 1 + sum(twist.companions for twist in self.planted)


@dataclass(frozen=True)
class Plan:
    plots: tuple[Plot, ...]
    events: tuple[tuple[int, Event], ...]
    """Each with the count of decided cases at which it is due."""


def deal(role: Role, size: int, dice: Dice, training: bool) -> Plan:
    twists = [twist for twist in role.twists if not (training and twist.held_out)]
    # Both sides of a limit come in the same shift, so that no guess at it gets both cases right.
    limits = dice.random()
    leads = {twisted: _leads(twists, dice, limits=Dice(limits)) for twisted in (True, False)}
    plots, left, phase = list[Plot](), size, dice.random()
    while left:
        # Twisted and plain plots are interleaved, so that every shift has its share of each.
        twisted = int(TWISTED * (len(plots) + 1) + phase) > int(TWISTED * len(plots) + phase)
        planted = _joined(next(leads[twisted]), twists, dice)
        another = 0 if planted[0].source == "limit" else _ANOTHER_APPLIES  # It would excuse a wrong guess.
        applying = [it.name for it in planted if it is planted[0] or dice.chance(another)]
        kind = max(twist.kind for twist in planted)
        plot = Plot(tuple(it for it in twists if it in planted), frozenset(applying if twisted else ()), kind)
        if plot.cases <= left:
            plots.append(plot)
            left -= plot.cases
    return Plan(tuple(plots), tuple(_events(role, size, dice)))


def _deck(cards: Sequence[T], dice: Dice) -> Iterator[T]:
    while True:
        yield from dice.sample(cards, len(cards))


def _leads(twists: Sequence[Twist], dice: Dice, limits: Dice) -> Iterator[Twist]:
    cards = {it.source: [each for each in twists if each.source == it.source] for it in twists}
    decks = {source: _deck(its, limits if source == "limit" else dice) for source, its in cards.items()}
    turns = islice(cycle(it for it in _SOURCES if it in decks), dice.randrange(len(_SOURCES)), None)
    return (next(decks[source]) for source in turns)


def _joined(lead: Twist, twists: Sequence[Twist], dice: Dice) -> list[Twist]:
    planted = [lead]
    for _ in range(dice.weighted({0: 4, 1: 4, 2: 2})):
        touched, kinds = {each for it in planted for each in it.touches}, {it.kind for it in planted} - {""}
        fitting = [it for it in twists if not it.touches & touched and len((kinds | {it.kind}) - {""}) < 2]
        planted += dice.sample(fitting, min(1, len(fitting)))
    return planted


def _events(role: Role, size: int, dice: Dice) -> Iterator[tuple[int, Event]]:
    """Of every four, two change a case that is to do. The rest reopen one, bring one or need nothing."""
    changes = _deck([it for it in role.events if it.changes_a_case], dice)
    others = _deck([it for it in role.events if not it.changes_a_case], dice)
    if size <= CASES_TO_AN_EVENT:
        yield dice.randint(1, 2), dice.choice([next(changes), next(changes), next(others), role.arrival])
        return
    for start in range(0, size, 4 * CASES_TO_AN_EVENT):
        third, fourth = dice.sample([next(others), role.arrival if dice.chance(0.5) else next(others)], 2)
        # Changes come early in each stretch, while there are cases left to change.
        stretch = [next(changes), *dice.sample([next(changes), third], 2), fourth]
        for earliest, event in zip((1, 4, 7, 10), stretch, strict=True):
            yield start + earliest + dice.randrange(4), event
