"""Staging: from a task and a seed to a world, a goal and the expected result."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass
from numbers import Integral
from typing import Any

from compbench.errors import UsageError
from compbench.work.brief import Carriers, word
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
    carriers: Carriers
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
        parts = (self.world.store.digest, self.goal, self.start, self.expectation.model_dump_json())
        return hashlib.sha256("\n".join(parts).encode()).hexdigest()[:16]


def stage(task: Task, seed: int) -> Instance:
    if isinstance(seed, bool) or not isinstance(seed, Integral) or not 0 <= int(seed) < TRAIN_SEEDS.stop:
        raise UsageError(f"A seed is a whole number from 0 to {TRAIN_SEEDS[-1]}, not {seed!r}.")
    seed = int(seed)
    # The level is no part of the key, so that L2 and L3 have the same world.
    dice, company = Dice(task.family, task.variant, seed), company_of(task, seed)
    scene = Scene(company_world(company).copy(), dice, dice.choice(REGIONS))
    brief = task.stage(scene)
    _publish(scene, task.protocol, brief)
    ticket, told = _raise_ticket(scene, task.tickets, task.protocol, brief) if task.protocol else (None, {})
    goal = word(dice.choice(task.goals), vars(brief), company)
    # At L2 the ticket is there too, but nobody is asked to close it.
    its_row = ("ticket", scene.world.named("ticket", ticket.name)["id"]) if ticket else None
    if its_row and task.level == 3:
        assignment = Assignment(company, task.perform, brief, told, task.protocol)
        start, tolerated = "/{}/{}".format(*its_row), []
    else:
        assignment = Assignment(company, task.perform, brief, goal.carriers, None)
        start, tolerated = "/", [its_row] if its_row else []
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


def _publish(scene: Scene, own: Protocol | None, brief: Any) -> None:
    """Every instance has all the protocols, so that their presence tells nothing."""
    others = [protocol for protocol in part("protocols") if protocol is not own]
    in_force = [(protocol, protocol.draw(scene.dice)) for protocol in others] + (
        [(own, brief.rules)] if own else []
    )
    editions = [
        edition
        for protocol, rules in in_force
        for edition in protocol.editions(rules, scene.region, scene.company, scene.dice)
    ]
    publish(scene.world, part("articles"), editions, scene.dice)


def _raise_ticket(
    scene: Scene, tickets: Sequence[Ticket], protocol: Protocol, brief: Any
) -> tuple[Record, Carriers]:
    offices = [
        where("user", location=office, active=True)
        for office in scene.find(where("location", region=scene.region))
    ]
    staff = Query("user", tuple(office.groups[0] for office in offices))
    clerk = scene.world.directory("user").names[CLERK_ID]
    requester = next(person for person in scene.sample(staff, 2) if person.name != clerk)
    facts = {name: value for name, value in vars(brief).items() if name != "rules"}
    wording = scene.dice.choice(tickets)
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
    rules = protocol.word(brief.rules, scene.region, scene.company)
    return ticket, {**rules.carriers, **subject.carriers, **description.carriers}
