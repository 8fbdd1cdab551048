"""Options that several commands share, and their checks."""

import os
from datetime import datetime
from pathlib import Path
from typing import Annotated
from urllib.parse import urlsplit

from typer import Argument, Option

from compbench.agents.keys import KEY, QUERY_OF
from compbench.cli.output import notify
from compbench.errors import UsageError
from compbench.runs.selection import mount_pack
from compbench.task.packs.format import Packed
from compbench.task.registry import get_task
from compbench.task.splits import TRAIN_SEEDS
from compbench.task.task import Task

YEAR = 365 * 24 * 3600
"""The most seconds that an option takes."""

TaskId = Annotated[str, Argument(metavar="ID", help="A task id.")]
Pack = Annotated[Path | None, Option(help="A folder that `compbench factory build` wrote, or frontier.")]
Seed = Annotated[
    int | None,
    Option(min=0, max=TRAIN_SEEDS[-1], help="Which instance. By default 0, or a packed task's own."),
]
Dialogue = Annotated[bool, Option("--dialogue", help="Leave a fact out of the request, to be asked for.")]
Name = Annotated[str, Option(help="What the agent is called in the run folder and in reports.")]
Workers = Annotated[int | None, Option(min=1, help="Processes. By default one a core, up to 4.")]
Compact = Annotated[bool, Option("--compact", help="The short prompt, for small models.")]
PromptTokens = Annotated[
    int | None,
    Option(min=1, help="The most in a prompt. By default 32,000, or 4,000 if it is compact."),
]


def new_folder(kind: str) -> Path:
    """The default of `--out`. Commands that start in the same second get one each."""
    return Path("runs", f"{kind}-{datetime.now():%Y%m%d-%H%M%S}-{os.getpid()}")


def mounted(pack: Path | None) -> list[Packed]:
    return mount_pack(pack, notify) if pack else []


def chosen_instance(id: str, seed: int | None, pack: Path | None) -> tuple[Task, int]:
    mounted(pack)
    (task := get_task(id)).require_seed(seed)
    return task, task.first_seed if seed is None else seed


def checked_url(url: str, flag: str = "--base-url", key: str = KEY) -> str:
    """The address to store. Its query, but for Azure's api-version, goes to the environment as a secret."""
    try:
        parts = urlsplit(url)
        plain = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        plain = False
    if not plain or "@" in parts.netloc:
        raise UsageError(f"{flag} is like http://127.0.0.1:8080/v1. It is stored, so a key goes in {key}.")
    pairs = list(filter(None, parts.query.split("&")))
    versions = [pair for pair in pairs if pair.startswith("api-version=")]
    os.environ[QUERY_OF[key]] = "&".join(pair for pair in pairs if pair not in versions)
    path = parts.path.rstrip("/").removesuffix("/chat/completions")
    return parts._replace(path=path, query="&".join(versions), fragment="").geturl()
