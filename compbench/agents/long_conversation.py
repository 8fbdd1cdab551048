"""The conversation of a long episode with tools. The LLM agent and the exports share it."""

from collections.abc import Sequence
from copy import deepcopy
from dataclasses import replace

from compbench.agents.conversation import Exchange, Message, bytes_in, room_in, within
from compbench.agents.memory import CUT, Window, lasting, lasting_limit, shortened, split_notes
from compbench.agents.prompt import BYTES_PER_TOKEN
from compbench.env.tools.calls import spell_call, split_call
from compbench.task.move import Move

ARGUMENT = "lasting_notes"
"""Many models write no text beside a call, and a tool for notes would cost a step. So every tool takes it."""

_OPENING = """\
{goal}

# Lasting notes
This job is long, and your oldest calls are dropped with their results. You are warned first. To keep \
something, add `{argument}` to any call. That replaces all your lasting notes, which hold {limit:,} bytes. \
Unless a call below has replaced them, they are:

{notes}"""
_WARNING = f"""\
Warning: all but your last {{kept}} calls go after this turn. Save what you still need from them in the \
`{ARGUMENT}` of your next call."""


def without_argument(move: Move) -> Move:
    """The call as the application takes it, with the lasting notes as the move's."""
    name, arguments = split_call(move.action)
    if not arguments or ARGUMENT not in arguments:
        return move
    written = arguments.pop(ARGUMENT) or ""
    text = "\n".join(map(str, written)) if isinstance(written, list) else str(written)
    return replace(move, action=spell_call(name, arguments), notes=text.strip() and lasting(text.strip()))


def with_argument(move: Move) -> Move:
    """The call as the model makes it."""
    written, (name, arguments) = split_notes(move.notes)[0], split_call(move.action)
    if not written or arguments is None:
        return move
    return replace(move, action=spell_call(name, arguments | {ARGUMENT: written}))


class LongConversation:
    """It is told each reply's calls, and its size does not depend on how many there were."""

    def __init__(self, goal: str, tools: Sequence[Message], budget: int) -> None:
        self._goal, self._budget = goal, budget
        self._limit = lasting_limit(budget * BYTES_PER_TOKEN)
        self.tools = deepcopy(list(tools))
        for tool in self.tools:
            tool["function"]["parameters"].setdefault("properties", {})[ARGUMENT] = {"type": "string"}
        room = room_in(self._opening(" " * self._limit) + _WARNING, self.tools, budget)
        self._window = Window[Sequence[Exchange]](room, bytes_in)
        self.lasting = ""
        self._lasting_at_drop = ""
        """The opening keeps these until the next drop, so that new notes do not spoil the server's cache."""

    def add(self, reply: Sequence[Exchange]) -> None:
        """The moves are as the application took them."""
        said = []
        for each in reply:
            written, result = split_notes(each.move.notes)[0], each.result
            if len(written.encode()) > self._limit:
                result += f"\n\n{CUT}"
            self.lasting = shortened(written, self._limit, f"\n{CUT}") or self.lasting
            said.append(replace(each, move=with_argument(each.move), result=result))
        if self._window.due:
            self._lasting_at_drop = self.lasting
        self._window.add(said)

    def shown(self) -> tuple[str, list[Exchange]]:
        """The user's first message, and the calls that follow it."""
        replies, due = self._window.entries, self._window.due
        history = [each for reply in replies for each in reply]
        warning = f"\n\n{_WARNING.format(kept=sum(map(len, replies[due:])))}" if due else ""
        opening = self._opening(self._lasting_at_drop)
        if bytes_in(history) > room_in(opening + warning, self.tools, self._budget):
            # One reply has overfilled the window. The call with the newest notes may be among what is cut.
            opening = self._opening(self.lasting)
            history = within(history, room_in(opening + warning, self.tools, self._budget))
        if warning:
            history[-1] = _followed_by(history[-1], warning)
        return opening, history

    def _opening(self, notes: str) -> str:
        return _OPENING.format(goal=self._goal, argument=ARGUMENT, limit=self._limit, notes=notes or "None.")


def _followed_by(last: Exchange, warning: str) -> Exchange:
    """It is no message of its own, as some servers refuse a user's turn after a tool's."""
    if last.is_no_action:
        return replace(last, move=Move(last.move.action + warning))
    return replace(last, result=last.result + warning)
