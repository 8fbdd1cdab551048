"""The prompt for one step, and the reply that is expected to it. The LLM agent and the exports share them."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Self

from compbench.agents.memory import split_notes
from compbench.agents.outline import element, outline
from compbench.agents.screen import Screen
from compbench.env.actions import ACTION_SET
from compbench.grading.ending import CLOSING
from compbench.task.move import Move

BYTES_PER_TOKEN = 2
"""The least that SmolLM2's tokeniser, which spells numbers digit by digit, takes on these pages."""
PICTURE_TOKENS = 1300
MAX_ECHO = 300
MAX_NOTE = 4000
RECENT_ACTIONS = 4
"""All that the compact form keeps."""
NO_ACTION = "# No action was taken. "
"""How the step begins that stands for a reply of no use. The rest says why."""

_LEAST_ROOM = 1000
_FRAMING = 140
"""Bytes for the headings, a chat template and the count of lines left out."""
_INSTRUCTIONS = """\
You work in a company's web application. Each turn you see the goal, your notes, what you have done so far \
and the page. {sight}
Reply with one action between <action> and </action>. You may reason first, between <think> and </think>. \
You will not see this page or your reasoning again, so put what you need later between <notes> and </notes>.

# Actions
{actions}"""
_OMISSION = "({} lines are left out for lack of room.)"
_TREE = "In its accessibility tree, [42] is the bid of an element."
_PIXELS_ALONE = (
    "Click a field before you type in it. Click a drop-down to open it, and then click an option. "
    "Scroll to see the rest of a page or list."
)
_BRIEF_INSTRUCTIONS = """\
Do the goal in this web application. Reply with <think>why</think>, any <notes>to keep</notes>, \
and one <action>: {}, or one that the goal names."""
_BY_BID = "click('bid'), fill('bid', 'text'), select_option('bid', 'option')"
_BY_COORDINATES = (
    "mouse_click(x, y), scroll_at(x, y, dx, dy), keyboard_insert_text('text'), keyboard_type('text'), "
    "keyboard_press('key')"
)
_AIMS_AT_A_POINT = re.compile(r"\((?:from_)?x: ")
_BID = re.compile(
    r"""\s*(?:click|fill|select_option|dblclick|hover|press|focus|clear|drag_and_drop)"""
    r"""\(\s*(?:(?:from_)?bid\s*=\s*)?['"](\w+)['"]"""
)


class BudgetTooSmall(ValueError):
    pass


@dataclass(frozen=True)
class Form:
    """How many tokens a prompt may have, whether it is the compact one, and how it shows the screen."""

    budget: int
    compact: bool = False
    screen: Screen = field(default_factory=Screen)


@dataclass(frozen=True)
class Turn:
    """An earlier move, the element that it was aimed at, and the error or reply that it drew."""

    move: Move
    target: str
    response: str

    @classmethod
    def of(cls, move: Move, tree: str | None, response: str) -> Self:
        """A bid means nothing once its page is gone, so the element's name is kept."""
        bid = bid_in(move.action)
        return cls(move, element(tree, bid)[:MAX_ECHO] if tree and bid else "", response)

    def on(self, screen: Screen) -> "Turn":
        return Turn(screen.from_pixels(self.move), self.target, screen.error(self.response))


class ShortPrompt:
    """It is told each turn in real pixels, and shows them all as far as there is room."""

    def __init__(self, goal: str, picture: bool, form: Form) -> None:
        self._goal, self._picture, self._form = goal, picture, form
        self._history: list[Turn] = []

    def add(self, turn: Turn) -> None:
        self._history.append(turn.on(self._form.screen))

    def prompt(self, tree: str | None) -> tuple[str, str]:
        return prompt(self._goal, self._history, tree, self._picture, self._form)

    def holds_its_notes(self, request: str) -> bool:
        return all(note in request for note in _notes_of(self._history))


def bid_in(action: str) -> str | None:
    found = _BID.match(action)
    return found and found[1]


