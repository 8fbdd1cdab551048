import socket
from urllib.parse import urlsplit

import pytest

from compbench.serve.requests import MAX_BODY


def test_each_token_opens_its_own_routes_only(served):
    state, agent = served.start(browser="own")
    other, _ = served.start(browser="own")
    path = f"/episodes/{state['id']}"
    mixed = served.client(f"{state['id']}.{other['token'].partition('.')[2]}")
    for client in (agent, served.anyone, served.client("the-operato")):
        responses = [
            client.post("/episodes", json={"task": state["task"]}),
            client.get(path),
            client.delete(path),
        ]
        assert [response.status_code for response in responses] == [401] * 3
    for client in (served.operator, served.anyone, mixed):
        responses = [
            client.get("/observation"),
            client.get("/screenshot"),
            client.post("/action", content="x"),
        ]
        assert [response.status_code for response in responses] == [401] * 3
    assert served.anyone.get(path, headers={"Authorization": "Bearer é".encode()}).status_code == 401
    assert served.read(state) == state


def test_the_agent_never_learns_the_instance_or_the_verdict(served):
    state, agent = served.start(seed=987654321, browser="own")
    told = agent.get("/observation").text + agent.get("/observation?format=text").text
    assert [secret for secret in (state["task"], "987654321") if secret in told] == []
    ending = agent.post("/action", content="send_msg_to_user('ANSWER: no')")
    assert ending.json() == agent.get("/observation").json() == {"status": "finished"}
    for refusal in (agent.post("/action", content="noop()"), agent.get("/screenshot")):
        assert refusal.json() == {"detail": "The episode is over (finished)."}


def test_the_two_origins_share_no_route_and_there_is_no_swagger_page(served):
    state, agent = served.start(browser="own")
    for root in (served.application_url, state["application_url"].rstrip("/")):
        assert served.operator.get(f"{root}/episodes/{state['id']}").status_code == 404
        assert agent.get(f"{root}/observation").status_code == 404
    for path in (urlsplit(state["application_url"]).path, "/docs", "/redoc", "/openapi.json"):
        assert f"no route GET {path}. GET /" in served.operator.get(path).text


def test_a_bad_episode_is_refused_with_the_cause(serve):
    served = serve(max_episodes=1)
    good = '{"task": "l1.knowledge.fact", '
    for body, said in {
        '{"task": "l3.onbord.standard"}': "Did you mean l3.onboard.standard",
        "{}": "task: Field required",
        "": "Invalid JSON",
        "[]": "should be an object",
        "[" * 100_000: "Invalid JSON",
        '{"task": "\\ud800"}': "Invalid JSON",
        good + '"seed": -1}': "seed",
        good + '"seed": true}': "seed",
        good + '"seed": 2147483648}': "seed",
        good + '"max_steps": 0}': "max_steps",
        good + '"observe": "html"}': "'full', 'text' or 'screenshot'",
        good + '"browser": "mine"}': "'server' or 'own'",
        good + '"sead": 1}': "sead",
    }.items():
        response = served.operator.post("/episodes", content=body)
        assert response.status_code == 400
        assert said in response.json()["detail"]
    assert served.operator.get("/episodes/none").status_code == 404
    assert served.create(browser="own").status_code == 201


def test_a_bad_request_is_refused_with_the_cause_and_costs_no_step(served):
    state, agent = served.start(browser="own")
    for path, body, said in [
        ("/action", b"", "empty"),
        ("/action", b"\xff", "UTF-8"),
        ("/action", b'{"action": 1}', "action: Input should be a valid string"),
        ("/action", b'{"action": ', "Invalid JSON"),
        ("/action?format=xml", b"noop()", "'json' or 'text'"),
    ]:
        response = agent.post(path, content=body)
        assert response.status_code == 400
        assert said in response.json()["detail"]
    assert served.read(state)["steps"] == 0


@pytest.mark.parametrize(
    "rest",
    [
        b"Content-Length: 1000000000\r\n\r\n",
        b"Transfer-Encoding: chunked\r\n\r\n%x\r\n%s" % (MAX_BODY + 1, b"x" * (MAX_BODY + 1)),
    ],
    ids=["declared", "chunked"],
)
def test_a_large_body_is_refused_before_it_has_ended(served, rest):
    state, _ = served.start(browser="own")
    url = urlsplit(served.url)
    head = f"POST /action HTTP/1.1\r\nHost: {url.netloc}\r\nAuthorization: Bearer {state['token']}\r\n"
    with socket.create_connection((url.hostname, url.port), timeout=20) as connection:
        connection.sendall(head.encode() + rest)
        assert connection.recv(12) == b"HTTP/1.1 413"
