"""Checking a packed task. The probe solves it from its ticket, and must get what the planner got.

The probe has the clerk's view of the world and the requester's reply. It is given no graph and none of the
planner's values: it finds the protocol by searching, and reads the procedure from its prose.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager, suppress
from dataclasses import replace

from compbench.errors import UsageError
from compbench.task.direct_desk import DirectDesk
from compbench.task.instance import stage
from compbench.task.packs import shortcuts
from compbench.task.packs.format import Packed
from compbench.task.packs.graph import deliverables, givens, shape
from compbench.task.packs.nodes import Document
from compbench.task.packs.procedure import Defect, Kind, Solver
from compbench.task.packs.reader import read_protocol
from compbench.task.packs.staging import UNWORKABLE, task_of
from compbench.task.packs.statements import meaning, quoted, stated, statements
from compbench.world import article_search
from compbench.world.changes import changes
from compbench.world.records import Record

SecondProbe = Callable[[Mapping[Document, str]], Sequence[Defect]]
"""It is given the documents that the probe found."""

_AUTHORITIES = ("protocol", "article")
_FIRST_PAGE = 10


def defects_of(task: Packed, second: SecondProbe | None = None) -> list[Defect]:
    try:
        # Staging needs some work, and a draft's own may be impossible. That is for the probe to find.
        instance = stage(replace(task_of(task), perform=lambda desk, _: desk.answer(0)), task.seed)
    except UsageError as error:
        return [Defect("cannot be executed", str(error))]
    assert instance.ticket
    defects: list[Defect] = []
    with closing(instance.world), closing((desk := DirectDesk(instance.world)).world):
        try:
            with _refusals_as("cannot be executed"):
                ticket = desk.read(instance.ticket, "subject", "description", "region")
                probe = _probe(desk, ticket, task.papers.texts.get("requester", ""))
                defects += _conflicts(probe)
                defects += shortcuts.leaks(probe, ticket["subject"])
                defects += shortcuts.needless_parts(probe, desk)
                departure = [] if defects else _departure(task, probe, desk)  # before anything is written
                defects += _futile_calls(probe, desk)
        except Defect as defect:
            return [*defects, defect]
    return defects or departure or list(second(probe.texts) if second else ())


def _probe(desk: DirectDesk, ticket: Record, reply: str) -> Solver:
    """A solver that has read the protocol, and has fetched the documents that it names."""
    found = article_search.search(desk.world, ticket["subject"])[:_FIRST_PAGE]
    current = (it["body"] for it in found if (it["state"], it["region"]) == ("Published", ticket["region"]))
    if (protocol := next(current, None)) is None:
        raise Defect("missing evidence", f"A search for “{ticket['subject']}” finds no protocol.", "ticket")
    if not deliverables(graph := read_protocol(protocol, desk.world.company)):
        raise Defect("underspecified request", "The protocol never says what to deliver.", "protocol")
    probe = Solver(graph, desk, {"ticket": ticket["description"], "protocol": protocol, "requester": reply})
    with _refusals_as("missing evidence"):
        for node in givens(graph):
            probe.document(node)
    return probe


def _conflicts(probe: Solver) -> Iterator[Defect]:
    for node in givens(probe.graph):
        own = statements(probe.texts[node.carrier], node.term)
        if len(meanings := set(map(meaning, own.values()))) > 1:
            yield Defect("a source contradicts itself", quoted(node.carrier, *own), node.carrier)
        kind: Kind = "a fact contradicts an authority" if node.carrier in _AUTHORITIES else "sources disagree"
        for document, sentence, value in stated(probe.texts, node.term):
            if own and meaning(value) not in meanings:
                yield Defect(kind, f"{quoted(document, sentence)} {quoted(node.carrier, *own)}", document)


def _futile_calls(probe: Solver, desk: DirectDesk) -> Iterator[Defect]:
    for call in probe.calls():
        before = changes(desk.world, desk.original)
        call.do(desk)
        if call.verb == "update" and changes(desk.world, desk.original) == before:
            yield Defect("leak or shortcut", f"This is done already: {call}.")
        if call.subject in call.values.values():
            fields = ", ".join(call.values)
            yield Defect("cannot be executed", f"A record cannot be its own {fields}: {call}.")


def _departure(task: Packed, probe: Solver, desk: DirectDesk) -> list[Defect]:
    """Only here is the probe compared with the plan. So is the graph, as the grader follows that."""
    if shape(probe.graph) != shape(task.graph):
        return [Defect("broken derivation", "The protocol's steps are not those of the plan.", "protocol")]
    results = {"The probe": probe.result(), "The graph": ()}
    with suppress(Defect), _refusals_as("cannot be executed"):
        results["The graph"] = Solver(task.graph, desk, probe.texts).result()
    for name, result in results.items():
        if differing := sorted(set(result) ^ set(task.result)):
            whose = name if differing[0] in result else "The plan"
            evidence = f"{name} and the plan differ. {whose} alone has: {differing[0]}"
            return [Defect("broken derivation", evidence)]
    return []


@contextmanager
def _refusals_as(kind: Kind) -> Iterator[None]:
    """What the desk refuses is a defect of that kind."""
    try:
        yield
    except Defect:
        raise
    except (*UNWORKABLE, KeyError, ValueError, OverflowError, RecursionError) as error:
        raise Defect(kind, " ".join(str(error).split())) from error
