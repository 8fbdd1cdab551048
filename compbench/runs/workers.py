"""The processes that play episodes on this machine, and what each does with one."""

import faulthandler
import multiprocessing
import os
import sys
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass, replace
from functools import partial

from pebble import ProcessPool

from compbench.agents.custom import Killed, is_custom
from compbench.agents.model import TRIES, Model
from compbench.agents.steps import Act, Observation, Player, storable
from compbench.agents.usage import Usage
from compbench.errors import UsageError, in_one_line
from compbench.runs.format import Job, Loss, Settings, Trace
from compbench.task.instance import Assignment
from compbench.task.move import Move
from compbench.task.packs.format import Packed
from compbench.task.registry import mount, packed

PATIENCE = 300
"""Seconds for which the harness may stand still, after which its worker ends and the attempt is lost."""

Attempt = Callable[[str, Settings, Job, Sequence[Packed]], Trace | Loss]
"""Plays an episode in a worker, which must first mount the pack."""


@dataclass(frozen=True)
class Workers:
    count: int
    begin: Callable[[str, Settings, Job], Future[Trace | Loss]]
    """The future fails with a `UsageError` after a wrong call, and otherwise only if the worker is gone."""


def local_count(asked: int | None, jobs: int = sys.maxsize) -> int:
    return max(1, min(asked or min(os.cpu_count() or 1, 4), jobs))


@contextmanager
def local_workers(
    count: int, instead: Player | None = None, attempt: Attempt | None = None
) -> Iterator[Workers]:
    """`instead` plays in the agent's place, inside the worker. With it the audit breaks the harness."""
    attempt = attempt or partial(_attempt, patience=PATIENCE, instead=instead)
    with ExitStack() as pools:
        pool = pools.enter_context(process_pool(count))

        def begin(agent: str, settings: Settings, job: Job) -> Future[Trace | Loss]:
            nonlocal pool
            if not pool.active:  # Pebble gives up a pool whose worker is killed while none is playing
                pools.close()
                pool = pools.enter_context(process_pool(count))
            return pool.schedule(attempt, [agent, settings, job, packed(job.task)])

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
    parent = multiprocessing.parent_process()
    assert parent

    def watch() -> None:
        parent.join()
        os._exit(1)

    threading.Thread(target=watch, daemon=True).start()


def _attempt(
    agent: str, settings: Settings, job: Job, pack: Sequence[Packed], patience: float, instead: Player | None
) -> Trace | Loss:
    """Ends the worker if the harness stands still."""
    from compbench.runs.play import played, player_in  # BrowserGym is only for workers
    from compbench.runs.recording import Recording

    for_a_step = patience + longest_wait(settings.requester)
    recording, killed = None, ""

    def watched(
        plays: Player, for_a_move: float | None, assignment: Assignment, first: Observation, act: Act
    ) -> None:
        def step(move: Move, usage: Usage | None = None) -> Observation:
            allow(for_a_step)
            observation = act(move, usage)
            allow(for_a_move)
            return observation

        nonlocal killed
        allow(for_a_move)
        try:
            plays(assignment, first, step)
        except Killed as error:
            killed = str(error)
            raise
        finally:
            allow(for_a_step)

    mount(pack)
    allow(for_a_step)
    try:
        with closing(recording := Recording(settings, job)):
            for_a_move = _for_a_move(agent, settings, recording.par, patience)
            trace = played(partial(watched, instead or player_in(recording, agent), for_a_move), recording)
    except UsageError:
        raise
    except Exception as fault:  # noqa: BLE001  # the runner stores it, and begins the episode again
        return recording.lost(in_one_line(fault)) if recording else Loss(storable(in_one_line(fault)))
    finally:
        allow(None)
    return replace(recording.lost(killed), crash=trace) if killed else trace


def _for_a_move(agent: str, settings: Settings, par: int, patience: float) -> float | None:
    if not is_custom(agent):
        return patience + longest_wait(settings.model)
    limit = settings.time_limit(par)
    return limit and patience + limit  # its own clock rings first


def longest_wait(model: Model | None) -> float:
    """More than a client waits for one reply, over its tries and the pauses that a server asks for."""
    return 2 * TRIES * model.timeout + 3600 if model else 0


def allow(seconds: float | None) -> None:
    """faulthandler's timer needs no interpreter lock, and prints where the worker stood."""
    if seconds:
        faulthandler.dump_traceback_later(seconds, exit=True)
    else:
        faulthandler.cancel_dump_traceback_later()
