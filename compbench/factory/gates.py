"""What a draft must pass, and its repair. A model's draft passes the same gates as the planner's."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from compbench.task.packs.checking import SecondProbe, defects_of
from compbench.task.packs.format import Packed
from compbench.task.packs.procedure import Defect

ROUNDS = 3


@dataclass(frozen=True)
class Draft:
    task: Packed
    as_planned: Packed
    """With the papers as the writer gave them, before anyone reworded them."""


@dataclass(frozen=True)
class Inspection:
    draft: Draft
    rounds: Sequence[Sequence[Defect]]
    """What was found at first, and after each repair."""

    @property
    def passed(self) -> bool:
        return not self.rounds[-1]


def inspect(
    draft: Draft, redraw: Callable[[], Draft | None], second: SecondProbe | None = None
) -> Inspection:
    """A repair never touches the graph, and is probed afresh. So one that took out a step or a premise is
    found as a broken derivation, and one that gave an answer away as a leak."""
    rounds = [defects_of(draft.task, second)]
    while rounds[-1] and len(rounds) <= ROUNDS and (repaired := _rewritten(draft, rounds[-1]) or redraw()):
        draft = repaired
        rounds.append(defects_of(draft.task, second))
    return Inspection(draft, rounds)


def _rewritten(draft: Draft, defects: Sequence[Defect]) -> Draft | None:
    """The blamed papers, or else all, as planned. None if they are so already: the values are at fault."""
    papers, planned = draft.task.papers, draft.as_planned.papers
    blamed = {
        defect.paper: planned.texts[defect.paper] for defect in defects if defect.paper in planned.texts
    }
    for mended in (papers.model_copy(update={"texts": {**papers.texts, **blamed}}), planned):
        if mended != papers:
            return replace(draft, task=draft.task.model_copy(update={"papers": mended}))
    return None
