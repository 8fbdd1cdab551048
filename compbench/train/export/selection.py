"""Which episodes of a run are exported, and with what prompt."""

from dataclasses import dataclass

from compbench.agents.memory import MOST_STEPS, is_long
from compbench.agents.model import default_budget
from compbench.agents.prompt import Form, bid_in
from compbench.agents.screen import Screen
from compbench.env.browser import Observe
from compbench.errors import UsageError
from compbench.runs.folder import RunFolder, StoredEpisode
from compbench.runs.format import Job
from compbench.task.splits import is_for_training
from compbench.task.task import Mode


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
    if settings.browser == "own":  # its episodes are played again by bids, and anything can be seen then
        if observe == "screenshot":
            remedy = "Export with --observe text or full."
            raise UsageError(f"An own browser's steps get bids, which a screenshot does not show. {remedy}")
        return View(observe or "text", Form(budget or default_budget(compact), compact))
    if not observe:
        blind = settings.coordinates or settings.observe == "screenshot"
        observe = settings.observe if model else "screenshot" if blind else "text"
    if settings.observe not in ("full", observe):
        raise UsageError(f"{folder.path} was run with --observe {settings.observe}, and has nothing else.")
    # A model's reasoning and notes are in its own units, so its actions and pictures must be too.
    screen = Screen.of(model) if model and model.api == "chat" and observe != "text" else Screen()
    if model and (model.compact or not compact):
        is_own = observe == settings.observe and budget in (None, model.prompt_tokens)
        return View(
            observe, Form(budget or model.prompt_tokens, model.compact, screen), is_own, settings.mode
        )
    return View(observe, Form(budget or default_budget(compact), compact, screen), mode=settings.mode)


def has_long_prompts(episode: StoredEpisode) -> bool:
    return is_long(episode.job.task, episode.folder.manifest.settings.max_steps)


def require_short(folder: RunFolder) -> None:
    """A row for a whole episode grows with its steps."""
    for result in folder.results():
        if result.success and result.steps > MOST_STEPS:
            fault = f"{result.task} took {result.steps:,} steps, and a row holds {MOST_STEPS}."
            raise UsageError(f"{fault} Export with --per step.")


def exportable(folder: RunFolder, view: View, allow_test: bool) -> list[Job]:
    """The successful episodes, in the order of the run's plan, which mixes the families."""
    folder.mount_pack()
    passed, tests = set(), 0
    for result in folder.results():
        if not result.success:
            continue
        if view.observe == "screenshot" and any(map(bid_in, result.actions)):
            remedy = "Run the oracle with --coordinates, or export with --observe text or full."
            raise UsageError(f"{result.task} was played by bids, which a screenshot does not show. {remedy}")
        aims_by_bid = view.observe == "text" or (view.observe == "full" and view.form.compact)
        if aims_by_bid and not view.is_own and any(each.startswith("mouse_") for each in result.actions):
            fault = f"{result.task} was played by coordinates, which that prompt does not offer."
            raise UsageError(f"{fault} Export with --observe screenshot.")
        passed.add((result.task, result.seed, result.repeat))
        if not is_for_training(result.family, result.seed):
            tests, example = tests + 1, f"{result.task} on seed {result.seed}"
    if not passed:
        raise UsageError(f"{folder.path} has no successful episode to export.")
    if tests and not allow_test:
        remedy = "Run with --split train, or pass --allow-test."
        raise UsageError(f"{tests} episodes are kept for testing, such as {example}. {remedy}")
    return [job for job in folder.manifest.jobs if (job.task, job.seed, job.repeat) in passed]
