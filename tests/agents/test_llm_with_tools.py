"""The LLM agent with tools, a model as the requester, and the exports of both."""

import json
import os

import pyarrow.parquet as pq
import pytest
from starlette.responses import JSONResponse

from compbench.agents.conversation import for_template
from compbench.runs.folder import RunFolder

TASK, SEED = "l3.warranty.standard", 10_001
CHOSEN = ("--mode", "tools", "--task", TASK, "--seeds", SEED)


def calling(*actions, text=None):
    functions = (action.removesuffix(")").split("(", 1) for action in actions)
    calls = [{"type": "function", "function": {"name": n, "arguments": a}} for n, a in functions]
    choice = {"message": {"content": text, "tool_calls": calls}, "finish_reason": "tool_calls"}
    return JSONResponse({"choices": [choice], "usage": {"prompt_tokens": 100, "completion_tokens": 7}})


@pytest.fixture
def exported(compbench, tmp_path):
    def export(*arguments, name="rows.jsonl"):
        finished = compbench("export", tmp_path / "run", "--out", tmp_path / name, *arguments)
        assert finished.returncode == 0, finished.stderr
        if name.endswith("parquet"):
            return pq.read_table(tmp_path / name).to_pylist()
        return [json.loads(line) for line in (tmp_path / name).read_text().splitlines()]

    return export


def test_a_model_plays_and_its_conversation_is_that_of_the_export(
    compbench, model_server, tools, tmp_path, exported
):
    solved = tools(TASK, SEED).solve()
    first, *others, _ = (move.action for move in solved.moves)
    (answer,) = (part.value for part in solved.instance.expectation.requirements if part.kind == "answer")
    model_server.replies = [
        calling("get({oops)"),
        calling(first, text="First this."),
        *map(calling, others),
        f"**ANSWER:** {answer}",
    ]
    model = ("--agent", "llm", "--model", "m", "--base-url", model_server.url)
    assert compbench("run", *model, *CHOSEN, "--out", tmp_path / "run").returncode == 0
    (result,) = RunFolder.open(tmp_path / "run").results()
    requests = model_server.requests
    assert (result.success, result.mode, result.protocol_opened) == (True, "tools", True)
    assert (result.steps, result.prompt_tokens) == (len(requests), 100 * len(requests))
    assert all(request["tools"] == solved.env.tools for request in requests)
    _, _, call, error = requests[1]["messages"]
    assert call["tool_calls"][0]["function"]["arguments"] == "{}"
    assert "one JSON object" in error["content"]

    prompts = [row["prompt"] for row in exported()]
    assert prompts == [list(map(for_template, request["messages"])) for request in requests[1:]]
    (episode,) = exported("--per", "episode", name="whole.parquet")
    messages = list(map(json.loads, episode["messages"]))
    assert [m["role"] for m in messages[2:]] == (["assistant", "tool"] * (result.steps - 1))[:-1]
    assert json.loads(episode["tools"]) == solved.env.tools


def test_a_model_plays_the_requester_and_the_run_replays_without_it(
    compbench, model_server, tools, tmp_path, exported
):
    (secret,) = tools(TASK, SEED, dialogue=True).instance.secrets
    model_server.replies = [f"<think>They ask.</think>Oh, sorry: {secret.fact.text}."]
    requester = ("--dialogue", "--requester-model", "m", "--requester-url", model_server.url)
    keys = os.environ | {"OPENAI_API_KEY": "the-agents-key", "COMPBENCH_REQUESTER_KEY": "the-requesters-key"}
    assert (
        compbench(
            "run", "--agent", "oracle", *CHOSEN, *requester, "--out", tmp_path / "run", env=keys
        ).returncode
        == 0
    )
    (result,) = RunFolder.open(tmp_path / "run").results()
    ((part, question),) = (request["messages"] for request in model_server.requests)
    assert (result.success, result.dialogue, model_server.keys) == (True, True, {"Bearer the-requesters-key"})
    assert (secret.fact.text in part["content"], question["content"]) == (True, "Could you tell me the code?")
    assert (compbench("replay", tmp_path / "run").returncode, len(model_server.requests)) == (0, 1)
    (row,) = exported("--format", "sharegpt", "--per", "episode")
    assert [turn["from"] for turn in row["conversations"][1:]] == (
        ["function_call", "observation"] * result.steps
    )[:-1]
    assert {"from": "observation", "value": f'{{"reply": "Oh, sorry: {secret.fact.text}."}}'} in row[
        "conversations"
    ]


@pytest.mark.parametrize(("status", "code", "said"), [(503, 1, "error"), (401, 2, "COMPBENCH_REQUESTER_KEY")])
def test_a_fault_of_the_requesters_server_is_no_score(compbench, model_server, tmp_path, status, code, said):
    model_server.replies = [JSONResponse({}, status, {"retry-after-ms": "1"})]
    requester = ("--dialogue", "--requester-model", "m", "--requester-url", model_server.url)
    finished = compbench("run", "--agent", "oracle", *CHOSEN, *requester, "--out", tmp_path)
    assert (finished.returncode, said in finished.stderr) == (code, True)
    assert all(result.success is None for result in RunFolder.open(tmp_path).results())


def test_a_message_that_the_requesters_server_blocks_is_answered_by_cues_and_scored(
    compbench, model_server, tmp_path
):
    model_server.replies = [JSONResponse({"error": {"code": "content_filter"}}, 400)]
    requester = ("--dialogue", "--requester-model", "m", "--requester-url", model_server.url)
    assert compbench("run", "--agent", "oracle", *CHOSEN, *requester, "--out", tmp_path).returncode == 0
    assert [result.success for result in RunFolder.open(tmp_path).results()] == [True]


def test_a_report_pairs_the_modes_and_leaves_out_what_needs_a_browser(compbench, tmp_path):
    chosen = (
        "run",
        "--agent",
        "oracle",
        "--task",
        "l1.menu.module",
        "--task",
        "l1.knowledge.fact",
        "--workers",
        1,
    )
    compbench(*chosen, "--observe", "text", "--out", tmp_path / "pages")
    talked = compbench(*chosen, "--mode", "tools", "--dialogue", "--out", tmp_path / "calls")
    assert "cannot be played in this mode: l1.menu.module." in talked.stderr
    report = json.loads(compbench("report", tmp_path / "pages", tmp_path / "calls", "--json").stdout)
    (paired,) = (figure for figure in report["figures"] if figure["measure"] == "paired_this")
    assert (paired["run"], paired["instances"], paired["value"]) == ("calls (oracle, tools, dialogue)", 1, 1)
