"""The episodes of a run, with the trees and bids that rows are made of."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

from compbench.runs.folder import RunFolder, StoredEpisode
from compbench.runs.format import Job, Trace
from compbench.runs.transcription import transcribe
from compbench.train.export.card import Card


def episodes(run: RunFolder, jobs: Iterable[Job], card: Card) -> Iterator[StoredEpisode]:
    """One that was played in an own browser is played again, and can be read until the next is asked for."""
    for job in jobs:
        if run.manifest.settings.browser != "own":
            yield StoredEpisode(run, job)
        elif isinstance(trace := transcribe(StoredEpisode(run, job), card.view.observe), Trace):
            with TemporaryDirectory(prefix="compbench-") as place:
                (folder := RunFolder(Path(place), run.manifest)).add(trace)
                yield StoredEpisode(folder, job)
        else:
            card.unrepeated_episodes += 1
