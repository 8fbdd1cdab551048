"""From a slot in a pack to drafts of its task: a graph, values and documents, and their repair."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial

from pydantic import BaseModel

from compbench.factory import planner
from compbench.factory.grounding import ground
from compbench.factory.knowledge import Wording, intents
from compbench.factory.planner import BadDraw
from compbench.factory.writer import write
from compbench.task.packs.checking import SecondProbe, defects_of
from compbench.task.packs.format import Packed
from compbench.task.packs.graph import Graph, inferences, sources, split_of
from compbench.task.packs.nodes import Node
from compbench.task.packs.procedure import Defect
from compbench.task.splits import TEST_SEEDS, TRAIN_SEEDS, Split, company_key
from compbench.task.task import STEP_LIMITS
from compbench.world.company import companies
from compbench.world.dice import Dice
from compbench.world.filler import company_world
from compbench.world.world import World

FREE_INTENT = "custom"
REPAIRS = 3

Rounds = list[list[Defect]]
"""What was found at first, and after each repair. The draft is sound if the last is empty."""

_PLANNINGS = 3000
_GROUNDINGS = 25
_USUAL_SOURCES = {"ticket", "protocol", "record"}
_ROUTINE = 14
"""The browser oracle's steps for the ticket, the protocol and the ending."""
_DERIVING = {"look_up": 4, "exemption": 4, "find": 11, "filter": 4, "threshold": 4}
_DERIVING |= dict.fromkeys(("peak", "aggregate", "rank", "choose"), 3)
_READING = {"article": 7, "note": 3, "attachment": 4, "requester": 1}
_WRITING = {"update": 5, "annotate": 4, "inherit": 12, "order": 16}


class Difficulty(BaseModel, frozen=True):
    """Those that are None are drawn for each task."""

    depth: int | None = None
    breadth: int | None = None
    distractors: int | None = None


@dataclass(frozen=True)
class Slot:
    """Everything about a task that is fixed before it is planned."""

    pack: str
    index: int
    split: Split
    difficulty: Difficulty
    intent: str

    def dice(self, *key: object) -> Dice:
        return Dice("factory", self.pack, self.index, *key)

    @property
    def variant(self) -> str:
        return f"{self.pack}-{self.index}"

    @property
    def seed(self) -> int:
        return self.dice("seed").choice(TRAIN_SEEDS if self.split == "train" else TEST_SEEDS)

    @property
    def world(self) -> World:
        return company_world(companies()[company_key(self.intent, self.variant, self.seed)])


class Plan(BaseModel, frozen=True, extra="forbid"):
    wording: Wording
    graph: Graph


def is_too_long(graph: Sequence[Node]) -> bool:
    """Whether the browser oracle might need more than two thirds of the step limit."""
    steps = _ROUTINE + sum(_READING.get(source, 0) for source in sources(graph))
    for node in graph:
        records = 3 if node.op == "inherit" or vars(node).get("each") else 1
        steps += _DERIVING.get(node.op, 0) + _WRITING.get(node.op, 0) * records
    return steps > STEP_LIMITS[3] * 2 // 3


def plans(slot: Slot) -> Iterator[Plan]:
    intent, dice = intents()[slot.intent], slot.dice("plan")
    for attempt in range(_PLANNINGS):
        if attempt % 100 == 0:  # a depth that was drawn may not suit the intent
            depth = slot.difficulty.depth or dice.randint(3, 6)
            breadth = slot.difficulty.breadth or dice.randint(1, 2)
        with suppress(BadDraw):
            # Shallow graphs have few shapes, and all of an intent's may be the other split's.
            graph = planner.plan(intent, dice, depth + attempt // 1000, breadth)
            if split_of(graph) != slot.split or is_too_long(graph):
                continue
            if inferences(graph) >= depth and len(sources(graph) - _USUAL_SOURCES) >= breadth:
                yield Plan(wording=intent, graph=graph)


def draft(slot: Slot, plan: Plan, dice: Dice) -> Packed | None:
    """None if the company's records do not bear the graph."""
    world, distractors = slot.world, slot.difficulty.distractors
    for _ in range(_GROUNDINGS):
        with suppress(BadDraw):
            values, result = ground(plan.graph, world, dice)
            noise = dice.randint(0, 4) if distractors is None else distractors
            documents = write(plan.wording, plan.graph, values, world, dice, noise)
            task = partial(Packed, pack=slot.pack, intent=slot.intent, variant=slot.variant, seed=slot.seed)
            return task(graph=plan.graph, papers=documents, values=values, result=result)
    return None


def repair(
    draft: Packed, planned: Packed, redraw: Callable[[], Packed | None], second: SecondProbe | None = None
) -> tuple[Packed, Rounds]:
    """Repair until the probe finds no defect. `planned` has the documents before anyone reworded them.

    A repair never touches the graph, and is probed afresh. So one that took out a step or a premise is found
    as a broken derivation, and one that gave an answer away as a leak.
    """
    rounds = [defects_of(draft, second)]
    while rounds[-1] and len(rounds) <= REPAIRS:
        if draft != planned:
            draft = _restored(draft, planned, rounds[-1])
        elif redrawn := redraw():  # the documents are as planned, so the values are at fault
            draft = planned = redrawn
        else:
            break
        rounds.append(defects_of(draft, second))
    return draft, rounds


def _restored(draft: Packed, planned: Packed, defects: Sequence[Defect]) -> Packed:
    """With the blamed documents as planned or, if that changes nothing, with all."""
    blamed = {defect.document for defect in defects}
    mended = draft.with_texts({name: text for name, text in planned.papers.texts.items() if name in blamed})
    return planned if mended == draft else mended
