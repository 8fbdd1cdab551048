"""Anthropic's and OpenAI's servers, with a script for a model. They refuse what the real ones are known to.

A request must fit the SDK's own types, with no field besides, and a reply is built from them too.
"""

import base64
import hashlib
import json
import types
from collections import abc, deque
from functools import cache
from io import BytesIO
from itertools import count
from typing import Any, Literal, Union, get_args, get_origin

from anthropic.types import Message
from anthropic.types.message_create_params import MessageCreateParamsNonStreaming
from openai.types.responses import Response
from openai.types.responses.response_create_params import ResponseCreateParamsNonStreaming
from PIL import Image
from starlette.requests import Request
from starlette.responses import JSONResponse
from typing_extensions import get_type_hints, is_typeddict

KEY = "sk-not-to-be-stored"
TOOLSET_TOKENS, PICTURE_TOKENS = 5000, 1229


def fits(value, kind):
    origin, parts = get_origin(kind), get_args(kind)
    if origin in (Union, types.UnionType):
        return any(fits(value, part) for part in parts)
    if origin is Literal:
        return value in parts
    if is_typeddict(kind):
        hints, required = _fields(kind)
        is_whole = isinstance(value, dict) and required <= value.keys() <= hints.keys()
        return is_whole and all(fits(each, hints[name]) for name, each in value.items())
    if origin in (dict, abc.Mapping):
        return isinstance(value, dict) and all(fits(each, parts[1]) for each in value.values())
    if origin:
        return isinstance(value, list) and all(fits(each, parts[0]) for each in value)
    return kind is Any or isinstance(value, (int, float) if kind is float else kind)


@cache
def _fields(kind):
    marked = get_type_hints(kind, include_extras=True)
    return get_type_hints(kind), {name for name, hint in marked.items() if ".Required[" in str(hint)[:30]}


def call(name, /, **arguments):
    """Of a function."""
    return {"name": name, "input": arguments}


def member(toolset):
    return lambda name, /, **arguments: call(name, **arguments) | {"toolset_name": toolset}


def batch(*actions, **more):
    """OpenAI's computer call."""
    return {"actions": list(actions), **more}


def stopped(reason, *parts):
    return {"stop": reason, "parts": parts}


def failed(status, message):
    return JSONResponse({"type": "error", "error": {"message": message}}, status, {"retry-after-ms": "1"})


def decoded(picture):
    return Image.open(BytesIO(base64.b64decode(picture)))


def digest(*values):
    return hashlib.sha256(json.dumps(values, sort_keys=True).encode()).hexdigest()


class Scripted:
    """It gives its replies in turn, and then the last one for ever.

    A reply is a list of texts and calls, what `stopped` makes, or an ASGI response.
    """

    def __init__(self):
        self.script, self.requests, self.keys, self.faults = deque(), [], set(), []
        self.usages, self.notes = [], None
        self.extra_fields = set()
        """What the SDK's types lack, and a test sends on purpose."""
        self.is_typed = True
        """Off for a model that breaks the types, whose replies come back in the requests."""
        self._ids, self._cached = count(1), set()

    async def __call__(self, scope, receive, send):
        request = Request(scope, receive)
        self.requests.append(body := await request.json())
        self.keys.add(request.headers.get("x-api-key") or request.headers["authorization"].split()[1])
        try:
            assert request.url.path == self.route, f"There is no {request.url.path}."
            known = {name: body[name] for name in body.keys() - self.extra_fields}
            assert fits(known, self.kind) or not self.is_typed, "It does not fit the SDK's types."
            self.check(body)
        except AssertionError as fault:
            self.faults.append(str(fault))
            await failed(400, str(fault))(scope, receive, send)
            return
        reply = self.script.popleft() if len(self.script) > 1 else self.script[0]
        if not callable(reply):
            stop, parts = (reply["stop"], reply["parts"]) if isinstance(reply, dict) else (None, reply)
            if self.notes and "Call keep_notes now" in self.told():
                parts = [call("keep_notes", notes=self.notes), *parts]
            reply = JSONResponse(self.answer(body, parts, stop))
        await reply(scope, receive, send)

    def _count(self, pieces, breakpoints):
        """The prompt's tokens, those read from the cache, and those written to it."""
        tokens, chain, read, written = 0, "", 0, 0
        for place, piece in enumerate(pieces):
            text = json.dumps(piece)
            is_picture = '"image' in text
            tokens += PICTURE_TOKENS if is_picture else len(text) // 3
            tokens += TOOLSET_TOKENS * ("toolset_2026" in text or '"type": "computer"' in text)
            chain = hashlib.sha256((chain + text).encode()).hexdigest()
            if place in breakpoints:
                read, written = (tokens if chain in self._cached else read), tokens
                self._cached.add(chain)
        self.usages.append((tokens, read, written - read))
        return self.usages[-1]


