import threading
from concurrent.futures import ThreadPoolExecutor
from urllib.parse import urljoin

from compbench.env import episode
from compbench.env.browser import chromium
from compbench.env.environment import Windowless

DONE = "send_msg_to_user('DONE')"


def windows():
    return sum(browser.windows for browser in chromium._running)


def test_an_idle_episode_expires_unasked_and_fails(served):
    before = windows()
    state, agent = served.start(observe="text")
    assert windows() == before + 1
    served.now = 100
    assert served.ended.get(timeout=20).id == state["id"]
    assert windows() == before
    assert (served.read(state)["status"], served.read(state)["verdict"]["success"]) == ("expired", False)
    assert agent.post("/action", content=DONE).json() == {"detail": "The episode is over (expired)."}


def test_an_episode_that_is_deleted_while_it_runs_is_a_failure(served):
    state, _ = served.start(browser="own")
    served.operator.delete(f"/episodes/{state['id']}")
    ended = served.ended.get_nowait()
    assert (ended.id, ended.status, ended.verdict.success) == (state["id"], "abandoned", False)


def test_a_grader_that_fails_at_an_expiry_gives_no_score_and_later_episodes_still_expire(served, monkeypatch):
    with monkeypatch.context() as broken:
        broken.setattr(episode, "grade", lambda *_: {}["the answer"])
        served.start(browser="own")
        served.now = 100
        ended = served.ended.get(timeout=20)
    assert (ended.status, ended.verdict) == ("error", None)
    served.start(browser="own")
    served.now = 200
    assert served.ended.get(timeout=20).status == "expired"


def test_an_episode_that_expires_after_a_page_has_crashed_has_no_score(served, monkeypatch):
    state, _ = served.start(browser="own")
    monkeypatch.setattr("compbench.app.pages.lists.read_query", lambda *_: 1 / 0)
    assert served.anyone.get(urljoin(state["application_url"], "user")).status_code == 500
    served.now = 100
    ended = served.ended.get(timeout=20)
    assert (ended.status, ended.verdict) == ("error", None)


def test_a_finished_episode_frees_its_window_and_worlds_at_once(served, monkeypatch):
    before, closed, close = windows(), [], episode.Episode.close
    monkeypatch.setattr(episode.Episode, "close", lambda self: closed.append(close(self)))
    served.start(observe="text")[1].post("/action", content=DONE)
    assert (windows(), len(closed)) == (before, 1)


def test_the_agent_keeps_an_episode_alive_and_the_operator_does_not(served):
    (observed, agent), (browsed, _), (watched, _) = (served.start(browser="own") for _ in range(3))
    served.now = 99
    agent.get("/observation")
    served.anyone.get(browsed["application_url"])
    assert served.read(watched)["status"] == "running"
    served.now = 100
    assert served.ended.get(timeout=20).id == watched["id"]
    assert [served.read(state)["status"] for state in (observed, browsed)] == ["running"] * 2
    assert served.anyone.get(watched["application_url"]).status_code == 404


def test_the_cap_holds_under_a_rush_and_any_end_frees_a_place(serve):
    served = serve(max_episodes=2)
    with ThreadPoolExecutor(5) as pool:
        responses = list(pool.map(lambda _: served.create(browser="own"), range(5)))
    responses.sort(key=lambda response: response.status_code)
    assert [response.status_code for response in responses] == [201, 201, 429, 429, 429]
    assert "--max-episodes" in responses[-1].text
    finished, deleted = (response.json() for response in responses[:2])
    served.client(finished["token"]).post("/action", content=DONE)
    for state in (finished, deleted):
        assert served.operator.delete(f"/episodes/{state['id']}").status_code == 204
    assert served.operator.get(f"/episodes/{deleted['id']}").status_code == 404
    assert served.client(deleted["token"]).get("/observation").status_code == 401
    assert served.anyone.get(deleted["application_url"]).status_code == 404
    assert [served.create(browser="own").status_code for _ in range(3)] == [201, 201, 429]


def test_verdicts_are_kept_up_to_a_number_and_an_age(serve):
    served, paths = serve(kept_episodes=2, kept_seconds=1000), []
    for served.now in (0, 10, 20):
        state, agent = served.start(browser="own")
        agent.post("/action", content=DONE)
        paths.append(f"/episodes/{state['id']}")
    assert [served.operator.get(path).status_code for path in paths] == [404, 200, 200]
    served.now = 1015
    assert [served.operator.get(path).status_code for path in paths] == [404, 404, 200]
    assert served.read(state)["status"] == "finished"


def test_a_dead_browser_is_a_fault_and_no_score(serve):
    served = serve(max_episodes=1)
    state, agent = served.start(observe="text")
    for browser in list(chromium._running):
        browser.kill()
    assert agent.post("/action", content="noop(0)").status_code == 502
    state = served.read(state)
    assert (state["status"], state["verdict"]) == ("error", None)
    assert "browser has died" in state["error"]
    assert served.create(observe="text").status_code == 201


def test_an_ending_keeps_its_verdict_if_the_browser_has_died(served):
    state, agent = served.start(observe="text")
    for browser in list(chromium._running):
        browser.kill()
    assert agent.post("/action", content=DONE).json() == {"status": "finished"}
    assert served.read(state)["verdict"]["success"] is False


def test_a_graders_exception_is_told_to_the_operator_only(served, monkeypatch):
    monkeypatch.setattr(episode, "grade", lambda *_: {}["the answer"])
    state, agent = served.start(browser="own")
    response = agent.post("/action", content=DONE)
    assert (response.status_code, "the answer" in response.text) == (502, False)
    assert served.read(state)["error"] == "KeyError: 'the answer'"


def test_a_missing_browser_is_a_fault_and_takes_no_place(serve, monkeypatch):
    served = serve(max_episodes=1)
    monkeypatch.setattr(chromium, "_running", {})
    monkeypatch.setenv("COMPBENCH_BROWSER", "/no/such/browser")
    response = served.create()
    assert (response.status_code, "COMPBENCH_BROWSER" in response.text) == (502, True)
    assert served.create(browser="own").status_code == 201


def test_a_slow_step_holds_up_its_own_episode_and_no_other(served, monkeypatch):
    began, may_end, inside = threading.Event(), threading.Event(), threading.Lock()

    def slow(self, action):
        assert inside.acquire(blocking=False)
        began.set()
        assert may_end.wait(60)
        inside.release()

    monkeypatch.setattr(Windowless, "_act", slow)
    state, agent = served.start(browser="own", max_steps=100)
    # There are more requests than the server has threads to share.
    with ThreadPoolExecutor(50) as pool:
        queued = [pool.submit(agent.post, "/action", content="noop()") for _ in range(50)]
        assert began.wait(20)
        served.now = 500
        _, other = served.start(browser="own")
        assert other.post("/action", content=DONE).json() == {"status": "finished"}
        assert (served.read(state)["status"], served.read(state)["steps"]) == ("running", 0)
        may_end.set()
    assert sorted(future.result().json()["steps_left"] for future in queued) == list(range(50, 100))
