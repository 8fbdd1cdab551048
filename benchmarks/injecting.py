"""How often the probe finds a defect that was put in on purpose. Alone: python -m benchmarks.injecting"""

import sys
from collections import Counter
from itertools import islice
from typing import get_args

from compbench.factory.build import make, slots
from compbench.factory.drafting import Difficulty, Slot, repair
from compbench.task.packs.format import Packed
from compbench.task.packs.procedure import Kind

from .defects import inject

DRAFTS = 100
LEAST_CAUGHT = 0.95


def trials(kind: Kind, sound: list[tuple[Slot, Packed]]) -> Counter[str]:
    counts = Counter[str]()
    spoilt = ((inject(task, kind, slot.world, slot.dice(kind)), task) for slot, task in sound)
    for draft, planned in islice(((draft, task) for draft, task in spoilt if draft), DRAFTS):
        repaired, rounds = repair(draft, planned, lambda: None)
        first = {defect.kind for defect in rounds[0]}
        mended = not rounds[-1] and repaired == planned
        counts.update(
            tried=1,
            caught=bool(first),
            named=kind in first,
            repaired=bool(first) and mended,
            discarded=bool(rounds[-1]),
        )
    return counts


def main() -> int:
    made = ((slot, make(slot).task) for slot in slots(int(1.4 * DRAFTS), 0, "train", Difficulty()))
    sound, missed = [(slot, task) for slot, task in made if task], False
    columns = ("tried", "caught", "named", "repaired", "discarded")
    print(f"| Injected defect | {' | '.join(map(str.capitalize, columns))} |\n{'|---' * 6}|")
    for kind in get_args(Kind):
        counts = trials(kind, sound)
        print(
            f"| {kind.capitalize()} | {' | '.join(str(counts[column]) for column in columns)} |", flush=True
        )
        missed |= counts["repaired"] + counts["discarded"] < LEAST_CAUGHT * counts["tried"]
    return missed


if __name__ == "__main__":
    sys.exit(main())
