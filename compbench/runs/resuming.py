"""Taking a folder for a run: a new one, or one in which the same run was begun."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from compbench.agents.prices import Prices
from compbench.errors import UsageError
from compbench.runs.files import LOCK, held, replace_file, writing
from compbench.runs.folder import DISCARDED, MANIFEST, RESULTS, RunFolder
from compbench.runs.format import Job, Manifest, Result
from compbench.runs.regrade import GRADER
from compbench.runs.results import at_prices
from compbench.task.packs.format import FILE as PACK
from compbench.task.packs.format import Header, lines, read_pack
from compbench.task.registry import packed


@contextmanager
def claim(path: Path, manifest: Manifest) -> Iterator[tuple[RunFolder, list[Job]]]:
    """The folder, which no other runner can have meanwhile, and the episodes that it has no verdict for."""
    require_usable(path)
    with held(path):
        with writing(path):
            folder = _take_over(path, manifest)
            left = forget_unfinished(folder)
            _keep_pack(folder, begun=len(left) < len(folder.manifest.jobs))
        yield folder, left


def require_usable(path: Path) -> None:
    """It is checked before locking, to leave no lock in another program's folder."""
    with writing(path):
        path.mkdir(parents=True, exist_ok=True)
        if (present := {file.name for file in path.iterdir()}) and not present & {LOCK, MANIFEST}:
            raise UsageError(f"{path} is not empty, and holds no run. Give --out a new folder.")
        if MANIFEST in present and GRADER in RunFolder.open(path).manifest.versions:
            remedy = "Give --out the original run, or a new folder."
            raise UsageError(f"{path} is a regraded copy, which takes no more episodes. {remedy}")
        if MANIFEST not in present and RESULTS in present and (path / RESULTS).stat().st_size:
            remedy = "Put it back, or give --out a new folder."
            raise UsageError(f"{path} has results but no {MANIFEST}. {remedy}")


def forget_unfinished(folder: RunFolder) -> list[Job]:
    """Gives the episodes that have no verdict. Their files and rows go, even a row that was cut short."""
    folder.keep(kept := _with_a_verdict(folder))
    done = {result.job for result in kept}
    left = [job for job in folder.manifest.jobs if job not in done]
    for files in filter(Path.exists, map(folder.episode, left)):
        shutil.rmtree(files)
    return left


def _with_a_verdict(folder: RunFolder) -> list[Result]:
    return [result for result in folder.results() if result.status != "error"]


def _keep_pack(folder: RunFolder, begun: bool) -> None:
    """The run holds its packed tasks, so that it can be exported and replayed by itself."""
    tasks = {task.id: task for job in folder.manifest.jobs for task in packed(job.task)}
    if not tasks:
        (folder.path / PACK).unlink(missing_ok=True)
    elif not (begun and (folder.path / PACK).exists()):
        header = Header(benchmark_version=folder.manifest.benchmark_version)
        replace_file(folder.path / PACK, lines(header, tasks.values()))
    elif {task.id: task for task in read_pack(folder.path)[1]} != tasks:
        raise UsageError(f"{folder.path} was begun with another edit of the pack. Give --out a new folder.")


def _take_over(path: Path, manifest: Manifest) -> RunFolder:
    if not (path / MANIFEST).exists():
        return RunFolder.begin(path, manifest)
    folder = RunFolder.open(path)
    folder.require_agent("resumed")
    if difference := _difference(folder.manifest, manifest):
        if _with_a_verdict(folder):
            remedy = "Repeat its command, or give --out a new folder."
            raise UsageError(f"{path} holds a run with {difference}. {remedy}")
        return RunFolder.begin(path, manifest)  # it has nothing to lose, as after a misspelt model
    if prices := manifest.settings.prices:
        reprice(folder, prices)
    if folder.manifest.settings != manifest.settings:
        return RunFolder.describe(path, folder.manifest.model_copy(update={"settings": manifest.settings}))
    return folder


def reprice(folder: RunFolder, prices: Prices) -> None:
    """Prices decide no score, so they may be added or corrected. All of a run is at the same ones."""
    for name, rows in ((RESULTS, folder.results()), (DISCARDED, folder.discarded())):
        if text := "".join(f"{at_prices(row, prices).model_dump_json()}\n" for row in rows):
            replace_file(folder.path / name, text.encode())


def _difference(stored: Manifest, wanted: Manifest) -> str:
    if stored.settings.prices and not wanted.settings.prices:
        return f"--prices {stored.settings.prices}"
    before, now = (_flattened(manifest) for manifest in (stored, wanted))
    for name in before | now:
        if before.get(name) != now.get(name):
            return f"{name} {before.get(name)}, not {now.get(name)}"
    return "" if set(stored.jobs) == set(wanted.jobs) else "other tasks, seeds or repeats"


def _flattened(manifest: Manifest) -> dict[str, object]:
    settings = manifest.settings.model_dump(exclude={"prices", "max_cost"})
    for part in ("model", "requester"):
        model = settings.pop(part) or {}
        model.pop("timeout", None)  # a slow server calls for a longer one, and it decides no score
        settings |= {f"{part} {name}": value for name, value in model.items()}
    return {"benchmark version": manifest.benchmark_version, "agent": manifest.agent, **settings}
