"""Finding the files from which an agent with a shell could learn a task's answer."""

import os
import re
import sys
from collections.abc import Iterator
from contextlib import suppress
from importlib.metadata import entry_points
from importlib.util import find_spec
from pathlib import Path

import compbench
from compbench.harnesses.harbor.format import REWARD, VERDICT
from compbench.harnesses.harbor.job_folder import LOCK
from compbench.runs.folder import MANIFEST, RESULTS
from compbench.task.packs.format import FILE as PACK

_WHOLE_FOLDERS = (
    {"authoring.py", "grading", "world"},  # the package, however it was installed or copied
    {MANIFEST, RESULTS},  # a run or a study
    {PACK},
    {"dataset.json", "dataset_info.json", "videos"},  # for judges, with the oracle's plays
    {"task.toml", "solution"},  # a task for Harbor
    {REWARD, VERDICT},  # its sidecar's record
    {LOCK, "job.log"},  # Harbor's own folders, where the verifier has printed the verdict
    {LOCK, "trial.log"},
)
"""A folder that has all the names of one of these is hidden."""

_SIGNS_OF_A_CLONE = {"knowledge_base", "oracles", "tasks"}
_IN_A_CLONE = {
    *_SIGNS_OF_A_CLONE,
    *("compbench", "domains", "tests", "docs", "benchmarks", "build", "dist"),
    *(".hypothesis", ".mypy_cache", ".pytest_cache", ".ruff_cache"),  # they quote the source
}
_ANYWHERE = re.compile(r"\.git|compbench-.+\.(whl|tar\.gz|zip)")
_INSPECT_LOG = re.compile(r".+\.eval|\d{4}-\d\d-\d\dT\d\d[:-]\d\d[:-]\d\d.*\.(json|checkpoints)")
_BESIDE_INSPECT_LOGS = {".buffer", "logs.json", "listing.json"}
_EXPORT = re.compile(r"(.+\.(?:jsonl|parquet))(?:\.md|\.yaml|\.images)?")


def installed_answers() -> Iterator[Path]:
    """This compbench and each package that adds tasks or domains to it, wherever they are."""
    entries = (entry for group in ("tasks", "domains") for entry in entry_points(group=f"compbench.{group}"))
    for name in {"compbench", *(entry.module.partition(".")[0] for entry in entries)}:
        if spec := find_spec(name):
            yield from map(Path, filter(None, spec.submodule_search_locations or (spec.origin, spec.cached)))
    yield from answers_in(Path(compbench.__file__).parent.parent, depth=0)
    if sys.pycache_prefix:
        yield Path(sys.pycache_prefix)


def answers_in(folder: Path, depth: int = sys.maxsize) -> list[Path]:
    """Links are not followed: in the sandbox, one leads to a place that is searched itself, or to nothing."""
    entries = _entries(folder)
    names = {entry.name for entry in entries}
    if any(signs <= names for signs in _WHOLE_FOLDERS):
        return [folder]
    found = list[Path]()
    for entry in entries:
        if _is_answer(entry.name, names):
            found.append(folder / entry.name)
        elif entry.is_dir(follow_symlinks=False):
            found += _below(folder / entry.name, depth)
    return found


def _is_answer(name: str, neighbours: set[str]) -> bool:
    if name in _IN_A_CLONE and neighbours >= _SIGNS_OF_A_CLONE:
        return True
    if export := _EXPORT.fullmatch(name):
        return f"{export[1]}.md" in neighbours  # its card
    if name in _BESIDE_INSPECT_LOGS:
        return any(map(_INSPECT_LOG.fullmatch, neighbours))
    return bool(_ANYWHERE.fullmatch(name) or _INSPECT_LOG.fullmatch(name))


def _below(folder: Path, depth: int) -> list[Path]:
    """Installed packages are most of a project's files, so they are not gone through one by one."""
    if folder.name in ("lib", "lib64") and (libraries := list(folder.glob("python3*/*-packages"))):
        return [library / "compbench" for library in libraries]
    if not depth or folder.name == "node_modules":
        return []
    found = answers_in(folder, depth - 1)
    # A folder of nothing but runs goes whole, and with it any run that begins there during the episode.
    is_all = found and set(found) == {folder / entry.name for entry in _entries(folder)}
    return [folder] if is_all else found


def _entries(folder: Path) -> list[os.DirEntry[str]]:
    # The command could not list it either.
    with suppress(PermissionError, FileNotFoundError, NotADirectoryError), os.scandir(folder) as entries:
        return list(entries)
    return []
