"""Recognising keys, so that none is stored with a run, which may be published."""

import os
import re
from collections.abc import Iterable
from functools import cache
from typing import Any

KEY = "OPENAI_API_KEY"
REQUESTER_KEY = "COMPBENCH_REQUESTER_KEY"
ANTHROPIC_KEY = "ANTHROPIC_API_KEY"
QUERY_OF = {
    KEY: "COMPBENCH_QUERY",
    ANTHROPIC_KEY: "COMPBENCH_ANTHROPIC_QUERY",
    REQUESTER_KEY: "COMPBENCH_REQUESTER_QUERY",
}
"""The query of an address may be a key too. So it reaches workers as a key does, and not in the settings."""
SECRETS = (*QUERY_OF, *QUERY_OF.values())

_SHORTEST = 8
"""Anything shorter is a placeholder, such as the EMPTY that local servers are given."""
_SHORTEST_IN_A_VARIABLE, _SHORTEST_UNDER_ANY_KEY = 12, 16

_ENDING = "(?i:key|token|secret|passw(?:or)?d|authorization)"
_NAME = re.compile(f"{_ENDING}$")
_ANY_KEY = re.compile(r"(?i)(?<!api)(?<!access)(?<!secret)[_-]key$")
"""Such as SORT_KEY, which says less than API_KEY does."""
_NAME_OF_AN_ADDRESS = re.compile(r"(?i)(?:url|uri|proxy|dsn)$")

_WORD = r"(?=[A-Za-z]{1,24}(?![A-Za-z]))(?:[A-Z]+|[A-Z]?[a-z]+(?:[A-Z][a-z]{2,})*)"
_PLAIN = re.compile(rf"{_WORD}(?:[ _./]{_WORD})*")
_NO_KEY = re.compile(
    r"""
      (?! (?=.*[A-Z]) [\w+/]{40}$ ) [~./].*  # a path, though one of Amazon's keys may begin like one
    | .+\.(?:pem|key|pub|json|txt)
    | [\d.:T-]{1,19}                         # a number or a date
    | [<\[$].*                               # a tokeniser's eos_token, or a variable
    | (?:[a-z]+\.)+[A-Za-z_]+ | [A-Z]+(?:_[A-Z]+)+  # os.environ, or a variable's name
    """,
    re.VERBOSE,
)

_UNMISTAKABLE = re.compile(
    r"""
      (?<=://) [^\s/:@]* : (?!["']?[$`]) [^\s/@]+ (?=@)                      # a password in an address
    | (?<![\w./-]) (?:sk-|gsk_|xai-|AIza|hf_) (?=[\w-]*[A-Z\d]) [\w-]{24,}  # as vendors' keys begin
    """,
    re.VERBOSE,
)
_NAMED = re.compile(
    rf"""
    (?<![\w-])
    (?: (?P<option> --?[\w-]*{_ENDING} ) \s+ | (?P<name> [\w-]*{_ENDING} ) [\\"']* \s* (?P<sign>[=:]) \s* )
    [\\"']* (?i:(?:bearer|basic|token)\s+)? (?P<value> [\w+/] [\w.+/=~!#%*@^-]* )
    """,
    re.VERBOSE,
)


def secrets(named: Iterable[str] = ()) -> dict[str, str]:
    """The environment's, by variable, with the longest first. `named` are known to hold keys."""
    certain = [*named, *SECRETS]
    values = {name: os.environ.get(name, "").strip() for name in [*certain, *filter(_may_hold, os.environ)]}
    found = [
        (name, value)
        for name, value in values.items()
        if len(value) >= _SHORTEST and (name in certain or _seems_secret(name, value))
    ]
    return dict(sorted(found, key=lambda secret: -len(secret[1])))


def without_key(text: str, named: Iterable[str] = ()) -> str:
    """Servers and tracebacks may quote a secret, which must never be stored or shown."""
    for name, value in secrets(named).items():
        text = text.replace(value, f"<{name}>")
    return text


def without_real_keys(action: str) -> str:
    """For an action that is yet to be taken. A placeholder such as "password" may be part of the work."""
    for name, value in secrets().items():
        if len(value) >= _SHORTEST_UNDER_ANY_KEY and not _PLAIN.fullmatch(value):
            action = action.replace(value, f"<{name}>")
    return action


def without_written_keys(text: str) -> str:
    """Also without those that only their place or their form gives away. That is too rash for an action."""

    def masked(found: re.Match[str]) -> str:
        is_prose = found["sign"] == ":" and _PLAIN.fullmatch(found["value"])
        is_key = not is_prose and _is_key(found["option"] or found["name"], found["value"])
        return f"{found[0].removesuffix(found['value'])}<key>" if is_key else found[0]

    return _UNMISTAKABLE.sub("<key>", _NAMED.sub(masked, without_key(text)))


def holds_key(value: Any, name: str = "") -> bool:
    """Text does if a key is written in it, and JSON also by a field's name."""
    if isinstance(value, dict):
        return any(holds_key(each, field) for field, each in value.items())
    if isinstance(value, list):
        return any(holds_key(each, name) for each in value)
    if not isinstance(value, str):
        return False
    word = re.sub("^(?:Bearer|Basic) ", "", value)
    return without_written_keys(value) != value or (" " not in word and _is_key(name, word))


def _is_key(name: str, value: str) -> bool:
    if not _NAME.search(name) or _NO_KEY.fullmatch(value):
        return False
    if _ANY_KEY.search(name):
        return len(value) >= _SHORTEST_UNDER_ANY_KEY and not _PLAIN.fullmatch(value)
    return len(value) >= _SHORTEST


@cache
def _may_hold(variable: str) -> bool:
    return bool(_NAME.search(variable) or _NAME_OF_AN_ADDRESS.search(variable))


@cache
def _seems_secret(variable: str, value: str) -> bool:
    """A false match would put a variable's name in the place of ordinary words."""
    if _NAME_OF_AN_ADDRESS.search(variable):
        return bool(_UNMISTAKABLE.search(value))
    return len(value) >= _SHORTEST_IN_A_VARIABLE and _is_key(variable, value) and not _PLAIN.fullmatch(value)