def _unmarked(block):
    return {name: value for name, value in block.items() if name != "cache_control"}


class AnthropicServer(Scripted):
    route, kind, base = "/v1/messages", MessageCreateParamsNonStreaming, ""

    def blocks(self, body):
        said = [block for message in body["messages"] for block in message["content"]]
        return [*body["tools"], *body["system"], *said]

    def check(self, body):
        blocks, messages = self.blocks(body), body["messages"]
        assert sum("cache_control" in block for block in blocks) <= 4, "Too many breakpoints."
        assert messages[0]["role"] == messages[-1]["role"] == "user", "The user begins and ends."
        inner = [part for block in blocks if block.get("type") == "tool_result" for part in block["content"]]
        assert all(it["text"].strip() for it in [*blocks, *inner] if it.get("type") == "text"), "Empty text."
        assert sum(part["type"] == "image" for part in inner) <= 100, "Too many pictures."
        prefix = hashlib.sha256()
        for block in blocks:
            if block.get("type") == "thinking":
                assert block["signature"] == digest(prefix.hexdigest(), block["thinking"]), "Bad signature."
            prefix.update(json.dumps(_unmarked(block)).encode())
        self._prefix = prefix.hexdigest()
        for before, message in zip([{"content": []}, *messages], messages, strict=False):
            assert message["content"], "An empty message."
            uses = [block for block in before["content"] if block["type"] == "tool_use"]
            assert not uses or before["content"][0]["type"] == "thinking", "The thinking is missing."
            results = [block for block in message["content"] if block["type"] == "tool_result"]
            assert results == message["content"][: len(uses)], "Results come first, one for each call."
            for use, result in zip(uses, results, strict=True):
                self._check_result(use, result)

    def _check_result(self, use, result):
        assert (use["id"], use.get("toolset_name")) == (result["tool_use_id"], result.get("toolset_name"))
        kinds = [part["type"] for part in result["content"]]
        if result["is_error"]:
            assert set(kinds) == {"text"}, "An error is text."
        elif use.get("toolset_name") != "browser":
            assert "browser_state" not in kinds
        else:
            (state,) = (part for part in result["content"] if part["type"] == "browser_state")
            assert sum(tab["active"] for tab in state["tabs"]) == 1
            assert kinds == ["browser_state"] or not use["name"].endswith(("_tab", "_tabs"))

    def answer(self, body, parts, stop):
        blocks = self.blocks(body)
        marks = {place for place, block in enumerate(blocks) if "cache_control" in block}
        tokens, read, written = self._count(map(_unmarked, blocks), marks)
        thought = f"Thought {len(self.requests)}."
        content = [{"type": "thinking", "thinking": thought, "signature": digest(self._prefix, thought)}]
        for part in parts:
            use = {"type": "tool_use", "id": f"toolu_{next(self._ids)}", "caller": {"type": "direct"}}
            content.append({"type": "text", "text": part} if isinstance(part, str) else use | part)
        usage = {"input_tokens": tokens - read - written, "output_tokens": 70}
        usage |= {"cache_read_input_tokens": read, "cache_creation_input_tokens": written}
        stop = stop or ("tool_use" if content[-1]["type"] == "tool_use" else "end_turn")
        message = {"id": "msg_1", "type": "message", "role": "assistant", "model": body["model"]}
        message |= {"content": content, "stop_reason": stop, "usage": usage}
        Message.model_validate(message)
        return message

    def results(self, request=-1):
        """Those that a request brings."""
        content = self.requests[request]["messages"][-1]["content"]
        return [block for block in content if block["type"] == "tool_result"]

    def told(self, request=-1):
        """The words that a request brings."""
        content = self.requests[request]["messages"][-1]["content"]
        parts = (part for block in content for part in block.get("content", [block]))
        return "\n".join(part["text"] for part in parts if part["type"] == "text")

    def pictures(self, request=-1):
        parts = (part for result in self.results(request) for part in result["content"])
        return [part["source"]["data"] for part in parts if part["type"] == "image"]

    def openings(self):
        return [it["messages"][0]["content"][0]["text"] for it in self.requests if len(it["messages"]) == 1]


