"""A pool as the data, the environment and the reward of TRL's GRPOTrainer."""

import json
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import Any

from compbench.agents.conversation import Message
from compbench.agents.response_bodies import Function
from compbench.errors import missing_extra
from compbench.grading.verdict import Reward
from compbench.train.rollout import Exercise, Rollout, exercises, shared_tools

try:
    from datasets import Dataset
except ModuleNotFoundError as error:
    if error.name != "datasets":
        raise
    raise missing_extra("train", "compbench.train.trl") from None

__all__ = ["grpo_arguments"]

_OVER = json.dumps({"error": "The episode is over. Make no more calls."})


def grpo_arguments(pool: str | Path, *, reward: Reward = "success") -> dict[str, Any]:
    """For `GRPOTrainer(model, args=config, **grpo_arguments("pool.json"))`."""
    staged = list(exercises(pool, reward))
    rows = Dataset.from_list([{"prompt": prompt, "exercise": dict(exercise)} for exercise, prompt in staged])
    tools = shared_tools(exercise.task for exercise, _ in staged)
    # TRL sorts the tools by attribute, and the prompt must have them in the LLM agent's order.
    slots = {f"tool_{number:03}": declaration for number, declaration in enumerate(tools)}
    # It looks for functions on the class, and then takes the attributes of those names from the instance.
    kind = type("Environment", (_Environment,), {"_slots": slots, **dict.fromkeys(slots, _Environment._call)})
    return {"train_dataset": rows, "environment_factory": kind, "reward_funcs": [verdict]}


def verdict(
    environments: Sequence["_Environment"], completions: Sequence[list[Message]], **_: object
) -> list[float]:
    """TRL logs the reward under this function's name."""
    with ExitStack() as worlds:
        for environment in environments:
            worlds.callback(environment._close)
        return [each._score(said[-1]) for each, said in zip(environments, completions, strict=True)]


class _Tool(dict[str, Any]):
    """A chat template takes a dict as it is, where it would guess a function's schema from its signature."""

    def __init__(self, declaration: dict[str, Any], call: Callable[[Function], str]) -> None:
        super().__init__(declaration)
        self.__name__, self._call = declaration["function"]["name"], call

    def __call__(self, /, **arguments: Any) -> str:
        return self._call(Function(name=self.__name__, arguments=json.dumps(arguments, ensure_ascii=False)))


class _Environment:
    """TRL makes a tool of every public method but `reset`, and uses an environment again and again."""

    _slots: dict[str, dict[str, Any]]

    def __init__(self) -> None:
        self._worlds = ExitStack()
        for slot, declaration in self._slots.items():
            setattr(self, slot, _Tool(declaration, self._call))

    def reset(self, exercise: dict[str, Any], **_: object) -> None:
        self._close()
        self._fault: Exception | None = None
        self._exercise = Exercise(**exercise)
        self._rollout = Rollout(self._exercise)
        self._worlds.callback(self._rollout.close)

    def _call(self, call: Function) -> str:
        try:
            played = self._rollout.play(calls=[call])
        except Exception as fault:
            # TRL shows it to the model and carries on, so it is raised again in place of the reward.
            self._fault = self._fault or fault
            raise
        return played[0].result if played else _OVER

    def _score(self, last: Message) -> float:
        if self._fault:
            self._fault.add_note(f"The harness failed in {self._exercise.task}, seed {self._exercise.seed}.")
            raise self._fault
        if last.get("role") != "tool" and not last.get("tool_calls"):
            self._rollout.play_last(last["content"])
        return self._rollout.reward()

    def _close(self) -> None:
        self._worlds.close()
