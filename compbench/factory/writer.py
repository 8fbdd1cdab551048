"""Putting a grounded graph into words: the ticket, the protocol and whatever else carries a premise."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import date

from compbench.factory.grounding import another
from compbench.factory.lore import Wording, lore
from compbench.task.packs import nodes as n
from compbench.task.packs import phrases
from compbench.task.packs.format import Papers
from compbench.task.packs.graph import deeds, type_of_field
from compbench.task.packs.nodes import Node, Paper
from compbench.world.clock import MONTHS
from compbench.world.dice import Dice
from compbench.world.world import World

_STATEMENTS: Mapping[Paper, tuple[str, ...]] = {
    "ticket": ("The {term} is {value}.", "The {term} will be {value}.", "Please use {value} as the {term}."),
    "protocol": ("The {term} is {value}.", "Use {value} as the {term}."),
    "article": ("The {term} is {value}.", "For this year, the {term} will be {value}."),
    "note": ("We agreed on {value} as the {term}.", "Confirmed by email that the {term} will be {value}."),
    "attachment": ("{Term}: {value}",),
    "requester": ("The {term} is {value}.",),
}
_NEAR_MISSES: Mapping[Paper, tuple[str, ...]] = {
    "ticket": ("Last time it was {value}.", "Please ignore {value}, which I gave you on the phone."),
    "protocol": ("It used to be {value}.", "This replaces {value}."),
    "article": ("An earlier draft said {value}.", "Last year it was {value}."),
    "note": ("Someone had suggested {value}, but we decided against it.",),
    "attachment": ("Considered but not chosen: {value}",),
}


def write(
    wording: Wording,
    graph: Sequence[Node],
    values: Mapping[str, str],
    world: World,
    dice: Dice,
    distractors: int,
) -> Papers:
    givens = [node for node in graph if isinstance(node, n.Given)]
    noisy = [node for node in givens if node.carrier in _NEAR_MISSES and node.type != "ticket"]
    writer = _Writer(
        wording, graph, values, world, dice, givens, dice.sample(noisy, min(distractors, len(noisy)))
    )
    places = {node.carrier: node.place for node in givens}
    texts: dict[Paper, str] = {"ticket": writer.ticket(), "protocol": writer.protocol()}
    titles: dict[Paper, str] = {
        "ticket": dice.choice(wording.subjects),
        "protocol": f"Protocol: {wording.title}",
    }
    if "article" in places:
        titles["article"], texts["article"] = places["article"], writer.article(true=True)
    if places.keys() & {"note", "attachment"}:
        notes = [*writer.said("note"), *dice.sample(lore().filler["notes"], 2)]
        titles["note"], texts["note"] = wording.earlier, "\n\n".join(dice.sample(notes, len(notes)))
    if "attachment" in places:
        titles["attachment"] = places["attachment"]
        texts["attachment"] = "\n".join([wording.earlier, "", *writer.said("attachment")])
    if "requester" in places:
        texts["requester"] = " ".join(writer.said("requester"))
    charts = {node.report for node in graph if isinstance(node, n.Peak)}
    retired, one, other = (_bulleted(writer.said("protocol", true=False)) for _ in range(3))
    return Papers(
        titles=titles,
        texts=texts,
        category=wording.category,
        other_rules=(retired, one, other),
        retired_article=writer.article(true=False) if "article" in places else "",
        reports=tuple(report for report in lore().reports if report.title in charts),
    )


def statement(paper: Paper, term: str, type: str, value: str, dice: Dice) -> str:
    if type == "ticket":
        return f"The rest was agreed earlier, and the {term} is {value}."
    return _filled(dice.choice(_STATEMENTS[paper]), term, type, value)


def _filled(template: str, term: str, type: str, value: str) -> str:
    if type == "date":
        day = date.fromisoformat(value)
        value = f"{day.day} {MONTHS[day.month - 1]} {day.year}"
    value = {"amount": value.removesuffix(".00"), "days": f"{value} days"}.get(type, value)
    return template.format(term=term, Term=term.capitalize(), value=value)


def _bulleted(lines: Sequence[str]) -> str:
    return "\n".join(f"- {line}" for line in lines)


@dataclass(frozen=True)
class _Writer:
    wording: Wording
    graph: Sequence[Node]
    values: Mapping[str, str]
    world: World
    dice: Dice
    givens: Sequence[n.Given]
    noisy: Sequence[n.Given]
    """Those with a near miss beside them."""

    def said(self, paper: Paper, true: bool = True) -> list[str]:
        sentences = []
        for node in sorted(
            (each for each in self.givens if each.carrier == paper), key=lambda each: each.type == "ticket"
        ):
            value = self.values[node.term] if true else self._another(node)
            said = [statement(paper, node.term, node.type, value, self.dice)]
            if node in self.noisy:
                miss = another(node.type, node.term, self.world, self.dice, near=value)
                said.append(_filled(self.dice.choice(_NEAR_MISSES[paper]), node.term, node.type, miss))
            sentences.append(("\n" if paper == "attachment" else " ").join(said))
        return sentences

    def ticket(self) -> str:
        greeting, pointer, farewell = (self._filler(part) for part in ("greetings", "pointers", "farewells"))
        lines = [
            greeting,
            self.dice.choice(self.wording.requests),
            " ".join(self.said("ticket")),
            pointer,
            farewell,
        ]
        return "\n".join(filter(None, lines))

    def article(self, true: bool) -> str:
        return "\n\n".join(
            [self._filler("policy"), _bulleted(self.said("article", true)), self._filler("policy_ends")]
        )

    def protocol(self) -> str:
        closing = phrases.CLOSING.text.format(field=self.world.tables["ticket"]["state"].label)
        done = set[str]()
        # An answer's total goes on from its list, so the two are worded together.
        steps = [step for deed in reversed(deeds(self.graph)) for step in self._preparing(deed, done)]
        last = deeds(self.graph)
        numbered = (
            f"{number}. {step}"
            for number, step in enumerate([*steps, *map(self._sentence, last), closing], 1)
        )
        needs, rules = " ".join(self._whereabouts()), _bulleted(self.said("protocol"))
        parts = [self.wording.purpose, "## What you need", needs, rules, "## Steps", "\n".join(numbered)]
        return "\n\n".join(filter(None, parts))

    def _whereabouts(self) -> Iterator[str]:
        for phrase in phrases.WHEREABOUTS:
            if its := [node for node in self.givens if node.carrier == phrase.settles["carrier"]]:
                *first, last = (f"the {node.term}" for node in its)
                terms = f"{', '.join(first)} and {last}" if first else last
                yield phrase.text.format(terms=terms, place=its[0].place, on=its[0].on)

    def _preparing(self, node: Node, done: set[str]) -> Iterator[str]:
        """The steps that come before a node's own. A list and what is taken from it make one step."""
        nodes = {each.term: each for each in self.graph}
        for needed in (nodes[term] for term in node.inputs.values()):
            if needed.term in done or isinstance(needed, n.Given):
                continue
            chain: list[Node] = [needed]
            while listed := chain[0].inputs.get("records"):
                chain.insert(0, nodes[listed])
            done.update(each.term for each in chain)
            for link in chain:
                yield from self._preparing(link, done)
            yield " ".join(
                sentence for link in chain for sentence in (self._sentence(link), *self._naming(link))
            )

    def _naming(self, node: Node) -> Iterator[str]:
        if isinstance(node, n.Listing) and any(
            node.term in deed.inputs.values() for deed in deeds(self.graph)
        ):
            yield phrases.NAMING.text.format(term=node.term)

    def _sentence(self, node: Node) -> str:
        parts, tables = node.model_dump(), self.world.tables
        kind = type_of_field(parts["table"], parts["field"]) if parts.get("field") else ""
        phrase = self.dice.choice(
            [
                each
                for each in phrases.STEPS
                if isinstance(node, each.kind)
                and each.of in ("", kind)
                and each.settles.items() <= parts.items()
                if all(parts.get(slot, True) for slot in each.slots)
            ]
        )
        if isinstance(node, n.Inherit):
            parts["source"] = tables[type_of_field(node.table, node.via)][node.source].label
        parts |= {
            slot: tables[parts["table"]][parts[slot]].label for slot in ("field", "via") if parts.get(slot)
        }
        return phrase.text.format(
            **parts,
            menu=" > ".join(self.world.company.trails.get(f"/{parts.get('table')}", ())),
            for_label=tables["request"]["requested_for"].label,
            centre_label=tables["request"]["cost_centre"].label,
        )

    def _another(self, node: n.Given) -> str:
        return another(node.type, node.term, self.world, self.dice, near=self.values[node.term])

    def _filler(self, part: str) -> str:
        return self.dice.choice(lore().filler[part])
