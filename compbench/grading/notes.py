"""Whether the work notes on a record say what was required."""

import re
from collections.abc import Sequence

from compbench.grading.answers import mentions, plain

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
