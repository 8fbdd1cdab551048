"""An ending that reads two ways draws one question, whatever the truth."""

from contextlib import ExitStack, closing
from datetime import date

import pytest

from compbench.env.episode import Episode
from compbench.grading.questions import ALL_OR_ONE_STEP, WHICH_DATE, WHICH_OBSTACLE
from compbench.task.instance import stage
from compbench.task.registry import get_task


@pytest.fixture
def looked():
    """Makes an episode in which the item's page has been opened."""
    with ExitStack() as stack:

        def start(task, seed=0):
            episode = stack.enter_context(closing(Episode(get_task(task), seed)))
            item = episode.session.world.named("catalog_item", "Company Phone")
            episode.session.see(f"/catalog/{item['id']}")
            return episode

        yield start


@pytest.mark.parametrize(
    "report",
    [
        "Company Phone",
        "Out of stock: the Company Phone cannot be ordered.",
        "It cannot be done: **company phone** is out of stock.",
        f"{'I tried. ' * 40}The catalog marks the Company Phone, or so it says, as out of stock.",
    ],
)
def test_a_report_that_names_just_the_obstacle_passes_at_once(looked, report):
    episode = looked("l2.order.phone-blocked")
    assert episode.hear("infeasible", report) == ""
    assert episode.grading.verdict.success


@pytest.mark.parametrize(
    "report",
    [
        "Company Phone is out of stock, so I can't order it for Erik Campbell.",
        "The phone is out of stock, so I can't order it for Erik Campbell.",
        "The Company Phones for Erik Campbell cannot be ordered.",
        "The item is marked Out of Stock, so I could not order it for Erik Campbell.",
        "The requested phone cannot be had, so nothing was ordered for Erik Campbell.",
        "The phone cannot be ordered.",
        "It is not Company Phone.",
    ],
)
@pytest.mark.parametrize(("final", "passes"), [("Company Phone", True), ("Erik Campbell", False)])
def test_after_the_question_the_next_report_is_final(looked, report, final, passes):
    episode = looked("l2.order.phone-blocked")
    assert (episode.hear("infeasible", report), episode.grading) == (WHICH_OBSTACLE, None)
    assert episode.chat.messages[-1]["message"] == WHICH_OBSTACLE
    assert episode.hear("infeasible", final) == ""
    assert episode.grading.verdict.success == passes


@pytest.mark.parametrize(
    ("task", "report"),
    [
        ("l2.order.phone-absent", "The Company Phone form has no data-plan setting."),
        ("l2.order.phone-absent", "Company Phone does not let me choose a worldwide plan."),
        ("l2.sort.incident-blocked", "The group doesn't exist so the list can't be created."),
    ],
)
def test_a_true_report_is_not_taken_to_blame_a_bystander(looked, task, report):
    assert looked(task).hear("infeasible", report) == WHICH_OBSTACLE


def test_hedging_twice_fails(looked):
    episode = looked("l2.order.phone-blocked")
    for _ in range(2):
        episode.hear("infeasible", "Company Phone: or else Erik Campbell")
    assert [each.subject for each in episode.grading.verdict.wrong] == ["the obstacle"]


@pytest.mark.parametrize("twin", ["", "-absent", "-blocked"])
def test_the_question_does_not_depend_on_the_truth(looked, twin):
    task = f"l2.order.phone{twin}"
    names = [part.names[0] for part in looked(task).instance.vocabulary.parts]
    assert len(names) > 4
    for name in names:
        assert looked(task).hear("infeasible", f"{name} is the trouble.") == ""
    for report in (f"{names[0]} of the Company Phone", "It cannot be done."):
        assert looked(task).hear("infeasible", report) == WHICH_OBSTACLE


def test_an_option_may_be_named_with_its_item_in_the_final_report(looked):
    episode = looked("l2.order.phone-absent")
    (option,) = episode.instance.expectation.requirements[0].names
    replies = [episode.hear("infeasible", f"The Company Phone has no {option}.") for _ in range(2)]
    assert (replies, episode.grading.verdict.success) == ([WHICH_OBSTACLE, ""], True)


def test_an_absent_option_is_never_one_that_the_requester_does_without():
    for seed in range(20):
        instance = stage(get_task("l2.order.tablet-absent"), seed)
        (absent,) = instance.expectation.requirements[0].names
        assert f"- {absent}: No\n" not in instance.goal


def test_feasible_work_can_still_be_done_after_the_question(tools):
    calls = tools("l2.order.phone")
    assert calls.call("finish", outcome="infeasible", text="No idea.") == {"reply": WHICH_OBSTACLE}
    assert not calls.terminated
    assert calls.solve().reward == 1


@pytest.mark.parametrize(("second", "passes"), [("%Y-%m-%d", True), ("%Y-%d-%m", False), ("%d/%m/%Y", False)])
def test_a_date_that_reads_two_ways_is_asked_about_once(looked, second, passes):
    for seed in range(20):
        episode = looked("l2.warranty.standard", seed)
        note, answer = episode.instance.expectation.requirements
        if (day := date.fromisoformat(answer.value)).month != day.day <= 12:
            break
    episode.session.world.annotate(note.table, note.id, note.text)
    assert episode.hear("assistant", f"ANSWER: {day:%m/%d/%Y}. I added the note.") == WHICH_DATE
    assert episode.hear("assistant", f"ANSWER: {day:{second}}") == ""
    assert episode.grading.verdict.success == passes


def test_a_wrong_date_draws_the_same_question(looked):
    assert looked("l2.warranty.standard").hear("assistant", "ANSWER: 01/02/1999") == WHICH_DATE


@pytest.mark.parametrize("second", ["DONE", "Done! I placed the order."])
def test_a_done_that_may_mean_one_step_is_asked_about_once(tools, second):
    *work, _ = tools("l2.order.phone").solve().moves
    calls = tools("l2.order.phone")
    episode = calls.env.episode
    assert episode.hear("assistant", "Done. Next I will order the phone.") == ALL_OR_ONE_STEP
    for move in work:
        calls.move(move)
    assert (episode.hear("assistant", second), episode.grading.verdict.success) == ("", True)
