"""From a slot in a pack to drafts of its task: a graph of the right difficulty, values and documents."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass

from pydantic import BaseModel

from compbench.factory import planner
from compbench.factory.grounding import ground
from compbench.factory.knowledge import Wording, intents
from compbench.factory.planner import BadDraw
from compbench.factory.writer import write
from compbench.task.packs.format import Packed
from compbench.task.packs.graph import Graph, inferences, sources, split_of
from compbench.task.packs.nodes import Node
from compbench.task.splits import TEST_SEEDS, TRAIN_SEEDS, Split, company_key
from compbench.task.task import STEP_LIMITS
from compbench.world.company import companies
from compbench.world.dice import Dice
from compbench.world.filler import company_world
from compbench.world.world import World

FREE_INTENT = "custom"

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
            return Packed(
                pack=slot.pack,
                intent=slot.intent,
                variant=slot.variant,
                seed=slot.seed,
                graph=plan.graph,
                papers=documents,
                values=values,
                result=result,
            )
    return None
