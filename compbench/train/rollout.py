"""One play of a pool's member in tool mode, and its reward. Every trainer's adapter goes through it."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing
from pathlib import Path
from typing import Any, get_args

from pydantic import BaseModel

from compbench.agents.conversation import Exchange, Message, conversation
from compbench.agents.model import without_thought
from compbench.agents.parsing import moves_in
from compbench.agents.response_bodies import Function, Reply
from compbench.agents.usage import Usage
from compbench.env.tools.calls import declarations
from compbench.env.tools.environment import ToolEnvironment
from compbench.errors import UsageError
from compbench.grading.ending import read_ending
from compbench.grading.verdict import Reward, Verdict
from compbench.task.packs.format import Packed
from compbench.task.registry import get_task, mount, packed
from compbench.train.pool import Pool

_UNCOUNTED = Usage(prompt_tokens=None, completion_tokens=None, seconds=0)


class Exercise(BaseModel, frozen=True):
    """What a row of training data says of its episode, so that a worker needs no pool file."""

    task: str
    seed: int
    fingerprint: str
    dialogue: bool
    reward: Reward
    packed: str = ""
    """The task as JSON, if it is of a pack."""


class Rollout:
    """It holds a world until it is closed. Only a fault of the harness raises."""

    def __init__(self, exercise: Exercise) -> None:
        mount([Packed.model_validate_json(exercise.packed)] if exercise.packed else [])
        self._env = ToolEnvironment(exercise.task, dialogue=exercise.dialogue)
        self.prompt = conversation(self._env.reset(seed=exercise.seed)[0]["goal"], [])
        self.tools = self._env.tools
        assert self._env.episode
        self._episode, self._reward = self._env.episode, exercise.reward
        if self._episode.instance.fingerprint != exercise.fingerprint:
            self.close()
            fault = f"{exercise.task} on seed {exercise.seed} is not the instance that was probed"
            raise UsageError(f"{fault}: its fingerprint has changed. Probe again.")

    @property
    def is_over(self) -> bool:
        return self._episode.grading is not None

    def play(self, text: str = "", calls: Sequence[Function] = ()) -> list[Exchange]:
        """A model's reply, read as the LLM agent reads it. What follows the end is not done."""
        moves = (move for move in moves_in(Reply(text, _UNCOUNTED, calls)) if not self.is_over)
        return [Exchange(move, self._env.step(move.action)[0]["result"]) for move in moves]

    def play_last(self, text: str) -> None:
        """A reply that no turn will follow, so that its "Done." can only be about all of the work."""
        ending = read_ending(without_thought(text))
        self.play("DONE" if ending and ending.may_mean_one_step else text)

    def verdict(self) -> Verdict:
        """An unfinished episode is graded as at a step limit."""
        return self._episode.end(None).verdict

    def reward(self) -> float:
        grading = self._episode.end(None)
        return grading.verdict.reward(self._reward, finished=grading.outcome.ending is not None)

    def close(self) -> None:
        self._env.close()


def exercises(pool: str | Path, reward: Reward) -> Iterator[tuple[Exercise, list[Message]]]:
    """With their prompts. Each is staged here, so that a changed one is refused before any training."""
    if reward not in get_args(Reward):
        raise UsageError(f"reward is 'success' or 'progress', not {reward!r}.")
    frozen = Pool.read(Path(pool))
    for member in frozen.members:
        task = "".join(each.model_dump_json() for each in packed(member.task))
        exercise = Exercise(**dict(member), dialogue=frozen.dialogue, reward=reward, packed=task)
        with closing(Rollout(exercise)) as rollout:
            yield exercise, rollout.prompt


def shared_tools(tasks: Iterable[str]) -> list[dict[str, Any]]:
    """For a trainer that gives every rollout the same tools."""
    (first, tools), *others = {id: declarations(get_task(id).domains) for id in tasks}.items()
    if other := next((id for id, its_tools in others if its_tools != tools), None):
        raise UsageError(
            f"The pool's tasks {first} and {other} have different tools, and this trainer gives every "
            "rollout the same. Make a pool for each domain, or train with verl."
        )
    return tools
