import json
import threading
from contextlib import ExitStack, suppress

import pytest
from websockets.exceptions import ConnectionClosed, ConnectionClosedOK, InvalidStatus
from websockets.sync.client import connect

from compbench.env import episode
from compbench.serve.registry import Registry
from compbench.serve.requests import MAX_BODY

FACT = {"task": "l1.knowledge.fact", "seed": 0, "mode": "tools"}
DONE = 'finish({"outcome": "done"})'


@pytest.fixture
def dial(served):
    def say_goodbye(socket):
        """The server has let go of the socket's episode by the time that it closes."""
        with suppress(ConnectionClosed):
            say(socket, "close")

    with ExitStack() as stack:

        def dial(served, token=None):
            bearer = served.operator.headers["authorization"] if token is None else f"Bearer {token}".strip()
            url = served.url.replace("http", "ws") + "/ws"
            socket = connect(url, additional_headers={"Authorization": bearer}, proxy=None)
            stack.enter_context(socket)
            stack.callback(say_goodbye, socket)
            return socket

        yield dial


def say(socket, kind, **data):
    socket.send(json.dumps({"type": kind, "data": data}))
    return json.loads(socket.recv(60))["data"]


def test_the_reward_is_the_verdict_or_on_request_its_progress(served, dial, tool_oracle):
    socket, wanted = dial(served), {"task": "l2.onboard.standard", "seed": 1, "mode": "tools"}
    calls, replies = [], [say(socket, "reset", **wanted)]

    def call(action):
        calls.append(action)
        replies.append(say(socket, "step", action=action))
        return replies[-1]["observation"].get("result", "{}")

    tool_oracle(wanted["task"], 1, replies[0]["observation"]["goal"], call)
    ends = [(reply["reward"], reply["done"]) for reply in replies]
    assert ends == [(None, False), *[(0, False)] * (len(calls) - 1), (1, True)]

    rewards = []
    for options in ({}, {"reward": "progress"}):
        say(socket, "reset", **wanted, **options, max_steps=len(calls) - 2)
        *_, last = (say(socket, "step", action=action) for action in calls[:-2])
        assert (last["observation"], last["done"]) == ({"status": "step_limit"}, True)
        rewards.append(last["reward"])
    state = say(socket, "state")
    assert 0 == rewards[0] < rewards[1] == state["verdict"]["progress"] / 2 < 1 / 2
    assert state["step_count"] == len(calls) - 2


def test_a_reset_in_tool_mode_gives_the_tasks_own_tools(served, dial, fleet):
    tools = say(dial(served), "reset", task=fleet, mode="tools")["observation"]["tools"]
    assert {tool["function"]["name"] for tool in tools} & {"book_service", "order"} == {"book_service"}


def test_only_the_operators_token_opens_the_socket(served, dial):
    state, _ = served.start(mode="tools")
    for token in ("", "the-operato", state["token"]):
        with pytest.raises(InvalidStatus, match="401"):
            dial(served, token)


def test_a_bad_message_gets_an_error_and_costs_neither_the_socket_nor_the_episode(served, dial):
    socket = dial(served)
    assert say(socket, "state") == {"episode_id": None, "step_count": 0}
    assert say(socket, "step", action=DONE)["code"] == "SESSION_ERROR"
    say(socket, "reset", **FACT)
    for message, code, said in [
        ("", "INVALID_JSON", "one JSON object"),
        (b"\xff", "INVALID_JSON", "one JSON object"),
        ("[]", "INVALID_JSON", "should be an object"),
        ("[" * 100_000, "INVALID_JSON", "recursion"),
        ('{"type": "step", "data": {"action": "\\ud800"}}', "INVALID_JSON", "Invalid JSON"),
        (" " * (MAX_BODY + 1), "VALIDATION_ERROR", "at most"),
        ({"type": ["reset"]}, "UNKNOWN_TYPE", "'reset', 'step'"),
        ({"type": "reset"}, "VALIDATION_ERROR", "task: Field required"),
        (
            {"type": "reset", "data": FACT | {"reward": "dense"}},
            "VALIDATION_ERROR",
            "'success' or 'progress'",
        ),
        ({"type": "reset", "data": FACT | {"task": "l1.menu.module"}}, "VALIDATION_ERROR", "in the browser"),
        ({"type": "reset", "data": FACT | {"browser": "own"}}, "VALIDATION_ERROR", "browser"),
        ({"type": "step", "data": DONE}, "VALIDATION_ERROR", "should be an object"),
        ({"type": "step", "data": {"action": 1}}, "VALIDATION_ERROR", "action"),
    ]:
        socket.send(json.dumps(message) if isinstance(message, dict) else message)
        reply = json.loads(socket.recv(60))
        assert (reply["type"], reply["data"]["code"]) == ("error", code)
        assert said in reply["data"]["message"]
    assert say(socket, "step", action=DONE)["done"]
    assert say(socket, "step", action=DONE)["message"] == "The episode is over (finished)."
    assert say(socket, "state")["step_count"] == 1


def test_a_fault_is_an_error_and_never_a_zero(served, dial, monkeypatch):
    socket = dial(served)
    monkeypatch.setattr(episode, "grade", lambda *_: {}["the answer"])
    say(socket, "reset", **FACT)
    reply = say(socket, "step", action=DONE)
    assert (set(reply), reply["code"]) == ({"message", "code"}, "EXECUTION_ERROR")
    assert say(socket, "state")["error"] == served.ended.get(timeout=20).error == "KeyError: 'the answer'"


def test_the_step_after_an_expiry_gets_the_failure_as_its_reward(served, dial):
    socket = dial(served)
    say(socket, "reset", **FACT)
    served.now = 100
    assert served.ended.get(timeout=20).status == "expired"
    assert say(socket, "step", action=DONE) == {
        "observation": {"status": "expired"},
        "reward": 0,
        "done": True,
    }
    assert say(socket, "step", action=DONE)["code"] == "SESSION_ERROR"


def test_an_episode_that_is_left_by_a_reset_or_a_close_is_a_failure(served, dial):
    socket = dial(served)
    for _ in range(2):
        say(socket, "reset", **FACT)
    socket.close()
    ended = [served.ended.get(timeout=20) for _ in range(2)]
    assert [(each.status, each.verdict.success) for each in ended] == [("abandoned", False)] * 2


def test_an_episode_whose_server_is_stopped_is_no_failure(serve, dial):
    say(dial(served := serve()), "reset", **FACT)
    served.close()
    ended = served.ended.get_nowait()
    assert (ended.status, ended.verdict) == ("error", None)


def test_sockets_share_the_cap_and_free_their_place_however_they_close(serve, dial, monkeypatch):
    served = serve(max_episodes=1)
    polite, abrupt = dial(served), dial(served)
    assert [say(polite, "reset", **FACT)["done"] for _ in range(2)] == [False, False]
    assert say(abrupt, "reset", **FACT)["code"] == "CAPACITY_REACHED"
    assert served.create(mode="tools").status_code == 429
    with pytest.raises(ConnectionClosedOK):
        say(polite, "close")
    assert say(abrupt, "reset", **FACT)["done"] is False

    freed, delete = threading.Event(), Registry.delete
    monkeypatch.setattr(Registry, "delete", lambda *arguments: (delete(*arguments), freed.set()))
    abrupt.close_socket()
    assert freed.wait(20)
    assert served.create(mode="tools").status_code == 201
