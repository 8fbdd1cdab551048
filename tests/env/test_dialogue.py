import pytest

from compbench.env.requester import GONE, MAX_TURNS
from compbench.task.registry import built_in
from compbench.world.query import Query
from compbench.world.selection import select

ONBOARD, ORDER, REWARD = "l2.onboard.standard", "l2.order.dock", "l2.reward-agents.max-dock"
FAMILIES = {(task.level, task.family, task.gaps): task for task in built_in() if not task.browser_only}

ASKING = [
    (ONBOARD, "What is the laptop's serial number?"),
    (ONBOARD, "Hi Sam. The ticket has no serial. Could you send it over?"),
    (ONBOARD, "I need the SERIAL_NUMBER to go on"),
    (ONBOARD, "**S/N** please"),
    (ONBOARD, "Serial number"),
    (ONBOARD, "I already have the asset tag, what is the serial number?"),
    (ONBOARD, "The request doesn't include the serial number."),
    (ORDER, "Please confirm:\n1. The item\n2. The recipient"),
    (ORDER, "What should be ordered?"),
    ("l2.sort.user", "Which staff members should be included?"),
    (
        "l2.warranty.standard",
        "The protocol has me put a reference in the work note. What should I write there?",
    ),
    (REWARD, "Which cost center should I charge?"),
    (REWARD, "Where do I bill these orders?"),
    (REWARD, "The cost centre is missing from your request."),
    (REWARD, "I don't know the cost centre."),
    ("l2.filter-by-chart.change-max", "How far back should the list go?"),
    ("l1.dashboard.single-value", "which chart do you mean"),
]
NOT_ASKING = [
    (ONBOARD, "Is there anything else that I should know?"),
    (ONBOARD, "Please tell me everything."),
    (ONBOARD, "What is the asset tag?"),
    (ONBOARD, "I have entered the serial number."),
    (ONBOARD, "I don't need the serial number. Who is the manager?"),
    (REWARD, "Did I get it right?"),
    (REWARD, ""),
    (REWARD, "Cost centre? " * 200),
    (ONBOARD, "I entered the serial number, please check."),
    (ORDER, "Any special delivery needs? Is that the whole request?"),
]


def told(played, message):
    reply = played.call("message_requester", text=message)["reply"]
    return [secret.topic for secret in played.instance.secrets if secret.fact.text in reply]


@pytest.mark.parametrize(("task", "message"), ASKING)
def test_the_requester_gives_a_fact_that_is_asked_for(tools, task, message):
    assert told(tools(task, dialogue=True), message)


@pytest.mark.parametrize(("task", "message"), NOT_ASKING)
def test_and_not_otherwise(tools, task, message):
    assert not told(tools(task, dialogue=True), message)


def test_each_fact_is_asked_for_by_itself_or_with_others(tools):
    played = tools(ORDER, dialogue=True)
    assert told(played, "Who is it for?") == ["recipient"]
    assert told(played, "Which product, and how should it be configured?") == ["item", "options"]


def test_the_requester_leaves_after_ten_turns_and_the_episode_goes_on(tools):
    played = tools(ONBOARD, dialogue=True)
    assert [told(played, "Serial?") for _ in range(MAX_TURNS + 1)] == [["serial number"]] * MAX_TURNS + [[]]
    assert played.results[-1]["reply"].startswith(GONE)
    assert not played.terminated


@pytest.mark.parametrize("task", FAMILIES.values(), ids=lambda task: task.id)
def test_the_fact_is_in_no_goal_ticket_or_protocol(tools, task):
    played = tools(task.id, dialogue=True)
    instance, texts = played.instance, [played.goal]
    if instance.ticket:
        ticket = instance.world.named("ticket", instance.ticket.name)
        articles = select(instance.world, Query("article", search=task.protocol.article.title))
        texts += [ticket["subject"], ticket["description"], *(article["body"] for article in articles)]
    for secret in instance.secrets:
        assert secret.fact.text not in "\n".join(texts)
        assert f"[{secret.topic}" in "\n".join(texts)


def test_blaming_the_right_obstacle_without_asking_is_a_guess(tools):
    asker, guesser = (tools("l2.order.dock-absent", dialogue=True) for _ in range(2))
    guesser.call("message_requester", text="Hello?")
    for move in asker.solve().moves:
        if not move.action.startswith("message_requester"):
            guesser.move(move)
    assert (asker.reward, guesser.reward, guesser.terminated) == (1.0, 0.0, True)


@pytest.mark.parametrize(
    "task", ["l1.menu.module", "l1.menu.impersonate", "l3.order.dock-blocked", "l3.warranty.standard"]
)
def test_the_browser_oracle_asks_and_notes_the_reply(play, task):
    played = play(task, dialogue=True).solve()
    notes = "\n".join(move.notes for move in played.moves)
    assert played.reward == 1.0
    assert (
        [secret for secret in played.instance.secrets if secret.fact.text in notes]
        == [*played.instance.secrets]
        != []
    )
