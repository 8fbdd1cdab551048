"""Staging: from a task and a seed to a world, a goal and the expected result."""

import hashlib
import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from numbers import Integral
from traceback import walk_tb
from typing import Any

from compbench.errors import UsageError, in_one_line
from compbench.grading.ending import CLOSING
from compbench.grading.expectation import CLOSED, Expectation, Leeway, counting_in
from compbench.grading.obstacle_reports import Vocabulary
from compbench.task.brief import Passage, word
from compbench.task.dialogue_gaps import INVITATION, Gap, Secret, blanked
from compbench.task.direct_desk import DirectDesk
from compbench.task.obstacles import Obstructed
from compbench.task.protocol import TRIES, Protocol
from compbench.task.publishing import publish
from compbench.task.scene import Scene
from compbench.task.shifts.brief import ShiftBrief
from compbench.task.shifts.staging import StagedShift, plan_of, rehearse, stage_shift
from compbench.task.shifts.work import work
from compbench.task.splits import TRAIN_SEEDS, company_of
from compbench.task.task import Mode, Perform, Task, Ticket
from compbench.world.company import Company
from compbench.world.dice import Dice
from compbench.world.filler import company_world
from compbench.world.query import where
from compbench.world.records import Record
from compbench.world.selection import select
from compbench.world.standard_fields import CLERK_ID, REGIONS
from compbench.world.tables import Row, Undeclared
from compbench.world.world import Forbidden, World

_SET_ASIDE = ("In progress", "Closed skipped")


@dataclass(frozen=True)
class Assignment:
    """What an oracle is given. It has no world: all data must come from observations."""

    company: Company
    perform: Perform
    brief: Any
    briefing: tuple[Passage, ...]
    """The texts that tell the brief: the goal, or the ticket and the protocol, and any replies."""
    protocol: Protocol | None
    """Set when the work starts from a ticket."""
    missing: tuple[str, ...] = ()
    """The topics on which the requester must be asked."""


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
    vocabulary: Vocabulary
    decoys: tuple[Any, ...]
    """The rules of the protocol's retired version and of its look-alikes."""
    request: str
    """What the requester wrote: the goal without its closing paragraph, or the ticket."""
    secrets: tuple[Secret, ...]
    shift: StagedShift | None = None
    """At L4. The expectation is then that of the oracle's order of work, and each episode makes its own."""
    par: Mapping[Mode, int] = field(default_factory=dict)
    """The steps in which the oracle works a shift."""

    def step_limit(self, mode: Mode) -> int:
        return 2 * self.par[mode] + 100 if self.par else self.task.most_steps

    @property
    def protocol(self) -> Row | None:
        """At L3, the article that is in force for the ticket."""
        if not (self.ticket and self.assignment.protocol):
            return None
        title = self.assignment.protocol.title(self.world.named("ticket", self.ticket.name)["region"])
        return select(self.world, where("article", title=title, state="Published"))[0]

    @property
    def fingerprint(self) -> str:
        expectation = self.expectation.model_dump(mode="json", exclude={"counting"}, exclude_defaults=True)
        parts = (self.world.store.digest, self.goal, self.start, json.dumps(expectation, sort_keys=True))
        return hashlib.sha256("\n".join(parts).encode()).hexdigest()[:16]


def stage(task: Task, seed: int, dialogue: bool = False) -> Instance:
    """A dialogue changes the wording alone: the records to work on and the expected result are the same."""
    if isinstance(seed, bool) or not isinstance(seed, Integral) or not 0 <= int(seed) < TRAIN_SEEDS.stop:
        raise UsageError(f"A seed is a whole number from 0 to {TRAIN_SEEDS[-1]}, not {seed!r}.")
    task.require_seed(seed := int(seed))
    try:
        return _stage_shift(task, seed) if task.role else _stage(task, seed, dialogue)
    except Undeclared as error:
        raise UsageError(f"{task.id}: {error}") from error
    except Forbidden as error:
        raise UsageError(f"{task.id}: {error} Add that to the domain's grants.") from error
    except UsageError:
        raise
    except Exception as error:
        place = _place_of(error, task)
        raise ValueError(f"{task.id} cannot be staged on seed {seed}{place}: {in_one_line(error)}") from error


def _place_of(error: Exception, task: Task) -> str:
    """The last line of the task's own package on the way to the error. It may be in an action's effect."""
    package, place = task.perform.__module__.partition(".")[0], ""
    own = ("compbench.tasks.", "compbench.domains.") if package == "compbench" else f"{package}."
    for frame, line in walk_tb(error.__traceback__):
        if f"{frame.f_globals.get('__name__')}.".startswith(own):
            place = f", at line {line} of {frame.f_code.co_filename}"
    return place


