"""An episode of tool mode as rows, each with the conversation that the LLM agent would have had."""

import json
from collections.abc import Iterator, Sequence
from itertools import pairwise

from compbench.agents import conversation as chat
from compbench.agents.conversation import Exchange
from compbench.env.tools.calls import declarations, split_call
from compbench.runs.folder import StoredEpisode
from compbench.task.move import Move
from compbench.task.registry import get_task
from compbench.train.export.card import Card, Flaw
from compbench.train.export.trainers import Row, trl_columns, without_placeholders

_Call = tuple[list[Exchange], Move, Flaw | None]
"""The history that its prompt shows, the call, and why it is no training target."""


def rows(episode: StoredEpisode, card: Card) -> Iterator[Row]:
    """A whole episode is the row of its last call."""
    goal, tools = episode.grading().goal, declarations(get_task(episode.job.task).domains)
    calls, whole = list(_calls(episode, goal, tools, card)), card.per == "episode"
    card.count_episode(episode.job, (flaw for *_, flaw in calls))
    for history, move, _ in calls[-1:] if whole else (call for call in calls if not call[-1]):
        targets = [*((history[:n], each.move) for n, each in enumerate(history) if whole), (history, move)]
        sizes = [(chat.size_of(goal, tools, past), Exchange(target, "").size) for past, target in targets]
        card.count_row(sizes, sum(sizes[-1]))
        if card.format == "sharegpt":
            turns, functions = sharegpt_turns(goal, history, move, card.think), [t["function"] for t in tools]
            yield {"system": chat.INSTRUCTIONS, "tools": json.dumps(functions), "conversations": turns}
        else:
            messages = [*chat.conversation(goal, history), chat.calling(move, len(history))]
            yield trl_columns(list(map(chat.for_template, messages)), card.per) | {"tools": json.dumps(tools)}


def _calls(episode: StoredEpisode, goal: str, tools: Sequence[Row], card: Card) -> Iterator[_Call]:
    """Every call of a whole episode is learnt, so one that drew an error is then left out of the history."""
    history = list[Exchange]()
    for step, following in pairwise(episode.steps()):
        move = Move(step.action or "", step.reasoning)
        shown = chat.fitted(goal, tools, history, card.view.form.budget) if card.per == "step" else history[:]
        flaw: Flaw | None = "error" if following.last_action_error else None
        yield shown, move, flaw or (None if card.view.is_own or shown == history else "pruned")
        if card.per == "step" or not flaw:
            history.append(Exchange(move, following.result or ""))


def sharegpt_turns(goal: str, history: Sequence[Exchange], move: Move, think: bool) -> list[Row]:
    turns = [("human", goal)]
    for each in history:
        if each.is_no_action:  # as in the agent's conversation, it gets no turn
            turns[-1] = (turns[-1][0], f"{turns[-1][1]}\n\n{each.move.action}")
        else:
            turns += [("function_call", _function_call(each.move, think)), ("observation", each.result)]
    turns.append(("function_call", _function_call(move, think)))
    return [{"from": speaker, "value": without_placeholders(text)} for speaker, text in turns]


def _function_call(move: Move, think: bool) -> str:
    """Templates differ in their marks for thoughts and for calls, so only bare JSON suits them all."""
    name, arguments = split_call(move.action)
    thought = f"<think>\n{move.reasoning}\n</think>\n\n" if think and move.reasoning else ""
    # LLaMA-Factory looks for those marks before it parses, and writes the escapes out afterwards.
    return thought + json.dumps({"name": name, "arguments": arguments or {}}).replace("<", "\\u003c")
