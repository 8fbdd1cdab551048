"""Describing a run as it begins."""

import platform
import subprocess
from collections.abc import Sequence
from datetime import UTC, datetime
from importlib.metadata import version

from compbench.env.browser.install import find_browser
from compbench.errors import UsageError
from compbench.runs.format import PEOPLE, Job, Manifest, Settings
from compbench.task.version import BENCHMARK_VERSION

_PACKAGES = ("compbench", "browsergym-core", "gymnasium", "playwright")
_LONGEST_NAME = 100


def new_manifest(agent: str, settings: Settings, jobs: Sequence[Job]) -> Manifest:
    versions = {name: version(name) for name in _PACKAGES} | {"python": platform.python_version()}
    if (settings.mode, settings.browser) == ("browser", "server"):
        shown = subprocess.run([find_browser(), "--version"], capture_output=True, text=True).stdout
        versions["browser"] = shown.strip()
    return Manifest(
        benchmark_version=BENCHMARK_VERSION,
        agent=agent,
        settings=settings,
        jobs=tuple(jobs),
        open_plan=not jobs,
        started=datetime.now(UTC).isoformat(timespec="seconds"),
        versions=versions,
    )


def checked_name(agent: str) -> str:
    """The name that a user gives to an outside agent."""
    if agent in (PEOPLE, "oracle", "llm"):
        raise UsageError(f"{agent!r} is the name of one of compbench's own players. Choose another name.")
    if not (agent.strip() and agent.isprintable() and len(agent) <= _LONGEST_NAME):
        raise UsageError(f"An agent's name is one line of 1 to {_LONGEST_NAME} characters.")
    return agent
