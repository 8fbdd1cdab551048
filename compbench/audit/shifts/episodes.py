"""The checks `par`, `cues` and `spoilers`, which read the oracle's episode of a shift."""

import re
from collections.abc import Iterator

from compbench.audit.instance_under_test import Probe
from compbench.audit.shifts.shift_under_test import Shift
from compbench.grading import grader
from compbench.grading.verdict import Grading
from compbench.task.task import Mode


def keeps_par(shift: Shift, mode: Mode) -> Iterator[Probe]:
    result, par = shift.played(mode).result, shift.instance.par[mode]
    yield f"in {mode} mode the oracle should pass ({result.cause})", bool(result.success)
    yield f"in {mode} mode the oracle should take {par} steps, not {result.steps}", result.steps == par


def sees_each_cue(shift: Shift, mode: Mode) -> Iterator[Probe]:
    """A cue must be seen between the decision after which it came and the one that it bears on."""
    shown = _observations(shift, mode)
    for case in _grading(shift, mode).verdict.cases:
        steps = [-1, *(decided.step for decided in case.done)]
        for cue in (each for each in case.cues if each.turn < len(case.done)):
            latest_first = range(steps[cue.turn + 1], steps[cue.turn], -1)
            yield (
                f"in {mode} mode {cue.text!r} of {cue.record} should be seen before {case.name} is decided",
                any(cue.is_in(shown[step]) for step in latest_first),
            )


def spoils_nothing(shift: Shift, mode: Mode) -> Iterator[Probe]:
    """A name of one word is left out, as a page may use the word in its own right."""
    role, grading, shown = shift.role, _grading(shift, mode), _observations(shift, mode)
    names = [*(twist.name for twist in role.twists), *(event.name for event in role.events)]
    words = {word for text in (grading.goal, *shown) for word in re.findall(r"\w*_\w*", text)}
    for name in (each for each in names if "_" in each):
        yield f"in {mode} mode nothing should show the name {name}", name not in words
    for case in (each for each in grading.verdict.cases if each.done):
        earlier = [text for text in shown[: case.done[0].step + 1] if case.name in text]
        for right in case.expected[0]:
            told = any(right.words in text for text in earlier)
            yield f"in {mode} mode nothing should say beforehand {right.words!r}", not told


def regrades(shift: Shift) -> Iterator[Probe]:
    grading = _grading(shift, "tools")
    stored = Grading.model_validate_json(grading.model_dump_json())
    same = grader.grade(stored.expectation, stored.outcome) == grading.verdict
    yield "graded again from its JSON, it should get the same verdict", same
    yield "the episode should expect what staging did", grading.expectation.cases == shift.cases


def _grading(shift: Shift, mode: Mode) -> Grading:
    return shift.played(mode).grading


def _observations(shift: Shift, mode: Mode) -> list[str]:
    return [step.result or step.tree or "" for step in shift.played(mode).steps]
