"""The one recorder. However an agent arrives, its episode is played and written down here."""

import time
from contextlib import ExitStack
from functools import partial
from typing import Any

from browsergym.utils.obs import flatten_axtree_to_str
from PIL import Image

from compbench.agents.keys import without_real_keys
from compbench.agents.llm import reply_as_requester
from compbench.agents.steps import Observation, reply_in, storable
from compbench.agents.usage import Usage
from compbench.env.base import BaseEnvironment
from compbench.env.environment import Windowless
from compbench.env.episode import Episode
from compbench.env.modes import make
from compbench.env.pictures import png
from compbench.env.requester import Requester, by_cues
from compbench.errors import UsageError
from compbench.runs.format import Job, Loss, Settings, Status, Step, Trace
from compbench.runs.results import judged, result_of, total, usage_columns
from compbench.runs.spending import Meter
from compbench.runs.spool import Screenshots, Steps
from compbench.task.move import Move

_UNSEEN = Step(url="", tree=None, screenshot=None, last_action_error="", reply="")


class Recording:
    """An episode in progress, which must be closed. It raises only what is no fault of the agent's."""

    def __init__(self, settings: Settings, job: Job, requester: Requester | None = None) -> None:
        self.settings, self.job, self._started = settings, job, time.monotonic()
        self._taken, self._usages, self.screenshots = Steps(), list[Usage | None](), Screenshots()
        self.latest = _UNSEEN
        """The last observation as it will be stored, once its action is known."""
        self.status: Status | None = None
        """Set once a step has ended the episode."""
        self._meter = Meter(settings, job)
        self.env = _environment(settings, job.task, requester or _requester_for(settings))
        with ExitStack() as unless_it_starts:
            unless_it_starts.callback(self.close)
            self.observation: Observation = self.env.reset(seed=job.seed)[0]
            assert self.env.episode
            self.episode: Episode = self.env.episode
            self._see(self.observation)
            unless_it_starts.pop_all()

    @property
    def par(self) -> int:
        """Only staging tells it. Below L4 it is 0."""
        return self.episode.instance.par.get(self.settings.mode, 0)

    @property
    def steps(self) -> int:
        return len(self._taken)

    @property
    def steps_left(self) -> int:
        return self.env.max_steps - self.steps

    def step(self, move: Move, usage: Usage | None = None) -> Observation:
        said = {name: storable(getattr(move, name)) for name in ("action", "reasoning", "notes")}
        self._usages.append(usage)
        if not self._has_room():
            return self.observation
        try:
            self._write(**said, slip=move.slip, usage=usage)
            observation, _, terminated, truncated, _ = self.env.step(without_real_keys(move.action))
            if terminated or truncated:
                self.status = "finished" if terminated else "step_limit"
            self._see(observation)
        except Exception as fault:
            # An episode that is over keeps its verdict without its last page, or it would get a second try.
            if self.episode.ending and self.episode.grading:
                self.status = "finished"
            elif not (self.episode.ending or self.steps_left or isinstance(fault, UsageError)):
                self.status = "step_limit"
            else:
                raise
            self.latest = _UNSEEN
        if not self.status:
            self._meter.add(usage)
        return self.observation

    def spend(self, usage: Usage) -> None:
        """Add usage that belongs to no step."""
        self._usages.append(usage)

    def witness(self, action: str, page: str | None = None, element: tuple[str, ...] | None = None) -> bool:
        """Count a step that the agent is taking in its own browser, and say whether it had one left."""
        if not self._has_room():
            return False
        self._write(action=storable(action), element=element, **({"url": storable(page)} if page else {}))
        self.latest = _UNSEEN
        self.env.count_step()
        return True

    @property
    def last_element(self) -> tuple[str, ...] | None:
        return self._taken[-1].element if self._taken else None

    def amend(self, action: str) -> str:
        """Put another action in the place of the last, which is returned."""
        last = self._taken.pop()
        self._taken.append(last.model_copy(update={"action": storable(action)}))
        return last.action or ""

    def finish(self, status: Status, error: str | None = None) -> Trace:
        """Grade the work as it stands, unless a step has ended it."""
        grading = self.episode.end(None)
        self._write()
        steps = self._taken.settled()
        columns = judged(self.episode.instance, self.settings.mode, grading, steps)
        columns |= usage_columns(self._usages, self.settings)
        columns |= {"seconds": round(time.monotonic() - self._started, 3), "error": error and storable(error)}
        return Trace(result_of(self.job, self.settings, status, **columns), grading, steps, self.screenshots)

    def lost(self, cause: str) -> Loss:
        return Loss(storable(cause), total(self._usages, self.settings), bool(self._taken))

    def close(self) -> None:
        self.env.close()

    def _has_room(self) -> bool:
        """In an own browser, an episode outlasts its last step until that step's page has been asked for."""
        if not self.steps_left:
            self.status = "step_limit"
        return bool(self.steps_left)

    def _write(self, **taken: object) -> None:
        page = {"url": storable(self.episode.session.page)} if self.settings.browser == "own" else {}
        self._taken.append(self.latest.model_copy(update=page | taken))

    def _see(self, observation: Observation) -> None:
        picture = f"{self.steps:03}.png" if "screenshot" in observation else None
        if picture:
            self.screenshots.add(picture, png(Image.fromarray(observation["screenshot"])))
        tree = observation.get("axtree_object")
        self.latest = Step(
            url=observation.get("url", ""),
            tree=flatten_axtree_to_str(tree) if tree else None,
            screenshot=picture,
            last_action_error=observation["last_action_error"],
            reply=reply_in(observation, after=len(self.observation["chat_messages"])),
            result=observation.get("result"),
        )
        self.observation = observation


def _environment(settings: Settings, task: str, requester: Requester) -> BaseEnvironment[Any]:
    terms = settings.model_dump(include={"max_steps", "give_protocol", "dialogue"})
    terms["requester"] = requester
    if settings.mode == "tools":
        return make(task, "tools", **terms)
    return (Windowless if settings.browser == "own" else make)(task, observe=settings.observe, **terms)


def _requester_for(settings: Settings) -> Requester:
    return partial(reply_as_requester, settings.requester) if settings.requester else by_cues
