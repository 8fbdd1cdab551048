"""One attempt at an episode, in a worker. It gives a trace, or is lost through nobody's fault."""

import faulthandler
from collections.abc import Sequence
from dataclasses import dataclass

from compbench.agents.model import TRIES, Model, Usage
from compbench.agents.own import Killed
from compbench.agents.players import Player, is_own
from compbench.agents.steps import Act, Observation, storable
from compbench.errors import UsageError, in_one_line
from compbench.runs.format import Job, Settings, Trace
from compbench.runs.play import player_for, record, requester_for
from compbench.runs.results import total
from compbench.task.instance import Assignment
from compbench.task.move import Move
from compbench.task.packs.format import Packed
from compbench.task.registry import mount


@dataclass(frozen=True)
class Loss:
    cause: str
    usage: Usage | None = None
    acted: bool = False
    crash: Trace | None = None
    """If the agent's process alone was killed, the episode as it stood."""


class _Watch:
    """Notes what a player uses, and ends the worker if the harness stands still."""

    def __init__(self, agent: str, settings: Settings, patience: float) -> None:
        self._for_a_step = patience + _longest_wait(settings.requester)
        self._for_a_move: float | None = patience + _longest_wait(settings.model)
        if is_own(agent):
            self._for_a_move = settings.timeout and patience + settings.timeout  # its own clock rings first
        self.usages: list[Usage | None] = []
        self.killed = ""
        _allow(self._for_a_step)

    def over(self, plays: Player) -> Player:
        def watched(assignment: Assignment, first: Observation, act: Act) -> None:
            def step(move: Move, usage: Usage | None = None) -> Observation:
                self.usages.append(usage)
                _allow(self._for_a_step)
                observation = act(move, usage)
                _allow(self._for_a_move)
                return observation

            _allow(self._for_a_move)
            try:
                plays(assignment, first, step)
            except Killed as killed:
                self.killed = str(killed)
                raise
            finally:
                _allow(self._for_a_step)

        return watched

    def loss(self, cause: str, crash: Trace | None = None) -> Loss:
        return Loss(storable(cause), total(self.usages), bool(self.usages), crash)


def _longest_wait(model: Model | None) -> float:
    """More than a client waits for one reply, over its tries and the pauses that a server asks for."""
    return 2 * TRIES * model.timeout + 3600 if model else 0


def _allow(seconds: float | None) -> None:
    """faulthandler's timer needs no interpreter lock, and prints where the worker stood."""
    if seconds:
        faulthandler.dump_traceback_later(seconds, exit=True)
    else:
        faulthandler.cancel_dump_traceback_later()


def attempt(
    agent: str, settings: Settings, job: Job, pack: Sequence[Packed], patience: float, instead: Player | None
) -> Trace | Loss:
    mount(pack)
    watch = _Watch(agent, settings, patience)
    try:
        plays = watch.over(instead or player_for(agent, settings))
        trace = record(plays, requester_for(settings), settings, job)
    except UsageError:
        raise
    except Exception as fault:  # noqa: BLE001  # the runner stores it, and begins the episode again
        return watch.loss(in_one_line(fault))
    finally:
        _allow(None)
    return watch.loss(watch.killed, trace) if watch.killed else trace
