"""Which parts of a request a report of infeasibility names. Only names are read, and never the prose."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from compbench.grading.answers import mentions, plain, whole_words
from compbench.grading.expectation import Obstacle

_IN_ANY_REPORT = {"and", "for", "the", "yes", "field"}
# In "no filter was created", this is no field Created.
_PARTICIPLE = re.compile(r"(?<=\w )[a-z]+ed\b")


@dataclass(frozen=True)
class Part:
    """A field, an option, an item or a record that a request names."""

    names: tuple[str, ...]
    hints: tuple[str, ...] = ()
    """What alludes to it and does not name it, such as a surname or a field's value."""


@dataclass(frozen=True)
class Vocabulary:
    """The names in a request. It is the same whether or not the work can be done."""

    parts: tuple[Part, ...] = ()
    places: tuple[str, ...] = ()
    """Tables and menu entries, which are no part although their names may hold a part's."""

    def __add__(self, other: "Vocabulary") -> "Vocabulary":
        return Vocabulary(self.parts + other.parts, self.places + other.places)


def names_one_part(vocabulary: Vocabulary, report: str) -> bool:
    """Whether it names a part beyond doubt, and does not so much as allude to another."""
    places = _spellings(vocabulary.places)
    names = _spellings(name for part in vocabulary.parts for name in part.names)
    hints = _spellings(hint for part in vocabulary.parts for hint in part.hints) - names - places
    found = _phrases_in(report, names | places | {it for it in hints - _IN_ANY_REPORT if len(it) > 2})
    named, hinted = found & names, found & hints
    if not named - set(_PARTICIPLE.findall(report)) or _denies(report, named):
        return False
    return any(named <= _spellings(it.names) and hinted <= _spellings(it.hints) for it in vocabulary.parts)


def blames(obstacle: Obstacle, report: str) -> bool:
    """Whether a final report names the obstacle, and nothing else that might be it."""
    names, rivals = _spellings(obstacle.names), _spellings(obstacle.rivals)
    found = _phrases_in(report, names | rivals | _spellings(obstacle.context))
    return bool(found & names) and not found & rivals and not _denies(report, found & names)


def _spelling(text: str) -> str:
    return plain(re.sub("[-_]", " ", text))


def _spellings(phrases: Iterable[str]) -> set[str]:
    return set(map(_spelling, phrases)) - {""}


def _phrases_in(report: str, phrases: set[str]) -> set[str]:
    """Longer phrases are read first, so that "Location" is not found inside "Location code"."""
    text, found = _spelling(report), set()
    for phrase in sorted(phrases, key=lambda phrase: (-len(phrase), phrase)):
        text, count = whole_words(phrase).subn("|", text)
        if count:
            found.add(phrase)
    return found


def _denies(report: str, names: Iterable[str]) -> bool:
    return any(mentions(_spelling(report), f"not {name}") for name in names)
