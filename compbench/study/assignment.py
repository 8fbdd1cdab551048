"""Assigning instances to participants."""

from collections import Counter
from collections.abc import Sequence

from compbench.runs.format import Job
from compbench.task.registry import get_task
from compbench.world.dice import Dice

_TRIES = 20


def assign(instances: Sequence[Job], participants: int, each: int, seed: int) -> list[list[Job]]:
    """Every instance goes out about as often as any other, and nobody gets both levels of one.

    A job's `repeat` counts the people who were given it before.
    """
    dice, tries = Dice("study", seed), []
    for _ in range(_TRIES):  # the instances left at the end can be just those that the last may not take
        tries.append(_deal(instances, participants, each, dice))
        if tries[-1][0] <= 1:
            break
    _, assigned = min(tries, key=lambda deal: deal[0])
    given = Counter[Job]()
    for jobs in assigned:
        dice.shuffle(jobs)
        given.update(jobs)
        jobs[:] = [job.model_copy(update={"repeat": given[job] - 1}) for job in jobs]
    return assigned


def _deal(instances: Sequence[Job], participants: int, each: int, dice: Dice) -> tuple[int, list[list[Job]]]:
    """How unevenly the instances went out, and each participant's.

    Of those least given, each takes what is newest to them: one task teaches the next of its family.
    """
    tasks = [get_task(job.task) for job in instances]
    twins = [(task.family, task.variant, job.seed) for task, job in zip(tasks, instances, strict=True)]
    traits = [(("family", task.family), ("level", task.level), ("skill", task.skill)) for task in tasks]
    people, given = [list[int]() for _ in range(participants)], [0] * len(instances)
    for _ in range(min(each, len(set(twins)))):
        order = dice.sample(range(len(instances)), len(instances))
        for own in dice.sample(people, participants):
            taken, held = {twins[n] for n in own}, Counter(trait for n in own for trait in traits[n])
            free = (n for n in order if twins[n] not in taken)
            own.append(min(free, key=lambda n: (given[n], *(held[trait] for trait in traits[n]))))
            given[own[-1]] += 1
    return max(given) - min(given), [[instances[n] for n in own] for own in people]
