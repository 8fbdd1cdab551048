"""Building a dataset from runs. A checkpoint holds each finished episode, so a stopped build goes on."""

from collections.abc import Iterator, Sequence
from concurrent.futures import as_completed
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from pydantic import BaseModel

from compbench.errors import UsageError
from compbench.judge.checkpoint import Checkpoint
from compbench.judge.counterfactuals import Unusable
from compbench.judge.dataset import Dataset, Example
from compbench.judge.examples import examples_of, require_usable
from compbench.runs.files import LOCK, held, writing
from compbench.runs.folder import RunFolder
from compbench.runs.format import Result
from compbench.runs.workers import local_count, process_pool

_CHECKPOINT = "episodes.jsonl"


class EpisodeExamples(BaseModel, frozen=True):
    """What one episode gave."""

    task: str
    seed: int
    coordinates: bool
    examples: tuple[Example, ...] = ()
    left_out: str = ""


@dataclass(frozen=True)
class Build:
    out: Path
    checkpoint: Checkpoint[EpisodeExamples]
    waiting: Sequence[tuple[RunFolder, Result]]
    left_out: Sequence[str]
    faults: list[str] = field(default_factory=list)

    def play(self, workers: int | None) -> Iterator[None]:
        """An episode in which the harness fails is not stored, so the next build tries it again."""
        with process_pool(local_count(workers, len(self.waiting))) as pool:
            futures = [pool.schedule(_play_episode, [*episode, self.out]) for episode in self.waiting]
            for future in as_completed(futures):
                if (fault := future.exception()) and not isinstance(fault, UsageError):
                    self.faults.append(f"the harness failed in it ({fault!r:.200}). Repeat the command")
                else:
                    self.checkpoint.add(future.result())
                yield

    def finish(self) -> Dataset:
        latest = {(each.seed, each.task): each for each in self.checkpoint.entries}
        examples = [example for key in sorted(latest) for example in latest[key].examples]
        reasons = [*self.left_out, *self.faults, *(it.left_out for it in latest.values() if it.left_out)]
        if not examples:
            why = max(reasons, key=reasons.count, default="there is none")
            raise UsageError(f"No episode gives examples, as {why}. Try a run of --task 'l1.order.*'.")
        with writing(self.out):
            return Dataset.write(self.out, examples, reasons)


@contextmanager
def building(runs: Sequence[RunFolder], out: Path) -> Iterator[Build]:
    episodes, left_out = _chosen(runs)
    with writing(out):
        out.mkdir(parents=True, exist_ok=True)
        if {file.name for file in out.iterdir()} - {LOCK} and not (out / _CHECKPOINT).exists():
            raise UsageError(f"{out} is not empty, and holds no dataset. Give --out a new folder.")
    with held(out):
        checkpoint = Checkpoint(out / _CHECKPOINT, EpisodeExamples)
        for each in checkpoint.entries:
            run, _ = episodes.get((each.task, each.seed), (None, None))
            if run and (each.examples or each.coordinates >= run.manifest.settings.coordinates):
                del episodes[each.task, each.seed]
        yield Build(out, checkpoint, list(episodes.values()), left_out)


def _chosen(runs: Sequence[RunFolder]) -> tuple[dict[tuple[str, int], tuple[RunFolder, Result]], list[str]]:
    """Of two runs with the same instance, one with coordinates is taken, as it shows more."""
    episodes, left_out = dict[tuple[str, int], tuple[RunFolder, Result]](), []
    for run in sorted(runs, key=lambda run: not run.manifest.settings.coordinates):
        settings = run.manifest.settings
        if run.manifest.agent != "oracle" or settings.observe != "full" or settings.dialogue:
            raise UsageError(
                f"{run.path} is not a run of --agent oracle with --observe full and no --dialogue. "
                "Only there is the first wrong step known."
            )
        # The plan, which may be long, would otherwise be sent along with each episode.
        light = RunFolder(run.path, run.manifest.model_copy(update={"jobs": ()}))
        for result in run.results():
            try:
                require_usable(result)
                episodes.setdefault((result.task, result.seed), (light, result))
            except Unusable as reason:
                left_out.append(str(reason))
    return episodes, left_out


def _play_episode(run: RunFolder, result: Result, out: Path) -> EpisodeExamples:
    coordinates = run.manifest.settings.coordinates
    of = partial(EpisodeExamples, task=result.task, seed=result.seed, coordinates=coordinates)
    try:
        return of(examples=tuple(examples_of(run, result, out)))
    except Unusable as reason:
        return of(left_out=str(reason))
