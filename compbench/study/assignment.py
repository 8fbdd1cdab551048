"""Dealing instances to participants."""

from collections import Counter
from collections.abc import Sequence

from compbench.runs.format import Job
from compbench.task.registry import get_task
from compbench.world.dice import Dice

_DEALS = 20


def assign(instances: Sequence[Job], participants: int, each: int, seed: int) -> list[list[Job]]:
    """Every instance goes out about as often as any other, and nobody gets both levels of one.

    A job's `repeat` counts the people who were dealt it before.
    """
    dice, deals = Dice("study", seed), []
    for _ in range(_DEALS):  # the last cards can be just those that the last hands may not take
        hands = _deal(instances, participants, each, dice)
        counts = Counter(job for hand in hands for job in hand)
        deals.append((max(counts.values()) - min(counts[job] for job in instances), hands))
        if deals[-1][0] <= 1:
            break
    _, hands = min(deals, key=lambda deal: deal[0])
    dealt = Counter[Job]()
    for hand in hands:
        dice.shuffle(hand)
        dealt.update(hand)
        hand[:] = [job.model_copy(update={"repeat": dealt[job] - 1}) for job in hand]
    return hands


def _deal(instances: Sequence[Job], participants: int, each: int, dice: Dice) -> list[list[Job]]:
    """Of the least dealt, a hand takes what is newest to it: one task teaches the next of its family."""
    tasks = [get_task(job.task) for job in instances]
    twins = [(task.family, task.variant, job.seed) for task, job in zip(tasks, instances, strict=True)]
    traits = [(("family", task.family), ("level", task.level), ("skill", task.skill)) for task in tasks]
    hands, dealt = [list[int]() for _ in range(participants)], [0] * len(instances)
    for _ in range(min(each, len(set(twins)))):
        order = dice.sample(range(len(instances)), len(instances))
        for hand in dice.sample(hands, participants):
            taken, held = {twins[card] for card in hand}, Counter(t for card in hand for t in traits[card])
            *_, card = min(
                (dealt[card], *(held[trait] for trait in traits[card]), place, card)
                for place, card in enumerate(order)
                if twins[card] not in taken
            )
            hand.append(card)
            dealt[card] += 1
    return [[instances[card] for card in hand] for hand in hands]
