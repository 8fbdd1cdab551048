"""How the scripted shortcuts do on shifts of each size: python -m benchmarks.shortcuts [ROLE ...]"""

import sys
from contextlib import closing

from compbench.audit.shifts.shift_under_test import Shift
from compbench.audit.shifts.shortcuts import Scores, rates, scores
from compbench.task.instance import stage
from compbench.task.registry import built_in_roles, get_task

_SEEDS = {4: 40, 64: 10, 256: 4, 1024: 1}
"""By size, how many of the first seeds are played. The audit plays the size 16."""


def _scores(task: str, seed: int) -> Scores:
    with closing(Shift(stage(get_task(task), seed))) as shift:
        return scores(shift)


if __name__ == "__main__":
    for role in sys.argv[1:] or built_in_roles():
        for size, seeds in _SEEDS.items():
            sample = [_scores(f"l4.{role}.{size}", seed) for seed in range(seeds)]
            best = max(rates(role, sample), key=lambda it: (it.passed, it.right))
            passed = f"{round(best.passed * seeds)} of {seeds} shifts"
            print(
                f"l4.{role}.{size}: {best.name} passes {passed}, with {best.right:.0%} of cases", flush=True
            )
