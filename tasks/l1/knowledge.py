"""Answer a question from the knowledge base."""

import re
from dataclasses import dataclass

from compbench.authoring import Article, Desk, Reply, Scene, atomic, read_date, read_number

from .. import gaps


@dataclass(frozen=True)
class Question:
    """What is asked, and what a reader would recognise as its answer. The value is only in the world."""

    text: str
    article: Article
    fact: str

    def __str__(self) -> str:
        return self.text


@dataclass(frozen=True)
class Brief:
    question: Question
    kind: str


def stage(scene: Scene) -> Brief:
    while True:
        article: Article = scene.dice.choice(scene.company.declared.articles)
        name, fact = scene.dice.choice(list(article.facts.items()))
        if scene.may_ask(article.title, name):
            return Brief(Question(scene.dice.choice(fact.asks), article, name), fact.kind)


def perform(desk: Desk, brief: Brief) -> None:
    question = brief.question
    text = desk.read_article(question.text, question.article.title)
    desk.answer(look_up(question.article, question.fact, text))


def look_up(article: Article, fact: str, text: str) -> Reply:
    """Read a fact from the published text: it is what follows the words that precede it in the template."""
    lead = re.split(r"\n(?:[-*] |\d+\. )?|\}", "\n" + article.body.partition(f"{{{fact}}}")[0])[-1]
    kind = article.facts[fact].kind
    shape = {"date": r"\d+ \w+ \d+", "code": r"\S*\w"}.get(kind, r"\$?\d+(?:,\d{3})*")
    if not (found := re.search(f"{re.escape(lead)}({shape})", text)):
        raise LookupError(f"The article does not say {lead!r}.")
    if kind == "code":
        return found[1]
    return min(read_date(found[1])) if kind == "date" else min(read_number(found[1]))


GOALS = (
    "Look this up in the knowledge base: {question}\nAnswer with the {kind} alone.",
    'A colleague asks: "{question}"\nFind out what the knowledge base says, and answer with just the {kind}.',
    "{question}\nThe knowledge base has the answer. Give only the {kind}.",
)

TASKS = [atomic("knowledge", "fact", stage, perform, GOALS, gaps.QUESTION)]
