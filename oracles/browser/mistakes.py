"""Mistakes made on purpose, so that traces also show how to notice one and put it right."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TypeVar

from compbench.world.dice import Dice

T = TypeVar("T")


@dataclass(frozen=True)
class Mistakes:
    rate: float
    dice: Dice

    def due(self) -> bool:
        return self.dice.chance(self.rate)

    def choose(self, wrong: Sequence[T]) -> T:
        return self.dice.choice(wrong)


def mistyped(text: str) -> str:
    """With its middle two characters swapped."""
    middle = len(text) // 2
    return text[: middle - 1] + text[middle] + text[middle - 1] + text[middle + 1 :] if middle else text
