"""Letting a player of this process play one episode."""

import traceback
from contextlib import closing
from functools import partial

from compbench.agents import custom, llm
from compbench.agents.memory import is_long
from compbench.agents.model import Model, ModelRefusal
from compbench.agents.steps import Act, Observation, Player
from compbench.agents.usage import Usage
from compbench.agents.vendors import agent as vendor_agent
from compbench.env.requester import Requester
from compbench.errors import ContextOverflow, ServerError, in_one_line
from compbench.runs.format import Job, Settings, Status, Trace
from compbench.runs.recording import Recording
from compbench.task.instance import Assignment
from compbench.task.move import Move
from compbench.world.installed import part


class _Stop(BaseException):
    """Unwinds a player. It is no `Exception`, so that the player's handlers let it through."""


class HarnessFault(RuntimeError):
    """The code that plays for a model raised. That code is ours, so the model has not failed."""


def play(agent: str, settings: Settings, job: Job) -> Trace:
    with closing(Recording(settings, job)) as recording:
        return played(player_in(recording, agent), recording)


def player_in(recording: Recording, agent: str) -> Player:
    if model := recording.settings.model:
        return partial(_for_a_model, _model_player(model, recording))
    return player_for(agent, recording.settings, recording.par)


def player_for(agent: str, settings: Settings, par: int = 0) -> Player:
    """Only a user's own agent is timed: the others do nothing but wait for a server or for the harness."""
    if agent != "oracle":
        return partial(custom.play, agent, settings.time_limit(par), settings.agent_arguments)
    if settings.mode == "tools":
        return partial(part("tool-oracle"))
    return partial(part("oracle"), mistakes=settings.mistakes, coordinates=settings.coordinates)


def record(plays: Player, requester: Requester, settings: Settings, job: Job) -> Trace:
    """What the agent raises is its failure, and is recorded. A fault of the harness or a server is raised."""
    with closing(Recording(settings, job, requester)) as recording:
        return played(plays, recording)


def played(plays: Player, recording: Recording) -> Trace:
    return recording.finish(*_play_out(plays, recording))


def _model_player(model: Model, recording: Recording) -> Player:
    settings = recording.settings
    if model.api == "chat":
        return partial(llm.play, model, settings.mode, is_long(recording.job.task, settings.max_steps))
    return partial(vendor_agent.play, model, settings.mode, recording.spend)


def _for_a_model(plays: Player, assignment: Assignment, first: Observation, step: Act) -> None:
    try:
        plays(assignment, first, step)
    except (ServerError, ModelRefusal, ContextOverflow):
        raise
    except Exception as fault:
        raise HarnessFault(in_one_line(fault)) from fault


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
    except (ServerError, ModelRefusal, HarnessFault, custom.CannotLoad):
        raise
    except custom.OutOfTime:
        return "timeout", None
    except ContextOverflow as overflow:
        return "context_overflow", str(overflow)
    except custom.Crash as crash:
        return "agent_error", crash.told
    except Exception:  # noqa: BLE001  # the oracle's, or that of a player that was passed in
        return "agent_error", traceback.format_exc()
    return recording.status or "agent_error", None
