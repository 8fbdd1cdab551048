"""Grading a stored run again, from each episode's expectation and outcome."""

import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from importlib.metadata import version
from pathlib import Path

from pydantic import BaseModel

from compbench.errors import UsageError
from compbench.grading.answers import is_ambiguous_date
from compbench.grading.ending import Ending
from compbench.grading.expectation import Obstacle
from compbench.grading.grader import grade
from compbench.grading.obstacle_reports import blames
from compbench.grading.verdict import Grading, Verdict
from compbench.runs.files import draft_of
from compbench.runs.folder import DISCARDED, RunFolder, StoredEpisode
from compbench.runs.format import Job, Result
from compbench.runs.results import verdict_columns
from compbench.task.packs.format import FILE as PACK
from compbench.task.version import BENCHMARK_VERSION

GRADER = "regraded_by_benchmark"
"""Among a regraded copy's `versions`, the benchmark version that gave its verdicts."""


class Revision(Job, frozen=True):
    """An episode whose verdict changed."""

    before: Verdict
    after: Verdict


class Regrading(BaseModel, frozen=True):
    regraded: int
    skipped: int
    """Episodes that left nothing to grade."""
    changed: tuple[Revision, ...]


def regrade(folder: RunFolder, results: Iterable[Result], into: RunFolder | None = None) -> Regrading:
    """Grade these episodes of the folder again. If there is another folder, store them there as well."""
    regraded, skipped, changed = 0, 0, []
    for result in results:
        episode = StoredEpisode(folder, result)
        if result.status == "error" or (result.status == "timeout" and not episode.has_files()):
            skipped += 1
            if into:
                into.add(result)
            continue
        regraded += 1
        old = episode.grading()
        unasked = folder.manifest.benchmark_version == 1 and _needed_a_question(old)
        verdict = old.verdict if unasked else grade(old.expectation, old.outcome)
        if verdict != old.verdict:
            changed.append(Revision(**dict(result.job), before=old.verdict, after=verdict))
        if into:
            row = result.model_copy(update=verdict_columns(verdict))
            into.add(episode.trace(row, old.model_copy(update={"verdict": verdict})))
    return Regrading(regraded=regraded, skipped=skipped, changed=tuple(changed))


def _needed_a_question(grading: Grading) -> bool:
    """Version 1 never asked which was meant, so nobody knows what this player would have replied."""
    match grading.outcome.ending, grading.expectation.requirements:
        case Ending(kind="infeasible", text=report), [Obstacle() as obstacle]:
            return not blames(obstacle, report)
        case Ending(kind="answer", text=answer), _:
            return is_ambiguous_date(answer)
    return False


@contextmanager
def successor(folder: RunFolder, out: Path) -> Iterator[RunFolder]:
    """A folder for the new verdicts, which appears at `out` whole or not at all."""
    # The instances are the old ones, so the benchmark version stays, and the grader's is recorded apart.
    grader = {GRADER: str(BENCHMARK_VERSION), "regraded_by_compbench": version("compbench")}
    manifest = folder.manifest.model_copy(update={"versions": folder.manifest.versions | grader})
    if out.resolve().is_relative_to(folder.path.resolve()):
        raise UsageError(f"{out} would alter the run itself. Give --out a folder outside {folder.path}.")
    with draft_of(out) as draft:
        new = RunFolder.create(draft, manifest)
        for name in (PACK, DISCARDED):
            if (folder.path / name).exists():
                shutil.copy(folder.path / name, draft)
        yield new
