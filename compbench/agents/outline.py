"""A flattened accessibility tree in few words, for small models. It is made without knowing the answer."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from compbench.world.article_search import keywords

_QUOTED = r"""'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*\""""
_LINE = re.compile(rf"(\t*)(\[\w+\] )?(\w+)(?: ({_QUOTED}))?(?: value=({_QUOTED}))?(.*)")
_CONTROLS = ("button", "checkbox", "combobox", "link", "menuitem", "option", "searchbox", "tab", "textbox")
_STATES = {"expanded=True": " open", "selected=True": " selected", "disabled=True": " disabled"}


@dataclass(frozen=True)
class _Node:
    bid: str = ""
    role: str = ""
    name: str = ""
    value: str = ""
    states: str = ""
    children: list["_Node"] = field(default_factory=list)

    def below(self, *roles: str) -> Iterator["_Node"]:
        for child in self.children:
            if child.role in roles:
                yield child
            yield from child.below(*roles)

    @property
    def checked(self) -> bool:
        return "checked='true'" in self.states


@dataclass(frozen=True)
class _Line:
    text: str
    essential: bool
    """A control or a heading, as against a row of data or a passage."""


def outline(tree: str, wanted: str, room: int) -> list[str]:
    """The lines that fit in so many bytes, in the page's order.

    Controls come before data, and of each kind, those that share most words with what is `wanted`.
    """
    lines, words = list(_lines(_parse(tree))), set(keywords(wanted))
    worth = [(line.essential, len(words.intersection(keywords(line.text)))) for line in lines]
    kept = []
    for index in sorted(range(len(lines)), key=lambda index: worth[index], reverse=True):
        if (size := len(lines[index].text.encode()) + 1) <= room:
            kept.append(index)
            room -= size
    omission = [f"({len(lines) - len(kept)} more lines)"] if len(kept) < len(lines) else []
    return [lines[index].text for index in sorted(kept)] + omission


def element(tree: str, bid: str) -> str:
    """The role and name of the element with that bid, if the page has it."""
    found = re.search(rf"^\t*\[{re.escape(bid)}\] (\w+ (?:{_QUOTED}))", tree, re.MULTILINE)
    return found[1] if found else ""


def _parse(tree: str) -> _Node:
    ancestors = [_Node()]
    for found in filter(None, map(_LINE.match, tree.split("\n"))):
        indent, bid, role, name, value, states = found.groups("")
        del ancestors[len(indent) + 1 :]
        ancestors[-1].children.append(node := _Node(bid, role, name, value, states))
        ancestors.append(node)
    return ancestors[0]


def _lines(node: _Node) -> Iterator[_Line]:
    match node.role:
        case "row":
            yield _Line(" | ".join(map(_cell, node.children)), essential=any(node.below("columnheader")))
        case "radiogroup":
            radios = list(node.below("radio"))
            chosen = "".join(f" = {radio.name}" for radio in radios if radio.checked)
            choices = " ".join(radio.bid + radio.name for radio in radios)
            yield _Line(f"radios {node.name}{chosen}: {choices}", essential=True)
        case role if role in _CONTROLS:
            yield _Line(_control(node), essential=True)
        case "heading":
            yield _Line(f"## {node.name[1:-1]}", essential=True)
        case "alert":
            yield _Line(f"alert: {_text(node)}", essential=True)
        case "paragraph" | "listitem" if not any(node.below(*_CONTROLS)):
            yield _Line(_text(node), essential=False)
        case "image" | "StaticText":
            yield _Line(node.name[1:-1].replace("\\n", " "), essential=False)
        case "LabelText":  # its control has the same name
            yield from (_Line(_control(control), essential=True) for control in node.below(*_CONTROLS))
        case _:
            for before, child in zip([node, *node.children], node.children, strict=False):
                # A field that cannot be edited is a group. So is a branch of the menu, after its button.
                if child.role == "group" and child.name not in (before.name, "''"):
                    yield _Line(f"{child.name[1:-1]}:", essential=False)
                yield from (line for line in _lines(child) if line.text)


def _control(node: _Node) -> str:
    value = ("'Yes'" if node.checked else "'No'") if node.role == "checkbox" else node.value
    states = "".join(word for state, word in _STATES.items() if state in node.states)
    options = ", ".join(option.name[1:-1] for option in node.below("option"))
    role = "select" if options else node.role
    return f"{node.bid}{role} {node.name}{value and ' = '}{value}{states}{options and ': '}{options}"


def _cell(cell: _Node) -> str:
    return " ".join(map(_control, cell.below(*_CONTROLS))) or cell.name[1:-1] or _text(cell)


def _text(node: _Node) -> str:
    return " ".join(text.name[1:-1] for text in node.below("StaticText"))
