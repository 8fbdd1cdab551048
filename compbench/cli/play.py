import sys
from contextlib import closing
from typing import Annotated

import typer

from compbench.cli.options import Pack, Seed, mounted, seed_of
from compbench.cli.output import AsJson, inert, open_in_browser, print_json
from compbench.cli.view import show_until_stopped
from compbench.grading.explanation import explain
from compbench.grading.verdict import Verdict
from compbench.task.registry import get_task
from compbench.task.task import Task
from compbench.world.company import Company


def play(
    id: Annotated[str, typer.Argument(metavar="ID", help="A task id.")],
    seed: Seed = None,
    pack: Pack = None,
    oracle: Annotated[bool, typer.Option("--oracle", help="Watch the oracle do it, until Ctrl-C.")] = False,
    as_json: AsJson = False,
) -> None:
    """Do a task yourself in your own browser, and have the verdict explained.

    Example: compbench play l3.onboard.standard --seed 7
    """
    mounted(pack)
    task = get_task(id)
    (_watch if oracle else _attempt)(task, seed_of(task, seed), as_json)


def _attempt(task: Task, seed: int, as_json: bool) -> None:
    from compbench.env.episode import ServedEpisode  # these bring in FastAPI, which is slow to import
    from compbench.play.pages import published
    from compbench.play.person import attempt

    task.require_no_asking()
    with closing(ServedEpisode(task, seed)) as episode:
        site, verdict = attempt(episode)
        with published(site) as url:
            open_in_browser(url, "Do the task at", as_json)
            _print_verdict(verdict.result(), episode.instance.world.company, as_json)


def _watch(task: Task, seed: int, as_json: bool) -> None:
    from compbench.play.demonstration import demonstrate, slideshow

    shown = demonstrate(
        task.id, seed, lambda number, slide: print(f"{number:3}. {inert(slide.caption)}", file=sys.stderr)
    )
    _print_verdict(shown.verdict, shown.instance.world.company, as_json)
    show_until_stopped(slideshow(shown), "watch the oracle", as_json)


def _print_verdict(verdict: Verdict, company: Company, as_json: bool) -> None:
    if as_json:
        print_json(verdict.model_dump(mode="json"))
    else:
        print("", *map(inert, explain(verdict, company).lines()), sep="\n")
    sys.stdout.flush()
