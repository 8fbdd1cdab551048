import threading
from contextlib import suppress
from pathlib import Path
from typing import Annotated

import typer
from starlette.types import ASGIApp

from compbench.cli.output import open_in_browser
from compbench.runs.folder import RunFolder


def view(runs: Annotated[list[Path], typer.Argument(metavar="DIR", help="One or more run folders.")]) -> None:
    """Browse runs in your own browser, and step through their episodes, until Ctrl-C.

    Example: compbench view runs/first runs/second
    """
    from compbench.view.pages import viewer  # brings in FastAPI, which --help should not wait for

    show_until_stopped(viewer([RunFolder.open(run) for run in runs]), "browse the episodes")


def show_until_stopped(site: ASGIApp, invitation: str, as_json: bool = False) -> None:
    from compbench.play.pages import published  # brings in uvicorn

    with suppress(KeyboardInterrupt), published(site) as url:
        open_in_browser(url, f"Until Ctrl-C, {invitation} at", as_json)
        threading.Event().wait()
