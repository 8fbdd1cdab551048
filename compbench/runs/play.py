"""Playing and recording one episode."""

import signal
import time
import traceback
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from functools import partial
from typing import Any, NoReturn

from browsergym.utils.obs import flatten_axtree_to_str
from PIL import Image

from compbench.agents.model import ModelFault, ModelRefusal, Usage
from compbench.agents.players import Player, player
from compbench.agents.requester import played_by
from compbench.agents.steps import Observation, reply_in, storable
from compbench.env.modes import make
from compbench.env.pictures import png
from compbench.env.requester import Requester, by_cues
from compbench.env.stepping import Stepping
from compbench.runs.format import Job, Settings, Status, Step, Trace
from compbench.runs.results import judged, result_of
from compbench.work.move import Move


class _Stop(BaseException):
    """Unwinds a player. It is no `Exception`, so that an agent's own handlers let it through."""


class _Recorder:
    def __init__(self, env: Stepping[Any], observation: Observation) -> None:
        self._env = env
        self._messages = len(observation["chat_messages"])
        self.steps: list[Step] = []
        self.screenshots: dict[str, bytes] = {}
        self.status: Status | None = None
        self.fault: Exception | None = None
        self._record(observation)

    def step(self, move: Move, usage: Usage | None = None) -> Observation:
        said = {name: storable(getattr(move, name)) for name in ("action", "reasoning", "notes")}
        self.steps[-1] = self.steps[-1].model_copy(update={**said, "slip": move.slip, "usage": usage})
        try:
            observation, _, terminated, truncated, _ = self._env.step(move.action)
            if terminated or truncated:
                self.status = "finished" if terminated else "step_limit"
            self._record(observation)
        except Exception as fault:
            self.fault = fault
            raise _Stop from fault
        if self.status:
            raise _Stop
        return observation

    @contextmanager
    def limit(self, seconds: float | None) -> Iterator[None]:
        """The alarm goes on ringing, for an agent that catches everything."""

        def ring(*_: object) -> NoReturn:
            self.status = self.status or "timeout"
            raise _Stop

        if seconds:
            signal.signal(signal.SIGALRM, ring)
            signal.setitimer(signal.ITIMER_REAL, seconds, 1)
        try:
            yield
        finally:
            if seconds:
                signal.setitimer(signal.ITIMER_REAL, 0)

    def _record(self, observation: Observation) -> None:
        picture = f"{len(self.steps):03}.png" if "screenshot" in observation else None
        if picture:
            self.screenshots[picture] = png(Image.fromarray(observation["screenshot"]))
        tree = observation.get("axtree_object")
        self.steps.append(
            Step(
                url=observation.get("url", ""),
                tree=flatten_axtree_to_str(tree) if tree else None,
                screenshot=picture,
                last_action_error=observation["last_action_error"],
                reply=reply_in(observation, after=self._messages),
                result=observation.get("result"),
            )
        )
        self._messages = len(observation["chat_messages"])


def play(agent: str, settings: Settings, job: Job) -> Trace:
    requester = partial(played_by, settings.requester) if settings.requester else by_cues
    return record(player_for(agent, settings), requester, settings, job)


def player_for(agent: str, settings: Settings) -> Player:
    return player(agent, settings.model, settings.mode, settings.mistakes, settings.coordinates)


def record(plays: Player, requester: Requester, settings: Settings, job: Job) -> Trace:
    """What the agent raises is its failure, and is recorded. A fault of the harness is raised."""
    started, error = time.monotonic(), None
    names = {"mode", "max_steps", "give_protocol", "dialogue", *["observe"] * (settings.mode == "browser")}
    with closing(make(job.task, requester=requester, **settings.model_dump(include=names))) as env:
        observation, _ = env.reset(seed=job.seed)
        assert env.episode
        instance, recorder = env.episode.instance, _Recorder(env, observation)
        try:
            with recorder.limit(settings.timeout):
                plays(instance.assignment, observation, recorder.step)
        except _Stop:
            if recorder.fault:
                raise recorder.fault from None
        except (ModelFault, ModelRefusal):
            raise
        except (Exception, SystemExit):  # noqa: BLE001
            error = storable(traceback.format_exc())
        grading = env.episode.end(None)
        result = result_of(
            job,
            settings,
            recorder.status or "agent_error",
            **judged(instance, grading, recorder.steps),
            seconds=round(time.monotonic() - started, 3),
            error=error,
            **_totals([step.usage for step in recorder.steps if step.usage]),
        )
    return Trace(result, grading, recorder.steps, recorder.screenshots)


def _totals(usages: Sequence[Usage]) -> dict[str, Any]:
    """A sum with a part missing would pass for the whole, so it is left out."""
    columns: dict[str, list[Any]] = {
        "prompt_tokens": [usage.prompt_tokens for usage in usages],
        "completion_tokens": [usage.completion_tokens for usage in usages],
        "model_seconds": [usage.seconds for usage in usages],
    }
    return {name: round(sum(values), 3) for name, values in columns.items() if values and None not in values}
