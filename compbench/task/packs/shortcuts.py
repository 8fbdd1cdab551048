"""Ways to the result that skip some of the work: a paper gives it away, or a step makes no difference."""

import re
from collections.abc import Iterator, Sequence

from compbench.grading.answers import mentions, read_date, read_number
from compbench.task.direct_desk import DirectDesk
from compbench.task.packs import nodes as n
from compbench.task.packs.evidence import lines_of, meaning, quoted, stated
from compbench.task.packs.nodes import Node, Paper
from compbench.task.packs.procedure import Act, Defect, Kind, Working
from compbench.task.packs.staging import UNWORKABLE
from compbench.task.packs.statements import statements
from compbench.world.query import where

FIGURE = re.compile(r"\d{4}-\d\d-\d\d|\d\d? [A-Z][a-z]+ \d{4}|[A-Z][a-z]+ \d\d?, \d{4}|\$[\d,]*\d(?:\.\d\d)?")

Trial = tuple[str, Sequence[Node], dict[Paper, str]]
"""What is skipped, and the graph and the papers that are left."""


def giveaways(graph: Sequence[Node], working: Working, acts: Sequence[Act], subject: str) -> Iterator[Defect]:
    """What a solver should work out, and a paper says. Where they differ, the records are the authority."""
    papers, values = dict(working.papers), working.values
    papers["ticket"] = f"{subject}\n{papers['ticket']}"
    first = dict[str, str]()
    for node in (each for each in graph if each.term in values):
        value, is_derived = values[node.term], node.op != "given"
        for paper, sentence, said in stated(papers, node.term) if is_derived else ():
            kind: Kind = (
                "leak or shortcut" if meaning(said) == meaning(value) else "a fact contradicts an authority"
            )
            yield Defect(kind, f"{quoted(paper, sentence)} The steps give {value}.", paper)
        if isinstance(node, n.Fork):  # whose value is one that a paper states
            continue
        is_figure, same = bool(read_date(value) or read_number(value)), first.setdefault(value, node.term)
        if is_derived and not is_figure and same != node.term:
            yield Defect("leak or shortcut", f"The {node.term} is only the {same} again.")
        for paper, text in papers.items() if is_derived and is_figure else ():
            if meaning(value) in map(meaning, FIGURE.findall(text)):
                yield Defect("leak or shortcut", f"The {paper} has {value}, which is the {node.term}.", paper)
    for name in dict.fromkeys(
        act.values.get("requested_for", act.subject) for act in acts if act.verb != "answer"
    ):
        for paper in (paper for paper, text in papers.items() if mentions(text, name)):
            yield Defect("leak or shortcut", f"The {paper} names {name}, which the steps should find.", paper)


def idle_parts(
    graph: Sequence[Node], desk: DirectDesk, working: Working, result: tuple[str, ...]
) -> Iterator[Defect]:
    trials = (
        *_without_a_premise(graph, working),
        *_without_a_step(graph, working),
        *_outdated(graph, desk, working),
    )
    for what, others, papers in trials:
        try:
            without = lines_of(Working(others, desk, papers).acts())
        except (Defect, *UNWORKABLE):
            continue
        if without == result:
            yield Defect("leak or shortcut", f"The work comes out the same without {what}.")


def _without_a_premise(graph: Sequence[Node], working: Working) -> Iterator[Trial]:
    """The arm of a fork that does not apply is no premise."""
    arms = {term for node in graph if isinstance(node, n.Fork) for term in (node.then, node.otherwise)}
    givens = [node for node in graph if isinstance(node, n.Given)]
    for node in (each for each in givens if each.term in working.values or each.term not in arms):
        behind = {each.carrier for each in givens if each.on == node.term}
        papers = {paper: text for paper, text in working.papers.items() if paper not in behind}
        for sentence in statements(papers[node.carrier], node.term):
            papers[node.carrier] = papers[node.carrier].replace(sentence, "")
        yield f"the {node.term}", graph, papers


def _without_a_step(graph: Sequence[Node], working: Working) -> Iterator[Trial]:
    """A filter may exclude nothing that matters, as in a real office. No other step may be idle."""
    for node in graph:
        papers = dict(working.papers)
        match node:
            case n.Threshold() | n.Shift() | n.Remainder():
                subject, operand = node.inputs.values()
                (skipped,) = (each for each in graph if each.term == subject)
                if isinstance(skipped, n.Given):
                    papers[skipped.carrier] += f"\n{node.term}: {working.value(subject)}"
                what, instead = f"the {operand}", skipped.model_copy(update={"term": node.term})
            case n.Branch() | n.Exemption():
                swapped = {"then": node.otherwise, "otherwise": node.then}
                what, instead = f"choosing the right {node.term}", node.model_copy(update=swapped)
            case n.Rank() | n.Peak():
                what, instead = (
                    f"picking the right {node.term}",
                    node.model_copy(update={"highest": not node.highest}),
                )
            case _:
                continue
        yield what, [instead if each is node else each for each in graph], papers


def _outdated(graph: Sequence[Node], desk: DirectDesk, working: Working) -> Iterator[Trial]:
    for title in {node.place for node in graph if isinstance(node, n.Given) and node.carrier == "article"}:
        for retired in desk.find(where("article", title=title, state="Retired"), "body"):
            yield "the article's current edition", graph, working.papers | {"article": retired["body"]}
