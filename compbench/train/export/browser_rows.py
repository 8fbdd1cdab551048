"""An episode in the browser as rows, each with the prompt that the LLM agent would have had."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from compbench.agents.long_prompt import LongPrompt
from compbench.agents.prompt import ShortPrompt, Turn, bid_in, completion
from compbench.runs.folder import StoredEpisode
from compbench.task.move import Move
from compbench.train.export.card import Card, Flaw
from compbench.train.export.selection import View, has_long_prompts
from compbench.train.export.trainers import Row, trl_columns, without_placeholders


class Example(NamedTuple):
    instructions: str
    request: str
    picture: bytes | None
    reply: str
    flaw: Flaw | None
    """Why the step is no training target. It is in the history of later steps all the same."""


def rows(episode: StoredEpisode, card: Card) -> Iterator[Row]:
    card.count_episode(episode.job)
    targets = (step for step in examples(episode, card.view) if card.is_target(step.flaw))
    for group in filter(None, [list(targets)] if card.per == "episode" else ([each] for each in targets)):
        system = len(group[0].instructions.encode())
        sizes = [(system + len(each.request.encode()), len(each.reply.encode())) for each in group]
        pictures = [each.picture for each in group if each.picture]
        card.count_row(sizes, sum(map(sum, sizes)) - system * (len(group) - 1), len(pictures))
        row = _sharegpt(group) if card.format == "sharegpt" else trl_columns(_messages(group), card.per)
        yield row | ({"images": pictures} if pictures else {})


def examples(episode: StoredEpisode, view: View) -> Iterator[Example]:
    goal, has_tree, has_picture = episode.grading().goal, view.observe != "screenshot", view.observe != "text"
    memory: LongPrompt | ShortPrompt = ShortPrompt(goal, has_picture, view.form)
    if long := has_long_prompts(episode):
        memory = LongPrompt(goal, has_tree, has_picture, view.form)
    passing, screen = set[str](), view.form.screen
    for step, following in pairwise(episode.each_step()):
        move = Move(step.action or "", step.reasoning, step.notes)
        tree = step.tree if has_tree else None
        picture = screen.picture(episode.screenshot(step.screenshot or "")) if has_picture else None
        instructions, request = memory.prompt(tree)
        flaw: Flaw | None = "slip" if step.slip else "error" if following.last_action_error else None
        if not (flaw or view.is_own):
            is_whole = memory.holds_its_notes(request) and _holds_sources(request, move, tree or "", passing)
            flaw = None if is_whole else "pruned"
        yield Example(instructions, request, picture, completion(screen.from_pixels(move)), flaw)
        memory.add(Turn.of(move, tree, following.last_action_error or following.reply))
        if long:
            passing |= words_in(move.notes)


def _holds_sources(request: str, move: Move, tree: str, passing: set[str]) -> bool:
    """A target whose source was cut from the prompt would teach the model to make things up.

    `passing` has the words of the notes that may have been dropped with their steps.
    """
    bid, shown = bid_in(move.action), re.sub(r"^\d+\. ", "", request, flags=re.MULTILINE)
    # The oracle's own wording is in lower case, so only names, codes and numbers count in a note.
    noted = {word for word in words_in(move.notes) if not word.islower()}
    used = noted | words_in(move.action.partition("(")[2]) - {bid}
    typed = words_in(" ".join(re.findall(r"""['"](.*)['"]""", move.action))) - {bid}
    needed = used & words_in(re.sub(r"url='[^']*'", "", tree)) | typed & passing
    return (not bid or f"[{bid}] " in request) and needed <= words_in(shown)


def words_in(text: str) -> set[str]:
    """Whole words and numbers, less a tree's bids, its escapes for line breaks and thousands' commas."""
    text = re.sub(r"(?<=\d),(?=\d{3}\b)", "", text)
    return set(re.findall(r"\w+", re.sub(r"\[\w+\] |\\n", " ", text)))


def _sharegpt(steps: Sequence[Example]) -> Row:
    turns = []
    for step in steps:
        request, reply = without_placeholders(step.request), without_placeholders(step.reply)
        turns.append({"from": "human", "value": request + "<image>" * bool(step.picture)})
        turns.append({"from": "gpt", "value": reply})
    return {"system": steps[0].instructions, "conversations": turns}


def _messages(steps: Sequence[Example]) -> list[Row]:
    """A column has one type, so with pictures every message is a list of parts."""
    said = [("system", steps[0].instructions)]
    for step in steps:
        said += [("user", step.request), ("assistant", step.reply)]
    if not steps[0].picture:
        return [{"role": role, "content": text} for role, text in said]
    return [
        {"role": role, "content": [{"type": "text", "text": text}, *[{"type": "image"}] * (role == "user")]}
        for role, text in said
    ]
