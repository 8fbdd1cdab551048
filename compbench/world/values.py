"""Field values as people type and read them. References need a world, and are in names.py."""

import re
from collections.abc import Mapping
from datetime import datetime
from decimal import Decimal

from compbench.world.tables import Field, Kind, Value

MAX_TEXT = 200
MAX_PARAGRAPH = 4000

_WHOLE = r"(?:\d{1,9}|\d{1,3}(?:,\d{3}){1,2})"
_TRUTHS = {"yes": True, "true": True, "no": False, "false": False, "": False}
_CONTROL = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\x7f\ud800-\udfff]")


class BadValue(ValueError):
    """Text that is no value of its field. The message tells the typist what would be."""


def clean(text: str, limit: int = MAX_TEXT) -> str:
    text = text.strip()
    if len(text) > limit:
        raise BadValue(f"Use at most {limit:,} characters; this has {len(text):,}.")
    if _CONTROL.search(text):
        raise BadValue("Control characters are not allowed.")
    return text


def parse(field: Field, text: str) -> Value:
    if field.kind is Kind.PARAGRAPH:
        return clean(text.replace("\r\n", "\n"), MAX_PARAGRAPH) or None
    text = " ".join(clean(text).split())
    if field.kind is Kind.BOOLEAN:
        if text.lower() not in _TRUTHS:
            raise BadValue("Enter Yes or No.")
        return _TRUTHS[text.lower()]
    if not text:
        return None
    match field.kind:
        case Kind.CHOICE:
            for choice in field.choices:
                if choice.casefold() == text.casefold():
                    return choice
            raise BadValue(f"Choose one of: {', '.join(field.choices)}.")
        case Kind.INTEGER:
            if not re.fullmatch(_WHOLE, text, re.ASCII):
                raise BadValue("Enter a whole number of up to nine digits, such as 12.")
            return int(text.replace(",", ""))
        case Kind.MONEY:
            if not re.fullmatch(rf"\$? ?{_WHOLE}(\.\d\d?)?", text, re.ASCII):
                raise BadValue("Enter an amount in dollars, such as 1,250.00.")
            return int(Decimal(re.sub("[$, ]", "", text)) * 100)
        case Kind.DATE:
            return _time(text, "%Y-%m-%d", "a date as YYYY-MM-DD").date().isoformat()
        case Kind.MOMENT:
            return _time(text, "%Y-%m-%d %H:%M", "a time as YYYY-MM-DD HH:MM").isoformat(" ", "minutes")
    return text


def _time(text: str, pattern: str, wanted: str) -> datetime:
    try:
        return datetime.strptime(text, pattern)
    except ValueError:
        raise BadValue(f"Enter {wanted}.") from None


def show(field: Field, value: Value) -> str:
    if field.kind is Kind.BOOLEAN:
        return "Yes" if value else "No"
    if value is None:
        return ""
    return dollars(int(value)) if field.kind is Kind.MONEY else str(value)


def dollars(cents: int) -> str:
    return f"${cents // 100:,}.{cents % 100:02}"


def as_dollars(text: str) -> Decimal:
    """Of money as pages and papers show it. An empty field has none."""
    return Decimal(text.replace(",", "").removeprefix("$") or 0)


def spell(value: object) -> str:
    """A Python value as a clerk would type it."""
    if isinstance(value, bool):
        return "Yes" if value else "No"
    if isinstance(value, datetime):
        return value.isoformat(" ", "minutes")
    return "" if value is None else str(value)


def spelt(values: Mapping[str, object]) -> dict[str, str]:
    return {name: spell(value) for name, value in values.items()}
