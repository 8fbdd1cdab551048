import pytest

from compbench.agents.prompt import BYTES_PER_TOKEN, BudgetTooSmall, Move, Turn, completion, prompt, read_move

GOAL = "Do the work. " * 40
TREE = "\n".join(f"[{bid}] link 'Zürich {bid}'" for bid in range(600))
HISTORY = [Turn(Move(f"click('{n}')", notes=f"Fact {n} " * 5), "") for n in range(150)]


@pytest.mark.parametrize(
    ("reply", "move"),
    [
        (
            "<think>So.</think><notes>CC-1</notes><action>click('4')</action>",
            Move("click('4')", "So.", "CC-1"),
        ),
        ("Not <action>a()</action></think> <action> b() </action>", Move("b()", "Not <action>a()</action>")),
        ("I will click.\n<action>```python\nclick('4')\n```</action>", Move("click('4')", "I will click.")),
        ("`click('4')`", Move("click('4')")),
        ("<action>a()</action><action>b()</action>", Move("a()\nb()")),
        ("I am not sure.", Move("I am not sure.")),
    ],
)
def test_a_reply_is_read(reply, move):
    assert read_move(reply) == move


def test_a_completion_is_read_as_the_move_that_it_was_made_from():
    move = Move("fill('4', 'a')", "Because.", "The code is a.")
    assert read_move(completion(move)[0]["content"]) == move


@pytest.mark.parametrize("budget", [1600, 2500, 4000, 8000, 10_000])
def test_a_prompt_fits_its_budget_with_the_goal_and_the_latest_of_everything(budget):
    system, user = (message["content"] for message in prompt(GOAL, HISTORY, TREE, budget=budget))
    assert 0.85 * budget < len((system + user).encode()) / BYTES_PER_TOKEN <= budget
    assert [kept in user for kept in (GOAL, "Fact 149", "150. click('149')", "[0] link")] == [True] * 4
    assert "left out for lack of room" in user


def test_nothing_is_cut_that_fits():
    assert prompt(GOAL, HISTORY, TREE)[1]["content"].endswith(f"150. click('149')\n\n# Page\n{TREE}")


def test_a_budget_that_cannot_hold_the_goal_is_refused():
    with pytest.raises(BudgetTooSmall):
        prompt(GOAL, [], TREE, budget=900)
