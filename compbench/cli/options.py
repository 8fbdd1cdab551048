"""Options that several commands share, and their checks."""

import os
import re
import sys
from pathlib import Path
from typing import Annotated
from urllib.parse import urlsplit

import typer

from compbench.agents.model import KEY, QUERY_OF
from compbench.errors import UsageError
from compbench.task.packs.format import FILE, Packed, read_pack
from compbench.task.registry import frontier, mount
from compbench.task.splits import TRAIN_SEEDS
from compbench.task.task import Task
from compbench.task.version import BENCHMARK_VERSION

Pack = Annotated[
    Path | None, typer.Option(help="A folder that `compbench factory build` wrote, or frontier.")
]
Seed = Annotated[
    int | None,
    typer.Option(min=0, max=TRAIN_SEEDS[-1], help="Which instance. By default 0, or a packed task's own."),
]
Dialogue = Annotated[
    bool, typer.Option("--dialogue", help="Leave a fact out of the request, to be asked for.")
]
Workers = Annotated[int | None, typer.Option(min=1, help="Processes. By default one a core, up to 4.")]
Compact = Annotated[bool, typer.Option("--compact", help="The short prompt, for small models.")]
PromptTokens = Annotated[
    int | None,
    typer.Option(min=1, help="The most in a prompt. By default 32,000, or 4,000 if it is compact."),
]


def mounted(pack: Path | None) -> list[Packed]:
    """The pack's tasks, which can be named by id from here on."""
    if pack is None:
        return []
    if str(pack) == "frontier" and not (pack / FILE).exists():
        return list(frontier().values())
    header, tasks = read_pack(pack)
    if header.benchmark_version < BENCHMARK_VERSION:
        print(
            f"{pack} was built on an older benchmark version. Check it with `compbench audit`.",
            file=sys.stderr,
        )
    mount(tasks)
    return tasks


def seed_of(task: Task, asked: int | None) -> int:
    task.require_seed(asked)
    return task.first_seed if asked is None else asked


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


def check_host(host: str) -> None:
    if not re.fullmatch(r"[\w.:%-]+", host, re.ASCII):
        raise UsageError(f"--host is a name or an address, such as 127.0.0.1, not {host!r}.")
