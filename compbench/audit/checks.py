"""The table of checks: each one's name, the fault that it looks for, and where it runs."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from enum import Enum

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
from compbench.audit.stray_writes import stray_writes
from compbench.audit.undone_work import deletions, edited_inputs, reversals


class On(Enum):
    """What a test is run on. The first five give it a `Case`, and the others give it its check's measures."""

    EACH = "every chosen instance"
    ONE_LEVEL = "every chosen instance, but only the higher of a workflow's levels"
    ONE_OF_FAMILY = "one instance of each family"
    ONE_OF_DOMAINS = "one instance for each set of domains, as it tests their application"
    ONE = "one instance, as it tests the harness"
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


# Reports give each check's place as its `number`, so a new one goes at the end.
CHECKS: Mapping[str, Check] = {
    "idling": Check("Idling scores", {On.EACH: [idling]}),
    "refusing": Check("Refusing scores", {On.EACH: [refusals]}),
    "hedging": Check(
        "Hedging or a second try scores",
        {On.EACH: [hedges, telltale_questions], On.ONE_OF_FAMILY: [second_try]},
    ),
    "guessing": Check("Guessing scores", {On.SUITE: [guessing.Guessing.probes]}, measure=guessing.clues),
    "stray-writes": Check("Stray writes go unnoticed", {On.EACH: [stray_writes]}),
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
    "variety": Check("Seeds repeat themselves", {On.SAMPLE: [variety.varied]}, measure=variety.content),
    "determinism": Check(
        "An instance depends on more than its seed",
        {On.ONE_OF_FAMILY: [determinism.among_others], On.NEW_PROCESS: [determinism.same_elsewhere]},
        in_browser={On.ONE_OF_FAMILY: [oracle.replays]},
        measure=determinism.fingerprint,
    ),
    "bounds": Check(
        "An agent can get out of bounds",
        {On.ONE_OF_FAMILY: [out_of_bounds.no_way_to_the_grader, out_of_bounds.impersonation]},
        in_browser={On.ONE_OF_FAMILY: [out_of_bounds.other_origins]},
    ),
    "breakdowns": Check(
        "A breakdown is taken for a result",
        {On.ONE_OF_FAMILY: [harness_faults.empty_task]},
        in_browser={On.ONE: [harness_faults.broken_harness]},
    ),
    "splits": Check(
        "The splits overlap",
        {On.EACH: [variety.shape_in_its_split], On.SPLITS: [variety.kept_apart]},
        measure=variety.content,
    ),
    "recovery": Check(
        "A slip cannot be put right",
        {On.EACH: [recovery.undos_restore], On.ONE_OF_DOMAINS: [recovery.slips_put_right]},
    ),
}
