"""The conversation of a model that calls tools. The LLM agent and the exports share it."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from compbench.agents.prompt import BYTES_PER_TOKEN, BudgetTooSmall
from compbench.env.tools.calls import DECLARATIONS, split_call
from compbench.work.move import Move

Message = dict[str, Any]

INSTRUCTIONS = """\
You work in a company's service desk application, through tools. Tables and fields have the names that its \
pages give them, and `describe` lists them. Where a request names a page of the menu, use its table."""
LEFT_OUT = json.dumps({"left out": "There is no more room for this result."})
TOO_LONG = json.dumps({"left out": "The result is too long to show. Ask for fewer fields."})

_LISTS = ("describe(", "query(", "search_articles(")
_OTHER_READINGS = ("get(", "read_")
_FRAMING = 100
"""Bytes that a chat template adds to a call and its result."""
_FIXED = len(INSTRUCTIONS) + len(json.dumps(DECLARATIONS)) + _FRAMING
_LEAST_ROOM = 2000


@dataclass(frozen=True)
class Exchange:
    move: Move
    result: str

    @property
    def size(self) -> int:
        return len(f"{self.move.reasoning}{self.move.action}{self.result}".encode()) + _FRAMING


def size_of(goal: str, history: Sequence[Exchange]) -> int:
    """The bytes of a prompt, with the tools' declarations."""
    return _FIXED + len(goal.encode()) + sum(each.size for each in history)


def fitted(goal: str, history: Sequence[Exchange], budget: int) -> list[Exchange]:
    """Over the budget, old lists go, then other results that can be had again, and then the oldest calls."""
    room = budget * BYTES_PER_TOKEN
    if room < size_of(goal, []) + _LEAST_ROOM:
        raise BudgetTooSmall(f"{budget:,} tokens do not hold the tools, the goal and a result.")
    kept, excess = list(history), size_of(goal, history) - room
    for tools in (_LISTS, _OTHER_READINGS):
        for index, each in enumerate(kept[:-1]):
            if excess > 0 and each.move.action.startswith(tools) and len(each.result) > len(LEFT_OUT):
                kept[index] = Exchange(each.move, LEFT_OUT)
                excess -= each.size - kept[index].size
    while excess > 0 and len(kept) > 1:
        excess -= kept.pop(0).size
    if excess <= 0:
        return kept
    (last,) = kept
    bare = Move(last.move.action if len(last.move.action) < _LEAST_ROOM // 8 else f"{last.move.action[:40]}…")
    return [Exchange(bare, last.result if size_of(goal, [Exchange(bare, last.result)]) <= room else TOO_LONG)]


def conversation(goal: str, history: Sequence[Exchange]) -> list[Message]:
    messages: list[Message] = [{"role": "system", "content": INSTRUCTIONS}, {"role": "user", "content": goal}]
    for number, exchange in enumerate(history):
        answer = {"role": "tool", "tool_call_id": _id(number), "content": exchange.result}
        messages += [calling(exchange.move, number), answer]
    return messages


def calling(move: Move, number: int) -> Message:
    """Servers parse the calls of a conversation again, and would refuse arguments that are not JSON."""
    name, arguments = split_call(move.action)
    function = {"name": name, "arguments": json.dumps(arguments or {}, ensure_ascii=False)}
    call = {"id": _id(number), "type": "function", "function": function}
    return {"role": "assistant", "content": move.reasoning, "tool_calls": [call]}


def for_template(message: Message) -> Message:
    """Chat templates take a call's arguments as an object, where the API has them as text."""
    calls = [
        call | {"function": call["function"] | {"arguments": json.loads(call["function"]["arguments"])}}
        for call in message.get("tool_calls", ())
    ]
    return message | ({"tool_calls": calls} if calls else {})


def _id(number: int) -> str:
    """Mistral's servers and templates insist on nine letters and digits."""
    return f"call{number:05}"
