"""Row 11: the expected result against a second solver and worked examples."""

from collections.abc import Iterable, Iterator

from compbench.audit.case import Case
from compbench.audit.rows import Probe
from compbench.task.checks.second_opinion import disagreements, examples_of, failed_examples
from compbench.task.packs.checking import defects_of
from compbench.task.registry import get_packed


def second_solver(case: Case) -> Iterator[Probe]:
    if packed := get_packed(case.instance.task.id):
        yield _unopposed(
            "the probe should get the planner's result from the prose", map(str, defects_of(packed))
        )
    elif case.instance.task.level > 1:  # an atomic task has no logic beyond its request
        yield _unopposed("the second solver should agree", disagreements(case.instance))


def worked_examples(case: Case) -> Iterator[Probe]:
    task = case.instance.task
    if task.level > 1 and task.only_seed is None:
        yield _unopposed(f"the {len(examples_of(task))} worked examples should hold", failed_examples(task))


def _unopposed(wanted: str, objections: Iterable[str]) -> Probe:
    raised = " ".join(objections)
    return f"{wanted}. {raised}", not raised
