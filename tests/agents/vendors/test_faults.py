"""Whose fault it was decides the score."""

import pytest
from starlette.responses import HTMLResponse, JSONResponse, Response

from compbench.agents import llm
from compbench.agents.between_steps import FREE_LOOKS
from compbench.agents.model import Model, ModelRefusal
from compbench.agents.prompt import NO_ACTION
from compbench.agents.server_errors import Defect
from compbench.agents.vendors.desktop import Desktop
from compbench.agents.vendors.interfaces import INTERFACES
from compbench.errors import ServerError
from compbench.runs import workers
from compbench.runs.format import Job, Settings
from tests.agents.vendors.replays import computer
from tests.agents.vendors.servers import KEY, batch, call, failed, stopped

DONE = ["DONE"]
ACTS = {"anthropic": call("describe"), "openai-computer": batch({"type": "wait"})}
BOTH = pytest.mark.parametrize("api", ACTS)


def broke_off(code, message):
    return JSONResponse({"status": "failed", "output": [], "error": {"code": code, "message": message}})


USELESS = {
    "anthropic": [
        (stopped("max_tokens"), Defect.CUT_OFF),
        (stopped("max_tokens", call("finish", outcome="done")), Defect.CUT_OFF),
        (stopped("max_tokens", "DONE"), Defect.CUT_OFF),
        (stopped("refusal", call("finish", outcome="done")), Defect.REFUSED),
        (stopped("schema_enforcement_failed", call("describe")), Defect.MALFORMED),
        ([], Defect.EMPTY),
        ([" "], Defect.EMPTY),
        (failed(400, "Output blocked by content filtering policy"), Defect.FILTERED),
        (failed(400, "Something is amiss."), Defect.REJECTED),
    ],
    "openai-computer": [
        (stopped("max_output_tokens"), Defect.CUT_OFF),
        (stopped("max_output_tokens", batch({"type": "wait"})), Defect.CUT_OFF),
        (stopped("max_output_tokens", "DONE"), Defect.CUT_OFF),
        (stopped("content_filter", "DONE"), Defect.FILTERED),
        ([{"type": "refusal", "refusal": "I will not."}], Defect.REFUSED),
        ([], Defect.EMPTY),
        (broke_off("invalid_prompt", "It was flagged as violating our usage policy."), Defect.FILTERED),
    ],
}


@BOTH
def test_a_reply_of_no_use_costs_a_step_and_the_model_is_told_why(plays, api):
    replies, defects = zip(*USELESS[api], strict=True)
    trace, server = plays(api, [[ACTS[api]], *replies, DONE])
    assert trace.result.steps == len(server.requests) == len(replies) + 2
    for place, defect in enumerate(defects, 1):
        assert trace.result.actions[place].startswith(NO_ACTION + defect.value)
        assert defect.value in server.told(place + 1)


@pytest.mark.parametrize(
    ("api", "stop"), [("anthropic", "max_tokens"), ("openai-computer", "max_output_tokens")]
)
def test_the_whole_calls_of_a_reply_that_was_cut_off_stand(plays, api, stop):
    trace, _ = plays(api, [stopped(stop, ACTS[api], ACTS[api]), DONE])
    assert [action.startswith(NO_ACTION) for action in trace.result.actions] == [False, True, False]


def test_a_model_that_only_looks_reaches_the_step_limit_and_pays_for_every_reply(plays):
    look = [computer("cursor_position")]
    trace, server = plays(
        "anthropic-computer", [*[look] * FREE_LOOKS, [computer("wait", duration=1)], look], max_steps=3
    )
    assert (trace.result.status, trace.result.actions[0]) == ("step_limit", "noop(0)")
    assert len(server.requests) == 3 * (FREE_LOOKS + 1)
    warned = [place for place in range(1, len(server.requests)) if "costs a step" in server.told(place)]
    assert warned == [2 * (FREE_LOOKS + 1)]
    assert trace.result.prompt_tokens == sum(tokens for tokens, _, _ in server.usages)
    assert [step.usage.requests for step in trace.steps[:3]] == [FREE_LOOKS + 1] * 3
    assert trace.steps[0].reasoning.startswith("Thought 1.\nThought 2.\n")


@pytest.mark.parametrize(
    ("api", "reply"),
    [
        ("anthropic", failed(400, "prompt is too long: 200082 tokens > 200000 maximum")),
        ("anthropic", failed(413, "Request exceeds the maximum allowed number of bytes.")),
        ("anthropic", stopped("model_context_window_exceeded", "I")),
        ("openai-computer", failed(400, "Your input exceeds the context window of this model.")),
    ],
)
def test_an_overflow_fails_the_episode(plays, api, reply):
    result = plays(api, [[ACTS[api]], reply])[0].result
    assert (result.status, result.success, result.steps) == ("context_overflow", False, 1)


