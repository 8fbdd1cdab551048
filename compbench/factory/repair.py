"""Repairing a draft until the probe finds no defect. A model's draft is treated as the planner's is."""

from collections.abc import Callable, Sequence

from compbench.task.packs.checking import SecondProbe, defects_of
from compbench.task.packs.format import Packed
from compbench.task.packs.procedure import Defect

REPAIRS = 3

Rounds = list[list[Defect]]
"""What was found at first, and after each repair. The draft is sound if the last is empty."""


def repair(
    draft: Packed, planned: Packed, redraw: Callable[[], Packed | None], second: SecondProbe | None = None
) -> tuple[Packed, Rounds]:
    """`planned` has the documents as the writer gave them, before anyone reworded them.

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
