import asyncio
import json
import os

import pytest
from starlette.responses import JSONResponse, Response

from compbench.agents.model import TRIES, Model, ModelFault, ModelRefusal, ask
from compbench.runs.folder import RunFolder

KEY = "sk-not-to-be-stored"
DONE = "<action>send_msg_to_user('DONE')</action>"


async def slow(scope, receive, send):
    await asyncio.wait_for(receive(), 30)  # until the client gives up


def failed(status):
    return JSONResponse({"error": {"message": f"No, {KEY}"}}, status, {"retry-after-ms": "1"})


@pytest.fixture
def server(model_server, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    return model_server


def asked(server, *replies):
    server.replies += replies
    limits = {
        "prompt_tokens": 1,
        "reply_tokens": 9,
        "temperature": None,
        "timeout": 2 if slow in replies else 60,
    }
    return ask(Model(name="m", base_url=server.url, **limits), [{"role": "user", "content": "Go."}])


@pytest.fixture
def run_llm(compbench, server, tmp_path):
    def run(replies, *more, task="l1.menu.module"):
        server.replies, server.requests = replies, []
        named = ("--agent", "llm", "--model", "m", "--base-url", server.url, "--task", task)
        finished = compbench("run", *named, "--out", tmp_path / "out", *more, env=os.environ)
        return finished, RunFolder.open(tmp_path / "out")

    return run


FAULTS = {
    "429": failed(429),
    "503": failed(503),
    "empty": "",
    "null": (None, "stop"),
    "no choices": JSONResponse({"choices": []}),
    "a null choice": JSONResponse({"choices": [None]}),
    "cut off": ("<think>Let me", "length"),
    "half a body": Response('{"choices": [{"mess', media_type="application/json"),
}


@pytest.mark.parametrize("fault", [*FAULTS.values(), slow], ids=[*FAULTS, "time-out"])
def test_a_passing_fault_is_retried(server, fault):
    assert (asked(server, fault, DONE).text, len(server.requests)) == (DONE, 2)


@pytest.mark.parametrize("fault", FAULTS.values(), ids=FAULTS)
def test_a_lasting_fault_is_the_servers(server, fault):
    with pytest.raises(ModelFault) as raised:
        asked(server, fault)
    assert len(server.requests) == TRIES
    assert KEY not in str(raised.value)


@pytest.mark.parametrize(("status", "remedy"), [(401, "OPENAI_API_KEY to a valid"), (404, "Check --model")])
def test_a_wrong_key_or_model_is_not_retried(server, status, remedy):
    with pytest.raises(ModelRefusal, match=remedy):
        asked(server, failed(status))
    assert len(server.requests) == 1


@pytest.mark.parametrize("form", [(), ("--compact", "--prompt-tokens", 1250)], ids=["whole", "compact"])
def test_a_model_plays_with_its_notes_and_its_prompts_are_those_of_the_export(
    compbench, tmp_path, form, run_llm, server, play
):
    actions = play("l1.menu.module").solve().actions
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


def test_a_page_that_the_server_refuses_does_not_stop_the_run(run_llm):
    finished, folder = run_llm(["noop(0)", failed(400)] * 3)
    assert (finished.returncode, [result.status for result in folder.results()]) == (1, ["error"])


def test_a_key_with_an_invisible_character_is_refused(server, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "sk-pasted\u200b")
    with pytest.raises(ModelRefusal, match="invisible"):
        asked(server, DONE)


def test_a_model_gets_the_screenshot_and_the_protocol_if_asked(run_llm, server):
    _, folder = run_llm([DONE], "--observe", "screenshot", "--give-protocol", task="l3.warranty.standard")
    text, picture = server.requests[0]["messages"][-1]["content"]
    (result,) = folder.results()
    assert folder.grading(result).expectation.requirements[1].text in text["text"]
    assert picture["image_url"]["url"].startswith("data:image/png;base64,iVBOR")
    assert (result.protocol_opened, result.success) == (False, False)


def test_a_wrong_key_stops_the_run_and_a_failing_server_is_no_score_until_it_is_mended(run_llm, tmp_path):
    refused, folder = run_llm([failed(401)], "--seeds", "0-9", "--workers", 1)
    assert (refused.returncode, list(folder.results())) == (2, [])
    assert "valid key" in refused.stderr.splitlines()[-1]
    broken, folder = run_llm([failed(500)])
    assert (broken.returncode, [(r.status, r.success) for r in folder.results()]) == (1, [("error", None)])
    stored = "".join(file.read_text() for file in folder.path.iterdir())
    assert KEY not in stored + refused.stderr + broken.stderr
    mended, folder = run_llm([DONE], "--json")
    assert [result.status for result in folder.results()] == ["finished"]
    assert json.loads(mended.stdout)[0]["errors"] == 0
