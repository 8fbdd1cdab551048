"""An episode of tool mode as rows, each with the conversation that the LLM agent would have had."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

from compbench.agents.conversation import (
    INSTRUCTIONS,
    Exchange,
    calling,
    conversation,
    fitted,
    for_template,
    size_of,
)
from compbench.agents.prompt import BudgetTooSmall
from compbench.env.tools.calls import declarations, split_call
from compbench.errors import UsageError
from compbench.runs.stored import StoredEpisode
from compbench.task.move import Move
from compbench.train.export.lessons import Flaw, View
from compbench.train.export.rows import Format, Per, Row, Sizes
from compbench.train.export.trainers import without_placeholders


@dataclass(frozen=True)
class Call:
    goal: str
    history: Sequence[Exchange]
    move: Move
    flaw: Flaw | None

    def sizes(self, per: Per) -> Sizes:
        def of(history: Sequence[Exchange], move: Move) -> tuple[int, int]:
            return size_of(self.goal, history), Exchange(move, "").size

        earlier = [of(self.history[:n], each.move) for n, each in enumerate(self.history) if per == "episode"]
        return Sizes([*earlier, last := of(self.history, self.move)], row=sum(last))

    def row(self, format: Format, per: Per, think: bool = False) -> Row:
        """A whole episode is the row of its last call."""
        if format == "sharegpt":
            tools = json.dumps([tool["function"] for tool in declarations()])
            return {"system": INSTRUCTIONS, "tools": tools, "conversations": self._turns(think)}
        prompt = [for_template(message) for message in conversation(self.goal, self.history)]
        completion = [for_template(calling(self.move, len(self.history)))]
        said = (
            {"prompt": prompt, "completion": completion}
            if per == "step"
            else {"messages": prompt + completion}
        )
        return said | {"tools": json.dumps(declarations())}

    def _turns(self, think: bool) -> list[Row]:
        turns = [("human", self.goal)]
        for each in self.history:
            if each.is_lapse:  # as in the agent's conversation, it gets no turn
                turns[-1] = (turns[-1][0], f"{turns[-1][1]}\n\n{each.move.action}")
            else:
                turns += [("function_call", _function_call(each.move, think)), ("observation", each.result)]
        turns.append(("function_call", _function_call(self.move, think)))
        return [{"from": speaker, "value": without_placeholders(text)} for speaker, text in turns]


def _function_call(move: Move, think: bool) -> str:
    """Templates differ in their marks for thoughts and for calls, so only bare JSON suits them all."""
    name, arguments = split_call(move.action)
    thought = f"<think>\n{move.reasoning}\n</think>\n\n" if think and move.reasoning else ""
    # LLaMA-Factory looks for those marks before it parses, and writes the escapes out afterwards.
    return thought + json.dumps({"name": name, "arguments": arguments or {}}).replace("<", "\\u003c")


def calls(episode: StoredEpisode, view: View, per: Per) -> Iterator[Call]:
    """Every call of a whole episode is learnt, so one that drew an error is then left out of the history."""
    goal, history = episode.grading().goal, list[Exchange]()
    for step, following in pairwise(episode.steps()):
        move = Move(step.action or "", step.reasoning)
        try:
            shown = fitted(goal, history, view.form.budget) if per == "step" else history[:]
        except BudgetTooSmall as error:
            raise UsageError(f"{error} Raise --prompt-tokens.") from None
        flaw: Flaw | None = "error" if following.last_action_error else None
        yield Call(goal, shown, move, flaw or (None if view.is_own or shown == history else "pruned"))
        if per == "step" or not flaw:
            history.append(Exchange(move, following.result or ""))
