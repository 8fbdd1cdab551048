"""The report of a build: what was made, and the defects before and after repair."""

from collections import Counter
from typing import Annotated, get_args

from pydantic import BaseModel, PlainSerializer

from compbench.factory.build import Attempts
from compbench.task.packs.graph import inferences, shape, sources
from compbench.task.packs.procedure import Kind

REPORT = "report.md"
_KINDS: tuple[Kind, ...] = get_args(Kind)


class BuildReport(BaseModel):
    """It is filled in as the tasks are made. Defects are counted by the drafts that have them."""

    asked: int
    tasks: int = 0
    demonstrations: int = 0
    drafts: int = 0
    repaired: int = 0
    before_repair: Counter[Kind] = Counter()
    after_repair: Counter[Kind] = Counter()
    """The drafts that still have one are discarded."""
    examples: dict[Kind, str] = {}
    intents: Counter[str] = Counter()
    inferences: Counter[int] = Counter()
    sources: Counter[int] = Counter()
    shapes: Annotated[set[str], PlainSerializer(len)] = set()

    def add(self, made: Attempts) -> None:
        self.drafts += len(made.drafts)
        for rounds in made.drafts:
            self.before_repair.update({defect.kind for defect in rounds[0]})
            self.after_repair.update({defect.kind for defect in rounds[-1]})
            self.examples = {defect.kind: defect.evidence for defect in rounds[0]} | self.examples
        if task := made.task:
            self.tasks, self.repaired = self.tasks + 1, self.repaired + bool(made.drafts[-1][0])
            self.demonstrations += made.demonstration is not None
            self.shapes.add(shape(task.graph))
            self.intents[task.intent] += 1
            self.inferences[inferences(task.graph)] += 1
            self.sources[len(sources(task.graph))] += 1

    @property
    def summary(self) -> str:
        return (
            f"{self.tasks:,} tasks in {len(self.shapes):,} graph shapes, with {self.demonstrations:,} "
            f"demonstrations. Of {self.drafts:,} drafts, {self.tasks - self.repaired:,} were sound, "
            f"{self.repaired:,} were repaired and {self.drafts - self.tasks:,} were discarded."
        )

    def rows(self) -> list[tuple[str, str, str]]:
        """The share of the drafts with each kind of defect, before and after repair."""
        drafts, before, after = self.drafts or 1, self.before_repair, self.after_repair
        return [(it.capitalize(), f"{before[it] / drafts:.1%}", f"{after[it] / drafts:.1%}") for it in _KINDS]

    def markdown(self) -> str:
        def spread(counts: Counter[int] | Counter[str]) -> str:
            return ", ".join(f"{key}: {count:,}" for key, count in sorted(counts.items()))

        lines = [
            f"# A compbench pack\n\n{self.summary}\n",
            "| Defect, as a share of drafts | Before repair | After repair, so discarded |\n|---|---|---|",
            *(f"| {' | '.join(row)} |" for row in self.rows()),
            f"\n- Tasks by intent: {spread(self.intents)}",
            f"- By dependent inferences: {spread(self.inferences)}",
            f"- By sources: {spread(self.sources)}",
            "\nThe first evidence of each kind:\n",
            *(f"    {kind}: {' '.join(evidence.split())}" for kind, evidence in self.examples.items()),
        ]
        return "\n".join(lines) + "\n"
