"""The container beside the agent's, which holds one episode and its grader."""

import math
import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import NoReturn

from compbench.grading.explanation import explain
from compbench.grading.verdict import Reward
from compbench.harnesses.harbor.format import END, RECORD, REWARD, RUN, VERDICT, ExportedEpisode
from compbench.runs.booking import Booking
from compbench.runs.files import replace_file, writing
from compbench.runs.format import Loss, Trace
from compbench.runs.planned_run import planned_run
from compbench.serve.episode import RemoteEpisode
from compbench.serve.registry import Limits, Registry
from compbench.serve.server import serving
from compbench.task.registry import get_task, mount
from compbench.task.splits import company_of


class _OneEpisode(Registry):
    """Whoever reaches the port is its agent, as few of Harbor's agents can send a token to an MCP server."""

    def __init__(self, booking: Booking) -> None:
        super().__init__(Limits(max_episodes=1, idle_seconds=math.inf))  # Harbor keeps the time
        self.episode = RemoteEpisode(booking)

    def with_token(self, token: str) -> RemoteEpisode:
        return self.episode

    def close(self) -> None:
        self.episode.lose("The sidecar was stopped.")


@contextmanager
def sidecar(
    exported: ExportedEpisode, home: Path, host: str, port: int
) -> Iterator[tuple[str, RemoteEpisode]]:
    """Gives the URL, which has only the agent's routes. Nothing of the verdict crosses the network."""
    mount(exported.pack)
    with writing(home, "Give --out a new folder."):
        (record := home / RECORD).mkdir(parents=True)
        os.mkfifo(home / END)
    with planned_run(record / RUN, "harbor", exported.settings, [exported.job]) as run:
        booking = run.next()
        assert booking

        def end(outcome: Trace | Loss) -> None:
            booking.end(outcome)
            if isinstance(outcome, Trace):
                _reward(outcome, exported.reward, record)

        registry = _OneEpisode(replace(booking, end=end))
        with serving(registry, None, host=host, port=port) as (url, _):
            yield url, registry.episode


def end_when_asked(episode: RemoteEpisode, home: Path) -> NoReturn:
    """A reader of the pipe ends the episode, and comes to the pipe's end once the record is whole."""
    while True:
        with (home / END).open("w"):
            episode.abandon()
            # A new pipe takes its place, or this loop could open it again before its reader has left.
            os.mkfifo(fresh := home / f"{END}.next")
            fresh.replace(home / END)


def _reward(trace: Trace, kind: Reward, record: Path) -> None:
    row, verdict = trace.result, trace.grading.verdict
    told = explain(verdict, company_of(get_task(row.task), row.seed)).lines()
    heading = f"{row.task} seed {row.seed}: {row.status} at step {row.steps}."
    replace_file(record / VERDICT, "".join(f"{line}\n" for line in (heading, *told)).encode(errors="replace"))
    replace_file(record / REWARD, f"{verdict.reward(kind, finished=bool(row.ending))}\n".encode())
