"""What a language model may do in the factory. Nothing that it writes is taken on trust."""

import json
import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace

from pydantic import BaseModel, TypeAdapter, ValidationError

from compbench.agents.client import answer
from compbench.agents.model import TRIES, Model
from compbench.agents.steps import storable
from compbench.errors import ServerError, fault_in
from compbench.factory import drafting
from compbench.factory.drafting import Difficulty, Plan, Slot
from compbench.factory.knowledge import intents, knowledge
from compbench.task.packs import nodes as n
from compbench.task.packs.format import Packed, Text
from compbench.task.packs.graph import Graph, deliverables, givens, split_of
from compbench.task.packs.procedure import Defect, Kind
from compbench.world.core_tables import ATTACHED

_PLANNINGS = 5

_PLANNING = """\
Plan an office task for this intent: {intent}

Work backward from the deliverable. Reply with one JSON object of this schema, and nothing else:
{schema}

Give no values: names, dates and amounts are drawn later. One deliverable's value must be a given of the \
type code that the protocol carries. Use at most one article, one attachment and one requester's fact.

The tables and their fields: {tables}
The reports: {reports}
An example for another intent: {example}"""
_REWORDING = """\
Reword this {document} so that it reads as a colleague would write it. Keep every name, figure, date and \
code as it is, in a sentence of the form "the <its name> is <the value>." Add no fact. Reply with the text \
alone.

{text}"""
_PROBING = """\
An office worker must handle this ticket with these documents and the company's records. Would anything \
keep them from the one right result, or give it away? Reply with a JSON list of this schema, perhaps empty:
{schema}

{documents}"""


class _Complaint(BaseModel):
    kind: Kind
    paper: n.Document
    quote: str
    why: str


_COMPLAINTS, _TEXT = TypeAdapter(list[_Complaint]), TypeAdapter[str](Text)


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

    def plans(self, slot: Slot) -> Iterator[Plan | Defect]:
        """A plan that is refused is a defect, and the model is told why."""
        messages = _asking(_planning(str(self.intent), slot))
        for _ in range(_PLANNINGS):
            reply = self._say(messages)
            try:
                plan = Plan.model_validate_json(reply)
                refusal = _refusal(plan.graph, slot)
            except ValidationError as error:
                refusal = fault_in(error)
            yield Defect("broken derivation", refusal) if refusal else plan
            again = f"{refusal or 'The records do not bear that plan.'} Plan again."
            messages += [{"role": "assistant", "content": reply}, *_asking(again)]

    def reworded(self, draft: Packed) -> Packed:
        """Not the protocol, whose steps the probe must read. A text with a new figure is not taken."""
        for document, text in draft.papers.texts.items():
            if document in ("ticket", "article", "note"):
                reply = self._say(_asking(_REWORDING.format(document=document, text=text)))
                with suppress(ValidationError):  # it is too long, or is not text
                    if _figures(reply) <= _figures(text):
                        draft = draft.with_texts({document: _TEXT.validate_python(reply)})
        return draft

    def probe(self, texts: Mapping[n.Document, str]) -> list[Defect]:
        """It sees the documents that the probe found. A complaint counts if it quotes one of them."""
        documents = "\n\n".join(f"# The {document}\n{text}" for document, text in texts.items() if text)
        asked = _asking(_PROBING.format(schema=json.dumps(_COMPLAINTS.json_schema()), documents=documents))
        for _ in range(TRIES):
            with suppress(ValidationError):
                return [
                    Defect(each.kind, f"“{each.quote}” {each.why}", each.paper)
                    for each in _COMPLAINTS.validate_json(self._say(asked))
                    if each.quote.strip() and each.quote in texts.get(each.paper, "")
                ]
        raise ServerError(f"The second probe's reply was no list of complaints. It was asked {TRIES} times.")

    def _say(self, messages: list[dict[str, str]]) -> str:
        return re.sub(r"^```\w*\s*|\s*```$", "", storable(answer(self.model, messages)))


def _asking(text: str) -> list[dict[str, str]]:
    return [{"role": "user", "content": text}]


def _figures(text: str) -> set[str]:
    return set(re.findall(r"\d+", text))


def _planning(intent: str, slot: Slot) -> str:
    tables = {
        name: {it.name: it.target or list(it.choices) or it.kind for it in table.fields.values()}
        for name, table in slot.world.tables.items()
        if name not in ATTACHED
    }
    other = replace(slot, intent=slot.dice("example").choice(list(intents())), difficulty=Difficulty())
    return _PLANNING.format(
        intent=intent,
        schema=json.dumps(Plan.model_json_schema()),
        tables=json.dumps(tables),
        reports=json.dumps([report.model_dump() for report in knowledge().reports]),
        example=next(drafting.plans(other)).model_dump_json(),
    )


def _refusal(graph: Graph, slot: Slot) -> str:
    codes = {node.term for node in givens(graph) if (node.carrier, node.type) == ("protocol", "code")}
    if not any(node.inputs.get("value") in codes for node in deliverables(graph)):
        return "No deliverable's value is a code that the protocol carries."
    if drafting.is_too_long(graph):
        return "It would take too many steps."
    if split_of(graph) != slot.split:
        return "Graphs of that shape are kept for the other split. Add or drop a step."
    return ""
