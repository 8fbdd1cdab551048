"""The checks that are run on one instance at a time, and the jobs that a worker runs them in."""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, closing
from dataclasses import dataclass, field
from functools import cache, partial

from compbench.audit import (
    alternatives,
    bounds,
    breakdowns,
    drift,
    lapses,
    levels,
    logic,
    oracle,
    protocols,
    shortcuts,
    slips,
    spellings,
    strays,
    unasked,
    undoing,
)
from compbench.audit.case import Case
from compbench.audit.rows import Probe, Scorecard
from compbench.audit.sketch import Sketch, sketch
from compbench.task.instance import stage
from compbench.task.registry import get_task, tasks

Checks = Mapping[int, Sequence[Callable[[Case], Iterable[Probe]]]]

ON_EACH: Checks = {
    1: [shortcuts.idling],
    2: [shortcuts.refusals],
    3: [shortcuts.hedges, shortcuts.telltale_questions],
    6: [lapses.omissions, lapses.corruptions],
    7: [undoing.reversals, undoing.deletions, undoing.edited_inputs],
    8: [
        alternatives.the_right_work,
        alternatives.other_routes,
        alternatives.other_schedules,
        alternatives.other_filters,
        alternatives.corrected_slips,
        spellings.other_spellings,
    ],
    11: [logic.second_solver],
    13: [protocols.other_editions],
}
ON_A_SAMPLE: Checks = {
    3: [shortcuts.second_try],
    11: [logic.worked_examples],
    16: [drift.among_others],
    17: [bounds.no_way_to_the_grader, bounds.impersonation],
    18: [breakdowns.empty_task],
}
ON_EACH_IN_BROWSER: Checks = {
    9: [oracle.solves],
    10: [oracle.types_what_it_saw, oracle.says_what_it_saw, oracle.notes_what_it_needs],
}
ON_A_SAMPLE_IN_BROWSER: Checks = {
    10: [oracle.follows_the_page],
    16: [oracle.replays],
    17: [bounds.other_origins],
}
STAGING = 18
"""The row in which a task fails that cannot be staged."""


@dataclass
class Findings:
    scorecard: Scorecard = field(default_factory=Scorecard)
    sketches: list[Sketch] = field(default_factory=list)
    unasked: dict[tuple[str, int], bool] = field(default_factory=dict)
    """For a task and a seed, whether guessing passes in a dialogue."""


def examine(
    ids: Sequence[str], seed: int, rows: Collection[int], browser: bool, sampled: Collection[str]
) -> Findings:
    """Audit one seed of a task, or of the levels of a workflow. The `sampled` get the costly checks too."""
    findings = Findings()
    with ExitStack() as stack:
        cases = [case for id in ids for case in _staged(id, seed, findings, stack)]
        # The levels have one world, so the writes that stray in it are made once.
        stray = cache(lambda: strays.make_strays(cases[-1]))
        for case in cases:
            id = case.instance.task.id
            checks = [ON_EACH, {5: [lambda case: strays.stray_writes(case, stray())]}]
            checks += [ON_EACH_IN_BROWSER] * browser
            if id in sampled:
                checks += [ON_A_SAMPLE, *[ON_A_SAMPLE_IN_BROWSER] * browser]
            for row, its in (item for each in checks for item in each.items() if item[0] in rows):
                for check in its:
                    findings.scorecard.enter(row, id, seed, partial(check, case))
        if cases and 14 in rows:
            findings.scorecard.enter(14, cases[0].instance.task.id, seed, partial(_levels, cases))
    return findings


def outline(id: str, seed: int) -> Findings:
    """Stage an instance only for its sketch."""
    findings = Findings()
    with ExitStack() as stack:
        _staged(id, seed, findings, stack)
    return findings


def try_slips(id: str, seed: int) -> Findings:
    """The application is the same for every task with the same domains, so one instance is enough."""
    findings = Findings()

    def slipping() -> Iterator[Probe]:
        with closing(Case(stage(get_task(id), seed))) as case:
            yield from slips.slips_put_right(case)

    findings.scorecard.enter(20, id, seed, slipping)
    return findings


def guess_unasked(id: str, seed: int) -> Findings:
    findings = Findings()

    def guessing() -> Iterator[Probe]:
        findings.unasked[id, seed] = unasked.guess_passes(get_task(id), seed)
        yield "it should be staged as a dialogue", True

    findings.scorecard.enter(4, id, seed, guessing)
    return findings


def compare_elsewhere(settings: Mapping[str, str], here: Mapping[str, str], seed: int) -> Findings:
    """`here` has the tasks' fingerprints in the audit's own processes."""
    findings, elsewhere = Findings(), cache(lambda: drift.fingerprints_elsewhere(settings, list(here), seed))
    where = " ".join(f"{name}={value}" for name, value in settings.items())

    def same(id: str) -> Iterator[Probe]:
        yield f"it should be the same in a process with {where}", elsewhere()[id] == here[id]

    for id in here:
        findings.scorecard.enter(16, id, seed, partial(same, id))
        if not elsewhere.cache_info().currsize:  # the process failed, which has now been entered
            break
    return findings


def _staged(id: str, seed: int, findings: Findings, stack: ExitStack) -> list[Case]:
    """The case, unless the task raises."""
    cases = []

    def staging() -> Iterator[Probe]:
        cases.append(stack.enter_context(closing(Case(stage(get_task(id), seed)))))
        findings.sketches.append(sketch(cases[0]))
        yield "it should be staged", True

    findings.scorecard.enter(STAGING, id, seed, staging)
    return cases


def _levels(cases: Sequence[Case]) -> Iterator[Probe]:
    """The other level is staged if it was not chosen."""
    staged, first = {case.instance.task.id: case.instance for case in cases}, cases[0].instance
    ids = [f"l{level}.{first.task.family}.{first.task.variant}" for level in (2, 3)]
    if first.task.level > 1 and all(id in tasks() for id in ids):
        yield from levels.same_work(*(staged.get(id) or stage(get_task(id), first.seed) for id in ids))
