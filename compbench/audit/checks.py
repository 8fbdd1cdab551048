"""The table of checks: each one's name, the fault that it looks for, and where it runs."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from enum import Enum
from functools import partial

from compbench.audit import (
    determinism,
    good_work,
    guessing,
    harness_faults,
    leaks,
    oracle,
    out_of_bounds,
    recovery,
    variety,
    workflows,
)
from compbench.audit.idling_refusing_hedging import hedges, idling, refusals, second_try, telltale_questions
from compbench.audit.instance_under_test import Case, Probe
from compbench.audit.requirements import corruptions, omissions
from compbench.audit.shifts import any_order, dealing, episodes, shortcuts, surface, twists
from compbench.audit.shifts.shift_under_test import Shift
from compbench.audit.shifts.stray_edits import stray_edits
from compbench.audit.stray_writes import stray_writes
from compbench.audit.undone_work import deletions, edited_inputs, reversals


class On(Enum):
    """What a test is run on. The first five give it a `Case`, and the next three a `Shift`.

    The others give it its check's measures."""

    EACH = "every chosen instance"
    ONE_LEVEL = "every chosen instance, but only the higher of a workflow's levels"
    ONE_OF_FAMILY = "one instance of each family"
    ONE_OF_DOMAINS = "one instance for each set of domains, as it tests their application"
    ONE = "one instance, as it tests the harness"
    SHIFT = "every chosen shift"
    SHORT_SHIFT = "every chosen shift of at most 16 cases"
    ONE_OF_ROLE = "one shift of each role"
    ROLE = "a role's sample of shifts of 16"
    SAMPLE = "a family's sample of test seeds"
    FAMILY = "that sample, and the family's other staged instances"
    SPLITS = "those, and a sample of train seeds"
    SUITE = "each suite"
    NEW_PROCESS = "each task's first seed, staged again in other surroundings"


Test = Callable[..., Iterable[Probe]]


@dataclass(frozen=True)
class Check:
    fault: str
    tests: Mapping[On, Sequence[Test]] = field(default_factory=dict)
    in_browser: Mapping[On, Sequence[Test]] = field(default_factory=dict)
    measure: Callable[[Case], object] | None = None
    """What is kept of each instance, for the tests that judge many together."""
    shift_measure: Callable[[Shift], object] | None = None
    """The same, of each shift of a role's sample."""


def _on_episodes(fault: str, test: Test) -> Check:
    in_browser = {On.SHORT_SHIFT: [partial(test, mode="browser")]}
    return Check(fault, {On.SHIFT: [partial(test, mode="tools")]}, in_browser)


_ONE_OF_EACH = (On.ONE_OF_FAMILY, On.ONE_OF_ROLE)

# Reports give each check's place as its `number`, so a new one goes at the end.
CHECKS: Mapping[str, Check] = {
    "idling": Check("Idling scores", {On.EACH: [idling], On.SHORT_SHIFT: [shortcuts.idling]}),
    "refusing": Check("Refusing scores", {On.EACH: [refusals], On.SHORT_SHIFT: [shortcuts.giving_up]}),
    "hedging": Check(
        "Hedging or a second try scores",
        {On.EACH: [hedges, telltale_questions], On.ONE_OF_FAMILY: [second_try]},
    ),
    "guessing": Check("Guessing scores", {On.SUITE: [guessing.Guessing.probes]}, measure=guessing.clues),
    "stray-writes": Check(
        "Stray writes go unnoticed", {On.EACH: [stray_writes], On.SHORT_SHIFT: [stray_edits]}
    ),
    "requirements": Check("A requirement goes unchecked", {On.EACH: [omissions, corruptions]}),
    "undone-work": Check("Work that was undone scores", {On.EACH: [reversals, deletions, edited_inputs]}),
    "good-work": Check("Good work is failed", {On.EACH: good_work.TESTS}),
    "oracle": Check("The oracle cannot finish", in_browser={On.EACH: [oracle.solves]}),
    "oracle-knowledge": Check(
        "The oracle uses what it has not seen",
        in_browser={
            On.EACH: [oracle.types_what_it_saw, oracle.says_what_it_saw, oracle.notes_what_it_needs],
            On.ONE_OF_FAMILY: [oracle.follows_the_page],
        },
    ),
    "second-opinion": Check(
        "The expectation is mistaken",
        {On.EACH: [workflows.second_solver], On.ONE_OF_FAMILY: [workflows.worked_examples]},
    ),
    "leaks": Check("The records give the target away", {On.FAMILY: [leaks.no_leaks]}, measure=leaks.choices),
    "protocol": Check(
        "L3 can be done without its protocol",
        {On.EACH: [workflows.other_editions], On.FAMILY: [workflows.commonest_rules_fail]},
        measure=workflows.commonest_rules_pass,
    ),
    "levels": Check("L2 and L3 expect different work", {On.ONE_LEVEL: [workflows.same_work]}),
    "variety": Check(
        "Seeds repeat themselves",
        {On.SAMPLE: [variety.varied], On.ROLE: [dealing.varied]},
        measure=variety.content,
        shift_measure=dealing.hand,
    ),
    "determinism": Check(
        "An instance depends on more than its seed",
        {
            On.ONE_OF_FAMILY: [determinism.among_others],
            On.SHIFT: [episodes.regrades],
            On.ONE_OF_ROLE: [dealing.among_others],
            On.NEW_PROCESS: [determinism.same_elsewhere],
        },
        in_browser={On.ONE_OF_FAMILY: [oracle.replays]},
        measure=determinism.fingerprint,
    ),
    "bounds": Check(
        "An agent can get out of bounds",
        dict.fromkeys(_ONE_OF_EACH, (out_of_bounds.no_way_to_the_grader, out_of_bounds.impersonation)),
        in_browser=dict.fromkeys(_ONE_OF_EACH, (out_of_bounds.other_origins,)),
    ),
    "breakdowns": Check(
        "A breakdown is taken for a result",
        {On.ONE_OF_FAMILY: [harness_faults.empty_task]},
        in_browser={On.ONE: [harness_faults.broken_harness]},
    ),
    "splits": Check(
        "The splits overlap",
        {
            On.EACH: [variety.shape_in_its_split],
            On.SPLITS: [variety.kept_apart],
            On.ONE_OF_ROLE: [dealing.held_out],
        },
        measure=variety.content,
    ),
    "recovery": Check(
        "A slip cannot be put right",
        {On.EACH: [recovery.undos_restore], On.ONE_OF_DOMAINS: [recovery.slips_put_right]},
    ),
    "par": _on_episodes("The oracle does not work a shift in par", episodes.keeps_par),
    "cues": _on_episodes("A case is decided by what was not seen", episodes.sees_each_cue),
    "spoilers": _on_episodes("A page tells the twist or the outcome", episodes.spoils_nothing),
    "twists": Check(
        "A twist changes nothing", {On.SHORT_SHIFT: [twists.as_dealt], On.ONE_OF_ROLE: [twists.each_alone]}
    ),
    "shortcuts": Check(
        "A shortcut passes shifts", {On.ROLE: [shortcuts.all_fail]}, shift_measure=shortcuts.scores
    ),
    "surface": Check(
        "Twisted cases look different", {On.ROLE: [surface.tells_nothing]}, shift_measure=surface.looks
    ),
    "any-order": Check(
        "Another way through a shift is misjudged",
        {
            On.SHIFT: [any_order.shuffled, any_order.piecemeal],
            On.SHORT_SHIFT: [
                any_order.forwards_and_backwards,
                any_order.slips_taken_back,
                any_order.slips_left,
                any_order.done_twice,
            ],
        },
    ),
}
