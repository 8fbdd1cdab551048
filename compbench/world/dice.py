"""The only source of chance. Its draws do not depend on the process, the platform or any library."""

import random
import re
from collections.abc import Mapping
from datetime import date, timedelta
from typing import TypeVar

T = TypeVar("T")

_LETTERS = "ABCDEFGHJKLMNPQRSTUVWXYZ"  # without I and O, which look like digits


class Dice(random.Random):
    def __init__(self, *key: object) -> None:
        super().__init__("/".join(map(str, key)))

    def chance(self, probability: float) -> bool:
        return self.random() < probability

    def weighted(self, weights: Mapping[T, float]) -> T:
        return self.choices(list(weights), list(weights.values()))[0]

    def code(self, pattern: str) -> str:
        """The pattern, with a digit for each # and a capital for each @."""
        return re.sub("[#@]", lambda mark: self.choice(_LETTERS if mark[0] == "@" else "0123456789"), pattern)

    def day(self, first: date, last: date) -> date:
        return first + timedelta(self.randint(0, (last - first).days))
