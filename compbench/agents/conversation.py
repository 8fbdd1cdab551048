"""The conversation of a model that calls tools. The LLM agent and the exports share it."""

import json
import re
from collections.abc import Sequence
from copy import deepcopy
from dataclasses import dataclass, replace
from typing import Any

from compbench.agents.prompt import BYTES_PER_TOKEN, NO_ACTION, BudgetTooSmall
from compbench.env.tools.calls import split_call
from compbench.task.move import Move

Message = dict[str, Any]

INSTRUCTIONS = """\
You work in a company's office application, through tools. Tables and fields have the names that its \
pages give them, and `describe` lists them. Where a request names a page of the menu, use its table."""
LEFT_OUT = json.dumps({"left out": "There is no more room for this result."})
TOO_LONG = json.dumps({"left out": "The result is too long to show. Ask for fewer fields."})

_LISTS = ("describe(", "query(", "search_articles(")
_OTHER_READINGS = ("get(", "read_")
_FRAMING = 100
"""Bytes that a chat template adds to a call and its result."""
_LEAST_ROOM = 2000
_IDS_BYTES = 100
"""An origin of this size holds only ids. A stored run lacks them, and must drop calls at the same steps."""


@dataclass(frozen=True)
class Origin:
    """What a server sent with a move, and may want back unchanged: ids, reasoning and its signatures."""

    message: Message | None
    """All but the calls. None if the move came in the same message as the one before it."""
    call: Message | None
    """All but the function. None if the move was read from text."""

    @property
    def size(self) -> int:
        """That of the longest field, as gateways repeat the reasoning under several names."""
        fields = {**(self.message or {}), **(self.call or {})}
        if self.call is not None and isinstance(fields.get("content"), str):
            del fields["content"]  # it is counted as the move's reasoning
        texts = (json.dumps(each, ensure_ascii=False) for each in fields.values())
        longest = max((len(text.encode()) for text in texts), default=0)
        return longest if longest > _IDS_BYTES else 0


@dataclass(frozen=True)
class Exchange:
    move: Move
    result: str
    origin: Origin | None = None
    """A stored run has none, and its calls are each a message."""

    @property
    def size(self) -> int:
        said = len(f"{self.move.reasoning}{self.move.action}{self.result}".encode())
        return said + _FRAMING + (self.origin.size if self.origin else 0)

    @property
    def is_no_action(self) -> bool:
        return not self.origin and self.move.action.startswith(NO_ACTION)


def exchange(move: Move, result: str, message: Message, place: int) -> Exchange:
    """The move at that place in a server's message. If it is no action, only the notice is kept."""
    if move.action.startswith(NO_ACTION):
        return Exchange(Move(move.action), "")
    calls = message.get("tool_calls") or []
    fields = {name: value for name, value in message.items() if name != "tool_calls" and value != []}
    call = {name: value for name, value in calls[place].items() if name != "function"} if calls else None
    if call and call.get("id") in [each.get("id") for each in calls[:place]]:
        call.pop("id", None)
    return Exchange(move, result, Origin(None if place else fields, call))


def size_of(goal: str, tools: Sequence[Message], history: Sequence[Exchange]) -> int:
    """The bytes of a prompt, with the tools' declarations."""
    fixed = len(INSTRUCTIONS) + len(json.dumps(tools)) + len(goal.encode()) + _FRAMING
    return fixed + bytes_in(history)


def bytes_in(history: Sequence[Exchange]) -> int:
    return sum(each.size for each in history)


def room_in(goal: str, tools: Sequence[Message], budget: int) -> int:
    """The bytes that are left for calls and their results."""
    room = budget * BYTES_PER_TOKEN - size_of(goal, tools, [])
    if room < _LEAST_ROOM:
        raise BudgetTooSmall(f"{budget:,} tokens do not hold the tools, the goal and a result.")
    return room


