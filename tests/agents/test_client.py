"""Whose fault it is, by what a server answers. The errors are worded as those servers word them."""

import asyncio
import os
import sys
import time
from contextlib import closing
from uuid import uuid4

import pytest
from starlette.responses import JSONResponse, Response

from compbench.agents.client import answer, ask, consult
from compbench.agents.extra_body import checked_body
from compbench.agents.model import TRIES, Model, ModelRefusal
from compbench.agents.parsing import move_in, moves_in
from compbench.agents.server_errors import Defect
from compbench.app.server import Server
from compbench.errors import ContextOverflow, ServerError, UsageError

KEY = "sk-not-to-be-stored"
GO = [{"role": "user", "content": "Go."}]
SOON = {"retry-after-ms": "1"}


async def slow(scope, receive, send):
    await asyncio.wait_for(receive(), 30)  # until the client gives up


def failed(status, message=f"No, {KEY}", headers=SOON, **more):
    return JSONResponse({"error": {"message": message, **more}}, status, headers)


def said(finish="stop", **message):
    usage = {"prompt_tokens": 100, "completion_tokens": 7}
    return JSONResponse(
        {"choices": [{"message": message, "finish_reason": finish}], "usage": usage}, 200, SOON
    )


@pytest.fixture
def server(model_server, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    return model_server


@pytest.fixture
def model(server):
    """Each test's has a name of its own, as a client is kept for as long as its process lives."""

    def replying(*replies, url=server.url):
        server.replies += replies
        return Model(name=uuid4().hex, base_url=url, reply_tokens=9, timeout=1 if slow in replies else 60)

    return replying


OUTAGES = {
    "429": failed(429),
    "429 in an overflow's words": failed(429, "Too many tokens, wait before trying again."),
    "503": failed(503),
    "502 in a 200": failed(200, code=502),
    "no choices": JSONResponse({"choices": []}, 200, SOON),
    "a null choice": JSONResponse({"choices": [None]}, 200, SOON),
    "broken off": said("error", content="<action>"),
    "half a body": Response('{"choices": [{"content_filter_results": {', 200, SOON),
}


@pytest.mark.parametrize("fault", [*OUTAGES.values(), slow], ids=[*OUTAGES, "time-out"])
def test_a_passing_outage_is_retried(model, server, fault):
    assert (ask(model(fault, "Yes."), GO).text, len(server.requests)) == ("Yes.", 2)


@pytest.mark.parametrize("fault", OUTAGES.values(), ids=OUTAGES)
def test_a_lasting_outage_is_the_servers(model, server, fault):
    with pytest.raises(ServerError) as raised:
        ask(model(fault), GO, proven=True)
    assert (len(server.requests), KEY in str(raised.value)) == (TRIES, False)


@pytest.mark.parametrize(
    "body", [{"error": "No GPU is free."}, {"choices": [{"error": {"message": "No GPU is free."}}]}]
)
def test_an_error_inside_a_200_keeps_its_message(model, body):
    with pytest.raises(ServerError, match="No GPU is free"):
        ask(model(JSONResponse(body, 200, SOON)), GO)


@pytest.mark.parametrize("seconds", [30, 300])
def test_retry_after_is_honoured(model, monkeypatch, seconds):
    waits = []
    limited = model(failed(429, headers={"retry-after": str(seconds)}), "Yes.")
    monkeypatch.setattr(time, "sleep", waits.append)
    assert (ask(limited, GO).text, sum(waits)) == ("Yes.", pytest.approx(seconds, rel=0.1))


def test_a_server_that_asks_for_hours_is_not_asked_again(model, server):
    with pytest.raises(ServerError):
        ask(model(failed(429, headers={"retry-after": "Fri, 01 Jan 2100 00:00:00 GMT"})), GO)
    assert len(server.requests) == 1


LAPSES = {
    "empty": (said(content=""), Defect.EMPTY, 7),
    "null": (said(content=None), Defect.EMPTY, 7),
    "only a thought": (said(content="<think>Hm.</think>"), Defect.EMPTY, 7),
    "cut off": (said("length", content="DONE"), Defect.CUT_OFF, 7),
    "refused": (said(refusal="I cannot help."), Defect.REFUSED, 7),
    "refused in a part": (said(content=[{"type": "refusal", "refusal": "No."}]), Defect.REFUSED, 7),
    "filtered": (said("content_filter"), Defect.FILTERED, 7),
    "Azure's filter": (failed(400, code="content_filter"), Defect.FILTERED, 0),
    "OpenRouter's filter": (failed(403, metadata={"flagged_input": "Go."}), Defect.FILTERED, 0),
    "OpenAI's cut": (failed(400, "max_tokens or model output limit was reached."), Defect.CUT_OFF, 0),
    "Groq's parser": (
        failed(400, code="tool_use_failed", failed_generation="please wait"),
        Defect.MALFORMED,
        0,
    ),
    "Ollama's parser": (failed(500, "error parsing tool call: raw='{'"), Defect.MALFORMED, 0),
    "transformers' parser": (failed(400, "json parser could not parse region as JSON."), Defect.MALFORMED, 0),
    "any other 400": (failed(400), Defect.REJECTED, 0),
}


@pytest.mark.parametrize(("response", "defect", "tokens"), LAPSES.values(), ids=LAPSES)
def test_a_reply_of_no_use_is_asked_for_once_and_is_a_step_that_says_why(
    model, server, response, defect, tokens
):
    reply = ask(model(response), GO, proven=True)
    assert (len(server.requests), reply.usage.completion_tokens) == (1, tokens)
    for move in (move_in(reply), *moves_in(reply)):
        assert move.action.startswith(f"# No action was taken. {defect.value}")
        assert KEY not in move.action


OVERFLOWS = {
    "OpenAI": failed(400, "Too long.", code="context_length_exceeded"),
    "vLLM": failed(400, "'max_completion_tokens' is too large. This model's maximum context length is 8192"),
    "llama.cpp": failed(400, "request (9001 tokens) exceeds the available context size (8192 tokens)"),
    "Anthropic": failed(400, "prompt is too long: 213462 tokens > 200000 maximum"),
    "Gemini": failed(400, "The input token count (1196265) exceeds the maximum number of tokens allowed"),
    "xAI": failed(400, "This model's maximum prompt length is 131072 but the request contains 537812 tokens"),
    "Groq": failed(400, "Please reduce the length of the messages or completion."),
    "TGI": failed(422, "`inputs` tokens + `max_new_tokens` must be <= 4096."),
    "in a gateway's 500": failed(500, "Your input exceeds the context window of this model."),
    "in a 200": failed(200, "This endpoint's maximum context length is 8192 tokens.", code=400),
    "413": Response("Request Entity Too Large", 413),
}


@pytest.mark.parametrize("response", OVERFLOWS.values(), ids=OVERFLOWS)
def test_an_overflow_is_known_however_it_is_worded(model, server, response):
    with pytest.raises(ContextOverflow, match="Lower --prompt-tokens"):
        ask(model(response), GO, proven=True)
    assert len(server.requests) == 1


WRONG_CALLS = [
    (failed(401), "OPENAI_API_KEY to a valid"),
    (failed(200, code=401), "OPENAI_API_KEY to a valid"),
    (failed(400, "API key not valid. Please pass a valid API key."), "OPENAI_API_KEY to a valid"),
    (failed(404), "Check --model"),
    (failed(429, "You exceeded your current quota.", code="insufficient_quota"), "Add credit"),
    (failed(400, "Your credit balance is too low to access the Anthropic API."), "Add credit"),
    (failed(429, "Request too large for m in organization o on tokens per min (TPM)"), "allows no request"),
    (failed(400, "Function call is missing a thought_signature in functionCall parts."), "its own replies"),
]


@pytest.mark.parametrize(("response", "remedy"), WRONG_CALLS)
def test_what_no_try_can_mend_stops_the_run_at_once(model, server, response, remedy):
    with pytest.raises(ModelRefusal, match=remedy):
        ask(model(response), GO, proven=True)
    assert len(server.requests) == 1


def test_a_first_request_that_is_rejected_is_a_wrong_call(model):
    with pytest.raises(ModelRefusal, match="Check --model, --observe"):
        ask(model(failed(400)), GO)


def test_a_key_with_an_invisible_character_is_refused(model, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "sk-pasted\u200b")
    with pytest.raises(ModelRefusal, match="invisible"):
        ask(model("Yes."), GO)


def test_a_model_that_refuses_max_tokens_gets_the_newer_name_from_then_on(model, server):
    refusal = "Unsupported parameter: 'max_tokens' is not supported with this model."
    reasoner = model(failed(400, refusal), "Yes.")
    assert [ask(reasoner, GO).text for _ in range(2)] == ["Yes."] * 2
    limits = [{name: request[name] for name in request if "max" in name} for request in server.requests]
    assert limits == [{"max_tokens": 9}, {"max_completion_tokens": 9}, {"max_completion_tokens": 9}]


def test_content_may_be_a_list_of_parts(model):
    thinking = {"type": "thinking", "thinking": [{"type": "text", "text": "<action>a()</action>"}]}
    parts = [thinking, {"type": "text", "text": "<action>b("}, {"type": "text", "text": ")</action>"}]
    assert move_in(ask(model(said(content=parts)), GO)).action == "b()"


def test_half_a_surrogate_pair_does_not_lose_the_reply(model):
    body = '{"choices": [{"message": {"content": "\\ud83d<action>b()</action>"}}]}'
    assert move_in(ask(model(Response(body)), GO)).action == "b()"


def test_a_model_that_is_not_under_test_is_asked_again_and_its_lapses_are_nobodys(model, server):
    requester = model(("It is CC-", "length"), "<think>Hm.</think>", "It is CC-1.", "")
    assert answer(requester, GO) == "It is CC-1."
    with pytest.raises(ServerError, match="empty"):
        answer(requester, GO)
    assert len(server.requests) == 3 + TRIES


def test_the_overflow_of_a_model_that_is_not_under_test_is_a_wrong_call(model):
    with pytest.raises(ModelRefusal, match="too long"):
        consult(model(OVERFLOWS["OpenAI"]), GO)


@pytest.fixture
def proxy(monkeypatch):
    """A proxy that gives every answer itself. No variable names it yet."""
    for name in [name for name in os.environ if name.lower().endswith("_proxy")]:
        monkeypatch.delenv(name)
    with closing(Server(said(content="The proxy."))) as running:
        yield running.url


@pytest.mark.parametrize("host", ["127.0.0.1", "localhost"])
@pytest.mark.parametrize(
    ("name", "scheme"), [("HTTP_PROXY", "http"), ("all_proxy", "http"), ("ALL_PROXY", "socks5")]
)
def test_no_proxy_takes_a_request_for_this_machine(model, server, proxy, monkeypatch, name, scheme, host):
    monkeypatch.setenv(name, proxy.replace("http", scheme))
    assert ask(model("Yes.", url=server.url.replace("127.0.0.1", host)), GO).text == "Yes."


def test_the_proxy_takes_a_request_for_another_host(model, proxy, monkeypatch):
    monkeypatch.setenv("HTTP_PROXY", proxy)
    assert ask(model(url="http://models.invalid/v1"), GO).text == "The proxy."


@pytest.mark.parametrize(
    ("scheme", "remedy"), [("socks5", "pip install socksio"), ("socks", "http://HOST:PORT")]
)
def test_a_proxy_that_cannot_work_is_a_wrong_call(model, proxy, monkeypatch, scheme, remedy):
    monkeypatch.setitem(sys.modules, "socksio", None)
    monkeypatch.setenv("ALL_PROXY", proxy.replace("http://", f"{scheme}://me:sesame@"))
    with pytest.raises(ModelRefusal, match=f"ALL_PROXY.*{remedy}") as raised:
        ask(model(url="http://models.invalid/v1"), GO)
    assert "sesame" not in str(raised.value)


def test_reasoning_effort_and_extra_fields_are_sent_only_if_they_are_given(model, server):
    plain = model("Yes.")
    more = {"reasoning_effort": "low", "extra_body": checked_body('{"top_k":5,"provider":{"only":["a"]}}')}
    ask(plain, GO)
    ask(plain.model_copy(update=more), GO)
    first, second = server.requests
    assert set(first) == {"model", "messages", "max_tokens"}
    assert second == first | {"reasoning_effort": "low", "top_k": 5, "provider": {"only": ["a"]}}


@pytest.mark.parametrize(
    ("body", "words"),
    [
        ("top_k=5", "a JSON object"),
        ("[1]", "a JSON object"),
        ('{"top_p": NaN}', "a JSON object"),
        ('{"stream": true}', "cannot set stream"),
        ('{"max_tokens": 5}', "Use --reply-tokens"),
        ('{"fallbacks": [{"api_key": "sk-another-one"}]}', "hold a key"),
        (f'{{"user": "{KEY}"}}', "hold a key"),
    ],
)
def test_extra_fields_that_would_break_the_agent_or_store_a_key_are_refused(server, body, words):
    with pytest.raises(UsageError, match=words) as refusal:
        checked_body(body)
    assert "sk-" not in str(refusal.value)


BYOK = {"cost": 0.25, "cost_details": {"upstream_inference_cost": 2}}
COUNTS = {
    "no more": ({"prompt_tokens_details": None, "total_tokens": 107}, {}),
    "OpenAI": ({"prompt_tokens_details": {"cached_tokens": 64}}, {"cached_tokens": 64}),
    "DeepSeek": ({"prompt_cache_hit_tokens": 64}, {"cached_tokens": 64}),
    "OpenRouter": (
        {"prompt_tokens_details": {"cached_tokens": 0, "cache_write_tokens": 90}, "is_byok": False, **BYOK},
        {"cached_tokens": 0, "cache_write_tokens": 90, "cost": 0.25},
    ),
    "OpenRouter with the vendor's key": ({"is_byok": True, **BYOK}, {"cost": 2.25}),
    "a cost in parts": ({"cost": {"total_cost": 0.5, "request_cost": 0.1}}, {"cost": 0.5}),
    "reasoning in the total alone": ({"total_tokens": 400}, {"completion_tokens": 300}),
    "odd figures": ({"cost": -1, "cached_tokens": "many", "total_tokens": {}}, {}),
}


@pytest.mark.parametrize(("told", "read"), COUNTS.values(), ids=COUNTS)
def test_cached_tokens_and_cost_are_read_where_a_server_states_them(model, told, read):
    usual = {"prompt_tokens": 100, "completion_tokens": 7}
    body = {"choices": [{"message": {"content": "Yes."}}], "usage": usual | told}
    usage = ask(model(JSONResponse(body)), GO).usage
    assert usage.model_dump(exclude={"seconds"}, exclude_defaults=True) == usual | read
