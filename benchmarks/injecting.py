"""How often the probe finds a defect that was put in on purpose. Alone: python -m benchmarks.injecting"""

import sys
from collections import Counter
from itertools import islice
from typing import get_args

from compbench.factory.build import make, places
from compbench.factory.drafting import Dials, Place
from compbench.factory.gates import Draft, inspect
from compbench.task.packs.procedure import Kind

from .injection import inject

DRAFTS = 100
LEAST_CAUGHT = 0.95


def trials(kind: Kind, sound: list[tuple[Place, Draft]]) -> Counter[str]:
    counts = Counter[str]()
    spoilt = (inject(draft, kind, place.world, place.dice(kind)) for place, draft in sound)
    for draft in islice(filter(None, spoilt), DRAFTS):
        inspection = inspect(draft, lambda: None)
        first = {defect.kind for defect in inspection.rounds[0]}
        mended = inspection.passed and inspection.draft.task == draft.as_planned
        counts.update(
            tried=1,
            caught=bool(first),
            named=kind in first,
            repaired=bool(first) and mended,
            discarded=not inspection.passed,
        )
    return counts


def main() -> int:
    made = ((place, make(place).task) for place in places(int(1.4 * DRAFTS), 0, "train", Dials()))
    sound, missed = [(place, Draft(task, task)) for place, task in made if task], False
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
