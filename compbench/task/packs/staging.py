"""A packed task as an ordinary one. Its texts go into fixed templates as values, so none is evaluated."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import timedelta
from functools import partial

from compbench.errors import UsageError
from compbench.task.desk import Blocked, Desk
from compbench.task.dialogue_gaps import Gap
from compbench.task.packs.format import Documents, Packed
from compbench.task.packs.graph import Graph
from compbench.task.packs.nodes import Document
from compbench.task.packs.procedure import Defect, Solver
from compbench.task.protocol import Protocol
from compbench.task.scene import Scene
from compbench.task.task import ON_SCREEN, Task, Ticket
from compbench.world.articles import Article, Edition
from compbench.world.clock import NOW, TODAY
from compbench.world.query import BadQuery, where
from compbench.world.values import BadValue
from compbench.world.world import NotFound, Refused

UNWORKABLE = (BadQuery, BadValue, Blocked, NotFound, Refused)
"""What a desk raises when it is asked for what the world does not have or allow."""

_BULLETS = re.compile(r"(?:^- .*\n)+|\Z", re.MULTILINE)
_TICKET = Ticket("{subject}", "{request}\n{requester}")
_PROTOCOL = """\
This protocol applies to tickets whose {label[ticket.region]} is {region}; the other regions have their own.

{rules.text}"""


@dataclass(frozen=True)
class Rules:
    text: str


@dataclass(frozen=True)
class Brief:
    subject: str
    request: str
    reply: str
    rules: Rules


def task_of(packed: Packed) -> Task:
    documents, asked = packed.papers, packed.asked_for
    protocol = documents.texts["protocol"]
    before, *_, after = _BULLETS.split(f"{protocol}\n", maxsplit=1)
    others = (f"{before}{rules}\n{after}".strip() for rules in documents.other_rules)
    editions = tuple(map(Rules, (protocol, *others)))
    article = Article(title=documents.titles["protocol"], category=documents.category, body=_PROTOCOL)
    cues = tuple(word for term in asked for word in term.split() if len(word) > 3)
    return Task(
        level=3,
        family=packed.intent,
        variant=packed.variant,
        skill="reasoning",
        stage=partial(_stage, packed.id, documents),
        perform=partial(_perform, packed.id, packed.graph, bool(asked)),
        goals=(ON_SCREEN,),
        tickets=(_TICKET,),
        protocol=Protocol(article, lambda *_: editions[0], settled=editions, cited=tuple(_cited(documents))),
        gaps=(Gap(" and the ".join(asked), "reply", cues),) if asked else (),
        only_seed=packed.seed,
    )


def _cited(documents: Documents) -> Iterator[Edition]:
    def edition(body: str, version: int, age: int) -> Edition:
        about = {"title": documents.titles["article"], "category": documents.category}
        return {**about, "body": body, "version": version, "created": str(TODAY - timedelta(age))}

    if "article" in documents.texts:
        yield edition(documents.texts["article"], version=3, age=75)
        if documents.retired_article:
            yield edition(documents.retired_article, version=2, age=430) | {"state": "Retired"}


def _stage(id: str, documents: Documents, scene: Scene) -> Brief:
    with _blaming(id):
        for report in documents.reports:
            source = where(report.table, state=report.state)
            chart = {"table": report.table, "group_by": report.by, "filter": source}
            scene.create("report", title=report.title, type="Bar", **chart)
        if "note" in documents.texts:
            _plant_earlier_ticket(documents, scene)
    texts = documents.texts
    return Brief(documents.titles["ticket"], texts["ticket"], texts.get("requester", ""), scene.rules)


def _plant_earlier_ticket(documents: Documents, scene: Scene) -> None:
    people = scene.sample(where("user", active=True), 3, "name")
    notes = documents.texts["note"].split("\n\n")
    ticket = scene.create(
        "ticket",
        subject=documents.titles["note"],
        description="The decisions are recorded below.",
        state="Closed complete",
        region=scene.region,
        requester=people[0],
        assigned_to=people[1],
        created=TODAY - timedelta(len(notes) + 3),
    )
    parent = {"table": "ticket", "record": scene.world.named("ticket", ticket.name)["id"]}
    for age, text in enumerate(filter(str.strip, notes), -len(notes)):
        written = NOW + timedelta(age, minutes=scene.dice.randrange(400))
        scene.create("note", **parent, author=scene.dice.choice(people), written=written, text=text)
    if content := documents.texts.get("attachment", "").strip():
        scene.create("attachment", **parent, name=documents.titles["attachment"], content=content)


def _perform(id: str, graph: Graph, asks: bool, desk: Desk, brief: Brief) -> None:
    in_hand: dict[Document, str] = {"ticket": brief.request, "protocol": brief.rules.text}
    with _blaming(id):
        for call in Solver(graph, desk, in_hand | ({"requester": brief.reply} if asks else {})).calls():
            call.do(desk)


@contextmanager
def _blaming(id: str) -> Iterator[None]:
    try:
        yield
    except (Defect, *UNWORKABLE, KeyError, OverflowError) as error:
        message = f"{id} cannot be done as its pack has it ({error}). Build the pack again."
        raise UsageError(message) from error
