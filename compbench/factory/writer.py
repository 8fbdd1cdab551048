"""Putting a grounded graph into words: the ticket, the protocol and whatever else carries a premise."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date

from compbench.factory.grounding import another
from compbench.factory.knowledge import Wording, knowledge
from compbench.task.packs import nodes as n
from compbench.task.packs import phrases
from compbench.task.packs.domain import ordering, type_of_field
from compbench.task.packs.format import Documents
from compbench.task.packs.graph import Graph, deliverables, givens
from compbench.task.packs.nodes import Document, Node
from compbench.world.clock import MONTHS
from compbench.world.dice import Dice
from compbench.world.world import World

_STATEMENTS: Mapping[Document, tuple[str, ...]] = {
    "ticket": ("The {term} is {value}.", "The {term} will be {value}.", "Please use {value} as the {term}."),
    "protocol": ("The {term} is {value}.", "Use {value} as the {term}."),
    "article": ("The {term} is {value}.", "For this year, the {term} will be {value}."),
    "note": ("We agreed on {value} as the {term}.", "Confirmed by email that the {term} will be {value}."),
    "attachment": ("{Term}: {value}",),
    "requester": ("The {term} is {value}.",),
}
_NEAR_MISSES: Mapping[Document, tuple[str, ...]] = {
    "ticket": ("Last time it was {value}.", "Please ignore {value}, which I gave you on the phone."),
    "protocol": ("It used to be {value}.", "This replaces {value}."),
    "article": ("An earlier draft said {value}.", "Last year it was {value}."),
    "note": ("Someone had suggested {value}, but we decided against it.",),
    "attachment": ("Considered but not chosen: {value}",),
}


def write(
    wording: Wording, graph: Graph, values: Mapping[str, str], world: World, dice: Dice, distractors: int
) -> Documents:
    noisy = [node for node in givens(graph) if node.carrier in _NEAR_MISSES and node.type != "ticket"]
    writer = _Writer(graph, values, world, dice, dice.sample(noisy, min(distractors, len(noisy))))
    places = {node.carrier: node.place for node in givens(graph)}
    texts: dict[Document, str] = {"ticket": writer.ticket(wording), "protocol": writer.protocol(wording)}
    titles: dict[Document, str] = {"ticket": dice.choice(wording.subjects)}
    titles["protocol"] = f"Protocol: {wording.title}"
    if "article" in places:
        titles["article"], texts["article"] = places["article"], writer.article(true=True)
    if places.keys() & {"note", "attachment"}:
        notes = [*writer.said("note"), *dice.sample(knowledge().filler["notes"], 2)]
        titles["note"], texts["note"] = wording.earlier, "\n\n".join(dice.sample(notes, len(notes)))
    if "attachment" in places:
        titles["attachment"] = places["attachment"]
        texts["attachment"] = "\n".join([wording.earlier, "", *writer.said("attachment")])
    if "requester" in places:
        texts["requester"] = " ".join(writer.said("requester"))
    charts = {node.report for node in graph if isinstance(node, n.Peak)}
    retired, one, other = (writer.rules("protocol", true=False) for _ in range(3))
    return Documents(
        titles=titles,
        texts=texts,
        category=wording.category,
        other_rules=(retired, one, other),
        retired_article=writer.article(true=False) if "article" in places else "",
        reports=tuple(report for report in knowledge().reports if report.title in charts),
    )


def statement(document: Document, term: str, type: str, value: str, dice: Dice) -> str:
    if type == "ticket":
        return f"The rest was agreed earlier, and the {term} is {value}."
    return _filled(dice.choice(_STATEMENTS[document]), term, type, value)


def _filled(template: str, term: str, type: str, value: str) -> str:
    if type == "date":
        day = date.fromisoformat(value)
        value = f"{day.day} {MONTHS[day.month - 1]} {day.year}"
    value = {"amount": value.removesuffix(".00"), "days": f"{value} days"}.get(type, value)
    return template.format(term=term, Term=term.capitalize(), value=value)


@dataclass(frozen=True)
class _Writer:
    graph: Graph
    values: Mapping[str, str]
    world: World
    dice: Dice
    noisy: Sequence[n.Given]
    """Those with a near miss beside them."""
    worded: set[str] = field(default_factory=set)
    """The terms that the protocol has a step for so far."""

    def said(self, document: Document, true: bool = True) -> list[str]:
        sentences = []
        for node in sorted(self._carried_by(document), key=lambda each: each.type == "ticket"):
            value = self.values[node.term]
            value = value if true else another(node.type, node.term, self.world, self.dice, near=value)
            said = [statement(document, node.term, node.type, value, self.dice)]
            if node in self.noisy:
                miss = another(node.type, node.term, self.world, self.dice, near=value)
                said.append(_filled(self.dice.choice(_NEAR_MISSES[document]), node.term, node.type, miss))
            sentences.append(("\n" if document == "attachment" else " ").join(said))
        return sentences

    def rules(self, document: Document, true: bool = True) -> str:
        return "\n".join(f"- {line}" for line in self.said(document, true))

    def ticket(self, wording: Wording) -> str:
        greeting, pointer, farewell = map(self._filler, ("greetings", "pointers", "farewells"))
        request, facts = self.dice.choice(wording.requests), " ".join(self.said("ticket"))
        return "\n".join(filter(None, [greeting, request, facts, pointer, farewell]))

    def article(self, true: bool) -> str:
        return "\n\n".join([self._filler("policy"), self.rules("article", true), self._filler("policy_ends")])

    def protocol(self, wording: Wording) -> str:
        # An answer's total goes on from its list, so the two are worded together.
        steps = [step for node in reversed(deliverables(self.graph)) for step in self._steps_before(node)]
        steps += map(self._sentence, deliverables(self.graph))
        steps.append(phrases.CLOSING.text.format(field=self.world.tables["ticket"]["state"].label))
        numbered = "\n".join(f"{number}. {step}" for number, step in enumerate(steps, 1))
        needs, rules = " ".join(self._locations()), self.rules("protocol")
        parts = [wording.purpose, "## What you need", needs, rules, "## Steps", numbered]
        return "\n\n".join(filter(None, parts))

    def _locations(self) -> Iterator[str]:
        for carrier, phrase in phrases.LOCATIONS.items():
            if its := self._carried_by(carrier):
                *first, last = (f"the {node.term}" for node in its)
                terms = f"{', '.join(first)} and {last}" if first else last
                yield phrase.text.format(terms=terms, place=its[0].place, on=its[0].on)

    def _steps_before(self, node: Node) -> Iterator[str]:
        """A list and what is taken from it make one step."""
        nodes = {each.term: each for each in self.graph}
        for needed in (nodes[term] for term in node.inputs.values()):
            if needed.term in self.worded or isinstance(needed, n.Given):
                continue
            chain: list[Node] = [needed]
            while listed := chain[0].inputs.get("records"):
                chain.insert(0, nodes[listed])
            self.worded.update(each.term for each in chain)
            for link in chain:
                yield from self._steps_before(link)
            yield " ".join(map(self._sentence, chain))

    def _sentence(self, node: Node) -> str:
        parts, tables, company = node.model_dump(), self.world.tables, self.world.company
        type = type_of_field(parts["table"], parts["field"]) if parts.get("field") else ""
        text = self.dice.choice([each.text for each in phrases.steps() if each.suits(node, type)])
        if isinstance(node, n.Inherit):
            parts["source"] = tables[type_of_field(node.table, node.via)][node.source].label
        if isinstance(node, n.Order):
            arguments = ordering().action.fields(company)
            parts["recipient_label"] = arguments[ordering().recipient].label
            parts["code_label"] = arguments[ordering().code].label
        for slot in filter(parts.get, ("field", "via")):
            parts[slot] = tables[parts["table"]][parts[slot]].label
        is_target = any(node.term in each.inputs.values() for each in deliverables(self.graph))
        if is_target and isinstance(node, n.Listing):
            text += f" {phrases.NAMING.text}"
        return text.format(**parts, menu=" > ".join(company.trails.get(f"/{parts.get('table')}", ())))

    def _carried_by(self, carrier: str) -> list[n.Given]:
        return [node for node in givens(self.graph) if node.carrier == carrier]

    def _filler(self, part: str) -> str:
        return self.dice.choice(knowledge().filler[part])
