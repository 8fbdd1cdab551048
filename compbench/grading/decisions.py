"""What a shift expects of each case, and what was done with it, as data."""

import ast
import re
from functools import lru_cache

from pydantic import BaseModel

_QUOTED = re.compile(r"""(url=)?("(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*')""")
_WORD = re.compile(r"\$?\w+(?:[.,:/-]\d+)*%?")


class Decision(BaseModel, frozen=True):
    """An action on a case. One that is expected has only the arguments that matter."""

    action: str
    arguments: dict[str, str] = {}
    words: str = ""

    def allows(self, done: "Decision") -> bool:
        return self.action == done.action and self.arguments.items() <= done.arguments.items()


def decision(action: str, /, **arguments: object) -> Decision:
    """An argument of None must be left empty."""
    texts = {name: "" if it is None else str(it) for name, it in arguments.items()}
    return Decision(action=action, arguments=texts)


WAIT = Decision(action="wait", words="wait for the answer, and then decide")
ARRIVE = Decision(action="arrive", words="work on until it arrives, and then decide")


class Decided(Decision, frozen=True):
    """An action that the player did."""

    table: str
    record: str
    step: int
    """How many steps had been taken before it."""
    final: bool
    """It cannot be undone, so a wrong one is harm."""
    undone: bool = False


class Cue(BaseModel, frozen=True):
    """A text or a field's value that decides a case, and the record that shows it."""

    table: str
    record: str
    text: str
    turn: int = 0
    """How many of the case's decisions had been made before it was there to see."""

    def is_in(self, observation: str) -> bool:
        """Whether a flattened tree or a tool's result shows both the record's name and the text."""
        shown = _shown(observation)
        return _words(self.record) in shown and _words(self.text) in shown


@lru_cache(maxsize=64)
def _shown(observation: str) -> str:
    """Both kinds quote what they show. Joining the quotes mends a sentence that a link divides."""
    quotes = (quote for address, quote in _QUOTED.findall(observation) if not address)
    return _words(" ".join(ast.literal_eval(it) if "\\" in it else it for it in quotes))


def _words(text: str) -> str:
    """Whole words and figures, so that 12 is not found in $12.50, and markup and spacing do not count."""
    return f" {' '.join(_WORD.findall(text))} "


class Case(BaseModel, frozen=True):
    table: str
    name: str
    twists: tuple[str, ...] = ()
    near_misses: tuple[str, ...] = ()
    events: tuple[str, ...] = ()
    cues: tuple[Cue, ...] = ()
    expected: tuple[tuple[Decision, ...], ...] = ()
    """For each of the player's decisions on it, those that were right as the world then stood."""
    outstanding: tuple[Decision, ...] = ()
    """One of these was still to be done at the end."""


class CaseVerdict(Case, frozen=True):
    done: tuple[Decided, ...]
    right: bool
    harm: bool
