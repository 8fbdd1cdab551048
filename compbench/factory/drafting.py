"""From a place in a pack to drafts of its task: a graph that fits the dials, with values and papers."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass

from pydantic import BaseModel

from compbench.factory import planner
from compbench.factory.gates import Draft
from compbench.factory.grounding import ground
from compbench.factory.lore import Wording, intents
from compbench.factory.planner import Unlucky
from compbench.factory.writer import write
from compbench.task.packs.format import Packed
from compbench.task.packs.graph import inferences, sources, split_of
from compbench.task.packs.nodes import Node
from compbench.task.splits import TEST_SEEDS, TRAIN_SEEDS, Split, company_key
from compbench.task.task import STEP_LIMITS
from compbench.world.company import companies
from compbench.world.dice import Dice
from compbench.world.filler import company_world
from compbench.world.world import World

FREE_INTENT = "custom"

_SKETCHES = 3000
_GROUNDINGS = 25
_USUAL_SOURCES = {"ticket", "protocol", "record"}
_ROUTINE = 14
"""The browser oracle's steps for the ticket, the protocol and the ending."""
_STEPS = {
    "peak": 3,
    "look_up": 4,
    "exemption": 4,
    "find": 11,
    "filter": 4,
    "threshold": 4,
    "aggregate": 3,
    "rank": 3,
    "choose": 3,
    "order": 16,
}
_READING = {"article": 7, "note": 3, "attachment": 4, "requester": 1}
_WRITING = {"update": 5, "annotate": 4, "inherit": 12}


class Dials(BaseModel, frozen=True):
    """Those that are None are drawn for each task."""

    depth: int | None = None
    breadth: int | None = None
    distractors: int | None = None


@dataclass(frozen=True)
class Place:
    """Everything about a task that is fixed before it is planned."""

    pack: str
    index: int
    split: Split
    dials: Dials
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


@dataclass(frozen=True)
class Sketch:
    wording: Wording
    graph: tuple[Node, ...]


def is_too_long(graph: Sequence[Node]) -> bool:
    """Whether the browser oracle might need more than two thirds of the step limit."""
    writing = sum(_WRITING.get(node.op, 0) * (3 if getattr(node, "each", True) else 1) for node in graph)
    reading = sum(_READING.get(source, 0) for source in sources(graph))
    return (
        _ROUTINE + sum(_STEPS.get(node.op, 0) for node in graph) + reading + writing > STEP_LIMITS[3] * 2 // 3
    )


def sketches(place: Place) -> Iterator[Sketch]:
    intent, dice = intents()[place.intent], place.dice("plan")
    for attempt in range(_SKETCHES):
        if attempt % 100 == 0:  # dials that were drawn may not suit the intent
            depth, breadth = (
                place.dials.depth or dice.randint(3, 6),
                place.dials.breadth or dice.randint(1, 2),
            )
        with suppress(Unlucky):
            # Shallow graphs have few shapes, and all of an intent's may be the other split's.
            graph = planner.plan(intent, dice, depth + attempt // 1000, breadth)
            fits = inferences(graph) >= depth and len(sources(graph) - _USUAL_SOURCES) >= breadth
            if fits and not is_too_long(graph) and split_of(graph) == place.split:
                yield Sketch(intent, graph)


def draft(place: Place, sketch: Sketch, dice: Dice) -> Draft | None:
    """None if the company's records do not bear the graph."""
    world, distractors = place.world, place.dials.distractors
    for _ in range(_GROUNDINGS):
        with suppress(Unlucky):
            grounded = ground(sketch.graph, world, dice)
            noise = dice.randint(0, 4) if distractors is None else distractors
            task = Packed(
                pack=place.pack,
                intent=place.intent,
                variant=place.variant,
                seed=place.seed,
                graph=sketch.graph,
                papers=write(sketch.wording, sketch.graph, grounded.values, world, dice, noise),
                values=dict(grounded.values),
                result=grounded.result,
            )
            return Draft(task, task)
    return None
