"""The processes that play episodes on this machine."""

import multiprocessing
import os
import sys
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass

from pebble import ProcessPool

from compbench.agents.players import Player
from compbench.runs.attempts import Loss, attempt
from compbench.runs.format import Job, Settings, Trace
from compbench.task.registry import packed

PATIENCE = 300
"""Seconds for which the harness may stand still, after which its worker ends and the attempt is lost."""


@dataclass(frozen=True)
class Workers:
    count: int
    begin: Callable[[str, Settings, Job], Future[Trace | Loss]]
    """The future fails with a `UsageError` after a wrong call, and otherwise only if the worker is gone."""


def local_count(asked: int | None, jobs: int = sys.maxsize) -> int:
    return max(1, min(asked or min(os.cpu_count() or 1, 4), jobs))


@contextmanager
def local_workers(count: int, instead: Player | None = None) -> Iterator[Workers]:
    """`instead` plays in the agent's place, inside the worker. With it the audit breaks the harness."""
    with ExitStack() as pools:
        pool = pools.enter_context(process_pool(count))

        def begin(agent: str, settings: Settings, job: Job) -> Future[Trace | Loss]:
            nonlocal pool
            if not pool.active:  # Pebble gives up a pool whose worker is killed while none is playing
                pools.close()
                pool = pools.enter_context(process_pool(count))
            return pool.schedule(attempt, [agent, settings, job, packed(job.task), PATIENCE, instead])

        yield Workers(count, begin)


@contextmanager
def process_pool(count: int) -> Iterator[ProcessPool]:
    pool = ProcessPool(count, initializer=_end_with_parent, context=multiprocessing.get_context("spawn"))
    try:
        yield pool
    finally:
        pool.stop()
        pool.join()


def _end_with_parent() -> None:
    """A runner that is killed cannot stop its workers. Each one's browser and agent then end with it."""

    def watch() -> None:
        parent = multiprocessing.parent_process()
        assert parent
        parent.join()
        os._exit(1)

    threading.Thread(target=watch, daemon=True).start()
