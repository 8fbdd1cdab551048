"""Playing and recording one episode."""

import time
import traceback
from collections.abc import Callable, Sequence
from contextlib import closing
from functools import partial
from typing import Any

from browsergym.utils.obs import flatten_axtree_to_str
from PIL import Image

from compbench.agents import custom, llm
from compbench.agents.memory import is_long
from compbench.agents.model import ModelRefusal, Usage
from compbench.agents.steps import Observation, Player, reply_in, storable
from compbench.env.base import BaseEnvironment
from compbench.env.modes import make
from compbench.env.pictures import png
from compbench.env.requester import Requester, by_cues
from compbench.errors import ContextOverflow, ServerError, UsageError
from compbench.runs.format import Job, Settings, Status, Step, Trace
from compbench.runs.results import judged, result_of, usage_columns
from compbench.runs.spool import Screenshots, Steps
from compbench.task.move import Move
from compbench.world.installed import part


class _Stop(BaseException):
    """Unwinds a player. It is no `Exception`, so that the player's handlers let it through."""


class _Recorder:
    def __init__(self, env: BaseEnvironment[Any], observation: Observation) -> None:
        self._env = env
        self._messages = len(observation["chat_messages"])
        self._taken = Steps()
        self.screenshots = Screenshots()
        self.status: Status | None = None
        self.fault: Exception | None = None
        self._record(observation)

    def step(self, move: Move, usage: Usage | None = None) -> Observation:
        said = {name: storable(getattr(move, name)) for name in ("action", "reasoning", "notes")}
        try:
            self._taken.append(self._latest.model_copy(update={**said, "slip": move.slip, "usage": usage}))
            observation, _, terminated, truncated, _ = self._env.step(move.action)
            if terminated or truncated:
                self.status = "finished" if terminated else "step_limit"
            self._record(observation)
        except Exception as fault:
            self._broke(fault)
            raise _Stop from fault
        if self.status:
            raise _Stop
        return observation

    def all_steps(self) -> Sequence[Step]:
        """Once the episode is over."""
        self._taken.append(self._latest)
        return self._taken.settled()

    def _broke(self, fault: Exception) -> None:
        """An episode that is over keeps its verdict without its last page, or it would get a second try."""
        assert self._env.episode
        grading = self._env.episode.grading
        if grading and grading.outcome.ending:
            self.status = "finished"
        elif len(self._taken) >= self._env.max_steps and not isinstance(fault, UsageError):
            self.status = "step_limit"
        else:
            self.fault = fault
        self._latest = Step(url="", tree=None, screenshot=None, last_action_error="", reply="")

    def _record(self, observation: Observation) -> None:
        picture = f"{len(self._taken):03}.png" if "screenshot" in observation else None
        if picture:
            self.screenshots.add(picture, png(Image.fromarray(observation["screenshot"])))
        tree = observation.get("axtree_object")
        self._latest = Step(
            url=observation.get("url", ""),
            tree=flatten_axtree_to_str(tree) if tree else None,
            screenshot=picture,
            last_action_error=observation["last_action_error"],
            reply=reply_in(observation, after=self._messages),
            result=observation.get("result"),
        )
        self._messages = len(observation["chat_messages"])


def play(agent: str, settings: Settings, job: Job) -> Trace:
    return record_at_par(
        partial(player_for, agent, settings, job.task), requester_for(settings), settings, job
    )


def player_for(agent: str, settings: Settings, task: str = "", par: int = 0) -> Player:
    """Only a user's own agent is timed: the others do nothing but wait for a server or for the harness."""
    if settings.model:
        return partial(llm.play, settings.model, settings.mode, is_long(task, settings.max_steps))
    if agent != "oracle":
        return partial(custom.play, agent, settings.time_limit(par))
    if settings.mode == "tools":
        return partial(part("tool-oracle"))
    return partial(part("oracle"), mistakes=settings.mistakes, coordinates=settings.coordinates)


def requester_for(settings: Settings) -> Requester:
    return partial(llm.reply_as_requester, settings.requester) if settings.requester else by_cues


def record(plays: Player, requester: Requester, settings: Settings, job: Job) -> Trace:
    """What the agent raises is its failure, and is recorded. A fault of the harness or a server is raised."""
    return record_at_par(lambda _: plays, requester, settings, job)


def record_at_par(
    player: Callable[[int], Player], requester: Requester, settings: Settings, job: Job
) -> Trace:
    """The player is made from the instance's par, which only staging tells. Below L4 that is 0."""
    started = time.monotonic()
    names = {"mode", "max_steps", "give_protocol", "dialogue", *["observe"] * (settings.mode == "browser")}
    with closing(make(job.task, requester=requester, **settings.model_dump(include=names))) as env:
        observation, _ = env.reset(seed=job.seed)
        assert env.episode
        instance, recorder = env.episode.instance, _Recorder(env, observation)
        plays = player(instance.par.get(settings.mode, 0))
        status, error = _ending(lambda: plays(instance.assignment, observation, recorder.step), recorder)
        grading, steps = env.episode.end(None), recorder.all_steps()
        columns = judged(instance, settings.mode, grading, steps) | usage_columns(it.usage for it in steps)
        seconds = round(time.monotonic() - started, 3)
        result = result_of(job, settings, status, **columns, seconds=seconds, error=error and storable(error))
    return Trace(result, grading, steps, recorder.screenshots)


def _ending(play_out: Callable[[], None], recorder: _Recorder) -> tuple[Status, str | None]:
    try:
        play_out()
    except _Stop:
        if recorder.fault:
            raise recorder.fault from None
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
    return recorder.status or "agent_error", None
