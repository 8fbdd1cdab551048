"""The little Markdown of a shift's documents and articles, in which each line stands by itself.

Pages and desks all read it through this one parser, so they cannot disagree on what a text says."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import Literal, NamedTuple

EMPHASIS = re.compile(r"\*\*(?=[^\s*])([^*]+)(?<=\S)\*\*|(?<![\w*])\*(?=[^\s*])([^*]+)(?<=\S)\*(?![\w*])")
"""Its first group is bold, and its second is italic."""

_HEADING = re.compile(r"(#{1,6}) (.+)")
_RULE = re.compile(r"\|(?: ?:?-+:? ?\|)+")


class Line(NamedTuple):
    kind: Literal["heading", "paragraph", "item", "row", "rule"]
    cells: tuple[str, ...]
    """Only a table's lines have more than one. A rule is the one below a table's head."""
    level: int = 0


def single_spaced(text: str | None) -> str:
    return " ".join((text or "").split())


def plain_lines(text: str) -> tuple[str, ...]:
    """Those that are not empty, of a text that has no markup."""
    return tuple(filter(None, map(single_spaced, text.splitlines())))


def parse(markdown: str) -> Iterator[Line]:
    """An empty line comes as a paragraph with no cells, since it ends a list or a table."""
    for line in map(single_spaced, markdown.splitlines()):
        if not line or line == "---":
            yield Line("paragraph", ())
        elif line[0] == "|":
            cells = tuple(map(str.strip, line[1:].removesuffix("|").split("|")))
            yield Line("rule" if _RULE.fullmatch(line) else "row", cells)
        elif heading := _HEADING.fullmatch(line):
            yield Line("heading", (heading[2],), len(heading[1]))
        elif line.startswith("- "):
            yield Line("item", (line[2:],))
        else:
            yield Line("paragraph", (line,))


@lru_cache(maxsize=256)
def passages(markdown: str) -> tuple[str, ...]:
    """A row keeps its empty cells, so that splitting it at " | " gives them all. An empty row is left out."""
    lines = (line for line in parse(markdown) if line.kind != "rule" and any(line.cells))
    return tuple(" | ".join(map(_unmarked, line.cells)) for line in lines)


def _unmarked(text: str) -> str:
    return EMPHASIS.sub(lambda found: found[1] or found[2], text) if "*" in text else text
