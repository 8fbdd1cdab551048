"""Spoiling a sound draft on purpose, in each of the eight ways, to measure the probe."""

import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass

from compbench.factory.grounding import another
from compbench.factory.writer import statement
from compbench.task.packs import nodes as n
from compbench.task.packs.format import Packed
from compbench.task.packs.graph import types
from compbench.task.packs.nodes import Document
from compbench.task.packs.procedure import Kind
from compbench.task.packs.statements import statements, steps_of
from compbench.world.dice import Dice
from compbench.world.world import World

Edit = tuple[Document, str]
"""A document, and its new text."""

_RULE_BOOKS = ("protocol", "article")
_OPPOSITES = {
    "before": "after",
    "earlier": "later",
    "more": "less",
    "above": "below",
    "highest": "lowest",
    "latest": "earliest",
    "most": "fewest",
    "plus": "minus",
    "forward": "back",
}


def inject(draft: Packed, kind: Kind, world: World, dice: Dice) -> Packed | None:
    """One of the ways to give it that defect, at random. None if it has no place for one."""
    if not (edits := list(_WAYS[kind](_Spoiler(draft, world, dice)))):
        return None
    return draft.with_texts(dict([dice.choice(edits)]))


@dataclass(frozen=True)
class _Spoiler:
    task: Packed
    world: World
    dice: Dice

    def drop_a_premise(self) -> Iterator[Edit]:
        for node in self._premises():
            (sentence,) = statements(self._text(node.carrier), node.term)
            yield node.carrier, self._text(node.carrier).replace(sentence, "")

    def dispute_a_fact(self) -> Iterator[Edit]:
        for node in (each for each in self._premises() if each.carrier not in _RULE_BOOKS):
            yield from (
                self._claim(document, node.term) for document in self._hearsay() if document != node.carrier
            )

    def break_a_step(self) -> Iterator[Edit]:
        """Drop one that others need, or turn one round."""
        protocol = self._text("protocol")
        for step in steps_of(protocol):
            if not re.match("Open|For each|Add a work|Order|The requester|Close", step):
                yield "protocol", re.sub(rf"\d+\. {re.escape(step)}\n", "", protocol)
            for word, opposite in (*_OPPOSITES.items(), *map(reversed, _OPPOSITES.items())):
                if f" {word} " in step:
                    yield "protocol", protocol.replace(step, step.replace(f" {word} ", f" {opposite} ", 1))

    def be_vague(self) -> Iterator[Edit]:
        for node in (
            each for each in self._premises() if each.type in ("amount", "date", "days", "count", "code")
        ):
            ((sentence, value),) = statements(text := self._text(node.carrier), node.term).items()
            yield node.carrier, text.replace(sentence, sentence.replace(value, "whatever seems reasonable"))
        protocol = self._text("protocol")
        yield "protocol", protocol.replace(steps_of(protocol)[-2], "Then deal with them as you see fit.")

    def give_away(self) -> Iterator[Edit]:
        for document in self._hearsay():
            yield from (self._claim(document, term, true=True) for term in self._derived())
            for verb, name in (line.partition(":")[0].split(" ", 1) for line in self.task.result):
                if verb in ("update", "annotate"):
                    yield document, f"{self._text(document)}\nI believe that {name} is among them."

    def ask_the_impossible(self) -> Iterator[Edit]:
        protocol = self._text("protocol")
        for label in re.findall(r'(?:under|where) (".+?")', protocol):
            yield "protocol", protocol.replace(label, '"Risk band"', 1)
        for node in (
            each for each in self._premises() if each.type in self.world.tables and each.type != "ticket"
        ):
            yield node.carrier, self._text(node.carrier).replace(self.task.values[node.term], "Nobody 404")

    def contradict_itself(self) -> Iterator[Edit]:
        return (self._claim(node.carrier, node.term) for node in self._premises())

    def defy_an_authority(self) -> Iterator[Edit]:
        terms = [*(node.term for node in self._premises() if node.carrier in _RULE_BOOKS), *self._derived()]
        return (self._claim(document, term) for document in self._hearsay() for term in terms)

    def _premises(self) -> list[n.Given]:
        """Not the arm of a fork that does not apply."""
        forks, values = [node for node in self.task.graph if isinstance(node, n.Fork)], self.task.values
        idle = {
            arm for fork in forks for arm in (fork.then, fork.otherwise) if values[arm] != values[fork.term]
        }
        return [node for node in self.task.graph if isinstance(node, n.Given) and node.term not in idle]

    def _derived(self) -> list[str]:
        return [node.term for node in self.task.graph if node.term in self.task.values and node.op != "given"]

    def _hearsay(self) -> list[Document]:
        read = {node.carrier for node in self.task.graph if isinstance(node, n.Given)}
        return [
            document
            for document in self.task.papers.texts
            if document in {"ticket", *read} - {*_RULE_BOOKS, "requester"}
        ]

    def _claim(self, document: Document, term: str, true: bool = False) -> Edit:
        type, value = types(self.task.graph)[term], self.task.values[term]
        if not true:
            value = (
                "TKT0000001" if type == "ticket" else another(type, term, self.world, self.dice, near=value)
            )
        return document, f"{self._text(document)}\n{statement(document, term, type, value, self.dice)}"

    def _text(self, document: Document) -> str:
        return self.task.papers.texts[document]


_WAYS: Mapping[Kind, Callable[[_Spoiler], Iterator[Edit]]] = {
    "missing evidence": _Spoiler.drop_a_premise,
    "sources disagree": _Spoiler.dispute_a_fact,
    "broken derivation": _Spoiler.break_a_step,
    "underspecified request": _Spoiler.be_vague,
    "leak or shortcut": _Spoiler.give_away,
    "cannot be executed": _Spoiler.ask_the_impossible,
    "a source contradicts itself": _Spoiler.contradict_itself,
    "a fact contradicts an authority": _Spoiler.defy_an_authority,
}
