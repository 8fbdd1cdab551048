import json
import re
from contextlib import closing

import pytest

from compbench.env.tools.calls import split_call
from compbench.oracles import solve_with_tools
from compbench.task.brief import Untold
from compbench.task.instance import stage
from compbench.task.registry import built_in
from compbench.task.task import Task

SUPPORTED = [task for task in built_in() if not task.browser_only]
KINDS = {
    (task.level, task.family, task.skill == "infeasible" and task.variant[-4:]): task for task in SUPPORTED
}


def test_only_the_menu_tasks_are_for_the_browser_alone():
    assert {task.family for task in built_in() if task.browser_only} == {"menu"}


@pytest.mark.parametrize(
    ("task", "dialogue"),
    [*((task, False) for task in SUPPORTED), *((task, True) for task in KINDS.values())],
    ids=lambda it: it.id if isinstance(it, Task) else ("told", "dialogue")[it],
)
def test_it_passes_every_task_using_only_what_it_was_shown(tools, task, dialogue):
    played = tools(task.id, seed=len(task.id), dialogue=dialogue).solve()
    assert (played.reward, played.env.episode.grading.verdict.progress) == (1.0, 1.0)
    assert sum(move.action.startswith("message_requester") for move in played.moves) == dialogue * len(
        task.gaps
    )
    seen = played.goal + json.dumps(played.env.tools)
    for move, result in zip(played.moves, played.results, strict=True):
        name, arguments = split_call(move.action)
        said = (
            re.sub(r": [^:]*$", "", arguments["text"])
            if arguments.get("outcome") == "infeasible"
            else arguments
        )
        # Bare numbers, dates and times may be worked out.
        words = set(re.findall(r"\w*[^\W\d]\w*", str(said))) - {"True", "False"}
        assert name == "message_requester" or not [word for word in words if word not in seen]
        seen += str(result)


@pytest.mark.parametrize("task", KINDS.values(), ids=lambda task: task.id)
def test_the_expected_changes_are_the_browsers(tools, task):
    def changes(expectation):
        return expectation.model_dump(exclude={"requirements": {"__all__": {"untold"}}})

    in_browser, talked = stage(task, 5), tools(task.id, 5, dialogue=True).instance
    with closing(in_browser.world):
        assert tools(task.id, 5).instance.fingerprint == in_browser.fingerprint
        assert changes(talked.expectation) == changes(in_browser.expectation)


def test_it_does_not_use_a_fact_that_the_requester_withholds(tools):
    played = tools("l3.onboard.standard", dialogue=True, requester=lambda talk: "No idea.")
    with pytest.raises(Untold):
        solve_with_tools(played.instance.assignment, played.observation, played.move)
    assert not [move for move in played.moves if move.action.startswith("create")]
