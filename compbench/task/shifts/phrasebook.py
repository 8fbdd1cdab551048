"""The ways in which people say a thing. Staging writes with them, and the oracle reads with them."""

import re
import tomllib
from collections.abc import Iterable, Mapping
from importlib import resources
from importlib.resources.abc import Traversable
from itertools import product

from compbench.world.dice import Dice
from compbench.world.tables import ByName

_CHOICE = re.compile(r"\[([^\[\]]*\|[^\[\]]*)\]")
_SHARED = resources.files(__package__) / "words.toml"
_TOKEN = re.compile(r"(\{\w+\}|[\[\]|])")


def spin(template: str, dice: Dice) -> str:
    """With one side of each [this|that]."""
    return _CHOICE.sub(lambda found: dice.choice(found[1].split("|")), template)


class Phrasebook:
    """TOML files of lists, by meaning. A wording is one paragraph, with {slots} and [this|that].

    A list inside a table has a dotted name, such as `stop.subject`. The files add to the wordings
    that every role has, or replace them.
    """

    def __init__(self, *files: Traversable) -> None:
        tables = (tomllib.loads(file.read_text("utf-8")) for file in (_SHARED, *files))
        self.wordings = ByName("meaning in the phrasebook", (it for table in tables for it in _lists(table)))
        self.standing = [
            found[1] for it in self.wordings if (found := re.fullmatch(r"standing\.(.+)\.text", it))
        ]
        """The names of the standing instructions that mail can give."""
        self._patterns: dict[str, list[re.Pattern[str]]] = {}

    def read(self, meaning: str, passages: Iterable[str]) -> dict[str, str] | None:
        """The slots of the first passage that has this meaning."""
        if meaning not in self._patterns:
            self._patterns[meaning] = [re.compile("".join(_pattern(it))) for it in self.wordings[meaning]]
        for passage, pattern in product(passages, self._patterns[meaning]):
            if match := pattern.fullmatch(passage):
                return match.groupdict()
        return None

    def says(self, meaning: str, *passages: str) -> bool:
        return self.read(meaning, passages) is not None


class Voice:
    """Deals the wordings of each meaning like cards, so that none comes again before all have come."""

    def __init__(self, phrasebook: Phrasebook, dice: Dice) -> None:
        self._wordings, self._dice, self._decks = phrasebook.wordings, dice, dict[str, list[str]]()

    def template(self, meaning: str) -> str:
        if not self._decks.get(meaning):
            self._decks[meaning] = self._dice.sample(self._wordings[meaning], len(self._wordings[meaning]))
        return spin(self._decks[meaning].pop(), self._dice)

    def say(self, meaning: str, **facts: object) -> str:
        return self.template(meaning).format_map(facts)


def _lists(table: Mapping[str, object], prefix: str = "") -> Iterable[tuple[str, tuple[str, ...]]]:
    for name, value in table.items():
        if isinstance(value, dict):
            yield from _lists(value, f"{prefix}{name}.")
        elif isinstance(value, list):
            yield f"{prefix}{name}", tuple(value)


def _pattern(wording: str) -> Iterable[str]:
    seen = set[str]()
    for token in _TOKEN.split(wording):
        if token.startswith("{"):
            yield ".+?" if token in seen else f"(?P<{token[1:-1]}>.+?)"
            seen.add(token)
        else:
            yield {"[": "(?:", "]": ")", "|": "|"}.get(token) or re.escape(token)
