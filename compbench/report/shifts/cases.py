"""A shift's cases, counted by what sets them apart. Only its grading is read, and none of its steps."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from compbench.grading.decisions import CaseVerdict
from compbench.report.format import Trait
from compbench.runs.folder import RunFolder, StoredEpisode
from compbench.runs.format import Job

Group = tuple[Trait, str]
"""Such as ("twist", "short_delivery")."""

KINDS = {"plain": "With no twist and no event", "twisted": "With a twist", "eventful": "With an event"}
OF_A_ROLE: tuple[Trait, ...] = ("twist", "near_miss", "event")
"""Each role has its own names for these."""
_FIRST_BAND = 4


@dataclass(frozen=True)
class Tally:
    cases: Counter[Group]
    wrong: Counter[Group]
    undecided: int
    """The cases that needed a decision and got none."""


def size_of(task: str) -> int:
    """0 if it is no shift. The task need not be installed."""
    return int(found[1]) if (found := re.fullmatch(r"l4\.[^.]+\.([0-9]{1,9})", task)) else 0


def read_cases(folder: RunFolder, job: Job) -> Tally | None:
    """None if the folder has only the episode's row."""
    episode = StoredEpisode(folder, job)
    return tally(episode.grading().verdict.cases) if episode.has_files() else None


def tally(cases: Sequence[CaseVerdict]) -> Tally:
    grouped = [(group, case) for case in cases for group in _groups(case)] + list(_places(cases))
    return Tally(
        cases=Counter(group for group, _ in grouped),
        wrong=Counter(group for group, case in grouped if not case.right),
        undecided=sum(not (case.done or case.right) for case in cases),
    )


def _groups(case: CaseVerdict) -> set[Group]:
    kinds = {"plain": not (case.twists or case.events), "twisted": case.twists, "eventful": case.events}
    named = zip(OF_A_ROLE, (case.twists, case.near_misses, case.events), strict=True)
    groups: set[Group] = {("kind", kind) for kind, holds in kinds.items() if holds}
    return groups | {(trait, name) for trait, names in named for name in names}


def _places(cases: Sequence[CaseVerdict]) -> Iterator[tuple[Group, CaseVerdict]]:
    """In the order in which the player first acted on them, and then those that it never came to.

    A case that needed nothing, because it was withdrawn or taken, has no place.
    """
    worked = sorted((case for case in cases if case.done), key=lambda case: case.done[0].step)
    worked += [case for case in cases if not (case.done or case.right)]
    for before, case in enumerate(worked):
        yield ("position", str(max(_FIRST_BAND, 1 << before.bit_length()))), case
        yield ("quarter", str(4 * before // len(worked) + 1)), case


def band(last: int) -> range:
    """The positions of a band, which is named by its last. They double: 1 to 4, 5 to 8, 9 to 16 and so on."""
    return range(last // 2 + 1 if last > _FIRST_BAND else 1, last + 1)


def room(group: Group, size: int) -> int:
    """The most cases of a shift that can be in the group."""
    match group:
        case "position", last:
            return len(band(int(last))[: max(size - band(int(last)).start + 1, 0)])
        case "quarter", _:
            return -(-size // 4)
    return size
