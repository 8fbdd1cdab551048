"""What a language model may do in the factory. Nothing that it writes is taken on trust."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace

from pydantic import BaseModel, TypeAdapter, ValidationError

from compbench.agents.client import answer
from compbench.agents.model import TRIES, Model
from compbench.agents.steps import storable
from compbench.errors import ServerError, fault_in
from compbench.factory import drafting
from compbench.factory.drafting import Place, Sketch
from compbench.factory.gates import Draft
from compbench.factory.lore import Wording, intents, lore
from compbench.task.packs import nodes as n
from compbench.task.packs.format import Papers
from compbench.task.packs.graph import Graph, deeds
from compbench.task.packs.probe import Findings
from compbench.task.packs.procedure import Defect, Kind
from compbench.world.core_tables import ATTACHED

PLANS = 5

_PLANNING = """\
Plan an office task for this intent: {intent}

Work backward from the deliverable. Reply with one JSON object of this schema, and nothing else:
{schema}

Give no values: names, dates and amounts are drawn later. One deed's value must be a given of the type code \
that the protocol carries. Use at most one article, one attachment and one fact from the requester.

The tables and their fields: {tables}
The reports: {reports}
An example for another intent: {example}"""
_REWORDING = """\
Reword this {paper} so that it reads as a colleague would write it. Keep every name, figure, date and code \
as it is, in a sentence of the form "the <its name> is <the value>." Add no fact. Reply with the text alone.

{text}"""
_PROBING = """\
An office worker must handle this ticket with these papers and the company's records. Would anything keep \
them from the one right result, or give it away? Reply with a JSON list of this schema, which may be empty:
{schema}

{papers}"""


class _Plan(BaseModel, extra="forbid"):
    wording: Wording
    graph: Graph


class _Complaint(BaseModel):
    kind: Kind
    paper: n.Paper
    quote: str
    why: str


_COMPLAINTS = TypeAdapter(list[_Complaint])


@dataclass(frozen=True)
class Assistant:
    model: Model
    intent: str | None
    rewords: bool
    probes: bool
    teaches: bool

    @property
    def key(self) -> tuple[object, ...]:
        """What makes its tasks other than another's. The address of its server does not."""
        return self.model.name, self.intent, self.rewords, self.probes

    def sketches(self, place: Place) -> Iterator[Sketch | Defect]:
        """A plan that is refused is a defect, and the model is told why."""
        messages = [{"role": "user", "content": _planning(str(self.intent), place)}]
        for _ in range(PLANS):
            reply = self._say(messages)
            try:
                plan = _Plan.model_validate_json(reply)
                refusal = _refusal(plan.graph, place)
            except ValidationError as error:
                refusal = fault_in(error)
            yield Defect("broken derivation", refusal) if refusal else Sketch(plan.wording, plan.graph)
            again = f"{refusal or 'The records do not bear that plan.'} Plan again."
            messages += [{"role": "assistant", "content": reply}, {"role": "user", "content": again}]

    def reworded(self, draft: Draft) -> Draft:
        """Not the protocol, whose steps the probe must read. A text with a new figure is not taken."""
        papers = draft.task.papers
        for paper in (each for each in ("ticket", "article", "note") if each in papers.texts):
            asked = _REWORDING.format(paper=paper, text=papers.texts[paper])
            texts = {**papers.texts, paper: self._say([{"role": "user", "content": asked}])}
            with suppress(ValidationError):  # it is too long, or is not text
                if _figures(texts[paper]) <= _figures(papers.texts[paper]):
                    papers = Papers.model_validate({**dict(papers), "texts": texts})
        return replace(draft, task=draft.task.model_copy(update={"papers": papers}))

    def probe(self, findings: Findings) -> list[Defect]:
        """It sees the papers that the probe found. A complaint counts if it quotes one of them."""
        papers = "\n\n".join(f"# The {paper}\n{text}" for paper, text in findings.papers.items() if text)
        asked = _PROBING.format(schema=json.dumps(_COMPLAINTS.json_schema()), papers=papers)
        for _ in range(TRIES):
            with suppress(ValidationError):
                return [
                    Defect(each.kind, f"“{each.quote}” {each.why}", each.paper)
                    for each in _COMPLAINTS.validate_json(self._say([{"role": "user", "content": asked}]))
                    if each.quote.strip() and each.quote in findings.papers.get(each.paper, "")
                ]
        raise ServerError(f"The second probe's reply was no list of complaints. It was asked {TRIES} times.")

    def _say(self, messages: list[dict[str, str]]) -> str:
        text = storable(answer(self.model, messages))
        return re.sub(r"^```\w*\s*|\s*```$", "", text)


def _figures(text: str) -> set[str]:
    return set(re.findall(r"\d+", text))


def _planning(intent: str, place: Place) -> str:
    tables = {
        name: {
            field.name: field.target or list(field.choices) or field.kind for field in table.fields.values()
        }
        for name, table in place.world.tables.items()
        if name not in ATTACHED
    }
    other = replace(place, intent=place.dice("example").choice(list(intents())), dials=drafting.Dials())
    example = next(drafting.sketches(other))
    wording = example.wording.model_dump(include=set(Wording.model_fields))
    return _PLANNING.format(
        intent=intent,
        schema=json.dumps(_Plan.model_json_schema()),
        tables=json.dumps(tables),
        reports=json.dumps([report.model_dump() for report in lore().reports]),
        example=json.dumps({"wording": wording, "graph": [node.model_dump() for node in example.graph]}),
    )


def _refusal(graph: Graph, place: Place) -> str:
    codes = {
        node.term
        for node in graph
        if isinstance(node, n.Given) and (node.carrier, node.type) == ("protocol", "code")
    }
    if not any(deed.inputs.get("value") in codes for deed in deeds(graph)):
        return "No deed's value is a code that the protocol carries."
    if drafting.is_too_long(graph):
        return "It would take too many steps."
    if drafting.split_of(graph) != place.split:
        return "Graphs of that shape are kept for the other split. Add or drop a step."
    return ""
