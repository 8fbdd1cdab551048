"""What may be trained on, and what is kept for testing."""

from collections.abc import Sequence
from typing import Literal

from compbench.errors import UsageError
from compbench.task.task import Task
from compbench.world.company import Company, companies
from compbench.world.dice import Dice

TEST_SEEDS = range(10_000)
TRAIN_SEEDS = range(10_000, 2**31)
Split = Literal["train", "test"]

HELD_OUT_FAMILIES = ("assign-by-priority", "coach-problems", "duplicate-expenses", "offboard")


def is_for_training(family: str, seed: int) -> bool:
    return seed in TRAIN_SEEDS and family not in HELD_OUT_FAMILIES


def company_of(task: Task, seed: int) -> Company:
    return companies(task.domains)[company_key(task.family, task.variant, seed, task.companies)]


def company_key(family: str, variant: str, seed: int, among: Sequence[str] = ()) -> str:
    """Consecutive seeds go round the companies of their split."""
    keys = among or [key for key, company in companies().items() if company.in_rotation]
    if not (pool := [key for key in keys if not (companies()[key].held_out and seed in TRAIN_SEEDS)]):
        raise UsageError(f"The companies of {family} are all held out, so it has no train seeds.")
    return pool[(Dice(family, variant).randrange(len(pool)) + seed) % len(pool)]
