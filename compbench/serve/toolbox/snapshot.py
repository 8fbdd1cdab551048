"""The accessibility tree in the YAML that users of Playwright know. An element's ref is "e" and its bid."""

import json
import re
from ast import literal_eval
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field

_QUOTED = r"""'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*\""""
_LINE = re.compile(rf"(\t*)(?:\[(\w+)\] )?([\w-]+)(?: ({_QUOTED}))?(?: value=({_QUOTED}|[^,]*))?(.*)")
_PROPERTY = re.compile(rf", (\w+)(?:=({_QUOTED}|[^,]*))?")
_ROLES = {"RootWebArea": "document", "Iframe": "iframe", "image": "img", "LabelText": "label"}
_WRAPPERS = ("MenuListPopup",)
_UNSAID = ("hasPopup", "multiselectable", "orientation", "relevant", "atomic", "live", "url")


@dataclass(frozen=True)
class Element:
    bid: str = ""
    role: str = ""
    name: str = ""
    value: str = ""
    properties: Mapping[str, str] = field(default_factory=dict)
    children: list["Element"] = field(default_factory=list)

    @property
    def checked(self) -> bool:
        return self.properties.get("checked") == "true"

    @property
    def is_drop_down(self) -> bool:
        """Other comboboxes are typed in, and suggest records."""
        return self.properties.get("hasPopup") == "menu"

    def walk(self) -> Iterator["Element"]:
        yield self
        for child in self.children:
            yield from child.walk()

    def find(self, ref: str) -> "Element | None":
        return next((each for each in self.walk() if each.bid and each.bid == bid_of(ref)), None)

    def shows(self, text: str) -> bool:
        """Whether its own name or value has the text, in any letter case."""
        return text.casefold() in f"{self.name}\n{self.value}".casefold()


def bid_of(ref: str) -> str:
    return ref.removeprefix("e")


def parse(tree: str) -> Element:
    """The root of a flattened tree."""
    ancestors = [Element()]
    for found in filter(None, map(_LINE.match, tree.split("\n"))):
        indent, bid, role, name, value, rest = found.groups("")
        properties = {key: _text(said or "True") for key, said in _PROPERTY.findall(rest)}
        del ancestors[len(indent) + 1 :]
        ancestors[-1].children.append(element := Element(bid, role, _text(name), _text(value), properties))
        ancestors.append(element)
    return ancestors[0].children[0]


def _text(written: str) -> str:
    return str(literal_eval(written)) if written.startswith(("'", '"')) else written.lower()


def as_yaml(elements: Iterable[Element], depth: int | None = None) -> str:
    lines = (line for element in elements for line in _lines(element, 0, depth))
    return "\n".join(["```yaml", *lines, "```"])


def _lines(element: Element, level: int, depth: int | None) -> Iterator[str]:
    indent, children = "  " * level, element.children if depth is None or level < depth else []
    if element.role in _WRAPPERS:
        yield from (line for child in element.children for line in _lines(child, level, depth))
    elif element.role == "StaticText":
        yield f"{indent}- text: {_quoted(element.name)}"
    else:
        url = element.role == "link" and element.properties.get("url")
        below = [f"{indent}  - /url: {url}"] if url else []
        # A box has its value again as its text.
        news = (child for child in children if (child.role, child.name) != ("StaticText", element.value))
        below += [line for child in news for line in _lines(child, level + 1, depth)]
        if element.value and below:
            below.insert(0, f"{indent}  - /value: {_quoted(element.value)}")
        ending = ":" if below else element.value and f": {_quoted(element.value)}"
        yield f"{indent}- {_heading(element)}{ending}"
        yield from below


def _heading(element: Element) -> str:
    states = (
        f"[{'active' if key == 'focused' else key}{'' if said == 'true' else f'={said}'}]"
        for key, said in element.properties.items()
        if key not in _UNSAID and said != "false"
    )
    name, ref = element.name and _quoted(element.name), element.bid and f"[ref=e{element.bid}]"
    heading = " ".join(filter(None, (_ROLES.get(element.role, element.role), name, *states, ref)))
    # YAML would end the key at a colon, or take the rest for a comment.
    return "'{}'".format(heading.replace("'", "''")) if ": " in heading or " #" in heading else heading


def _quoted(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)
