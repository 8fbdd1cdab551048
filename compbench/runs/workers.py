"""The processes that play episodes on this machine."""

import multiprocessing
import os
import sys
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future
from contextlib import contextmanager
from dataclasses import dataclass

from pebble import ProcessPool

from compbench.runs.format import Job, Settings, Trace
from compbench.runs.play import play
from compbench.work.packs.format import Packed
from compbench.work.registry import mount, packed

GRACE = 45
"""Seconds past an episode's limit, after which a worker that has not stopped its agent is killed."""


@dataclass(frozen=True)
class Workers:
    count: int
    begin: Callable[[str, Settings, Job], Future[Trace]]
    """The future fails with a `TimeoutError` if the worker had to be killed."""


def local_count(asked: int | None, jobs: int = sys.maxsize) -> int:
    return max(1, min(asked or min(os.cpu_count() or 1, 4), jobs))


@contextmanager
def local_workers(count: int) -> Iterator[Workers]:
    def begin(agent: str, settings: Settings, job: Job) -> Future[Trace]:
        return pool.schedule(
            guarded_play,
            [agent, settings, job, packed(job.task)],
            timeout=settings.timeout and settings.timeout + GRACE,
        )

    with process_pool(count) as pool:
        yield Workers(count, begin)


@contextmanager
def process_pool(count: int) -> Iterator[ProcessPool]:
    pool = ProcessPool(count, initializer=_end_with_parent, context=multiprocessing.get_context("spawn"))
    try:
        yield pool
    finally:
        pool.stop()
        pool.join()


def guarded_play(agent: str, settings: Settings, job: Job, pack: Sequence[Packed]) -> Trace:
    """A time-out inside the harness must not pass for the agent's."""
    mount(pack)
    try:
        return play(agent, settings, job)
    except TimeoutError as error:
        raise RuntimeError(f"The harness timed out: {error}") from error


def _end_with_parent() -> None:
    """A runner that is killed cannot stop its workers. Each one's browser then ends with it."""

    def watch() -> None:
        parent = multiprocessing.parent_process()
        assert parent
        parent.join()
        os._exit(1)

    threading.Thread(target=watch, daemon=True).start()
