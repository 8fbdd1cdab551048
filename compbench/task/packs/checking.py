"""Checking a packed task: the probe solves it from its prose, and must get what the planner got."""

from collections.abc import Callable, Sequence
from contextlib import closing
from dataclasses import replace

from compbench.errors import UsageError
from compbench.task.desk import Desk
from compbench.task.direct_desk import DirectDesk
from compbench.task.instance import stage
from compbench.task.packs.evidence import result_of
from compbench.task.packs.format import Packed
from compbench.task.packs.graph import shape
from compbench.task.packs.probe import Findings, probe
from compbench.task.packs.procedure import Defect, Working
from compbench.task.packs.staging import task_of

SecondProbe = Callable[[Findings], Sequence[Defect]]


def defects_of(task: Packed, second: SecondProbe | None = None) -> list[Defect]:
    """The probe's findings, and how they differ from the plan. Only here are the two compared."""
    try:
        instance = stage(replace(task_of(task), perform=_placeholder), task.seed)
    except UsageError as error:
        return [Defect("cannot be executed", str(error))]
    with closing(instance.world):
        assert instance.ticket
        findings = probe(instance.world, instance.ticket, task.papers.texts.get("requester", ""))
        if findings.defects:
            return findings.defects
        # The grader's expectation comes from the graph, so that must agree too.
        with closing((desk := DirectDesk(instance.world)).world):
            graded = result_of(Working(task.graph, desk, findings.papers)) or ()
    if shape(findings.graph) != shape(task.graph):
        return [Defect("broken derivation", "The protocol's steps are not those of the plan.", "protocol")]
    for name, result in (("The probe", findings.result), ("The graph", graded)):
        if differing := sorted(set(result) ^ set(task.result)):
            whose = name if differing[0] in result else "The plan"
            return [
                Defect("broken derivation", f"{name} and the plan differ. {whose} alone has: {differing[0]}")
            ]
    return list(second(findings)) if second else []


def _placeholder(desk: Desk, brief: object) -> None:
    """Staging needs some work, and a draft's own may be impossible. That is for the probe to find."""
    desk.answer(0)
