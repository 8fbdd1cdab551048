"""Ways to the result that skip some of the work: a document gives it away, or a step makes no difference."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress

from compbench.grading.answers import mentions, read_date, read_number
from compbench.task.desk import Desk
from compbench.task.packs import nodes as n
from compbench.task.packs.domain import ordering
from compbench.task.packs.graph import givens
from compbench.task.packs.nodes import Document, Node
from compbench.task.packs.procedure import Defect, Kind, Solver
from compbench.task.packs.staging import UNWORKABLE
from compbench.task.packs.statements import meaning, quoted, stated, statements
from compbench.world.query import where

_LEAK: Kind = "leak or shortcut"
_FIGURE = re.compile(r"\d{4}-\d\d-\d\d|\d\d? [A-Z][a-z]+ \d{4}|[A-Z][a-z]+ \d\d?, \d{4}|\$[\d,]*\d(\.\d\d)?")

_Trial = tuple[str, Sequence[Node], dict[Document, str]]
"""What is skipped, and the graph and the documents that are left."""


def leaks(solver: Solver, subject: str) -> Iterator[Defect]:
    """What a solver should work out, and a document says. If they differ, the records are the authority."""
    calls, first = solver.calls(), dict[str, str]()
    texts: dict[Document, str] = {**solver.texts, "ticket": f"{subject}\n{solver.texts['ticket']}"}
    for node in (each for each in solver.graph if each.term in solver.values):
        term, value = node.term, solver.values[node.term]
        for document, sentence, said in stated(texts, term) if node.op != "given" else ():
            kind: Kind = _LEAK if meaning(said) == meaning(value) else "a fact contradicts an authority"
            yield Defect(kind, f"{quoted(document, sentence)} The steps give {value}.", document)
        if isinstance(node, n.Fork):  # whose value is one that a document states
            continue
        same = first.setdefault(value, term)
        if node.op != "given" and (read_date(value) or read_number(value)):
            for document, text in texts.items():
                if any(meaning(figure[0]) == meaning(value) for figure in _FIGURE.finditer(text)):
                    yield Defect(_LEAK, f"The {document} has {value}, which is the {term}.", document)
        elif node.op != "given" and same != term:
            yield Defect(_LEAK, f"The {term} is only the {same} again.")
    targets = (call.values.get(ordering().recipient, call.subject) for call in calls if call.verb != "answer")
    for name in dict.fromkeys(targets):
        for document in (document for document, text in texts.items() if mentions(text, name)):
            yield Defect(_LEAK, f"The {document} names {name}, which the steps should find.", document)


def needless_parts(solver: Solver, desk: Desk) -> Iterator[Defect]:
    result = solver.result()
    trials = (*_without_a_premise(solver), *_without_a_step(solver), *_outdated(solver, desk))
    for what, graph, texts in trials:
        with suppress(Defect, *UNWORKABLE):
            if Solver(graph, desk, texts).result() == result:
                yield Defect(_LEAK, f"The work comes out the same without {what}.")


def _without_a_premise(solver: Solver) -> Iterator[_Trial]:
    """The arm of a fork that does not apply is no premise."""
    graph = solver.graph
    arms = {term for node in graph if isinstance(node, n.Fork) for term in (node.then, node.otherwise)}
    for node in (each for each in givens(graph) if each.term in solver.values or each.term not in arms):
        behind = {each.carrier for each in givens(graph) if each.on == node.term}
        texts = {document: text for document, text in solver.texts.items() if document not in behind}
        for sentence in statements(texts[node.carrier], node.term):
            texts[node.carrier] = texts[node.carrier].replace(sentence, "")
        yield f"the {node.term}", graph, texts


def _without_a_step(solver: Solver) -> Iterator[_Trial]:
    """A filter may exclude nothing that matters, as in a real office. No other step may be idle."""
    for node in solver.graph:
        texts = dict(solver.texts)
        match node:
            case n.Threshold() | n.Shift() | n.Remainder():
                subject, operand = node.inputs.values()
                (skipped,) = (each for each in solver.graph if each.term == subject)
                if isinstance(skipped, n.Given):
                    texts[skipped.carrier] += f"\n{node.term}: {solver.value(subject)}"
                what, instead = f"the {operand}", skipped.model_copy(update={"term": node.term})
            case n.Branch() | n.Exemption():
                what = f"choosing the right {node.term}"
                instead = node.model_copy(update={"then": node.otherwise, "otherwise": node.then})
            case n.Rank() | n.Peak():
                what = f"picking the right {node.term}"
                instead = node.model_copy(update={"highest": not node.highest})
            case _:
                continue
        yield what, [instead if each is node else each for each in solver.graph], texts


def _outdated(solver: Solver, desk: Desk) -> Iterator[_Trial]:
    for title in {node.place for node in givens(solver.graph) if node.carrier == "article"}:
        for retired in desk.find(where("article", title=title, state="Retired"), "body"):
            yield "the article's current edition", solver.graph, solver.texts | {"article": retired["body"]}
