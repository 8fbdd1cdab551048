"""A packed task as an ordinary one. Its texts go into fixed templates as values, so none is evaluated."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import timedelta
from functools import partial

from compbench.errors import UsageError
from compbench.task.desk import Blocked, Desk
from compbench.task.gaps import Gap
from compbench.task.packs.format import Packed, Papers
from compbench.task.packs.graph import Graph
from compbench.task.packs.nodes import Paper
from compbench.task.packs.procedure import Defect, Working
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
    papers, asked = packed.papers, packed.asked_for
    protocol = papers.texts["protocol"]
    before, *_, after = _BULLETS.split(f"{protocol}\n", maxsplit=1)
    editions = (
        Rules(protocol),
        *(Rules(f"{before}{rules}\n{after}".strip()) for rules in papers.other_rules),
    )
    article = Article(title=papers.titles["protocol"], category=papers.category, body=_PROTOCOL)
    cues = tuple(word for term in asked for word in term.split() if len(word) > 3)
    return Task(
        level=3,
        family=packed.intent,
        variant=packed.variant,
        skill="reasoning",
        stage=partial(_stage, packed.id, papers),
        perform=partial(_perform, packed.id, packed.graph, bool(asked)),
        goals=(ON_SCREEN,),
        tickets=(_TICKET,),
        protocol=Protocol(article, lambda *_: editions[0], settled=editions, cited=tuple(_cited(papers))),
        gaps=(Gap(" and the ".join(asked), "reply", cues),) if asked else (),
        only_seed=packed.seed,
    )


def _cited(papers: Papers) -> Iterator[Edition]:
    if "article" in papers.texts:
        edition: Edition = {"title": papers.titles["article"], "category": papers.category}
        yield edition | {"body": papers.texts["article"], "version": 3, "created": str(TODAY - timedelta(75))}
        if retired := papers.retired_article:
            yield edition | {
                "body": retired,
                "version": 2,
                "created": str(TODAY - timedelta(430)),
                "state": "Retired",
            }


def _stage(id: str, papers: Papers, scene: Scene) -> Brief:
    with _blaming(id):
        for report in papers.reports:
            source = where(report.table, state=report.state)
            scene.create(
                "report",
                title=report.title,
                type="Bar",
                table=report.table,
                group_by=report.by,
                filter=source,
            )
        if "note" in papers.texts:
            _plant_earlier_ticket(papers, scene)
    return Brief(
        papers.titles["ticket"], papers.texts["ticket"], papers.texts.get("requester", ""), scene.rules
    )


def _plant_earlier_ticket(papers: Papers, scene: Scene) -> None:
    people, notes = scene.sample(where("user", active=True), 3, "name"), papers.texts["note"].split("\n\n")
    ticket = scene.create(
        "ticket",
        subject=papers.titles["note"],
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
    if content := papers.texts.get("attachment", "").strip():
        scene.create("attachment", **parent, name=papers.titles["attachment"], content=content)


def _perform(id: str, graph: Graph, asks: bool, desk: Desk, brief: Brief) -> None:
    in_hand: dict[Paper, str] = {"ticket": brief.request, "protocol": brief.rules.text}
    with _blaming(id):
        for act in Working(graph, desk, in_hand | ({"requester": brief.reply} if asks else {})).acts():
            act.do(desk)


@contextmanager
def _blaming(id: str) -> Iterator[None]:
    try:
        yield
    except (Defect, *UNWORKABLE, KeyError, OverflowError) as error:
        raise UsageError(
            f"{id} cannot be done as its pack has it ({error}). Build the pack again."
        ) from error
