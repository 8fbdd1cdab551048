"""Measures of the world and the pages themselves."""

from contextlib import closing
from statistics import fmean, median

from browsergym.utils.obs import flatten_axtree_to_str

from compbench.app.session import Session
from compbench.env.environment import Environment
from compbench.grading.ending import Ending
from compbench.grading.grader import grade
from compbench.grading.outcome import Outcome
from compbench.task.instance import solve_directly, stage
from compbench.task.registry import built_in
from compbench.world.company import companies
from compbench.world.core_tables import ATTACHED
from compbench.world.filler import company_world
from compbench.world.query import Query
from compbench.world.selection import select

from .replays import timed

_ANY_TASK = "l1.knowledge.fact"


def without_browser() -> float:
    """The mean time to copy a world, stage a task in it and grade it, over L1 to L3 on two seeds."""
    for company in companies().values():
        company_world(company)
    seconds: list[float] = []
    for task in built_in():
        for seed in range(2):
            parts: list[float] = []
            with timed(parts):
                instance = stage(task, seed)
                Session.begin(instance.world).world.close()
            done = solve_directly(instance.world, instance.assignment, instance.ticket)
            with timed(parts):
                grade(instance.expectation, Outcome.of(done.session, instance.world, Ending(kind="done")))
            seconds.append(sum(parts))
            done.world.close()
            instance.world.close()
    return fmean(seconds)


def list_scaling() -> tuple[float, float]:
    """The median time of a text step to the incident list, as it is and with ten times the records."""
    with (
        closing(Environment(_ANY_TASK, observe="text")) as usual,
        closing(Environment(_ANY_TASK, observe="text")) as large,
    ):
        usual.reset(seed=0)
        large.reset(seed=0)
        assert large.episode
        world = large.episode.session.world
        rows = select(world, Query("incident"))
        world.load(
            "incident", ({**row, "id": row["id"] + copy * len(rows)} for copy in range(1, 10) for row in rows)
        )
        seconds: tuple[list[float], list[float]] = ([], [])
        for _ in range(40):
            for env, times in zip((usual, large), seconds, strict=True):
                with timed(times):
                    env.step("goto('/incident')")
    return median(seconds[0]), median(seconds[1])


def largest_tree() -> tuple[int, str]:
    """The longest flattened tree of any table's default list or first record, in any company."""
    sizes = []
    with closing(Environment(_ANY_TASK, observe="text", max_steps=1000)) as env:
        for seed in range(len(companies())):
            env.reset(seed=seed)
            assert env.episode
            world = env.episode.instance.world
            for table in world.tables.keys() - set(ATTACHED):
                for path in (f"/{table}", f"/{table}/{select(world, Query(table), limit=1)[0]['id']}"):
                    tree = flatten_axtree_to_str(env.step(f"goto({path!r})")[0]["axtree_object"])
                    sizes.append((len(tree), f"{path} at {world.company.name}"))
    return max(sizes)
