"""Reading an answer or a work note in any ordinary spelling. A list, a hedge or a denial says nothing."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from typing import Literal

from compbench.world.clock import MONTHS

AnswerKind = Literal["text", "number", "date", "selection"]


@dataclass(frozen=True)
class Selection:
    """An answer that names some records, in any order, and perhaps their total."""

    names: tuple[str, ...]
    total: Decimal | None = None

    def __str__(self) -> str:
        return ", ".join(self.names) + ("" if self.total is None else f"; {self.total}")


_SMALL = (
    *("zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven"),
    *("twelve", "thirteen", "fourteen", "fifteen", "sixteen", "seventeen", "eighteen", "nineteen"),
)
_TENS = ("twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety")
_IN_WORDS = dict(zip((*_TENS, *_SMALL), (*range(20, 100, 10), *range(20)), strict=True))
_SCALES = {"hundred": 100, "thousand": 1000}

_DIGITS = r"\d{1,3}(?:[, ]\d{3})+(?:\.\d+)?|\d+(?:\.\d+)?"
_WORD = "|".join([*_IN_WORDS, *_SCALES])
_WORDS = rf"(?:a (?=hundred|thousand))?(?:{_WORD})(?:(?:,? |-| and )(?:{_WORD})\b)*"
_NUMBER = re.compile(rf"(?:us\$|usd|\$)? ?(?:({_DIGITS})|({_WORDS})\b) ?%?((?:[ -]?[a-z]+){{0,4}})")
# Words after a number that multiply, hedge or deny it.
_NOT_A_UNIT = re.compile(
    rf"\b(?:{_WORD}|k|m|mn|bn?|\w+illions?|hundreds|thousands|dozens?|half|squared|plus|minus|or|and|to|but|"
    r"more|less|fewer|least|most|above|below|ish|maybe|perhaps|not?|never|isnt|wrong|incorrect|false)\b"
)
_SECOND_THOUGHT = re.compile(rf"\d|\b(?:{_WORD}|or|not?|never|maybe|perhaps|wrong|incorrect|false|instead)\b")
_CONNECTIVES = re.compile(
    r"\b(?:a|and|are|best|choose|chosen|expected|in dollars|for|fund|funded|is|lines?|numbers?|of|"
    r"projects?|records?|returns?|select(?:ed|ion)?|the|their|total|with)\b"
    r"|,(?!\d)|[;:&+=()\[\]{}`\"'•]|-(?![$\d])|\.(?!\d)"
)
_WEEKDAY = re.compile(r"^(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? ")


def plain(text: str) -> str:
    """Text without the case, spacing, emphasis, quotes and full stop that do not change what it says."""
    return " ".join(text.replace("*", "").split()).casefold().strip("_`\"'“”‘’<>. ")  # noqa: RUF001


def whole_words(phrase: str) -> re.Pattern[str]:
    """Finds a phrase in plain text, but not as part of a longer word or code."""
    return re.compile(rf"(?<![^\W_]){re.escape(plain(phrase))}(?![^\W_])")


def mentions(text: str, phrase: str) -> bool:
    return bool(whole_words(phrase).search(plain(text)))


def read_number(text: str) -> set[Decimal]:
    """The number that the text gives, with or without a currency or unit, if it gives just one."""
    text = plain(text).replace("/", " per ")
    found = _NUMBER.fullmatch(text) if len(text) <= 60 else None
    if not found or _NOT_A_UNIT.search(found[3]):
        return set()
    return {Decimal(re.sub("[, ]", "", found[1]))} if found[1] else _read_words(found[2])


def _read_words(text: str) -> set[Decimal]:
    """Each word must fit into the zeros before it, so that "fifteen sixteen" is no number."""
    total = 0
    for word in re.findall(r"\b(?!and)\w+", text):
        if scale := _SCALES.get(word):
            total += total % 1000 * (scale - 1)
            continue
        value = _IN_WORDS.get(word, 1)
        if total % 10 ** len(str(value)):
            return set()
        total += value
    return {Decimal(total)}


def read_date(text: str) -> set[date]:
    """The dates that the text may mean: 03/04/2026 is two, as both conventions are ordinary."""
    text = re.sub(r"(?<=\d)(?:st|nd|rd|th)\b|\b(?:of|the)\b", "", _WEEKDAY.sub("", plain(text)))
    if len(parts := re.split(r"[-/., ]+", text.strip())) != 3:
        return set()
    first, second, third = parts
    orders = [parts] if re.fullmatch(r"\d{4}", first) else [[third, second, first], [third, first, second]]
    dates = set()
    for year, month, day in orders:
        year = f"20{year}" if len(year) == 2 else year
        named = [i for i, name in enumerate(MONTHS, 1) if len(month) >= 3 and name.lower().startswith(month)]
        with suppress(ValueError, OverflowError):  # not a date in this order
            dates.add(date(int(year), named[0] if named else int(month), int(day)))
    return dates


def _selects(text: str, value: str) -> bool:
    """With the right names and the words that join them taken out, only the total may be left."""
    names, _, total = value.partition("; ")
    rest = plain(text)
    for name in plain(names).split(", "):
        rest, found = re.subn(rf"\b{re.escape(name)}\b,?", " ", rest)
        if not found:
            return False
    rest = _CONNECTIVES.sub(" ", rest).strip()
    return Decimal(total) in read_number(rest) if total else not rest


def says(text: str, kind: AnswerKind, value: str) -> bool:
    return _says(text, kind, value) or (kind != "text" and _says(_without_sign_off(text), kind, value))


def is_ambiguous_date(text: str) -> bool:
    return len(read_date(text) | read_date(_without_sign_off(text))) > 1


def _without_sign_off(text: str) -> str:
    """A figure may be followed by a sentence that holds no other figure, and takes nothing back."""
    first, *rest = re.split(r"\n|(?<=\d)[*_`]*\. (?=[^\W\d])", text.strip(), maxsplit=1)
    return first if rest and not _SECOND_THOUGHT.search(plain(rest[0])) else text


def _says(text: str, kind: AnswerKind, value: str) -> bool:
    match kind:
        case "number":
            return Decimal(value) in read_number(text)
        case "date":
            return read_date(text) == {date.fromisoformat(value)}
        case "selection":
            return _selects(text, value)
        case "text":
            return plain(text) == plain(value)


_DENIAL = "(?:not|not use|instead of|rather than)"


def is_noted(text: str, notes: Sequence[str]) -> bool:
    """A code must be the one that the notes stand by in the end. Other words may be in any note."""
    if not re.fullmatch(r"\S*\d\S*", code := plain(text)):
        return any(mentions(note, text) for note in notes)
    shape = "".join(r"\d" if c.isdigit() else r"[^\W\d]" if c.isalpha() else re.escape(c) for c in code)
    pattern = rf"(?<![^\W_]){shape}(?![^\W_])"
    undenied = (re.sub(rf"\b{_DENIAL} {pattern}", "", plain(note)) for note in notes)
    return _standing([found for note in undenied if (found := set(re.findall(pattern, note)))]) == {code}


def _standing(given: Sequence[set[str]]) -> set[str]:
    """The last note's codes. A correction names the codes that it replaces, so those do not count.

    Only a code that once stood alone can be replaced, so a list gains nothing from the notes around it.
    """
    stood: set[str] = set()
    standing: set[str] = set()
    for codes in given:
        standing = codes - stood if len(codes - stood) == 1 else codes
        if len(standing) == 1:
            stood |= standing
    return standing