class OpenAIServer(Scripted):
    route, kind, base = "/v1/responses", ResponseCreateParamsNonStreaming, "/v1"

    def __init__(self):
        super().__init__()
        self._given = {}

    def check(self, body):
        assert body["store"] is False
        items = body["input"]
        for before, item in zip([{}, *items], [*items, {}], strict=True):
            if "id" in item:
                given, reasoning = self._given[item["id"]]
                assert item == given, "An item has changed."
                assert reasoning in (None, before.get("id")), "An item lacks its reasoning."
            assert before.get("type") != "reasoning" or "id" in item, "Reasoning lacks its following item."
        calls = [it for it in items if it.get("type", "").endswith("_call")]
        outputs = [it for it in items if it.get("type", "").endswith("_call_output")]
        assert len(calls) == len(outputs), "A call has no output."
        for asked, output in zip(calls, outputs, strict=True):
            assert (asked["call_id"], f"{asked['type']}_output") == (output["call_id"], output["type"])
            assert asked.get("pending_safety_checks", []) == output.get("acknowledged_safety_checks", [])
            assert asked["type"] == "function_call" or output["output"]["image_url"].partition(",")[2]

    def answer(self, body, parts, stop):
        pieces = [*body["tools"], body["instructions"], *body["input"]]
        tokens, read, written = self._count(pieces, range(len(pieces)))
        summary = [{"type": "summary_text", "text": f"Thought {len(self.requests)}."}]
        output = [{"type": "reasoning", "summary": summary, "encrypted_content": "opaque"}]
        output += map(self._item, parts)
        if stop and parts:
            output[-1]["status"] = "incomplete"
        for place, item in enumerate(output):
            item["id"] = f"item_{next(self._ids)}"
            self._given[item["id"]] = item, output[0]["id"] if place == 1 else None
        usage = {"input_tokens": tokens, "output_tokens": 70, "total_tokens": tokens + 70}
        usage["input_tokens_details"] = {"cached_tokens": read, "cache_write_tokens": written}
        usage["output_tokens_details"] = {"reasoning_tokens": 50}
        response = {"id": "resp_1", "object": "response", "created_at": 0, "model": body["model"]}
        response |= {"parallel_tool_calls": True, "tool_choice": "auto", "tools": [], "usage": usage}
        response |= {"status": "incomplete" if stop else "completed", "output": output, "error": None}
        response["incomplete_details"] = stop and {"reason": stop}
        assert not self.is_typed or Response.model_validate(response)
        return response

    def _item(self, part):
        if isinstance(part, str):
            part = {"type": "output_text", "text": part, "annotations": []}
        if "type" in part:
            return {"type": "message", "role": "assistant", "status": "completed", "content": [part]}
        item = {"call_id": f"call_{next(self._ids)}", "status": "completed"}
        if "actions" in part:
            return item | {"type": "computer_call", "pending_safety_checks": []} | part
        arguments = part["input"] if isinstance(part["input"], str) else json.dumps(part["input"])
        return item | {"type": "function_call", "name": part["name"], "arguments": arguments}

    def _new(self, request):
        items = self.requests[request]["input"]
        before = self.requests[request - 1]["input"] if request % len(self.requests) else []
        return items[len(before) :] if items[: len(before)] == before else items

    def told(self, request=-1):
        said = (it.get("output", it.get("content")) for it in self._new(request))
        return "\n".join(each for each in said if isinstance(each, str))

    def pictures(self, request=-1):
        outputs = (it["output"] for it in self._new(request) if it.get("type") == "computer_call_output")
        return [output["image_url"].partition(",")[2] for output in outputs]

    def openings(self):
        return [it["input"][0]["content"] for it in self.requests if len(it["input"]) == 1]
