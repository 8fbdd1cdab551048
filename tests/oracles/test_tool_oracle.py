"""tests/tasks/test_instances.py has it play every task."""

from contextlib import closing

import pytest

from compbench.oracles import solve_with_tools
from compbench.task.brief import Untold
from compbench.task.instance import stage
from compbench.task.registry import built_in

SUPPORTED = [task for task in built_in() if not task.browser_only]
KINDS = {
    (task.level, task.family, task.skill == "infeasible" and task.variant[-4:]): task for task in SUPPORTED
}


def test_only_the_menu_tasks_are_for_the_browser_alone():
    assert {task.family for task in built_in() if task.browser_only} == {"menu"}


@pytest.mark.parametrize("task", KINDS.values(), ids=lambda task: task.id)
def test_in_a_dialogue_it_asks_for_each_gap_and_the_same_work_is_expected(tools, task):
    def changes(expectation):
        return expectation.model_dump(exclude={"requirements": {"__all__": {"untold"}}})

    played, told = tools(task.id, seed := len(task.id), dialogue=True).solve(), stage(task, seed)
    assert (played.reward, played.env.episode.grading.verdict.progress) == (1.0, 1.0)
    assert (len(played.questions), played.unseen_words()) == (len(task.gaps), [])
    with closing(told.world):
        assert changes(played.instance.expectation) == changes(told.expectation)


def test_it_does_not_use_a_fact_that_the_requester_withholds(tools):
    played = tools("l3.onboard.standard", dialogue=True, requester=lambda talk: "No idea.")
    with pytest.raises(Untold):
        solve_with_tools(played.instance.assignment, played.observation, played.move)
    assert not [move for move in played.moves if move.action.startswith("create")]
