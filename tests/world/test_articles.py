import pytest

from compbench.grading.answers import says
from compbench.knowledge_base import ARTICLES
from compbench.task.instance import stage
from compbench.task.registry import get_task
from compbench.tasks.l1.knowledge import look_up
from compbench.world import article_search
from compbench.world.dice import Dice
from compbench.world.query import where
from compbench.world.selection import select

FORMS = {"number": "number", "amount": "number", "date": "date", "code": "text"}


@pytest.fixture(scope="module")
def published():
    return stage(get_task("l1.knowledge.fact"), 0).world


def test_there_are_over_a_hundred_articles_with_different_titles():
    assert len({article.title for article in ARTICLES}) == len(ARTICLES) > 100


def test_each_fact_is_read_back_as_it_was_drawn():
    for article in ARTICLES:
        facts = {name: fact.draw(Dice(article.title, name)) for name, fact in article.facts.items()}
        text = article.body.format(company="Acme", **facts)
        for name, fact in article.facts.items():
            assert says(facts[name], FORMS[fact.kind], str(look_up(article, name, text))), (
                article.title,
                name,
            )


def test_no_fact_can_be_guessed():
    dice = Dice("guess")
    facts = [(article.title, fact) for article in ARTICLES for fact in article.facts.values()]
    assert [title for title, fact in facts if len({fact.draw(dice) for _ in range(400)}) < 50] == []


def test_each_question_finds_its_article_on_the_first_page(published):
    for article in ARTICLES:
        for question in (ask for fact in article.facts.values() for ask in fact.asks):
            assert article.title in [
                row["title"] for row in article_search.search(published, question)[:10]
            ], question


@pytest.mark.parametrize(
    "text", ['"guest', "guest* NEAR(", "title: guest AND", "guest' OR 1=1 --", "^guest -wifi"]
)
def test_search_syntax_is_only_text(published, text):
    assert "Guest Wi-Fi" in [row["title"] for row in article_search.search(published, text)]


def test_a_protocol_has_a_retired_version_and_look_alikes_with_other_rules():
    instance = stage(get_task("l3.balance-workload.small"), 0)
    world, code = instance.world, instance.assignment.brief.rules.code
    region = world.named("ticket", instance.ticket.name)["region"]
    editions = [row for row in select(world, where("article")) if "rebalancing" in row["title"]]
    assert sorted(row["state"] for row in editions) == ["Published"] * 3 + ["Retired"]
    assert [(row["state"], row["region"]) for row in editions if code in row["body"]] == [
        ("Published", region)
    ]
