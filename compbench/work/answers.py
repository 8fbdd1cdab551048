"""Reading an answer in any ordinary spelling. A list, a hedge or a denial reads as no answer."""

import re
from contextlib import suppress
from datetime import date
from decimal import Decimal
from typing import Literal

AnswerKind = Literal["text", "number", "date"]

MONTHS = (
    *("January", "February", "March", "April", "May", "June"),
    *("July", "August", "September", "October", "November", "December"),
)
_SMALL = (
    *("zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven"),
    *("twelve", "thirteen", "fourteen", "fifteen", "sixteen", "seventeen", "eighteen", "nineteen"),
)
_TENS = ("twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety")
_IN_WORDS = {word: value for value, word in enumerate(_SMALL)} | {
    f"{tens} {_SMALL[units]}" if units else tens: 20 + 10 * index + units
    for index, tens in enumerate(_TENS)
    for units in range(10)
}

_DIGITS = r"\d{1,3}(?:[, ]\d{3})+(?:\.\d+)?|\d+(?:\.\d+)?"
_WORDS = "|".join(word.replace(" ", "[ -]") for word in sorted(_IN_WORDS, key=len, reverse=True))
_NUMBER = re.compile(rf"(?:us\$|usd|\$)? ?(?:({_DIGITS})|({_WORDS})\b) ?%?((?: ?[a-z]+){{0,4}})")
_NOT_A_UNIT = re.compile(
    rf"\b(?:or|and|to|not|no|but|more|less|least|most|plus|minus|k|hundred|thousand|million|{_WORDS})\b"
)
_WEEKDAY = re.compile(r"^(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? ")


def plain(text: str) -> str:
    """Text without the case, spacing, emphasis, quotes and full stop that do not change what it says."""
    return " ".join(text.split()).casefold().strip("*_`\"'“”‘’<>. ")  # noqa: RUF001


def read_number(text: str) -> set[Decimal]:
    """The number that the text gives, with or without a currency or unit, if it gives just one."""
    text = plain(text).replace("*", "").replace("/", " per ")
    found = _NUMBER.fullmatch(text) if len(text) <= 60 else None
    if not found or _NOT_A_UNIT.search(found[3]):
        return set()
    return {Decimal(re.sub("[, ]", "", found[1]) if found[1] else _IN_WORDS[found[2].replace("-", " ")])}


def read_date(text: str) -> set[date]:
    """The dates that the text may mean: 03/04/2026 is two, as both conventions are ordinary."""
    text = re.sub(r"(?<=\d)(?:st|nd|rd|th)\b|\b(?:of|the)\b", "", _WEEKDAY.sub("", plain(text)))
    parts = re.split(r"[-/., ]+", text.strip())
    if len(parts) != 3:
        return set()
    first, second, third = parts
    orders = (
        [(first, second, third)]
        if re.fullmatch(r"\d{4}", first)
        else [(third, second, first), (third, first, second)]
    )
    dates = set()
    for year, month, day in orders:
        named = [i for i, name in enumerate(MONTHS, 1) if len(month) >= 3 and name.lower().startswith(month)]
        with suppress(ValueError, OverflowError):  # not a date in this order
            dates.add(date(int(year), named[0] if named else int(month), int(day)))
    return dates


def says(text: str, kind: AnswerKind, value: str) -> bool:
    match kind:
        case "number":
            return Decimal(value) in read_number(text)
        case "date":
            return date.fromisoformat(value) in read_date(text)
        case "text":
            return plain(text) == plain(value)
