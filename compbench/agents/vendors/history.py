"""What the model is shown of the episode so far, within a budget of tokens.

A conversation only grows at its end. That is what a server can cache, and Anthropic refuses a thinking block
once anything before it has changed. When it is full, a new one opens with the notes and a log in words.
"""

import json
from collections import deque
from collections.abc import Sequence
from dataclasses import replace

from compbench.agents.memory import lasting_limit, shortened
from compbench.agents.model import Model, ModelRefusal
from compbench.agents.prompt import BYTES_PER_TOKEN, PICTURE_TOKENS
from compbench.agents.screen import Screen
from compbench.agents.vendors.turns import Json, Result, Turn, Vendor

WARNING = (
    "There is little room left, so this conversation starts afresh after your next reply. You will have the "
    "goal, your notes and a short log of your latest calls. Call keep_notes now, beside any other calls, "
    "with all that you still need."
)
NO_ROOM = "… (There is no room for the rest. Ask again, or for less.)"

_LEAST_PICTURES = 6
"""The room that a conversation needs, whether or not it has any."""
_MOST_PICTURES = 100
"""In one request to Anthropic."""
_FRAMING = 50
"""The tokens around a result."""
_SHORT = 300
"""The bytes of a line in the log. A result that is no longer is never cut."""


class History:
    def __init__(self, vendor: Vendor, goal: str, model: Model, fixed: int) -> None:
        """`fixed` tokens of the budget go to the instructions and the tools."""
        self._vendor, self._goal, self._budget, self._fixed = vendor, goal, model.prompt_tokens, fixed
        self._picture_tokens = round(PICTURE_TOKENS * Screen.of(model).bulk)
        self._room = self._budget - fixed - tokens_in(goal + WARNING)
        if (lack := _LEAST_PICTURES * self._picture_tokens - self._room) > 0:
            cause = f"{self._budget:,} tokens do not hold the tools, the goal and a few results"
            raise ModelRefusal(f"{cause}. Raise --prompt-tokens to {self._budget + lack:,}.")
        self.notes, self.notes_limit = "", lasting_limit(self._room * BYTES_PER_TOKEN)
        self._log = deque[str]()
        self._open(goal)

    def _open(self, opening: str) -> None:
        self.items: list[Json] = self._vendor.following(None, [], opening)
        self._size, self._pictures, self._warned = self._fixed + tokens_in(opening), 0, False

    def add(self, turn: Turn, results: Sequence[Result], remark: str) -> None:
        # The server has counted all that it was sent and has said, so only what is new is estimated.
        usage = turn.reply.usage
        said = (usage.completion_tokens or 0) if turn.items else 0
        self._size = (usage.prompt_tokens or self._size) + said + tokens_in(remark)
        self._pictures += sum(bool(result.picture) for result in results)
        if self._warned or not self._extend(turn, results, remark):
            self._open(self._recap(turn, results, remark))
        self._write_down(turn, results, remark)

    def _extend(self, turn: Turn, results: Sequence[Result], remark: str) -> bool:
        """False if the turn has no room even with its results cut short."""
        spare = self._budget - self._size - tokens_in(WARNING)
        shown = _fitted(results, spare - self._beside_text(results))
        cost = self._beside_text(shown) + sum(tokens_in(result.text) for result in shown)
        if cost > spare or self._pictures > _MOST_PICTURES:
            return False
        self._size += cost
        self._warned = spare - cost < self._room // 4 or self._pictures > _MOST_PICTURES * 3 // 4
        told = f"{remark}\n\n{WARNING}".strip() if self._warned else remark
        self.items += self._vendor.following(turn, shown, told)
        return True

    def _beside_text(self, results: Sequence[Result]) -> int:
        states = "".join(json.dumps(result.state) for result in results if result.state)
        return tokens_in(states) + sum(_FRAMING + self._picture_tokens * bool(it.picture) for it in results)

    def _write_down(self, turn: Turn, results: Sequence[Result], remark: str) -> None:
        brief = [replace(result, text=_brief(result.text)) for result in results]
        self._log += _lines(turn, brief, _brief(remark))
        while sum(map(tokens_in, self._log)) > self._room // 8:
            self._log.popleft()

    def _recap(self, turn: Turn, results: Sequence[Result], remark: str) -> str:
        """The model has not seen the results of its last reply, so those are whole as far as they fit."""
        lines = _lines(turn, _fitted(results, self._room // 4), remark)
        latest = shortened("\n".join(lines), self._room // 3 * BYTES_PER_TOKEN, NO_ROOM)
        sections = {"Your notes": self.notes, "Your latest calls": "\n".join([*self._log, latest])}
        parts = (f"# {heading}\n{text or 'None.'}" for heading, text in sections.items())
        return "\n\n".join([self._goal, "You have begun this work. Go on from where you were.", *parts])


def tokens_in(text: str) -> int:
    return -(-len(text.encode()) // BYTES_PER_TOKEN)


def _fitted(results: Sequence[Result], tokens: int) -> list[Result]:
    """Long texts are cut, the last ones first, until all of them have so many tokens."""
    least = [tokens_in(shortened(result.text, _SHORT, NO_ROOM)) for result in results]
    spare, kept = max(0, tokens - sum(least)), []
    for result, own in zip(results, least, strict=True):
        text = shortened(result.text, (own + spare) * BYTES_PER_TOKEN, NO_ROOM)
        spare -= tokens_in(text) - own
        kept.append(replace(result, text=text))
    return kept


def _lines(turn: Turn, results: Sequence[Result], remark: str) -> list[str]:
    lines = [f"You said: {_brief(turn.reply.text)}"] if turn.reply.text and turn.items else []
    for call, result in zip(turn.calls, results, strict=True):
        arguments = _brief(json.dumps(call.arguments, ensure_ascii=False))
        outcome = result.text or ("A picture, which is gone." if result.picture else "Done.")
        lines.append(f"{_brief(call.name)}({arguments}) -> {outcome}")
    return [*lines, f"You were told: {remark}"] if remark else lines


def _brief(text: str) -> str:
    return shortened(" ".join(text.split()), _SHORT, "…")
