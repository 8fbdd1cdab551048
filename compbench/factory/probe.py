"""The probe solves a built task from its ticket, and says what is wrong with it.

It has the clerk's view of the world and the requester's reply. It is given no graph and none of the planner's
values: it finds the protocol by searching, and reads the procedure from its prose.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass, field

from compbench.factory.reader import read_protocol
from compbench.work.answers import mentions, read_date, read_number
from compbench.work.desk import Record
from compbench.work.direct import DirectDesk
from compbench.work.packs import nodes as n
from compbench.work.packs.graph import deeds
from compbench.work.packs.nodes import Node, Paper
from compbench.work.packs.procedure import Act, Defect, Working
from compbench.work.packs.staging import UNWORKABLE
from compbench.work.packs.statements import statements
from compbench.world import knowledge
from compbench.world.changes import changes
from compbench.world.records import World

_AUTHORITIES = ("protocol", "article", "record", "chart")
_FIRST_PAGE = 10


@dataclass
class Findings:
    graph: Sequence[Node] = ()
    papers: Mapping[Paper, str] = field(default_factory=dict)
    result: tuple[str, ...] = ()
    defects: list[Defect] = field(default_factory=list)


def probe(world: World, ticket: Record, reply: str) -> Findings:
    desk, findings = DirectDesk(world), Findings()
    with closing(desk.world):
        try:
            with _executing():
                _examine(desk, ticket, reply, findings)
        except Defect as defect:
            findings.defects.append(defect)
    return findings


def _examine(desk: DirectDesk, ticket: Record, reply: str, findings: Findings) -> None:
    ticket = desk.read(ticket, "subject", "description", "region")
    protocol = _protocol_for(desk.world, ticket)
    findings.graph = graph = read_protocol(protocol, desk.world.company)
    if not deeds(graph):
        raise Defect("underspecified request", "The protocol never says what to deliver.", "protocol")
    working = Working(
        graph, desk, {"ticket": ticket["description"], "protocol": protocol, "requester": reply}
    )
    findings.papers = working.papers
    for node in (each for each in graph if isinstance(each, n.Given)):
        with _executing("missing evidence"):
            working.paper(node)
    findings.defects += _conflicts(graph, working.papers)
    acts = working.acts()
    findings.result = _lines(acts)
    findings.defects += [
        *_giveaways(graph, working, acts),
        *_idle_parts(graph, desk, working, findings.result),
    ]
    findings.defects += _futile(acts, desk)


def _protocol_for(world: World, ticket: Record) -> str:
    for article in knowledge.search(world, ticket["subject"])[:_FIRST_PAGE]:
        if (article["state"], article["region"]) == ("Published", ticket["region"]):
            return str(article["body"])
    raise Defect("missing evidence", f"A search for “{ticket['subject']}” finds no protocol.", "ticket")


def _conflicts(graph: Sequence[Node], papers: Mapping[Paper, str]) -> Iterator[Defect]:
    for node in (each for each in graph if isinstance(each, n.Given)):
        own = statements(papers[node.carrier], node.term)
        if len(set(map(_meaning, own.values()))) > 1:
            yield Defect("a source contradicts itself", _quoted(node.carrier, *own), node.carrier)
        for paper, sentence, value in _stated(papers, node.term):
            if own and _meaning(value) not in map(_meaning, own.values()):
                evidence = f"{_quoted(paper, sentence)} {_quoted(node.carrier, *own)}"
                authority = node.carrier in _AUTHORITIES
                yield Defect(
                    "a fact contradicts an authority" if authority else "sources disagree", evidence, paper
                )


def _giveaways(graph: Sequence[Node], working: Working, acts: Sequence[Act]) -> Iterator[Defect]:
    """What a solver should work out, and a paper says. Where they differ, the records are the authority."""
    for node in (each for each in graph if each.term in working.values and not isinstance(each, n.Given)):
        for paper, sentence, value in _stated(working.papers, node.term):
            right = _meaning(value) == _meaning(working.values[node.term])
            evidence = f"{_quoted(paper, sentence)} The steps give {working.values[node.term]}."
            yield Defect("leak or shortcut" if right else "a fact contradicts an authority", evidence, paper)
    records = {
        term: value for term, value in working.values.items() if not read_date(value) | read_number(value)
    }
    for node in (each for each in graph if isinstance(each, n.LookUp) and each.term in records):
        if same := [g.term for g in graph if g.op == "given" and records.get(g.term) == records[node.term]]:
            yield Defect("leak or shortcut", f"The {node.term} is only the {same[0]} again.")
    chosen = [act.values.get("requested_for", act.subject) for act in acts if act.verb != "answer"]
    for name in dict.fromkeys(chosen):
        for paper in (paper for paper, text in working.papers.items() if mentions(text, name)):
            yield Defect("leak or shortcut", f"The {paper} names {name}, which the steps should find.", paper)


def _idle_parts(
    graph: Sequence[Node], desk: DirectDesk, working: Working, result: tuple[str, ...]
) -> Iterator[Defect]:
    """Without any premise the work must fail, and without any condition or choice it must come out wrong."""
    arms = {term for node in graph if isinstance(node, n.Fork) for term in (node.then, node.otherwise)}
    for node in graph:
        papers, others = dict(working.papers), [each for each in graph if each is not node]
        if isinstance(node, n.Given) and (node.term in working.values or node.term not in arms):
            if node.term == next((each.on for each in graph if isinstance(each, n.Given) and each.on), None):
                papers = {k: text for k, text in papers.items() if k not in ("note", "attachment")}
            for sentence in statements(papers[node.carrier], node.term):
                papers[node.carrier] = papers[node.carrier].replace(sentence, "")
            trial, what = list(graph), f"the {node.term}"
        elif isinstance(node, n.Threshold):
            skipped = next(each for each in graph if each.term == node.records)
            trial, what = [*others, skipped.model_copy(update={"term": node.term})], f"the {node.bound}"
        elif isinstance(node, n.Fork):
            swapped = node.model_copy(update={"then": node.otherwise, "otherwise": node.then})
            trial, what = [*others, swapped], f"choosing the right {node.term}"
        else:
            continue
        if _result_of(Working(trial, desk, papers)) == result:
            yield Defect("leak or shortcut", f"The work comes out the same without {what}.")


def _result_of(working: Working) -> tuple[str, ...] | None:
    try:
        with _executing():
            return _lines(working.acts())
    except Defect:
        return None


def _futile(acts: Sequence[Act], desk: DirectDesk) -> Iterator[Defect]:
    for act in acts:
        before = changes(desk.world, desk.original)
        act.do(desk)
        if act.verb == "update" and changes(desk.world, desk.original) == before:
            yield Defect("leak or shortcut", f"This is done already: {act}.")
        if act.subject in act.values.values():
            yield Defect("cannot be executed", f"A record cannot be its own {', '.join(act.values)}: {act}.")


def _stated(papers: Mapping[Paper, str], term: str) -> Iterator[tuple[Paper, str, str]]:
    return ((paper, *each) for paper, text in papers.items() for each in statements(text, term).items())


def _meaning(value: str) -> object:
    return frozenset(read_date(value) or read_number(value) or {value})


def _quoted(paper: Paper, *sentences: str) -> str:
    return f"The {paper} says “{'” and “'.join(sentences)}”"


def _lines(acts: Sequence[Act]) -> tuple[str, ...]:
    return tuple(sorted(map(str, acts)))


@contextmanager
def _executing(kind: str = "cannot be executed") -> Iterator[None]:
    try:
        yield
    except Defect:
        raise
    except (*UNWORKABLE, ValueError, RecursionError) as error:
        raise Defect(kind, re.sub(r"\s+", " ", str(error))) from error  # type: ignore[arg-type]
