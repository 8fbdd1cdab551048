"""Named sets of instances."""

from collections.abc import Callable, Mapping

from compbench.errors import unknown
from compbench.work.registry import list_tasks

Suite = list[tuple[str, int]]
"""Task ids, each with a seed."""

_SMOKE = (
    "l1.create.incident",
    "l1.filter.incident",
    "l1.knowledge.fact",
    "l2.onboard.standard",
    "l3.onboard.standard",
    "l3.balance-workload.small",
)

SUITES: Mapping[str, Callable[[], Suite]] = {
    "smoke": lambda: [(id, seed) for seed, id in enumerate(_SMOKE)],
    "l1": lambda: [(id, seed) for id in list_tasks(level=1) for seed in range(10)],
    "all": lambda: [(id, 0) for id in list_tasks()],
}


def suite(name: str) -> Suite:
    if name not in SUITES:
        raise unknown("suite", name, SUITES, f"The suites are {', '.join(SUITES)}.")
    return SUITES[name]()
