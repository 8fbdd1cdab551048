"""What may be trained on, and what is kept for testing."""

from typing import Literal

from compbench.work.task import Task
from compbench.world.company import Company, companies
from compbench.world.dice import Dice

TEST_SEEDS = range(10_000)
TRAIN_SEEDS = range(10_000, 2**31)
Split = Literal["train", "test"]

HELD_OUT_FAMILIES = ("assign-by-priority", "coach-problems", "duplicate-expenses", "offboard")


def is_for_training(family: str, seed: int) -> bool:
    return seed in TRAIN_SEEDS and family not in HELD_OUT_FAMILIES


def company_of(task: Task, seed: int) -> Company:
    return company_for(task.family, task.variant, seed)


def company_for(family: str, variant: str, seed: int) -> Company:
    """Consecutive seeds go round the companies of their split."""
    pool = [company for company in companies().values() if not (company.held_out and seed in TRAIN_SEEDS)]
    return pool[(Dice(family, variant).randrange(len(pool)) + seed) % len(pool)]
