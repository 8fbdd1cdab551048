"""Where in an episode a case's cues were first there to be seen."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from compbench.grading.decisions import CaseVerdict, Cue
from compbench.runs.format import Step


@dataclass(frozen=True)
class Sighting:
    cue: Cue
    step: int | None
    """The number of the step whose page or result first had it, if any did."""
    is_late: bool
    """It was seen only after the decision that it bears on."""


def sightings(case: CaseVerdict, steps: Iterable[Step]) -> list[Sighting]:
    cues, found = dict.fromkeys(case.cues), dict[Cue, Sighting]()
    decided = dict(enumerate(each.step for each in case.done))
    for taken, step in enumerate(steps):
        text = text_of(step)
        for cue in cues:
            # The same words may have stood somewhere before the event that made them a cue.
            if cue not in found and taken > decided.get(cue.turn - 1, -1) and _shows(text, cue):
                # A result is shown with the call that gave it, and a page with the action taken on it.
                number = taken + (step.result is None)
                found[cue] = Sighting(cue, number, is_late=taken > decided.get(cue.turn, taken))
        if len(found) == len(cues):
            break
    return [found.get(cue, Sighting(cue, None, is_late=False)) for cue in cues]


def _shows(text: str, cue: Cue) -> bool:
    """Few of a shift's thousands of pages name the record, and a plain search rules out the rest quickly."""
    return all(part in text for part in re.findall("[A-Za-z0-9]+", cue.record)) and cue.is_in(text)


def text_of(step: Step) -> str:
    return step.tree or step.result or ""
