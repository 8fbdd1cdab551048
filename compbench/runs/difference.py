"""Where an episode that is played again parts from the stored one."""

from itertools import zip_longest

from pydantic import BaseModel

from compbench.grading.verdict import Grading


class Difference(BaseModel, frozen=True):
    step: int
    """After how many actions."""
    part: str
    stored: str
    replayed: str


def first_change(step: int, part: str, stored: str, replayed: str) -> list[Difference]:
    pairs = zip_longest(stored.split("\n"), replayed.split("\n"), fillvalue="")
    changed = [(old.strip(), new.strip()) for old, new in pairs if old != new]
    return [Difference(step=step, part=part, stored=old, replayed=new) for old, new in changed[:1]]


def in_verdicts(step: int, stored: Grading, replayed: Grading) -> list[Difference]:
    texts = (each.verdict.model_dump_json(indent=0) for each in (stored, replayed))
    return first_change(step, "verdict", *texts)


def early_end(step: int) -> Difference:
    return Difference(step=step, part="ending", stored="goes on", replayed="is over")
