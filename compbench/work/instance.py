"""Staging: from a task and a seed to a world, a goal and the expected result."""

import hashlib
import json
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from numbers import Integral
from typing import Any

from compbench.errors import UsageError
from compbench.work.brief import Passage, word
from compbench.work.desk import Record
from compbench.work.direct import DirectDesk
from compbench.work.ending import CLOSING
from compbench.work.expectation import Expectation
from compbench.work.library import Protocol, publish
from compbench.work.registry import part
from compbench.work.scene import Scene
from compbench.work.splits import TRAIN_SEEDS, company_of
from compbench.work.task import Perform, Task, Ticket
from compbench.world.company import Company
from compbench.world.dice import Dice
from compbench.world.query import Query, where
from compbench.world.records import World
from compbench.world.seeding import company_world
from compbench.world.tables.standard import CLERK_ID, REGIONS

BENCHMARK_VERSION = 1
"""Rises with any change that alters an instance or a verdict."""

CLOSED = "Closed complete"


@dataclass(frozen=True)
class Assignment:
    """What an oracle is given. It has no world: all data must come from observations."""

    company: Company
    perform: Perform
    brief: Any
    briefing: tuple[Passage, ...]
    """The texts that tell the brief: the goal, or the ticket and the protocol."""
    protocol: Protocol | None
    """Set when the work starts from a ticket."""


@dataclass(frozen=True)
class Instance:
    task: Task
    seed: int
    world: World
    """The starting state. Episodes work on copies."""
    goal: str
    start: str
    """The path of the first page."""
    assignment: Assignment
    ticket: Record | None
    expectation: Expectation

    @property
    def fingerprint(self) -> str:
        expectation = json.dumps(self.expectation.model_dump(exclude_defaults=True), sort_keys=True)
        parts = (self.world.store.digest, self.goal, self.start, expectation)
        return hashlib.sha256("\n".join(parts).encode()).hexdigest()[:16]


def stage(task: Task, seed: int) -> Instance:
    if isinstance(seed, bool) or not isinstance(seed, Integral) or not 0 <= int(seed) < TRAIN_SEEDS.stop:
        raise UsageError(f"A seed is a whole number from 0 to {TRAIN_SEEDS[-1]}, not {seed!r}.")
    seed = int(seed)
    # The level is no part of the key, so that L2 and L3 have the same world. Each part has its own dice,
    # so that a new article or protocol redraws nothing else.
    dice, company = partial(Dice, task.family, task.variant, seed), company_of(task, seed)
    scene = Scene(
        company_world(company).copy(), dice("scene"), dice("region").choice(REGIONS), seed in TRAIN_SEEDS
    )
    brief = task.stage(scene)
    _publish(scene, dice, task.protocol, brief)
    goal = word(dice("goal").choice(task.goals), vars(brief), company)
    assignment = Assignment(company, task.perform, brief, (goal,), None)
    ticket, start, tolerated = None, "/", []
    if task.protocol:
        ticket, request = _raise_ticket(scene, dice("ticket").choice(task.tickets), brief)
        id = scene.world.named("ticket", ticket.name)["id"]
        if task.level == 3:
            rules = task.protocol.word(brief.rules, scene.region, company)
            assignment = replace(assignment, briefing=(*request, rules), protocol=task.protocol)
            start = f"/ticket/{id}"
        else:  # the ticket is there too, but nobody is asked to close it
            tolerated = [("ticket", id)]
    desk = solve_directly(scene.world, assignment, ticket)
    expectation = Expectation(requirements=desk.requirements(), tolerated=tolerated)
    desk.world.close()
    return Instance(
        task, seed, scene.world, f"{goal.text}\n\n{CLOSING}", start, assignment, ticket, expectation
    )


def solve_directly(world: World, assignment: Assignment, ticket: Record | None) -> DirectDesk:
    desk = DirectDesk(world)
    assignment.perform(desk, assignment.brief)
    if not desk.requirements():
        raise ValueError(f"{assignment.perform.__qualname__} changes nothing and answers nothing.")
    if ticket and assignment.protocol:
        desk.update(ticket, state=CLOSED)
    return desk


def _publish(scene: Scene, dice: Callable[..., Dice], own: Protocol | None, brief: Any) -> None:
    """Every instance has all the protocols, so that their presence tells nothing."""
    editions = [article.edition(scene.company, dice(article.title)) for article in part("articles")]
    for protocol in [*(other for other in part("protocols") if other is not own), *filter(None, [own])]:
        its_dice = dice(protocol.article.title)
        rules = brief.rules if protocol is own else protocol.draw(its_dice)
        editions += protocol.editions(rules, scene.region, scene.company, its_dice)
    publish(scene.world, editions, dice("numbers"))


def _raise_ticket(scene: Scene, wording: Ticket, brief: Any) -> tuple[Record, tuple[Passage, Passage]]:
    offices = [
        where("user", location=office, active=True)
        for office in scene.find(where("location", region=scene.region))
    ]
    staff = Query("user", tuple(office.groups[0] for office in offices))
    clerk = scene.world.directory("user").names[CLERK_ID]
    requester = next(person for person in scene.sample(staff, 2) if person.name != clerk)
    facts = {name: value for name, value in vars(brief).items() if name != "rules"}
    subject, description = (
        word(template, {**facts, "requester": requester["first_name"]}, scene.company)
        for template in (wording.subject, wording.description)
    )
    ticket = scene.create(
        "ticket",
        subject=subject.text,
        description=description.text,
        requester=requester,
        region=scene.region,
        assigned_to=clerk,
    )
    return ticket, (subject, description)
