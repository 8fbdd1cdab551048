"""What a draft must pass, and its repair. A model's draft passes the same gates as the planner's."""

from collections.abc import Callable, Sequence
from contextlib import closing
from dataclasses import dataclass, replace

from compbench.errors import UsageError
from compbench.factory.evidence import result_of
from compbench.factory.probe import Findings, probe
from compbench.task.desk import Desk
from compbench.task.direct_desk import DirectDesk
from compbench.task.instance import stage
from compbench.task.packs.format import Packed
from compbench.task.packs.graph import shape
from compbench.task.packs.procedure import Defect, Working
from compbench.task.packs.staging import task_of

ROUNDS = 3

SecondProbe = Callable[[Findings], Sequence[Defect]]


@dataclass(frozen=True)
class Draft:
    task: Packed
    as_planned: Packed
    """With the papers as the writer gave them, before anyone reworded them."""


@dataclass(frozen=True)
class Inspection:
    draft: Draft
    rounds: Sequence[Sequence[Defect]]
    """What was found at first, and after each repair."""

    @property
    def passed(self) -> bool:
        return not self.rounds[-1]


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


def inspect(
    draft: Draft, redraw: Callable[[], Draft | None], second: SecondProbe | None = None
) -> Inspection:
    """A repair never touches the graph, and is probed afresh. So one that took out a step or a premise is
    found as a broken derivation, and one that gave an answer away as a leak."""
    rounds = [defects_of(draft.task, second)]
    while rounds[-1] and len(rounds) <= ROUNDS and (repaired := _rewritten(draft, rounds[-1]) or redraw()):
        draft = repaired
        rounds.append(defects_of(draft.task, second))
    return Inspection(draft, rounds)


def _rewritten(draft: Draft, defects: Sequence[Defect]) -> Draft | None:
    """The blamed papers, or else all, as planned. None if they are so already: the values are at fault."""
    papers, planned = draft.task.papers, draft.as_planned.papers
    blamed = {
        defect.paper: planned.texts[defect.paper] for defect in defects if defect.paper in planned.texts
    }
    for mended in (papers.model_copy(update={"texts": {**papers.texts, **blamed}}), planned):
        if mended != papers:
            return replace(draft, task=draft.task.model_copy(update={"papers": mended}))
    return None