def prompt(
    goal: str, history: Sequence[Turn], tree: str | None, picture: bool, form: Form
) -> tuple[str, str]:
    """The instructions and the request.

    Over the budget, the oldest actions go, then the oldest notes, then part of the page.
    """
    instructions = instructions_for(tree is not None, picture, form)
    echoes = [echo(number, turn) for number, turn in enumerate(history, 1)]
    if form.compact:
        echoes = echoes[-RECENT_ACTIONS:]
    notes = _notes_of(history)
    room = room_in(form, picture, instructions, goal)
    page = tree.split("\n") if tree else ["See the screenshot."]
    # However long the page is, actions keep a sixth of the room, and notes a third, or in the compact form
    # two thirds, as its outline of the page loses the least useful lines first.
    echoes = _latest(echoes, max(room // 6, room - _size([*notes, *page])))
    notes = _latest(notes, max(room // 3 * (1 + form.compact), room - _size([*echoes, *page])))
    room -= _size([*notes, *echoes])
    if form.compact and tree:
        latest = [turn.move.notes for turn in history if turn.move.notes]
        page = outline(tree, " ".join([goal.removesuffix(CLOSING), *latest[-1:]]), room)
    else:
        page = cut(page, room)
    sections = {"Goal": [goal], "Your notes": notes, "Actions so far": echoes, "Page": page}
    return instructions, request_of(sections)


def room_in(form: Form, picture: bool, instructions: str, goal: str, kept: int = 0) -> int:
    """The bytes that are left for the history and the page, if so many are `kept` for something else."""
    tokens = form.budget - (round(PICTURE_TOKENS * form.screen.bulk) if picture else 0)
    room = tokens * BYTES_PER_TOKEN - _size([instructions, goal]) - _FRAMING - kept
    if room < _LEAST_ROOM:
        needed = "the instructions, the goal and a little of the page"
        raise BudgetTooSmall(f"{form.budget:,} tokens do not hold {needed}.")
    return room


def request_of(sections: Mapping[str, Sequence[str]]) -> str:
    texts = (f"# {heading}\n" + ("\n".join(lines) or "None.") for heading, lines in sections.items())
    return "\n\n".join(texts)


def instructions_for(tree: bool, picture: bool, form: Form) -> str:
    """Bids need the tree, and coordinates the picture. An action is offered only if it can be aimed."""
    screen = form.screen.description
    if form.compact:
        brief = _BRIEF_INSTRUCTIONS.format(_BY_BID if tree else _BY_COORDINATES)
        return brief if tree else f"{brief} {screen}"
    sight = [_TREE, *[screen] * picture] if tree else [screen, _PIXELS_ALONE]
    actions = [action.signature for action in ACTION_SET.action_set.values()]
    actions = [each for each in actions if tree or "bid: " not in each]
    actions = [each for each in actions if picture or not _AIMS_AT_A_POINT.search(each)]
    return _INSTRUCTIONS.format(sight=" ".join(sight), actions="\n".join(actions))


def _notes_of(history: Sequence[Turn]) -> list[str]:
    return [line for turn in history for line in turn.move.notes[:MAX_NOTE].splitlines()]


def completion(move: Move) -> str:
    written, passing = split_notes(move.notes)
    parts = {"think": move.reasoning, "notes": passing if written else move.notes, "lasting": written}
    before = "".join(f"<{tag}>{text}</{tag}>\n" for tag, text in parts.items() if text)
    return f"{before}<action>{move.action}</action>"


def echo(number: int, turn: Turn) -> str:
    if turn.move.action.startswith(NO_ACTION):
        return f"{number}. {turn.move.action[:MAX_ECHO]}"
    action = turn.move.action if len(turn.move.action) <= MAX_ECHO else f"{turn.move.action[:MAX_ECHO]}…"
    return f"{number}. {action}{turn.target and ' on '}{turn.target}{turn.response and ' -> '}{turn.response}"


def _latest(lines: list[str], room: int) -> list[str]:
    return cut(lines[::-1], room)[::-1]


def cut(lines: list[str], room: int) -> list[str]:
    if _size(lines) <= room:
        return lines
    kept, room = [], room - _size([_OMISSION.format(len(lines))])
    for line in lines:
        if (room := room - _size([line])) < 0:
            break
        kept.append(line)
    return [*kept, _OMISSION.format(len(lines) - len(kept))]


def _size(lines: Iterable[str]) -> int:
    return sum(len(line.encode()) + 1 for line in lines)
