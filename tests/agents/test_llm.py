import json
from base64 import b64decode
from io import BytesIO

import pytest
from PIL import Image
from starlette.responses import JSONResponse

from compbench.runs.folder import RunFolder
from compbench.runs.format import Job, Settings
from compbench.runs.play import play

KEY = "sk-not-to-be-stored"
DONE = "<action>send_msg_to_user('DONE')</action>"
TOOLS, SORT = ("--mode", "tools"), "l1.sort.user"


def failed(status, message=f"No, {KEY}"):
    return JSONResponse({"error": {"message": message}}, status, {"retry-after-ms": "1"})


@pytest.fixture
def server(model_server, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    return model_server


@pytest.fixture(scope="module")
def actions():
    return play("oracle", Settings(observe="text"), Job(task="l1.menu.module", seed=0)).result.actions


@pytest.fixture
def run_llm(compbench, server, tmp_path):
    def run(replies, *more, task="l1.menu.module"):
        server.replies, server.requests = replies, []
        named = ("--agent", "llm", "--model", "m", "--base-url", server.url, "--task", task)
        finished = compbench("run", *named, "--out", tmp_path / "out", *more)
        return finished, RunFolder.open(tmp_path / "out")

    return run


@pytest.mark.parametrize("form", [(), ("--compact", "--prompt-tokens", 1250)], ids=["whole", "compact"])
def test_a_model_plays_with_its_notes_and_its_prompts_are_those_of_the_export(
    compbench, tmp_path, form, run_llm, server, actions
):
    replies = [f"<think>Next.</think><action>{action}</action>" for action in actions]
    finished, folder = run_llm(
        ["<notes>Remember X7.</notes>Hm.", "send_msg_to_user('Which?')", *replies], *form
    )
    (result,) = folder.results()
    steps = len(actions) + 2
    assert (finished.returncode, result.success, result.steps) == (0, True, steps)
    assert (result.prompt_tokens, result.completion_tokens, result.ending) == (100 * steps, 7 * steps, "done")
    third = server.requests[2]["messages"][-1]["content"]
    assert "# Your notes\nRemember X7.\n" in third
    assert "1. Hm. -> The action is malformed" in server.requests[1]["messages"][-1]["content"]
    assert "2. send_msg_to_user('Which?') -> I have nothing to add" in third
    compbench("export", folder.path, "--allow-test", "--out", tmp_path / "rows.jsonl")
    rows = map(json.loads, (tmp_path / "rows.jsonl").read_text().splitlines())
    assert [row["prompt"] for row in rows] == [request["messages"] for request in server.requests[1:]]
    assert server.keys == {f"Bearer {KEY}"}


def test_a_reply_of_no_use_costs_a_step_and_its_tokens_and_the_model_is_told(
    compbench, run_llm, server, actions, tmp_path
):
    defects = {
        "cut off": ("<think>Perhaps <action>send_msg_to_user('DONE')</action>, or", "length"),
        "empty": "",
        "content filter": failed(400, "It triggered the content management policy."),
        'rejected the request. {"error': failed(400),
    }
    finished, folder = run_llm([*defects.values(), *(f"<action>{action}</action>" for action in actions)])
    (result,) = folder.results()
    assert (finished.returncode, result.success, result.attempts) == (0, True, 1)
    assert result.steps == len(server.requests) == len(actions) + 4
    assert (result.prompt_tokens, result.completion_tokens) == (
        100 * (result.steps - 2),
        7 * (result.steps - 2),
    )
    for number, word in enumerate(defects, 1):
        told = server.requests[number]["messages"][-1]["content"]
        assert word in told.partition(f"\n{number}. ")[2].splitlines()[0]
    assert KEY not in json.dumps(server.requests) + "".join(result.actions)
    compbench("export", folder.path, "--allow-test", "--out", tmp_path / "rows.jsonl")
    rows = map(json.loads, (tmp_path / "rows.jsonl").read_text().splitlines())
    assert [row["prompt"] for row in rows] == [request["messages"] for request in server.requests[4:]]


@pytest.mark.parametrize("mode", [("--observe", "text"), TOOLS], ids=["browser", "tools"])
def test_a_server_that_goes_on_rejecting_requests_gives_no_score(run_llm, server, mode):
    server.reply_to = lambda request: "noop(0)" if len(server.requests) % 3 == 1 else failed(400, "No echo.")
    finished, folder = run_llm([], "--max-steps", 5, *mode, task=SORT)
    (result,) = folder.results()
    assert (finished.returncode, result.status, "No echo." in result.error) == (1, "error", True)


def test_the_query_of_an_address_is_sent_and_is_neither_stored_nor_shown(compbench, server, tmp_path):
    address = f"{server.url}/chat/completions?code=open%2Bsesame&api-version=2024-10-21"
    named = ("--agent", "llm", "--model", "m", "--base-url", address, "--task", "l1.knowledge.fact")
    server.replies = [failed(500, "Failed: ?code=open%2Bsesame, that is open+sesame")]
    broken = compbench("run", *named, "--mode", "tools", "--out", tmp_path)
    stored = "".join(file.read_text() for file in tmp_path.iterdir())
    assert ("that is <query>" in stored, "sesame" in stored + broken.stdout + broken.stderr) == (True, False)
    server.replies = ["ANSWER: 2024-10-21"]
    assert compbench("run", *named, "--mode", "tools", "--out", tmp_path).returncode == 0
    (result,) = RunFolder.open(tmp_path).results()
    assert "2024-10-21" in result.actions[0]
    assert (server.latest.url.path, server.latest.headers["api-key"]) == ("/v1/chat/completions", KEY)
    assert dict(server.latest.query_params) == {"code": "open+sesame", "api-version": "2024-10-21"}


def test_a_model_gets_the_screenshot_and_the_protocol_if_asked(run_llm, server):
    _, folder = run_llm([DONE], "--observe", "screenshot", "--give-protocol", task="l3.warranty.standard")
    text, picture = server.requests[0]["messages"][-1]["content"]
    (result,) = folder.results()
    assert folder.grading(result).expectation.requirements[1].text in text["text"]
    shown = Image.open(BytesIO(b64decode(picture["image_url"]["url"].removeprefix("data:image/png;base64,"))))
    assert (
        f"{shown.width} pixels wide and {shown.height} high" in server.requests[0]["messages"][0]["content"]
    )
    assert (result.protocol_opened, result.success) == (False, False)


def test_a_wrong_key_stops_the_run_and_a_failing_server_is_no_score_until_it_is_mended(run_llm, tmp_path):
    refused, folder = run_llm([failed(401)], "--seeds", "0-9", "--workers", 1, *TOOLS, task=SORT)
    assert (refused.returncode, list(folder.results())) == (2, [])
    assert "valid key" in refused.stderr.splitlines()[-1]
    broken, folder = run_llm([failed(500)], *TOOLS, task=SORT)
    assert (broken.returncode, [(r.status, r.success) for r in folder.results()]) == (1, [("error", None)])
    stored = "".join(file.read_text() for file in folder.path.iterdir())
    assert KEY not in stored + refused.stderr + broken.stderr
    mended, folder = run_llm(["ANSWER: 7"], "--json", *TOOLS, task=SORT)
    assert [result.status for result in folder.results()] == ["finished"]
    assert json.loads(mended.stdout)[0]["errors"] == 0
