"""An episode of tool mode as rows, each with the conversation that the LLM agent would have had."""

import json
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from compbench.agents import conversation as chat
from compbench.agents.conversation import Exchange
from compbench.agents.long_conversation import LongConversation, with_argument
from compbench.agents.memory import CUT
from compbench.agents.prompt import NO_ACTION
from compbench.env.tools.calls import declarations, split_call
from compbench.runs.folder import StoredEpisode
from compbench.task.move import Move
from compbench.task.registry import get_task
from compbench.train.export.browser_rows import words_in
from compbench.train.export.card import Card, Flaw
from compbench.train.export.selection import has_long_prompts
from compbench.train.export.trainers import Row, trl_columns, without_placeholders


class _Call(NamedTuple):
    opening: str
    history: list[Exchange]
    """What its prompt shows."""
    move: Move
    flaw: Flaw | None


def rows(episode: StoredEpisode, card: Card) -> Iterator[Row]:
    """A whole episode is the row of its last call."""
    goal, tools = episode.grading().goal, declarations(get_task(episode.job.task).domains)
    whole = card.per == "episode"
    if not has_long_prompts(episode):
        calls = _calls(episode, goal, tools, card)
    else:
        memory = LongConversation(goal, tools, card.view.form.budget)
        tools = memory.tools
        calls = _calls(episode, memory.shown()[0], tools, card) if whole else _long_calls(episode, memory)
    card.count_episode(episode.job)
    if whole:
        every = [(call, card.is_target(call.flaw)) for call in calls]
        calls = (call for call, _ in every[-1:])
    for opening, history, move, _ in calls if whole else (it for it in calls if card.is_target(it.flaw)):
        targets = [*((history[:n], each.move) for n, each in enumerate(history) if whole), (history, move)]
        sizes = [(chat.size_of(opening, tools, past), Exchange(target, "").size) for past, target in targets]
        card.count_row(sizes, sum(sizes[-1]))
        if card.format == "sharegpt":
            turns = sharegpt_turns(opening, history, move, card.think)
            functions = json.dumps([tool["function"] for tool in tools])
            yield {"system": chat.INSTRUCTIONS, "tools": functions, "conversations": turns}
        else:
            messages = [*chat.conversation(opening, history), chat.calling(move, len(history))]
            yield trl_columns(list(map(chat.for_template, messages)), card.per) | {"tools": json.dumps(tools)}


def _calls(episode: StoredEpisode, goal: str, tools: Sequence[Row], card: Card) -> Iterator[_Call]:
    """Every call of a whole episode is learnt, so one that drew an error is then left out of the history."""
    history = list[Exchange]()
    for step, following in pairwise(episode.each_step()):
        move = with_argument(Move(step.action or "", step.reasoning, step.notes))
        shown = chat.fitted(goal, tools, history, card.view.form.budget) if card.per == "step" else history[:]
        flaw: Flaw | None = "error" if following.last_action_error else None
        yield _Call(goal, shown, move, flaw or (None if card.view.is_own or shown == history else "pruned"))
        if card.per == "step" or not flaw:
            history.append(Exchange(move, following.result or ""))


def _long_calls(episode: StoredEpisode, memory: LongConversation) -> Iterator[_Call]:
    """Results are meant to go, so a call is no target only if it uses a word that went with them."""
    seen, declared = set[str](), words_in(json.dumps(memory.tools))
    for step, following in pairwise(episode.each_step()):
        move, result = Move(step.action or "", step.reasoning, step.notes), following.result or ""
        (opening, history), call = memory.shown(), with_argument(move)
        missing = (words_in(call.action.partition("(")[2]) - declared) & seen
        for text in (*(f"{each.move.action} {each.result}" for each in reversed(history)), opening):
            if missing:
                missing -= words_in(text)
        flaw: Flaw | None = "error" if following.last_action_error else None
        yield _Call(opening, history, call, flaw or ("pruned" if missing or CUT in memory.lasting else None))
        memory.add([Exchange(move, "" if move.action.startswith(NO_ACTION) else result)])
        seen |= words_in(result)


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
