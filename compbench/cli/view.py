import threading
from contextlib import suppress
from pathlib import Path
from typing import Annotated

import typer

from compbench.cli.output import open_in_browser
from compbench.runs.folder import RunFolder


def view(runs: Annotated[list[Path], typer.Argument(metavar="DIR", help="One or more run folders.")]) -> None:
    """Browse runs in your own browser, and step through their episodes, until Ctrl-C.

    Example: compbench view runs/first runs/second
    """
    folders = [RunFolder.open(run) for run in runs]

    from compbench.play.pages import published  # these bring in FastAPI, which --help should not wait for
    from compbench.view.pages import viewer

    with suppress(KeyboardInterrupt), published(viewer(folders)) as url:
        open_in_browser(url, "Until Ctrl-C, browse the episodes at")
        threading.Event().wait()
