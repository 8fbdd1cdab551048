"""Playing and recording one episode."""

import time
import traceback
from contextlib import closing
from typing import Any

from browsergym.utils.obs import flatten_axtree_to_str
from PIL import Image

from compbench.agents.players import Observation, player
from compbench.env.environment import Environment
from compbench.env.pictures import png
from compbench.runs.format import Job, Result, Settings, Status, Step, Trace
from compbench.work.registry import get_task
from compbench.work.splits import company_of


class _Stop(BaseException):
    """Unwinds a player. It is no `Exception`, so that an agent's own handlers let it through."""


class _Recorder:
    def __init__(self, env: Environment, observation: Observation) -> None:
        self._env = env
        self._messages = len(observation["chat_messages"])
        self.steps: list[Step] = []
        self.screenshots: dict[str, bytes] = {}
        self.status: Status | None = None
        self.fault: Exception | None = None
        self._record(observation)

    def step(self, action: str, reasoning: str = "") -> Observation:
        self.steps[-1] = self.steps[-1].model_copy(
            update={"action": _text(action), "reasoning": _text(reasoning)}
        )
        try:
            observation, _, terminated, truncated, _ = self._env.step(action)
            self._record(observation)
        except Exception as fault:
            self.fault = fault
            raise _Stop from fault
        if terminated or truncated:
            self.status = "finished" if terminated else "step_limit"
            raise _Stop
        return observation

    def _record(self, observation: Observation) -> None:
        new, self._messages = (
            observation["chat_messages"][self._messages :],
            len(observation["chat_messages"]),
        )
        picture = f"{len(self.steps):03}.png" if "screenshot" in observation else None
        if picture:
            self.screenshots[picture] = png(Image.fromarray(observation["screenshot"]))
        tree = observation.get("axtree_object")
        self.steps.append(
            Step(
                url=observation["url"],
                tree=flatten_axtree_to_str(tree) if tree else None,
                screenshot=picture,
                last_action_error=observation["last_action_error"],
                reply=" ".join(message["message"] for message in new if message["role"] == "user"),
            )
        )


def play(agent: str, settings: Settings, job: Job) -> Trace:
    """What the agent raises is its failure, and is recorded. A fault of the harness is raised."""
    started, error = time.monotonic(), None
    with closing(Environment(job.task, observe=settings.observe, max_steps=settings.max_steps)) as env:
        observation, _ = env.reset(seed=job.seed)
        assert env.episode
        instance, recorder = env.episode.instance, _Recorder(env, observation)
        try:
            player(agent)(instance.assignment, observation, recorder.step)
        except _Stop:
            if recorder.fault:
                raise recorder.fault from None
        except (Exception, SystemExit):  # noqa: BLE001
            error = _text(traceback.format_exc())
        grading, fingerprint = env.episode.end(None), instance.fingerprint
        protocol = instance.protocol
    actions = [step.action for step in recorder.steps if step.action is not None]
    result = result_of(
        job,
        recorder.status or "agent_error",
        fingerprint=fingerprint,
        success=grading.verdict.success,
        progress=grading.verdict.progress,
        ending=grading.outcome.ending and grading.outcome.ending.kind,
        side_effects=sum(bool(difference.table) for difference in grading.verdict.extra),
        protocol_opened=protocol and f"/article/{protocol['id']}" in grading.outcome.visited,
        steps=len(actions),
        seconds=round(time.monotonic() - started, 3),
        actions=actions,
        error=error,
    )
    return Trace(result, grading, recorder.steps, recorder.screenshots)


def result_of(job: Job, status: Status, **measured: Any) -> Result:
    task = get_task(job.task)
    about = {
        "level": task.level,
        "skill": task.skill,
        "family": task.family,
        "company": company_of(task, job.seed).key,
    }
    return Result.model_validate({**dict(job), **about, "status": status, **measured})


def _text(text: str) -> str:
    """A model can emit half of a surrogate pair, which no file can hold."""
    return text.encode(errors="backslashreplace").decode()
