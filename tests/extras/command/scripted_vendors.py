"""A model that makes listed calls of MCP tools, in the streams of Anthropic's and OpenAI's APIs."""

import json

from starlette.requests import Request
from starlette.responses import Response

TOKENS = {"input_tokens": 100, "output_tokens": 7}


class ScriptedVendors:
    """`calls` has the tools' names and arguments for each goal. As the agents' proxy, it sees strays."""

    def __init__(self):
        self.calls, self.requests, self.strays, self.refusal = {}, [], [], None
        self.stop = None
        """Why each reply ends early, in the vendor's word."""

    async def __call__(self, scope, receive, send):
        request = Request(scope, receive)
        speak = {"/v1/messages": self._message, "/v1/responses": self._response}.get(scope["path"])
        if not speak:
            self.strays.append(f"{request.method} {scope['path']}")
            return await Response(status_code=404)(scope, receive, send)
        self.requests.append(body := await request.json())
        if self.refusal:
            return await self.refusal(scope, receive, send)
        events = "".join(f"event: {event['type']}\ndata: {json.dumps(event)}\n\n" for event in speak(body))
        return await Response(events, media_type="text/event-stream")(scope, receive, send)

    def _next(self, conversation, result):
        if self.stop:
            return None
        said = json.dumps(conversation, ensure_ascii=False)
        (calls,) = (
            its for goal, its in self.calls.items() if json.dumps(goal, ensure_ascii=False)[1:-1] in said
        )
        made = said.count(f'"type": "{result}"')
        return (f"call_{made}", *calls[made]) if made < len(calls) else None

    def _message(self, body):
        block, delta = {"type": "text", "text": ""}, {"type": "text_delta", "text": "That is done."}
        if call := self._next(body["messages"], "tool_result"):
            id, name, arguments = call
            block = {"type": "tool_use", "id": id, "name": f"mcp__compbench__{name}", "input": {}}
            delta = {"type": "input_json_delta", "partial_json": json.dumps(arguments)}
        about = {
            "id": f"msg_{len(self.requests)}",
            "type": "message",
            "role": "assistant",
            "model": body["model"],
        }
        return [
            {"type": "message_start", "message": about | {"content": [], "usage": TOKENS}},
            {"type": "content_block_start", "index": 0, "content_block": block},
            {"type": "content_block_delta", "index": 0, "delta": delta},
            {"type": "content_block_stop", "index": 0},
            {
                "type": "message_delta",
                "delta": {"stop_reason": self.stop or ("tool_use" if call else "end_turn")},
                "usage": TOKENS,
            },
            {"type": "message_stop"},
        ]

    def _response(self, body):
        item = {
            "type": "message",
            "role": "assistant",
            "content": [{"type": "output_text", "text": "That is done."}],
        }
        if call := self._next(body["input"], "function_call_output"):
            id, name, arguments = call
            item = {"type": "function_call", "call_id": id, "namespace": "mcp__compbench", "name": name}
            item["arguments"] = json.dumps(arguments)
        response = {"id": f"resp_{len(self.requests)}"}
        if self.stop:
            response["incomplete_details"] = {"reason": self.stop}
            return [{"type": "response.incomplete", "response": response}]
        return [
            {"type": "response.created", "response": response},
            {"type": "response.output_item.done", "item": item},
            {"type": "response.completed", "response": response | {"usage": TOKENS | {"total_tokens": 107}}},
        ]
