"""Building a dataset from runs. A journal holds each finished episode, so a stopped build goes on."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from pydantic import BaseModel

from compbench.errors import UsageError
from compbench.judge.dataset import Dataset, Example
from compbench.judge.journal import Journal
from compbench.judge.quartets import quartet, vet
from compbench.judge.twins import Unfit
from compbench.runs.folder import LOCK, RunFolder, held, writing
from compbench.runs.format import Result
from compbench.runs.workers import local_count, process_pool

_JOURNAL = "episodes.jsonl"


class Yield(BaseModel, frozen=True):
    """What one episode gave."""

    task: str
    seed: int
    examples: tuple[Example, ...] = ()
    left_out: str = ""


@dataclass(frozen=True)
class Build:
    out: Path
    journal: Journal[Yield]
    waiting: Sequence[tuple[RunFolder, Result]]
    left_out: Sequence[str]

    def play(self, workers: int | None) -> Iterator[Yield]:
        with process_pool(local_count(workers, len(self.waiting))) as pool:
            futures = [pool.schedule(_yield_of, [*episode, self.out]) for episode in self.waiting]
            for future in futures:
                yield self.journal.add(future.result())

    def finish(self) -> Dataset:
        yields = sorted(self.journal.entries, key=lambda each: (each.seed, each.task))
        examples = [example for each in yields for example in each.examples]
        reasons = [*self.left_out, *(each.left_out for each in yields if each.left_out)]
        if not examples:
            why = max(reasons, key=reasons.count, default="there is none")
            raise UsageError(f"No episode gives examples, as {why}. Try a run of --task 'l1.order.*'.")
        return Dataset.write(self.out, examples, reasons)


@contextmanager
def building(runs: Sequence[RunFolder], out: Path) -> Iterator[Build]:
    episodes, left_out = _chosen(runs)
    with writing(out):
        out.mkdir(parents=True, exist_ok=True)
        if {file.name for file in out.iterdir()} - {LOCK} and not (out / _JOURNAL).exists():
            raise UsageError(f"{out} is not empty, and holds no dataset. Give --out a new folder.")
    with held(out), writing(out):
        journal = Journal(out / _JOURNAL, Yield)
        done = {(each.task, each.seed) for each in journal.entries}
        yield Build(out, journal, [each for key, each in episodes.items() if key not in done], left_out)


def _chosen(runs: Sequence[RunFolder]) -> tuple[dict[tuple[str, int], tuple[RunFolder, Result]], list[str]]:
    episodes, left_out = dict[tuple[str, int], tuple[RunFolder, Result]](), []
    for run in runs:
        settings = run.manifest.settings
        if run.manifest.agent != "oracle" or settings.observe != "full" or settings.dialogue:
            raise UsageError(
                f"{run.path} is not a run of --agent oracle with --observe full and no --dialogue. "
                "Only there is the first wrong step certain."
            )
        # The plan, which may be long, would otherwise be sent along with each episode.
        light = RunFolder(run.path, run.manifest.model_copy(update={"jobs": ()}))
        for result in run.results():
            try:
                vet(result)
            except Unfit as reason:
                left_out.append(str(reason))
            else:
                episodes.setdefault((result.task, result.seed), (light, result))
    return episodes, left_out


def _yield_of(run: RunFolder, result: Result, out: Path) -> Yield:
    try:
        return Yield(task=result.task, seed=result.seed, examples=tuple(quartet(run, result, out)))
    except Unfit as reason:
        return Yield(task=result.task, seed=result.seed, left_out=str(reason))