def _stage(task: Task, seed: int, dialogue: bool) -> Instance:
    # The level is no part of the key, so that L2 and L3 have the same world. Each part has its own dice,
    # so that a new article or protocol redraws nothing else.
    dice, company = partial(Dice, task.family, task.variant, seed), company_of(task, seed)
    world, region = company_world(company).copy(), dice("region").choice(REGIONS)
    scene = Scene(world, dice("scene"), region, training=seed in TRAIN_SEEDS)
    if task.protocol:
        scene = _with_rules(scene, task.protocol, task.fixed_rules, dice("rules"))
    brief = task.stage(scene)
    gaps = task.gaps if dialogue or task.only_seed is not None else ()
    secrets = tuple(gap.secret(vars(brief), company) for gap in gaps)
    protocol = task.protocol and task.protocol.without(gaps)
    publish(scene, dice, protocol)
    goal = _goal(task, seed, brief, gaps)
    request, rules, ticket, start = [goal], list[Passage](), None, "/"
    if protocol:  # at L2 the ticket is there too, but nobody is asked to close it
        ticket, written = _raise_ticket(scene, dice("ticket").choice(task.tickets), brief, gaps)
        if task.level == 3:
            request, rules = written, [protocol.word(scene.rules, scene.region, company)]
            start = f"/ticket/{scene.world.named('ticket', ticket.name)['id']}"
    briefing = (*request, *rules, *(secret.fact for secret in secrets))
    missing, in_force = tuple(secret.topic for secret in secrets), protocol if task.level == 3 else None
    assignment = Assignment(company, task.perform, brief, briefing, in_force, missing)
    expectation, vocabulary = _expect(task, scene.world, assignment, ticket)
    return Instance(
        task,
        seed,
        scene.world,
        goal=f"{goal.text}\n\n{f'{INVITATION} ' * bool(gaps)}{CLOSING}",
        start=start,
        assignment=assignment,
        ticket=ticket,
        expectation=expectation,
        vocabulary=vocabulary,
        decoys=scene.decoys,
        request="\n".join(passage.text for passage in request),
        secrets=secrets,
    )


def _stage_shift(task: Task, seed: int) -> Instance:
    shift = stage_shift(task, seed, plan_of(task, seed))
    world, (expectation, par) = shift.world, rehearse(shift)
    brief = ShiftBrief(world.directory("user").names[CLERK_ID], partial(work, shift.script.role))
    goal = _goal(task, seed, brief, gaps=())
    return Instance(
        task,
        seed,
        world,
        goal=f"{goal.text}\n\n{CLOSING}",
        start="/",
        assignment=Assignment(world.company, task.perform, brief, (goal,), protocol=None),
        ticket=None,
        expectation=expectation,
        vocabulary=Vocabulary(),
        decoys=(),
        request=goal.text,
        secrets=(),
        shift=shift,
        par=par,
    )


def rebriefed(instance: Instance, brief: Any) -> Instance:
    """The same world with another goal. It is for L1 and L2 without dialogue, where the goal tells all."""
    task, goal = instance.task, _goal(instance.task, instance.seed, brief, gaps=())
    assignment = replace(instance.assignment, brief=brief, briefing=(goal,))
    expectation, vocabulary = _expect(task, instance.world, assignment, instance.ticket)
    reworded = replace(instance, goal=f"{goal.text}\n\n{CLOSING}", request=goal.text)
    return replace(reworded, assignment=assignment, expectation=expectation, vocabulary=vocabulary)


def _goal(task: Task, seed: int, brief: Any, gaps: Sequence[Gap]) -> Passage:
    template = Dice(task.family, task.variant, seed, "goal").choice(task.goals)
    return word(blanked(template, gaps), vars(brief), company_of(task, seed))


def solve_directly(world: World, assignment: Assignment, ticket: Record | None) -> DirectDesk:
    desk = DirectDesk(world)
    try:
        assignment.perform(desk, assignment.brief)
    except Obstructed as obstructed:
        desk.refuse(obstructed, untold=bool(assignment.missing))
    else:
        if ticket and assignment.protocol:
            desk.update(ticket, state=CLOSED)
    return desk


def _expect(
    task: Task, world: World, assignment: Assignment, ticket: Record | None
) -> tuple[Expectation, Vocabulary]:
    desk = solve_directly(world, assignment, ticket)
    requirements, blocked = desk.requirements(), desk.ending.kind == "infeasible"
    desk.world.close()
    closing = task.level == 3 and not blocked
    if not (requirements[1:] if closing else requirements):
        raise ValueError(f"{task.id} changes nothing and answers nothing.")
    if blocked != (task.skill == "infeasible"):
        raise ValueError(f"{task.id} has the skill {task.skill}, but ends with {desk.ending}.")
    if blocked and len(requirements) > 1:
        raise ValueError(f"{task.id} changes records before it is blocked.")
    leeway, counting = None, counting_in(task.domains)
    if ticket and not closing:
        states = _SET_ASIDE if blocked else (*_SET_ASIDE, CLOSED)
        leeway = Leeway(ticket=world.named("ticket", ticket.name)["id"], states=states)
    return Expectation(requirements=requirements, leeway=leeway, counting=counting), desk.vocabulary


def _with_rules(scene: Scene, protocol: Protocol, fixed: Mapping[str, object], dice: Dice) -> Scene:
    if protocol.settled:
        return replace(scene, rules=protocol.settled[0], decoys=protocol.settled[1:])
    for _ in range(TRIES):
        rules = protocol.draw(dice, scene.company, **fixed)
        if scene.may_ask(protocol.word(rules, "", scene.company).text):
            decoys = tuple(protocol.decoy(rules, scene.company, dice) for _ in REGIONS)
            return replace(scene, rules=rules, decoys=decoys)
    raise ValueError(f"The rules of “{protocol.article.title}” have too few values to differ by split.")


def _raise_ticket(
    scene: Scene, wording: Ticket, brief: Any, gaps: Sequence[Gap]
) -> tuple[Record, list[Passage]]:
    (earlier,) = scene.sample(where("ticket", region=scene.region), 1, "requester")
    requester = scene.read(Record("user", earlier["requester"]), "first_name")
    facts = {name: value for name, value in vars(brief).items() if name != "rules"}
    facts["requester"] = requester["first_name"]
    subject = word(blanked(wording.subject, gaps), facts, scene.company)
    description = word(blanked(wording.description, gaps), facts, scene.company)
    routing = {"requester": requester, "region": scene.region, "assigned_to": scene.clerk}
    ticket = scene.create("ticket", subject=subject.text, description=description.text, **routing)
    return ticket, [subject, description]
