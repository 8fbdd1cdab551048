"""One episode: the model is asked, its calls are made, and it is asked again."""

import json
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import NoReturn

from compbench.agents import conversation
from compbench.agents.between_steps import FREE_LOOKS, TOO_MANY_LOOKS
from compbench.agents.client import refuse_a_second_rejection
from compbench.agents.memory import shortened
from compbench.agents.model import Model
from compbench.agents.parsing import moves_in
from compbench.agents.screen import Screen
from compbench.agents.steps import Act, Observation
from compbench.agents.usage import Usage
from compbench.agents.vendors.desktop import Desktop
from compbench.agents.vendors.functions import KEEP_NOTES, SEND_MESSAGE, Function
from compbench.agents.vendors.history import History, tokens_in
from compbench.agents.vendors.interfaces import INTERFACES, modules_of
from compbench.agents.vendors.seat import Seat
from compbench.agents.vendors.turns import Call, Prompt, Result, Toolset, Turn, Vendor
from compbench.env.actions import ActionError
from compbench.env.tools.calls import spell_call
from compbench.errors import ContextOverflow
from compbench.task.instance import Assignment
from compbench.task.task import Mode

TOOLSET_TOKENS = 7000
"""Set aside for a vendor's own tool, which only its server can count."""

_IN_THE_BROWSER = f"""\
You work in a company's web application, which is open in a browser. {{advice}}
Your steps are limited. Each action is one, and so is each press of a key. Looking is free, for up to \
{FREE_LOOKS} calls in a row. Text with no call goes to the person who made the request."""
_MEMORY = "When this conversation grows long it starts afresh, with your notes. You are warned first."
_OVERFLOWED = "The reply filled the model's context. Lower --prompt-tokens or --reply-tokens."
_SKIPPED = Result("Not made, as an earlier call of this reply failed.", failed=True)


def play(
    model: Model,
    mode: Mode,
    spend: Callable[[Usage], None],
    _: Assignment,
    observation: Observation,
    step: Act,
) -> None:
    """`spend` is told what the model used after its last step, if the episode ends before another."""
    interface, seat = INTERFACES[model.api], Seat(observation, step, Screen.of(model))
    vendor, actions = modules_of(interface)
    toolset = actions.toolset(Desktop(seat)) if mode == "browser" else None
    try:
        Agent(model, vendor, seat, toolset, interface.functions).play()
    finally:
        if seat.unstored:
            spend(seat.unstored)


class Agent:
    """With no toolset it plays in tool mode, where every function but one is the environment's."""

    def __init__(
        self, model: Model, vendor: Vendor, seat: Seat, toolset: Toolset | None, functions: Sequence[Function]
    ) -> None:
        self._model, self._vendor, self._seat, self._toolset = model, vendor, seat, toolset
        self._functions = {function.name: function for function in functions}
        given = [tool["function"] for tool in seat.observation.get("tools", ())]
        declared = [*given, *(function.declaration for function in (*functions, KEEP_NOTES))]
        usual = _IN_THE_BROWSER.format(advice=toolset.advice) if toolset else conversation.INSTRUCTIONS
        self._prompt = Prompt(f"{usual}\n{_MEMORY}", declared, toolset.declaration if toolset else None, [])
        fixed = tokens_in(self._prompt.instructions + json.dumps(declared)) + TOOLSET_TOKENS * bool(toolset)
        self._history = History(vendor, seat.observation["goal"], model, fixed)

    def play(self) -> NoReturn:
        turn = None
        while True:
            turn = self._ask_after(turn)
            self._seat.hear(turn)
            if turn.overflowed:
                raise ContextOverflow(_OVERFLOWED)
            results, remarks = self._make(turn.calls)
            if turn.reply.defect or not turn.calls:
                remarks.append(self._without_a_call(turn))
            self._history.add(turn, results, "\n".join(dict.fromkeys(remarks)))

    def _ask_after(self, last: Turn | None) -> Turn:
        prompt = replace(self._prompt, history=self._history.items)
        turn = self._vendor.ask(self._model, prompt, proven=last is not None)
        refuse_a_second_rejection(self._model, last.reply if last else None, turn.reply)
        return turn

    def _make(self, calls: Sequence[Call]) -> tuple[list[Result], list[str]]:
        """In the browser a reply's calls are a sequence, which ends at the first that fails."""
        results, remarks, halted = [], [], False
        for call in calls:
            if halted and call.name != KEEP_NOTES.name:
                results.append(self._toolset.skip() if self._toolset and call.toolset else _SKIPPED)
                continue
            before = self._seat.steps
            results.append(result := self._result_of(call))
            if self._seat.steps == before and result.failed:
                self._seat.waste(f"{call.name}: {result.text}")
            elif self._seat.steps == before and not self._seat.look():
                remarks.append(TOO_MANY_LOOKS)
            halted = halted or (result.failed and self._toolset is not None)
        return results, remarks

    def _result_of(self, call: Call) -> Result:
        try:
            if call.toolset and self._toolset:
                return self._toolset.perform(call)
            if call.name == KEEP_NOTES.name:
                return self._keep(_text_in(call, KEEP_NOTES))
            if not self._toolset:
                return self._call_tool(spell_call(call.name, call.arguments))
            if not (function := self._functions.get(call.name)):
                raise ActionError(f"There is no such function. There are {', '.join(self._functions)}.")
            return Result(self._seat.act(function.name, _text_in(call, function)) or "Done.")
        except ActionError as error:
            return Result(str(error), failed=True)

    def _keep(self, notes: str) -> Result:
        limit = self._history.notes_limit
        self._history.notes = shortened(notes, limit, "…")
        self._seat.keep(notes)
        return Result(
            "Kept." if self._history.notes == notes else f"Only the first {limit:,} bytes are kept."
        )

    def _call_tool(self, action: str) -> Result:
        self._seat.take(action)
        return Result(self._seat.observation["result"], bool(self._seat.observation["last_action_error"]))

    def _without_a_call(self, turn: Turn) -> str:
        """Text is a message, as it is for the chat agent. A reply of no use costs a step, and is told why."""
        reply = turn.reply
        if reply.defect or not reply.text:
            self._seat.take(notice := moves_in(replace(reply, text=""))[0].action)
            return notice
        if not self._toolset:
            return self._call_tool(moves_in(reply)[0].action).text
        return self._result_of(Call("", SEND_MESSAGE.name, {SEND_MESSAGE.parameter: reply.text})).text


def _text_in(call: Call, function: Function) -> str:
    text = call.arguments.get(function.parameter) if isinstance(call.arguments, dict) else None
    if not isinstance(text, str):
        raise ActionError(f"{function.name} takes one string, {function.parameter}.")
    return text
