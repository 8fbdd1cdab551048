"""Filling an instance's knowledge base."""

from collections.abc import Callable
from functools import cache

from compbench.task.protocol import Protocol
from compbench.task.registry import core
from compbench.task.scene import Scene
from compbench.world.dice import Dice
from compbench.world.domains import Domains
from compbench.world.standard_fields import REGIONS

_FIRST_ARTICLE = 20001


def publish(scene: Scene, dice: Callable[..., Dice], own: Protocol | None) -> None:
    """Fill the knowledge base: the domains' articles, the standing protocols and the task's own."""
    company = scene.company
    editions = [article.edition(company.name, dice(article.title)) for article in company.declared.articles]
    for title, protocol in _standing_protocols(company.domains).items():
        if not own or title != own.article.title:
            its_dice = dice(title)
            rules, *decoys = (protocol.draw(its_dice, company) for _ in range(1 + len(REGIONS)))
            editions += protocol.editions(rules, decoys, scene.region, company, its_dice)
    if own:
        editions += own.editions(scene.rules, scene.decoys, scene.region, company, dice(own.article.title))
    # Numbers are dealt at random, so that they say nothing of what is in force.
    shuffled = dice("numbers").sample(editions, len(editions))
    scene.world.load("article", (edition | {"id": id} for id, edition in enumerate(shuffled, _FIRST_ARTICLE)))


@cache
def _standing_protocols(domains: Domains) -> dict[str, Protocol]:
    """Those of the core are in every world with their domains, so that their presence tells nothing."""
    protocols = (task.protocol for task in core() if set(task.domains) <= set(domains))
    return {protocol.article.title: protocol for protocol in protocols if protocol}
