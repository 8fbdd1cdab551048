import sys
import threading
import webbrowser
from contextlib import closing, suppress
from typing import Annotated

import typer

from compbench.cli.output import AsJson, print_json
from compbench.work.explanation import explain
from compbench.work.registry import get_task
from compbench.work.task import Task
from compbench.work.verdict import Verdict
from compbench.world.company import Company


def play(
    id: Annotated[str, typer.Argument(metavar="ID", help="A task id.")],
    seed: Annotated[int, typer.Option(help="Which instance of the task.")] = 0,
    oracle: Annotated[bool, typer.Option("--oracle", help="Watch the oracle do it, until Ctrl-C.")] = False,
    as_json: AsJson = False,
) -> None:
    """Do a task yourself in your own browser, and have the verdict explained.

    Example: compbench play l3.onboard.standard --seed 7
    """
    (_watch if oracle else _attempt)(get_task(id), seed, as_json)


def _attempt(task: Task, seed: int, as_json: bool) -> None:
    from compbench.env.episode import Episode  # these bring in FastAPI, which --help should not wait for
    from compbench.play.pages import published
    from compbench.play.person import attempt

    with closing(Episode(task, seed)) as episode:
        routes, verdict = attempt(episode)
        with published(routes) as url:
            _open(url, "Do the task at", as_json)
            _print_verdict(verdict.result(), episode.instance.world.company, as_json)


def _watch(task: Task, seed: int, as_json: bool) -> None:
    from compbench.play.demonstration import demonstrate, slideshow
    from compbench.play.pages import published

    shown = demonstrate(
        task.id, seed, lambda number, slide: print(f"{number:3}. {_inert(slide.caption)}", file=sys.stderr)
    )
    _print_verdict(shown.verdict, shown.instance.world.company, as_json)
    with suppress(KeyboardInterrupt), published(slideshow(shown)) as url:
        _open(url, "Until Ctrl-C, watch the oracle at", as_json)
        threading.Event().wait()


def _open(url: str, invitation: str, as_json: bool) -> None:
    print(invitation, url, file=sys.stderr if as_json else sys.stdout, flush=True)
    # Some browsers' commands return only when their window closes.
    threading.Thread(target=webbrowser.open, args=(url,), daemon=True).start()


def _print_verdict(verdict: Verdict, company: Company, as_json: bool) -> None:
    if as_json:
        print_json(verdict.model_dump(mode="json"))
    else:
        explanation = explain(verdict, company)
        print(f"\n{explanation.headline}. {explanation.summary}")
        for heading, sentences in explanation.sections:
            print(f"\n{heading}", *(f"  - {_inert(sentence)}" for sentence in sentences), sep="\n")
    sys.stdout.flush()


def _inert(text: str) -> str:
    """What was typed into a page must not steer the terminal."""
    return "".join(letter if letter.isprintable() else repr(letter)[1:-1] for letter in text)
