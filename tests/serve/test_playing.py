import io

from PIL import Image

from compbench.grading.ending import HOW_TO_END, NOTHING_TO_ADD
from compbench.task.instance import stage
from compbench.task.registry import get_task
from compbench.task.splits import TRAIN_SEEDS

REQUESTER_REPLY = f"{NOTHING_TO_ADD} {HOW_TO_END}"
DONE = "send_msg_to_user('DONE')"


def test_the_oracle_solves_a_task_through_the_api_and_sees_what_it_sees_in_process(served, play):
    played = play("l1.filter.incident", 3).solve()
    state, agent = served.start(task="l1.filter.incident", seed=3, observe="text")
    views = [agent.get("/observation").json()]
    views += [agent.post("/action", json={"action": action}).json() for action in played.actions]
    assert [view["tree"] for view in views[:-1]] == played.trees[:-1]
    assert [view["url"] for view in views[:-1]] == [seen["url"] for seen in played.observations[:-1]]
    assert views[0]["goal"] == played.instance.goal
    assert views[-1] == agent.get("/observation").json() == {"status": "finished"}
    state = served.read(state)
    assert (state["status"], state["steps"]) == ("finished", len(played.actions))
    nothing = {"missing": [], "wrong": [], "extra": [], "cases": [], "harm": 0}
    assert state["verdict"] == {"success": True, "progress": 1.0, **nothing}


def test_a_shell_needs_nothing_but_plain_text(served):
    _, agent = served.start(observe="text", max_steps=9)
    assert "select_option(bid: str" in served.anyone.get("/").text
    as_curl_sends = {
        "params": {"format": "text"},
        "headers": {"Content-Type": "application/x-www-form-urlencoded"},
    }
    agent.post("/action", content="send_msg_to_user('Is 1+1 & 50% é?')", **as_curl_sends)
    agent.post("/action", content="new_tab()", **as_curl_sends)
    agent.post("/action", content="tab_focus(0)", **as_curl_sends)
    response = agent.post("/action", content="click('none')", **as_curl_sends)
    assert response.headers["content-type"].startswith("text/plain")
    assert f"You: Is 1+1 & 50% é?\nRequester: {REQUESTER_REPLY}" in response.text
    assert "(active)\n1: " in response.text
    assert "# Page\nRootWebArea" in response.text
    assert 'error\nCould not find element with bid "none".\n\n# Steps left\n5.' in response.text
    assert response.text == agent.get("/observation?format=text").text
    assert agent.get("/screenshot").status_code == 404
    assert agent.post("/action", content=DONE, **as_curl_sends).text == "The episode is over (finished).\n"


def test_screenshots_follow_the_page_and_stop_at_the_end(served):
    _, agent = served.start(observe="screenshot")
    first = agent.get("/screenshot").content
    assert Image.open(io.BytesIO(first), formats=["PNG"]).size == (1280, 720)
    assert "tree" not in agent.post("/action", content="goto('/incident')").json()
    assert agent.get("/screenshot").content != first
    agent.post("/action", content=DONE)
    assert agent.get("/screenshot").status_code == 409


def test_an_agent_with_its_own_browser_has_the_same_endings_and_one_submission(served):
    answer = stage(get_task("l1.knowledge.fact"), 0).expectation.requirements[0].value
    state, agent = served.start(browser="own")
    url = agent.get("/observation").json()["application_url"]
    assert url == state["application_url"]
    assert url.startswith(f"{served.application_url}/s/")
    assert served.anyone.get(url).status_code == 200
    assert "own browser" in agent.post("/action", content="click('1')").json()["last_action_error"]
    chat = agent.post("/action", content="send_msg_to_user('Where?')").json()["chat"]
    assert chat == [{"role": "assistant", "message": "Where?"}, {"role": "user", "message": REQUESTER_REPLY}]

    assert agent.post("/action", content="send_msg_to_user('ANSWER: no')").json() == {"status": "finished"}
    assert agent.post("/action", content=f"send_msg_to_user('ANSWER: {answer}')").status_code == 409
    assert served.anyone.get(url).status_code == 404
    verdict = served.read(state)["verdict"]
    assert (verdict["success"], verdict["wrong"][0]["expected"]) == (False, answer)


def test_work_in_the_agents_own_browser_is_graded(served):
    state, agent = served.start(task="l1.filter.incident", browser="own")
    served.anyone.get(state["application_url"] + "incident", params={"q": "printer"})
    asked = agent.post("/action", content="report_infeasible('The list: too long')").json()
    assert (asked["status"], [said["role"] for said in asked["chat"]]) == ("running", ["assistant", "user"])
    assert "too long\nRequester: Which one field" in agent.get("/observation?format=text").text
    agent.post("/action", content="report_infeasible('The list: too long')")
    verdict = served.read(state)["verdict"]
    assert "The list: too long" in str(verdict)
    assert "printer" in verdict["wrong"][0]["actual"]


def test_the_applications_url_has_the_name_by_which_the_server_was_reached(served):
    wanted = {"task": "l1.knowledge.fact", "browser": "own"}
    state = served.operator.post("/episodes", json=wanted, headers={"Host": "bench.test:8800"}).json()
    port = served.application_url.rpartition(":")[2]
    assert state["application_url"].startswith(f"http://bench.test:{port}/s/")
    assert state["seed"] in TRAIN_SEEDS


def test_the_step_limit_ends_an_episode_with_a_verdict(served):
    state, agent = served.start(browser="own", max_steps=2)
    assert agent.post("/action", content="nonsense").json()["steps_left"] == 1
    assert agent.post("/action", content="nonsense").json() == {"status": "step_limit"}
    assert served.read(state)["verdict"]["success"] is False
