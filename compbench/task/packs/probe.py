"""The probe solves a built task from its ticket, and says what is wrong with it.

It has the clerk's view of the world and the requester's reply. It is given no graph and none of the planner's
values: it finds the protocol by searching, and reads the procedure from its prose.
"""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass, field

from compbench.task.direct_desk import DirectDesk
from compbench.task.packs import nodes as n
from compbench.task.packs import shortcuts
from compbench.task.packs.evidence import executing, lines_of, meaning, quoted, stated
from compbench.task.packs.graph import deeds
from compbench.task.packs.nodes import Node, Paper
from compbench.task.packs.procedure import Act, Defect, Working
from compbench.task.packs.reader import read_protocol
from compbench.task.packs.statements import statements
from compbench.world import article_search
from compbench.world.changes import changes
from compbench.world.records import Record
from compbench.world.world import World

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
            with executing():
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
        with executing("missing evidence"):
            working.paper(node)
    findings.defects += _conflicts(graph, working.papers)
    acts = working.acts()
    findings.result = lines_of(acts)
    findings.defects += shortcuts.giveaways(graph, working, acts, ticket["subject"])
    findings.defects += shortcuts.idle_parts(graph, desk, working, findings.result)
    findings.defects += _futile(acts, desk)


def _protocol_for(world: World, ticket: Record) -> str:
    for article in article_search.search(world, ticket["subject"])[:_FIRST_PAGE]:
        if (article["state"], article["region"]) == ("Published", ticket["region"]):
            return str(article["body"])
    raise Defect("missing evidence", f"A search for “{ticket['subject']}” finds no protocol.", "ticket")


def _conflicts(graph: Sequence[Node], papers: Mapping[Paper, str]) -> Iterator[Defect]:
    for node in (each for each in graph if isinstance(each, n.Given)):
        own = statements(papers[node.carrier], node.term)
        if len(set(map(meaning, own.values()))) > 1:
            yield Defect("a source contradicts itself", quoted(node.carrier, *own), node.carrier)
        for paper, sentence, value in stated(papers, node.term):
            if own and meaning(value) not in map(meaning, own.values()):
                evidence = f"{quoted(paper, sentence)} {quoted(node.carrier, *own)}"
                authority = node.carrier in _AUTHORITIES
                yield Defect(
                    "a fact contradicts an authority" if authority else "sources disagree", evidence, paper
                )


def _futile(acts: Sequence[Act], desk: DirectDesk) -> Iterator[Defect]:
    for act in acts:
        before = changes(desk.world, desk.original)
        act.do(desk)
        if act.verb == "update" and changes(desk.world, desk.original) == before:
            yield Defect("leak or shortcut", f"This is done already: {act}.")
        if act.subject in act.values.values():
            yield Defect("cannot be executed", f"A record cannot be its own {', '.join(act.values)}: {act}.")