def fitted(goal: str, tools: Sequence[Message], history: Sequence[Exchange], budget: int) -> list[Exchange]:
    """A quarter of the room is freed at once, as a server's cache lasts while a prompt grows at its end."""
    room = room_in(goal, tools, budget)
    kept, size = list[Exchange](), 0
    for reply in _by_reply(history):
        if size + (more := bytes_in(reply)) > room:
            # A huge result soon goes itself, so what it crowds out meanwhile is not lost for good.
            kept = _thinned(kept, room * 3 // 4 - min(more, room // 4), spared=0)
            size = bytes_in(kept)
        kept += reply
        size += more
    return within(kept, room)


def within(history: Sequence[Exchange], room: int) -> list[Exchange]:
    """As much as the room holds."""
    kept = _thinned(history, room, spared=1)
    return kept if bytes_in(kept) <= room else _squeezed(kept, room)


def _thinned(history: Sequence[Exchange], room: int, spared: int) -> list[Exchange]:
    """Old lists go, then other results that can be had again, then the oldest calls, but for the `spared`."""
    kept, excess = list(history), bytes_in(history) - room
    for names in (_LISTS, _OTHER_READINGS):
        for index, each in enumerate(kept[: len(kept) - spared]):
            if excess > 0 and each.move.action.startswith(names) and len(each.result) > len(LEFT_OUT):
                kept[index] = replace(each, result=LEFT_OUT)
                excess -= each.size - kept[index].size
    replies = _by_reply(kept)
    while excess > 0 and len(replies) > spared:
        excess -= bytes_in(replies.pop(0))
    return [each for reply in replies for each in reply]


def _by_reply(history: Sequence[Exchange]) -> list[list[Exchange]]:
    """The calls of one message stay or go together, as a signature on the first is for them all."""
    replies: list[list[Exchange]] = []
    for each in history:
        if not each.origin or each.origin.message is not None:
            replies.append([])
        replies[-1].append(each)
    return replies


def _squeezed(reply: Sequence[Exchange], room: int) -> list[Exchange]:
    """A reply that is too long by itself. What its server wants back stays, and takes no result's room."""
    kept = []
    for each in reversed(reply):
        action, origin = each.move.action, each.origin
        bare = Move(action if len(action) < _LEAST_ROOM // 8 else f"{action[:40]}…")
        if origin and origin.message and isinstance(text := origin.message.get("content"), str):
            origin = replace(origin, message=origin.message | {"content": text[: _LEAST_ROOM // 8]})
        result = each.result if Exchange(bare, each.result).size <= room else TOO_LONG
        room -= Exchange(bare, result).size
        kept.append(Exchange(bare, result, origin))
    return kept[::-1]


def conversation(goal: str, history: Sequence[Exchange]) -> list[Message]:
    messages: list[Message] = [{"role": "system", "content": INSTRUCTIONS}, {"role": "user", "content": goal}]
    number = 0
    for reply in _by_reply(history):
        if reply[0].is_no_action:
            # Servers differ in which turns may follow which, and all refuse an empty one, so it gets none.
            messages[-1]["content"] += f"\n\n{reply[0].move.action}"
        else:
            messages += _messages(reply, number)
        number += len(reply)
    return messages


def _messages(reply: Sequence[Exchange], first: int) -> list[Message]:
    origin = reply[0].origin
    said = {"content": reply[0].move.reasoning, **((origin and origin.message) or {}), "role": "assistant"}
    if origin and origin.call is None:  # a call made up for it would lack its signature
        return [said, {"role": "user", "content": reply[0].result}]
    calls = [_call(each.move, number, each.origin) for number, each in enumerate(reply, first)]
    messages = [said | {"tool_calls": calls}]
    for call, each in zip(calls, reply, strict=True):
        messages.append({"role": "tool", "tool_call_id": call["id"], "content": each.result})
    return messages


def calling(move: Move, number: int) -> Message:
    return {"role": "assistant", "content": move.reasoning, "tool_calls": [_call(move, number, None)]}


def _call(move: Move, number: int, origin: Origin | None) -> Message:
    """Servers parse the calls of a conversation again, and would refuse a malformed name or arguments."""
    name, arguments = split_call(move.action)
    name = re.sub(r"[^\w-]", "_", name[:64], flags=re.ASCII) or "_"
    function = {"name": name, "arguments": json.dumps(arguments or {}, ensure_ascii=False)}
    given = (origin.call if origin else None) or {}
    # Mistral's servers and templates insist on nine letters and digits.
    id = given.get("id") or f"call{number:05}"
    return {**given, "id": id, "type": "function", "function": function}


def for_template(message: Message) -> Message:
    """Chat templates take a call's arguments as an object, where the API has them as text."""
    message = deepcopy(message)
    for call in message.get("tool_calls", ()):
        call["function"]["arguments"] = json.loads(call["function"]["arguments"])
    return message
