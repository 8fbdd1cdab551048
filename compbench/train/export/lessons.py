"""The steps of a run that are worth learning, each with the prompt that the LLM agent would have had."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Literal

from compbench.agents.model import default_budget
from compbench.agents.prompt import BudgetTooSmall, Form, Turn, bid_in, completion, notes_of, prompt
from compbench.env.browser import Observe
from compbench.errors import UsageError
from compbench.runs.folder import RunFolder
from compbench.runs.format import Job
from compbench.runs.stored import StoredEpisode
from compbench.task.move import Move
from compbench.task.splits import is_for_training
from compbench.task.task import Mode
from compbench.train.export.words import words_in

Flaw = Literal["slip", "error", "pruned"]


@dataclass(frozen=True)
class Lesson:
    instructions: str
    request: str
    picture: bytes | None
    reply: str
    flaw: Flaw | None
    """Why the step is no training target. It is in the history of later steps all the same."""


@dataclass(frozen=True)
class View:
    """What the learner is shown."""

    observe: Observe
    form: Form
    is_own: bool = False
    """Whether the player had just these prompts, which were then enough."""
    mode: Mode = "browser"


def view_of(folder: RunFolder, observe: Observe | None, compact: bool, budget: int | None) -> View:
    """What is not asked for is as the run's own player had it."""
    folder.require_agent("exported")
    settings, model = folder.manifest.settings, folder.manifest.settings.model
    if settings.mode == "tools" and (compact or observe not in (None, "text")):
        raise UsageError(f"{folder.path} was run with --mode tools. Leave out --observe and --compact.")
    if not observe:
        blind = settings.coordinates or settings.observe == "screenshot"
        observe = settings.observe if model else "screenshot" if blind else "text"
    if settings.observe not in ("full", observe):
        raise UsageError(f"{folder.path} was run with --observe {settings.observe}, and has nothing else.")
    if model and (model.compact or not compact):
        is_own = observe == settings.observe and budget in (None, model.prompt_tokens)
        return View(observe, Form(budget or model.prompt_tokens, model.compact), is_own, settings.mode)
    return View(observe, Form(budget or default_budget(compact), compact), mode=settings.mode)


def exportable(folder: RunFolder, view: View, allow_test: bool) -> list[Job]:
    """The successful episodes, in the order of the run's plan, which mixes the families."""
    folder.mount_pack()
    passed, tests = set(), 0
    for result in folder.results():
        if not result.success:
            continue
        if view.observe == "screenshot" and any(map(bid_in, result.actions)):
            raise UsageError(
                f"{result.task} was played by bids, which a screenshot does not show. "
                "Run the oracle with --coordinates, or export with --observe text or full."
            )
        aims_by_bid = view.observe == "text" or (view.observe == "full" and view.form.compact)
        if aims_by_bid and not view.is_own and any(each.startswith("mouse_") for each in result.actions):
            raise UsageError(
                f"{result.task} was played by coordinates, which that prompt does not offer. "
                "Export with --observe screenshot."
            )
        passed.add((result.task, result.seed, result.repeat))
        if not is_for_training(result.family, result.seed):
            tests, example = tests + 1, f"{result.task} on seed {result.seed}"
    if not passed:
        raise UsageError(f"{folder.path} has no successful episode to export.")
    if tests and not allow_test:
        raise UsageError(
            f"{tests} episodes are kept for testing, such as {example}. "
            "Run with --split train, or pass --allow-test."
        )
    return [job for job in folder.manifest.jobs if (job.task, job.seed, job.repeat) in passed]


def lessons(episode: StoredEpisode, view: View) -> Iterator[Lesson]:
    goal, history = episode.grading().goal, list[Turn]()
    for step, following in pairwise(episode.steps()):
        move = Move(step.action or "", step.reasoning, step.notes)
        tree = None if view.observe == "screenshot" else step.tree
        picture = None if view.observe == "text" else episode.screenshot(step.screenshot or "")
        try:
            instructions, request = prompt(goal, history, tree, bool(picture), view.form)
        except BudgetTooSmall as error:
            raise UsageError(f"{error} Raise --prompt-tokens.") from None
        flaw: Flaw | None = "slip" if step.slip else "error" if following.last_action_error else None
        if not (flaw or view.is_own or _holds_its_sources(request, move, tree or "", history)):
            flaw = "pruned"
        yield Lesson(instructions, request, picture, completion(move), flaw)
        history.append(Turn.of(move, tree, following.last_action_error or following.reply))


def _holds_its_sources(request: str, move: Move, tree: str, history: Sequence[Turn]) -> bool:
    """A target whose source was cut from the prompt would teach the model to make things up."""
    bid, shown = bid_in(move.action), re.sub(r"^\d+\. ", "", request, flags=re.MULTILINE)
    # The oracle's own wording is in lower case, so only names, codes and numbers count in a note.
    noted = {word for word in words_in(move.notes) if not word.islower()}
    used = noted | words_in(move.action.partition("(")[2]) - {bid}
    return (
        all(note in request for note in notes_of(history))
        and (not bid or f"[{bid}] " in request)
        and used & words_in(re.sub(r"url='[^']*'", "", tree)) <= words_in(shown)
    )
