"""The prompt for one step, and the reply that is expected to it. The LLM agent and the exports share them."""

import base64
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from compbench.env.actions import ACTION_SET

Messages = list[dict[str, Any]]

DEFAULT_BUDGET = 32_000
BYTES_PER_TOKEN = 2.5
"""Fewer than tokenisers take on these pages, so that a prompt which fits by this measure does fit."""
PICTURE_TOKENS = 1300
MAX_ECHO = 300
MAX_NOTE = 1000

_LEAST_ROOM = 1000
_INSTRUCTIONS = """\
You work in a company's web application. Each turn you see the goal, your notes, what you have done so far \
and the page. In its accessibility tree, [42] is the bid of an element. Coordinates are pixels.
Reply with one action between <action> and </action>. You may reason first, between <think> and </think>. \
You will not see this page or your reasoning again, so put what you need later between <notes> and </notes>.

# Actions
""" + "\n".join(action.signature for action in ACTION_SET.action_set.values())


class BudgetTooSmall(ValueError):
    pass


@dataclass(frozen=True)
class Move:
    action: str
    reasoning: str = ""
    notes: str = ""


@dataclass(frozen=True)
class Turn:
    """An earlier move, and the error or reply that it drew."""

    move: Move
    response: str


def prompt(
    goal: str,
    history: Sequence[Turn],
    tree: str | None,
    picture: bytes | None = None,
    budget: int = DEFAULT_BUDGET,
) -> Messages:
    """Over the budget, the oldest actions go, then the oldest notes, then the end of the page."""
    sections = {
        "Goal": [goal],
        "Your notes": [turn.move.notes[:MAX_NOTE] for turn in history if turn.move.notes],
        "Actions so far": [_echo(number, turn) for number, turn in enumerate(history, 1)],
        "Page": tree.split("\n") if tree else ["See the screenshot."],
    }
    tokens = budget - (PICTURE_TOKENS if picture else 0)
    room = int(tokens * BYTES_PER_TOKEN) - _size([_INSTRUCTIONS, goal, *sections]) - 100
    if room < _LEAST_ROOM:
        raise BudgetTooSmall(
            f"{budget:,} tokens do not hold the instructions, the goal and a little of the page."
        )
    _fit(sections, room)
    request = "\n\n".join(
        f"# {heading}\n" + ("\n".join(lines) or "None.") for heading, lines in sections.items()
    )
    return [
        {"role": "system", "content": _INSTRUCTIONS},
        {"role": "user", "content": _content(request, picture)},
    ]


def completion(move: Move) -> Messages:
    parts = {"think": move.reasoning, "notes": move.notes}
    before = "".join(f"<{tag}>{text}</{tag}>\n" for tag, text in parts.items() if text)
    return [{"role": "assistant", "content": f"{before}<action>{move.action}</action>"}]


def read_move(reply: str) -> Move:
    """With no action tags, what is left of the reply is the action, for the environment to judge."""
    # Some servers' templates open the reasoning themselves, so only its end is in the reply.
    thought, _, rest = reply.rpartition("</think>")
    notes = " ".join(_tagged("notes", rest) or _tagged("notes", thought))
    rest = re.sub(r"<notes>.*?</notes>", "", rest, flags=re.DOTALL)
    actions = _tagged("action", rest)
    reasoning = thought.replace("<think>", "") or (rest.partition("<action>")[0] if actions else "")
    action = re.sub(r"^```\w*\n|^`+|`+$", "", "\n".join(actions or [rest]).strip())
    return Move(action.strip(), reasoning.strip(), notes)


def _tagged(tag: str, text: str) -> list[str]:
    return [found.strip() for found in re.findall(f"<{tag}>(.*?)</{tag}>", text, re.DOTALL)]


def _echo(number: int, turn: Turn) -> str:
    action = turn.move.action if len(turn.move.action) <= MAX_ECHO else f"{turn.move.action[:MAX_ECHO]}…"
    return f"{number}. {action}{turn.response and ' -> '}{turn.response}"


def _fit(sections: dict[str, list[str]], room: int) -> None:
    """Actions keep a sixth of the room, and notes a third, however long the page is."""
    cuttable = {"Actions so far": room // 6, "Your notes": room // 3, "Page": 0}
    for name, least in cuttable.items():
        others = sum(_size(sections[other]) for other in cuttable if other != name)
        sections[name] = _cut(sections[name], max(least, room - others), keep_end=name != "Page")


def _cut(lines: list[str], room: int, keep_end: bool) -> list[str]:
    if _size(lines) <= room:
        return lines
    kept, room = [], room - _size([_omission(len(lines))])
    for line in reversed(lines) if keep_end else lines:
        if (room := room - _size([line])) < 0:
            break
        kept.append(line)
    omission = _omission(len(lines) - len(kept))
    return [omission, *reversed(kept)] if keep_end else [*kept, omission]


def _omission(count: int) -> str:
    return f"({count} lines are left out for lack of room.)"


def _size(lines: Iterable[str]) -> int:
    return sum(len(line.encode()) + 1 for line in lines)


def _content(request: str, picture: bytes | None) -> str | list[dict[str, Any]]:
    if not picture:
        return request
    url = f"data:image/png;base64,{base64.b64encode(picture).decode()}"
    return [{"type": "text", "text": request}, {"type": "image_url", "image_url": {"url": url}}]