NOTES = [call("keep_notes", notes="Nothing yet.")]


@pytest.mark.parametrize(
    "overflow", [failed(400, "prompt is too long"), stopped("model_context_window_exceeded", "I")]
)
def test_replies_that_an_overflow_kept_from_their_step_are_paid_for(plays, overflow):
    trace, server = plays("anthropic", [[ACTS["anthropic"]], NOTES, NOTES, overflow])
    assert (trace.result.status, trace.result.steps) == ("context_overflow", 1)
    assert trace.result.prompt_tokens == sum(tokens for tokens, _, _ in server.usages)


@pytest.fixture
def attempt(server_for, monkeypatch):
    """What a worker would send back."""
    monkeypatch.setattr(workers, "allow", lambda _: None)

    def start(api, script):
        server, manner = server_for(api, script), INTERFACES.get(api, INTERFACES["anthropic"])
        model = Model(name="m", base_url=server.url, api=api, prompt_tokens=100_000)
        settings = Settings(mode=manner.mode, observe=manner.observe, model=model)
        return workers._attempt("llm", settings, Job(task="l1.create.incident", seed=0), [], 0, None), server

    return start


def test_replies_that_a_servers_fault_kept_from_their_step_are_paid_for(attempt):
    loss, server = attempt("anthropic", [NOTES, NOTES, failed(529, "Overloaded")])
    assert "keeps failing: 529" in loss.cause
    assert loss.usage.prompt_tokens == sum(tokens for tokens, _, _ in server.usages)


@pytest.mark.parametrize(
    ("api", "broken"), [("anthropic-computer", (Desktop, "picture")), ("chat", (llm, "conversation"))]
)
def test_a_bug_in_the_code_that_plays_for_a_model_is_not_the_models_failure(
    attempt, monkeypatch, api, broken
):
    monkeypatch.setattr(*broken, lambda *_: 1 / 0)
    loss, _ = attempt(api, [[computer("screenshot")]])
    assert ("division by zero" in loss.cause, loss.crash) == (True, None)


def at_once(response):
    response.headers["retry-after-ms"] = "1"
    return response


@BOTH
def test_a_server_that_recovers_costs_no_step(plays, api):
    chat = JSONResponse({"choices": [{"message": {"content": "DONE"}}]})
    first = [failed(429, "rate_limit_error"), failed(529, "Overloaded"), at_once(HTMLResponse("<p>"))]
    second = [at_once(chat), at_once(broke_off("server_error", "Sorry.")), failed(500, "Internal")]
    result = plays(api, [*first, [ACTS[api]], *second, DONE])[0].result
    assert (result.status, result.steps) == ("finished", 2)


@pytest.mark.parametrize(
    ("script", "words"),
    [
        ([failed(529, "Overloaded")], "keeps failing: 529"),
        ([[call("describe")], failed(400, "No.")], "rejecting"),
    ],
)
def test_a_server_that_keeps_failing_is_nobodys_fault(plays, script, words):
    with pytest.raises(ServerError, match=words):
        plays("anthropic", script)


def test_a_server_that_does_not_answer_in_time_is_nobodys_fault(plays, monkeypatch):
    async def silent(scope, receive, send):
        await receive()  # until the client hangs up

    monkeypatch.setattr("compbench.agents.client.TRIES", 1)
    with pytest.raises(ServerError, match="timed out"):
        plays("anthropic", [silent], timeout=0.05)


@pytest.mark.parametrize(
    ("api", "reply", "remedy"),
    [
        ("anthropic", failed(401, f"invalid x-api-key {KEY}-anthropic"), "Set ANTHROPIC_API_KEY to a valid"),
        ("anthropic", failed(404, "model: m"), "Check --model"),
        ("anthropic", failed(400, "Your credit balance is too low"), "Add credit"),
        ("anthropic", failed(400, "m does not support effort"), "takes --api anthropic, and --temperature"),
        ("openai-computer", failed(401, f"Incorrect API key {KEY}-openai"), "Set OPENAI_API_KEY to a valid"),
    ],
)
def test_wrong_settings_stop_the_run_and_the_key_is_not_quoted(plays, api, reply, remedy):
    with pytest.raises(ModelRefusal, match=remedy) as refusal:
        plays(api, [reply])
    assert KEY not in str(refusal.value)


def test_neither_the_key_nor_half_a_character_in_a_reply_is_stored(plays):
    text = f'{{"type": "text", "text": "{KEY}-anthropic \\ud83d?"}}'
    usage = '{"input_tokens": 9, "output_tokens": 9}'
    body = f'{{"role": "assistant", "content": [{text}], "stop_reason": "end_turn", "usage": {usage}}}'
    trace, _ = plays("anthropic", [Response(body, media_type="application/json"), DONE])
    assert trace.result.actions[0] == 'message_requester({"text": "<ANTHROPIC_API_KEY> \ufffd?"})'
