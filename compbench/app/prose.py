"""A shift's articles, documents and mail as HTML. No markup comes from the text itself."""

import re
from collections.abc import Callable, Iterator, Sequence
from itertools import groupby

from markupsafe import Markup, escape

from compbench.world.numbers import NUMBER, numbered
from compbench.world.passages import EMPHASIS, Line, parse, plain_lines
from compbench.world.world import World

Inline = Callable[[str], Markup]

_FACT = re.compile(r"\*\*[^*]{1,30}:\*\* .{1,60}")
_SMALL_PRINT = re.compile(r"\*[^*]+\*")
_FIGURE = re.compile(r"[*($-]*[\d,.]+[%)*]*|")
_NOTHING = Markup()


def linking(world: World, root: str, only: str = "") -> Inline:
    """Makes each number of a record, or of a record of the table `only`, a link."""

    def parts(text: str) -> Iterator[str]:
        at = 0
        for number in NUMBER.finditer(text):
            if (found := numbered(world, number[0])) and only in ("", found[0]):
                yield text[at : number.start()]
                yield Markup('<a href="{}/{}/{}">{}</a>').format(root, found[0], found[1]["id"], number[0])
                at = number.end()
        yield text[at:]

    return lambda text: _NOTHING.join(parts(text))


def plain(text: str, inline: Inline) -> Markup:
    return _NOTHING.join(_tag("p", inline(line)) for line in plain_lines(text))


def marked_up(markdown: str, inline: Inline = escape) -> Markup:
    def emphasised(text: str) -> Markup:
        # Splitting gives plain text, bold and italics in turn.
        parts = enumerate(EMPHASIS.split(text))
        return _NOTHING.join(_tag(("", "b", "i")[at % 3], inline(part)) for at, part in parts if part)

    blocks = []
    for kind, group in groupby(parse(markdown), lambda line: "row" if line.kind == "rule" else line.kind):
        lines = [line for line in group if any(line.cells)]
        if kind == "row":
            blocks.append(_table(lines, emphasised))
        elif kind == "item":
            blocks.append(_tag("ul", _NOTHING.join(_tag("li", emphasised(it.cells[0])) for it in lines)))
        else:
            blocks += [_line(line, emphasised) for line in lines]
    return _NOTHING.join(blocks)


def _line(line: Line, inline: Inline) -> Markup:
    (text,) = line.cells
    if line.kind == "heading":  # The page has the one heading of the first level.
        return _tag(f"h{min(line.level + 1, 6)}", inline(text))
    look = "fact" if _FACT.fullmatch(text) else "small-print" if _SMALL_PRINT.fullmatch(text) else ""
    return _tag("p", inline(text), look)


def _table(lines: Sequence[Line], inline: Inline) -> Markup:
    rows = [line.cells for line in lines if line.kind == "row"]
    head = rows[:1] if lines[1:] and (lines[0].kind, lines[1].kind) == ("row", "rule") else []
    body = rows[len(head) :]
    words = {at for row in body for at, cell in enumerate(row) if not _FIGURE.fullmatch(cell)}

    def section(name: str, cell: str, its: Sequence[Sequence[str]]) -> Markup:
        cells = (
            [_tag(cell, inline(it), "figure" * (at not in words)) for at, it in enumerate(r)] for r in its
        )
        return _tag(name, _NOTHING.join(_tag("tr", _NOTHING.join(row)) for row in cells)) if its else _NOTHING

    # Without the role, a browser takes a table that has no head for mere layout.
    table = Markup('<table role="table" class="{}">{}{}</table>')
    look = "pairs" if all(len(row) == 2 for row in rows) and 1 not in words else "grid"
    return table.format(look, section("thead", "th", head), section("tbody", "td", body))


def _tag(name: str, content: Markup, look: str = "") -> Markup:
    attribute = Markup(' class="{}"').format(look) if look else ""
    return Markup("<{0}{1}>{2}</{0}>").format(name, attribute, content) if name else content
