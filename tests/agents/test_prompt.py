import re

import pytest

from compbench.agents.prompt import (
    BYTES_PER_TOKEN,
    BudgetTooSmall,
    Form,
    Turn,
    bid_in,
    prompt,
)
from compbench.task.move import Move

GOAL = "Do the work. " * 40
TREE = "\n".join(f"[{bid}] link 'Zürich {bid}'" for bid in range(600))
HISTORY = [Turn(Move(f"click('{n}')", notes=f"Fact {n} " * 5), "", "") for n in range(150)]


@pytest.mark.parametrize("budget", [2000, 2500, 4000, 8000])
@pytest.mark.parametrize("compact", [False, True])
def test_a_prompt_fits_its_budget_with_the_goal_and_the_latest_of_everything(budget, compact):
    system, user = prompt(GOAL, HISTORY, TREE, False, Form(budget, compact))
    assert 0.85 * budget < len((system + user).encode()) / BYTES_PER_TOKEN <= budget
    assert [kept in user for kept in (GOAL, "Fact 149", "150. click('149')", "[0] link")] == [True] * 4
    assert ("more lines" if compact else "left out for lack of room") in user


def test_nothing_is_cut_that_fits():
    assert prompt(GOAL, HISTORY, TREE, False, Form(32_000))[1].endswith(
        f"150. click('149')\n\n# Page\n{TREE}"
    )


def test_a_budget_that_cannot_hold_the_goal_is_refused():
    with pytest.raises(BudgetTooSmall):
        prompt(GOAL, [], TREE, False, Form(900))


def test_an_earlier_action_names_its_element():
    turn = Turn.of(Move("click('7')"), TREE, "")
    assert "1. click('7') on link 'Zürich 7'\n" in prompt(GOAL, [turn], "", False, Form(32_000))[1]


@pytest.mark.parametrize(
    "action", ["click('42')", ' fill( "42", "7")', "click(bid='42')", "drag_and_drop('42', '7')"]
)
def test_a_bid_is_found_however_the_call_is_spelt(action):
    assert (bid_in(action), bid_in("send_msg_to_user('42')")) == ("42", None)


@pytest.mark.parametrize("compact", [False, True])
def test_with_pixels_alone_the_prompt_has_the_screens_size_and_no_bids(compact):
    system, user = prompt(GOAL, [], None, True, Form(32_000, compact))
    assert ("1280 pixels wide and 720 high" in system, "mouse_click(" in system) == (True, True)
    assert not re.search(r"bid|tree|\bclick\(|select_option", system + user)


@pytest.mark.parametrize("picture", [False, True])
def test_with_the_tree_points_are_offered_only_beside_a_screenshot(picture):
    system, _ = prompt(GOAL, [], TREE, picture, Form(32_000))
    assert all(word in system for word in ("[42] is the bid", "select_option(", "keyboard_press(", "scroll("))
    points = ("1280 pixels", "mouse_click(", "mouse_drag_and_drop(", "scroll_at(")
    assert [word in system for word in points] == [picture] * 4
