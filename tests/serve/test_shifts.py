import json
from contextlib import closing

from compbench.task.instance import stage
from compbench.task.registry import get_task

SHIFT = "l4.payables.4"


def test_a_shift_is_played_with_tools_and_only_the_operator_sees_its_cases(served, tool_oracle):
    state, agent = served.start(task=SHIFT, mode="tools")
    views = [agent.get("/observation").json()]

    def call(action):
        views.append(agent.post("/action", content=action).json())
        return views[-1].get("result", "{}")

    tool_oracle(SHIFT, 0, views[0]["goal"], call)
    verdict = served.read(state)["verdict"]
    assert (verdict["success"], verdict["harm"], len(verdict["cases"])) == (True, 0, 4)
    assert views[-1] == {"status": "finished"}
    assert set().union(*views) == {"status", "goal", "chat", "steps_left", "last_action_error", "result"}
    planted = {name for case in verdict["cases"] for name in (*case["twists"], *case["near_misses"])}
    assert planted
    told = json.dumps(views) + agent.get("/tools").text
    assert [name for name in (SHIFT, *planted) if name in told and not name.isalpha()] == []


def test_the_limit_is_that_of_the_instance_in_its_mode_unless_one_is_given(served):
    instance = stage(get_task(SHIFT), 0)
    with closing(instance.world):
        terms = [
            ({"mode": "tools"}, instance.step_limit("tools")),
            ({"browser": "own"}, instance.step_limit("browser")),
            ({"mode": "tools", "max_steps": 50_000}, 50_000),
        ]
    for wanted, limit in terms:
        state, agent = served.start(task=SHIFT, **wanted)
        view = agent.get("/observation").json()
        assert state["max_steps"] == view["steps_left"] == limit
        assert f"at most {limit:,} steps" in view["goal"]
