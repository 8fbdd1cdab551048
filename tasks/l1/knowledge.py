"""Answer a question from the knowledge base."""

from dataclasses import dataclass

from compbench.work.desk import Desk
from compbench.work.library import Article
from compbench.work.registry import part
from compbench.work.scene import Scene
from compbench.work.task import atomic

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
        article: Article = scene.dice.choice(part("articles"))
        name, fact = scene.dice.choice(list(article.facts.items()))
        if scene.may_ask(article.title, name):
            return Brief(Question(scene.dice.choice(fact.asks), article, name), fact.kind)


def perform(desk: Desk, brief: Brief) -> None:
    question = brief.question
    text = desk.read_article(question.text, question.article.title)
    desk.answer(question.article.look_up(question.fact, text))


GOALS = (
    "Look this up in the knowledge base: {question}\nAnswer with the {kind} alone.",
    'A colleague asks: "{question}"\nFind out what the knowledge base says, and answer with just the {kind}.',
    "{question}\nThe knowledge base has the answer. Give only the {kind}.",
)

TASKS = [atomic("knowledge", "fact", stage, perform, GOALS, gaps.QUESTION)]
