"""The accessibility tree, as Anthropic's browser toolset reads it. An element's ref is made of its bid."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

from browsergym.utils.obs import flatten_axtree_to_str

from compbench.agents.prompt import cut
from compbench.agents.steps import Observation
from compbench.env.actions import ActionError
from compbench.world.article_search import keywords

REF = "ref_"
_MOST_BYTES = 50_000
_MOST_MATCHES = 20
_LINE = re.compile(r"""(\t*)(?:\[(\w+)\] )?(\S+)(?: (['"])((?:\\.|(?!\4).)*)\4)?(.*)""")
_CONTROLS = {
    *("button", "checkbox", "combobox", "link", "listbox", "menuitem", "option", "radio", "searchbox"),
    *("slider", "spinbutton", "switch", "tab", "textbox"),
}
_GROUPS = ("group", "radiogroup")
"""A field that cannot be edited is a group too."""
_CELLS = ("cell", "columnheader", "gridcell", "rowheader")


@dataclass(frozen=True)
class Element:
    depth: int
    bid: str
    role: str
    name: str
    details: str
    """Its value and its states."""
    in_view: bool

    def line(self, indent: int = 0) -> str:
        name, ref = f' "{self.name}"' * bool(self.name), f" [{REF}{self.bid}]" * bool(self.bid)
        return f"{' ' * indent}{self.role}{name}{ref}{self.details}"


class Page:
    def __init__(self, observation: Observation) -> None:
        self._elements = list(_elements(observation))

    def element(self, ref: str) -> Element:
        return self._below(ref)[0]

    def read(self, filter: str | None, ref: str | None, depth: int | None) -> str:
        """A part that is asked for by its ref is read whole, wherever it is."""
        elements = self._below(ref) if ref else self._elements
        top = elements[0].depth
        wanted = [it for it in elements if depth is None or it.depth - top <= depth]
        wanted = [it for it in wanted if filter != "interactive" or it.role in _CONTROLS]
        shown = [it for it in wanted if it.in_view or ref or filter == "all"]
        lines = [it.line(0 if filter == "interactive" else it.depth - top) for it in shown]
        if unseen := len(wanted) - len(shown):
            lines.append(f'({unseen} more are out of view. The filter "all" shows them.)')
        return _joined(lines)

    def find(self, query: str) -> str:
        """No model stands behind it: elements rank by the words that they share with the query."""
        words = set(keywords(query))

        def worth(it: Element) -> tuple[int, bool, int]:
            named = set(keywords(f"{it.role} {it.name}"))
            return len(words & named), it.role in _CONTROLS, -len(named)

        found = sorted((it for it in self._elements if it.bid and worth(it)[0]), key=worth, reverse=True)
        lines = [it.line() for it in found[:_MOST_MATCHES]]
        return _joined(lines or ["No element's role or name has a word of the query. Try read_page."])

    def text(self) -> str:
        """That of the main part, with a line for each row of a table."""
        main = next((it for it in self._elements if it.role == "main"), None)
        elements = self._below(main.bid) if main and main.bid else self._elements
        lines, told = [""], None
        for it in elements:
            if told is not None and it.depth > told:
                continue
            says = it.role in (*_CONTROLS, *_CELLS, "StaticText", "heading", "image") and bool(it.name)
            told = it.depth if says or it.role == "LabelText" else None
            if it.role in _CELLS:
                lines[-1] += f"{it.name} | "
            elif says or it.role in ("row", *_GROUPS):
                lines.append(_said(it) if says else it.name and f"{it.name}:")
        return _joined([line.removesuffix(" | ").replace("\\n", "\n") for line in lines if line])

    def _below(self, ref: str) -> Sequence[Element]:
        bids = [it.bid for it in self._elements]
        if not (bid := ref.removeprefix(REF)) or bid not in bids:
            raise ActionError(f"There is no element {ref} on this page. Read the page again.")
        first, *rest = self._elements[bids.index(bid) :]
        return [first, *rest[: next((n for n, it in enumerate(rest) if it.depth <= first.depth), None)]]


def _elements(observation: Observation) -> Iterator[Element]:
    """What has no box of its own, as text and a closed list's options have not, is where its parent is."""
    height, width, _ = observation["screenshot"].shape
    boxes: dict[str, Any] = observation["extra_element_properties"]
    ancestors: list[Element] = []
    for found in filter(
        None, map(_LINE.match, flatten_axtree_to_str(observation["axtree_object"]).split("\n"))
    ):
        indent, bid, role, _, name, details = found.groups("")
        del ancestors[len(indent) :]
        element = Element(len(indent), bid, role, name, details, not ancestors or ancestors[-1].in_view)
        if box := boxes.get(bid, {}).get("bbox"):
            left, top, across, down = box
            element = replace(element, in_view=-across <= left < width and -down <= top < height)
        ancestors.append(element)
        yield element


def _said(element: Element) -> str:
    if value := re.match(r""" value=(['"])((?:\\.|(?!\1).)*)\1""", element.details):
        return f"{element.name}: {value[2]}"
    if checked := re.search(r"checked='(\w+)'", element.details):
        return f"{element.name}: {'Yes' if checked[1] == 'true' else 'No'}"
    return element.name


def _joined(lines: list[str]) -> str:
    return "\n".join(cut(lines, _MOST_BYTES))
