import json

import pytest

from compbench.env.tools.calls import declarations
from compbench.task.instance import stage
from compbench.task.registry import get_task


def test_the_oracle_asks_for_what_is_missing_and_solves_a_ticket_with_tools(served, tool_oracle):
    state, agent = served.start(task="l3.onboard.standard", seed=7, mode="tools", dialogue=True)
    assert [state[key] for key in ("mode", "dialogue", "observe", "browser")] == ["tools", True, None, None]
    views = [agent.get("/observation").json()]

    def call(action):
        views.append(agent.post("/action", content=action).json())
        return views[-1].get("result", "{}")

    tool_oracle(state["task"], 7, views[0]["goal"], call, dialogue=True)
    assert set(views[0]) == {"status", "goal", "chat", "steps_left", "last_action_error", "result"}
    assert "Here is what I have" in views[-2]["chat"][1]["message"]
    assert views[-1] == {"status": "finished"}
    assert served.read(state)["verdict"]["success"]


def test_a_shell_finds_the_tools_and_reads_results_as_text(served):
    _, agent = served.start(mode="tools", max_steps=5)
    assert "GET  /tools" in served.anyone.get("/").text
    assert "GET /tools lists" in agent.get("/observation?format=text").text
    tools = declarations(("service_desk",))
    assert agent.get("/tools").json() == served.anyone.get("/tools").json() == tools
    text = agent.post("/action?format=text", content="describe({})").text
    assert f"# Result\n{agent.get('/observation').json()['result']}\n\n# Steps left\n4." in text
    view = agent.post("/action", json={"action": "click('1')"}).json()
    assert json.loads(view["result"]) == {"error": view["last_action_error"]}
    assert agent.get("/observation?format=text").text.count("There is no tool 'click'") == 1
    assert agent.get("/screenshot").status_code == 404


def test_an_episodes_token_gets_the_tools_of_its_tasks_domains(served, fleet):
    _, agent = served.start(task=fleet, mode="tools")
    assert agent.get("/tools").json() == declarations(get_task(fleet).domains)
    assert "book_service" not in served.anyone.get("/tools").text


def test_the_requester_answers_an_agent_in_the_browser_too(served):
    (secret, *_) = stage(get_task("l1.create.incident"), 0, True).secrets
    _, agent = served.start(task="l1.create.incident", browser="own", dialogue=True)
    view = agent.post("/action", content=f"send_msg_to_user('What is the {secret.topic}?')").json()
    assert secret.fact.text not in view["goal"]
    assert secret.fact.text in view["chat"][1]["message"]


@pytest.mark.parametrize(
    ("wanted", "said"),
    [
        ({"mode": "tools", "observe": "text"}, "Leave out observe"),
        ({"mode": "tools", "browser": "own"}, "Leave out browser"),
        ({"mode": "tools", "task": "l1.menu.module"}, "runs only in the browser"),
        ({"mode": "mcp"}, "'browser' or 'tools'"),
        ({"dialogue": "yes"}, "dialogue"),
    ],
)
def test_terms_that_make_no_sense_are_refused_with_the_cause(served, wanted, said):
    response = served.create(**wanted)
    assert (response.status_code, said in response.json()["detail"]) == (400, True)
