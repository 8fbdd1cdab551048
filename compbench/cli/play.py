"""The commands that open a page in the user's own browser."""

import sys
import threading
import webbrowser
from contextlib import closing, suppress
from pathlib import Path
from typing import Annotated

from starlette.types import ASGIApp
from typer import Argument, Option

from compbench.cli.options import Pack, Seed, TaskId, chosen_instance
from compbench.cli.output import AsJson, inert, notify, print_json
from compbench.grading.explanation import explain
from compbench.grading.verdict import Verdict
from compbench.runs.folder import RunFolder
from compbench.task.task import Task
from compbench.world.company import Company


def play(
    id: TaskId,
    seed: Seed = None,
    pack: Pack = None,
    oracle: Annotated[bool, Option("--oracle", help="Watch the oracle do it, until Ctrl-C.")] = False,
    as_json: AsJson = False,
) -> None:
    """Do a task yourself in your own browser, and have the verdict explained.

    Example: compbench play l3.onboard.standard --seed 7
    """
    (_watch if oracle else _attempt)(*chosen_instance(id, seed, pack), as_json)


def _attempt(task: Task, seed: int, as_json: bool) -> None:
    from compbench.env.episode import ServedEpisode  # these bring in FastAPI, which is slow to import
    from compbench.play.pages import published
    from compbench.play.person import attempt

    task.require_no_asking()
    with closing(ServedEpisode(task, seed)) as episode:
        site, verdict = attempt(episode)
        with published(site) as url:
            _open_in_browser(url, "Do the task at", as_json)
            _print_verdict(verdict.result(), episode.instance.world.company, as_json)


def _watch(task: Task, seed: int, as_json: bool) -> None:
    from compbench.play.demonstration import demonstrate, slideshow

    shown = demonstrate(task.id, seed, lambda number, slide: notify(f"{number:3}. {inert(slide.caption)}"))
    _print_verdict(shown.verdict, shown.instance.world.company, as_json)
    _show_until_stopped(slideshow(shown), "watch the oracle", as_json)


def _print_verdict(verdict: Verdict, company: Company, as_json: bool) -> None:
    if as_json:
        print_json(verdict.model_dump(mode="json"))
    else:
        print("", *map(inert, explain(verdict, company).lines()), sep="\n")
    sys.stdout.flush()


def view(runs: Annotated[list[Path], Argument(metavar="DIR", help="One or more run folders.")]) -> None:
    """Browse runs in your own browser, and step through their episodes, until Ctrl-C.

    Example: compbench view runs/first runs/second
    """
    from compbench.view.pages import viewer  # brings in FastAPI, which --help should not wait for

    _show_until_stopped(viewer([RunFolder.open(run) for run in runs]), "browse the episodes")


def _show_until_stopped(site: ASGIApp, invitation: str, as_json: bool = False) -> None:
    from compbench.play.pages import published  # brings in uvicorn

    with suppress(KeyboardInterrupt), published(site) as url:
        _open_in_browser(url, f"Until Ctrl-C, {invitation} at", as_json)
        threading.Event().wait()


def _open_in_browser(url: str, invitation: str, as_json: bool) -> None:
    print(invitation, url, file=sys.stderr if as_json else sys.stdout, flush=True)
    # Some browsers' commands return only when their window closes.
    threading.Thread(target=webbrowser.open, args=(url,), daemon=True).start()
