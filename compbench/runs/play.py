"""Letting a player of this process play one episode."""

import traceback
from collections.abc import Callable
from contextlib import closing
from functools import partial

from compbench.agents import custom, llm
from compbench.agents.memory import is_long
from compbench.agents.model import ModelRefusal
from compbench.agents.steps import Observation, Player
from compbench.agents.usage import Usage
from compbench.env.requester import Requester
from compbench.errors import ContextOverflow, ServerError
from compbench.runs.format import Job, Settings, Status, Trace
from compbench.runs.recording import Recording
from compbench.task.move import Move
from compbench.world.installed import part


class _Stop(BaseException):
    """Unwinds a player. It is no `Exception`, so that the player's handlers let it through."""


def play(agent: str, settings: Settings, job: Job) -> Trace:
    return record_at_par(partial(player_for, agent, settings, job.task), settings, job)


def player_for(agent: str, settings: Settings, task: str = "", par: int = 0) -> Player:
    """Only a user's own agent is timed: the others do nothing but wait for a server or for the harness."""
    if settings.model and settings.model.api != "chat":
        from compbench.agents import vendors  # their SDKs are slow to import

        return partial(vendors.play, settings.model, settings.mode)
    if settings.model:
        return partial(llm.play, settings.model, settings.mode, is_long(task, settings.max_steps))
    if agent != "oracle":
        return partial(custom.play, agent, settings.time_limit(par), settings.agent_arguments)
    if settings.mode == "tools":
        return partial(part("tool-oracle"))
    return partial(part("oracle"), mistakes=settings.mistakes, coordinates=settings.coordinates)


def record(plays: Player, requester: Requester, settings: Settings, job: Job) -> Trace:
    """What the agent raises is its failure, and is recorded. A fault of the harness or a server is raised."""
    return record_at_par(lambda _: plays, settings, job, requester)


def record_at_par(
    player: Callable[[int], Player], settings: Settings, job: Job, requester: Requester | None = None
) -> Trace:
    """The player is made from the instance's par, which only staging tells. Below L4 that is 0."""
    with closing(Recording(settings, job, requester)) as recording:
        plays = player(recording.episode.instance.par.get(settings.mode, 0))
        return recording.finish(*_play_out(plays, recording))


def _play_out(plays: Player, recording: Recording) -> tuple[Status, str | None]:
    faults = list[Exception]()

    def step(move: Move, usage: Usage | None = None) -> Observation:
        try:
            observation = recording.step(move, usage)
        except Exception as fault:
            faults.append(fault)
            raise _Stop from fault
        if recording.status:
            raise _Stop
        return observation

    try:
        plays(recording.episode.instance.assignment, recording.observation, step)
    except _Stop:
        if faults:
            raise faults[0] from None
    except (ServerError, ModelRefusal, custom.CannotLoad):
        raise
    except custom.OutOfTime:
        return "timeout", None
    except ContextOverflow as overflow:
        return "context_overflow", str(overflow)
    except custom.Crash as crash:
        return "agent_error", crash.told
    except Exception:  # noqa: BLE001  # a built-in agent's
        return "agent_error", traceback.format_exc()
    return recording.status or "agent_error", None
