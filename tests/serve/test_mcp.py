"""The protocol, as `compbench serve` speaks it at /mcp."""

import base64
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing

import pytest
from mcp import MCPError, types

from compbench.env import episode
from compbench.env.tools.calls import spell_call
from compbench.env.tools.environment import ToolEnvironment
from tests.serve.conftest import TOKEN
from tests.serve.mcp_client import connected, status_of_a_call, with_token

FACT = "l1.knowledge.fact"


@pytest.fixture
def join(served):
    """A new episode's state, and a client that is connected to it."""
    with ExitStack() as stack:

        def start(protocol="auto", **wanted):
            state, _ = served.start(**{"mode": "tools", **wanted})
            transport = with_token(f"{served.url}/mcp", state["token"])
            return state, stack.enter_context(connected(transport, mode=protocol))

        yield start


@pytest.mark.parametrize("protocol", ["legacy", "auto"])
def test_the_goal_the_tools_and_their_errors_are_the_environments_own(served, join, protocol):
    state, client = join(protocol)
    with closing(ToolEnvironment(FACT)) as env:
        goal = env.reset(seed=0)[0]["goal"]
        assert client.text("get_goal") == client.prompt(*client.prompts()) == goal
        assert "get_goal" in client.instructions
        free, *tools = client.tools().values()
        assert free.name == "get_goal"
        assert [
            {"name": tool.name, "description": tool.description, "parameters": tool.input_schema}
            for tool in tools
        ] == [declaration["function"] for declaration in env.tools]
        assert served.read(state)["steps"] == 0
        for name, arguments in [("query", {}), ("finish", {"outcome": 3}), ("describe", {"x": 1})]:
            result = client.call(name, arguments)
            assert result.is_error
            assert result.content[0].text == env.step(spell_call(name, arguments))[0]["result"]
        assert served.read(state)["steps"] == 3


@pytest.mark.parametrize("protocol", ["legacy", "auto"])
def test_an_unknown_tool_or_prompt_is_a_protocol_error_and_the_tool_costs_a_step(served, join, protocol):
    state, client = join(protocol)
    with pytest.raises(MCPError, match="The only prompt") as prompt:
        client.prompt("hint")
    with pytest.raises(MCPError, match=r"no tool 'click'\. The tools are get_goal, describe") as tool:
        client.call("click")
    assert prompt.value.code == tool.value.code == types.INVALID_PARAMS
    assert served.read(state)["steps"] == 1


def test_each_token_opens_its_own_episode_with_its_tasks_tools(served, join, fleet):
    (first, one), (second, other) = join(), join(task=fleet)
    assert [it.tools().keys() & {"book_service", "order"} for it in (one, other)] == [
        {"order"},
        {"book_service"},
    ]
    assert other.text("finish", {"outcome": "done"}) == '{"status": "finished"}'
    assert [served.read(state)["status"] for state in (first, second)] == ["running", "finished"]
    late = other.call("get_goal")
    assert (late.is_error, late.content[0].text) == (True, "The episode is over (finished).")


def test_annotations_say_what_a_tool_may_do(join):
    hints = {name: tool.annotations for name, tool in join()[1].tools().items()}
    names = ("get_goal", "get", "query", "order", "cancel_order", "delete", "finish")
    assert [hints[name].read_only_hint for name in names] == [True, True, *[False] * 5]
    assert [hints[name].destructive_hint for name in names] == [*[False] * 4, True, True, True]
    assert {each.open_world_hint for each in hints.values()} == {False}


def test_a_screenshot_is_an_image_and_the_one_that_http_gives(served, join):
    state, client = join(mode="browser")
    _, picture = client.call("browser_take_screenshot", {"scale": "css"}).content
    assert picture.mime_type == "image/png"
    assert base64.b64decode(picture.data) == served.client(state["token"]).get("/screenshot").content


def test_concurrent_calls_take_turns_up_to_the_step_limit(served, join):
    state, client = join(max_steps=6)
    with ThreadPoolExecutor(8) as pool:
        results = list(pool.map(lambda _: client.call("describe"), range(8)))
    assert [result.content[0].text for result in results].count('{"status": "step_limit"}') == 1
    refusals = [result.content[0].text for result in results if result.is_error]
    assert refusals == ['{"error": "The episode is over (step_limit)."}'] * 2
    assert served.read(state)["steps"] == 6


def test_a_fault_of_the_harness_is_no_tool_result_and_no_score(served, join, monkeypatch):
    monkeypatch.setattr(episode, "grade", lambda *_: {}["the answer"])
    state, client = join()
    for tool in ("finish", "describe", "get_goal"):
        with pytest.raises(MCPError, match="no fault of yours") as raised:
            client.call(tool, {"outcome": "done"})
        assert raised.value.code == types.INTERNAL_ERROR
        assert "the answer" not in str(raised.value)
    assert [served.read(state)[key] for key in ("status", "verdict")] == ["error", None]


def test_only_an_episodes_token_opens_it_and_not_from_another_sites_page(served):
    state, _ = served.start(mode="tools")
    url, own = f"{served.url}/mcp", {"Authorization": f"Bearer {state['token']}"}
    rebound = {"Host": "rebound.test:80", "Origin": "http://rebound.test"}
    refused = [{}, {"Authorization": f"Bearer {TOKEN}"}, rebound, rebound | own]
    assert [status_of_a_call(url, headers) for headers in refused] == [401, 401, 401, 403]
    assert served.read(state)["steps"] == 0
    # A client in another container knows the server by a name that the server has never heard.
    assert status_of_a_call(url, own | {"Host": "grader:8800"}) == 200
    assert served.read(state)["steps"] == 1


def test_a_body_that_is_too_large_costs_no_step(served):
    state, agent = served.start(mode="tools")
    assert agent.post("/mcp", json="x" * 256_000).status_code == 413
    assert served.read(state)["steps"] == 0
