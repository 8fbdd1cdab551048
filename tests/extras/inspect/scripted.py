"""A model behind an OpenAI-compatible server, for Inspect to play with."""

import json
import re

from starlette.requests import Request
from starlette.responses import JSONResponse, Response

from compbench.env.tools.calls import split_call
from tests.serve.toolbox.oracle_calls import as_call

PROMPT, CACHED, COMPLETION = 100, 40, 7


def reply(*calls, text=None, thought=None, finish=None):
    """A call is a name and its arguments, which may be the text that a model wrote."""
    message = {"role": "assistant", "content": text, "reasoning_content": thought}
    for name, arguments in calls:
        written = arguments if isinstance(arguments, str) else json.dumps(arguments)
        call = {"type": "function", "function": {"name": name, "arguments": written}}
        message.setdefault("tool_calls", []).append(call)
    return {"index": 0, "message": message, "finish_reason": finish or ("tool_calls" if calls else "stop")}


def refusal(status, words):
    return JSONResponse({"error": {"message": words}}, status)


def oracle_calls(folder, result):
    return [
        (split_call if folder.manifest.settings.mode == "tools" else as_call)(it) for it in result.actions
    ]


class Model:
    """It keeps no place in a script, but reads it from the conversation, so that episodes can overlap.

    A script is a list of replies, whose last is repeated. A reply may also be an ASGI response.
    """

    def __init__(self):
        self.scripts, self.requests = {}, []
        self.prompt_tokens = lambda request: PROMPT

    def follows(self, *replies, goal=""):
        self.scripts[goal] = list(replies)

    def replays(self, folder):
        for result in folder.results():
            goal = folder.grading(result.job).goal
            assert goal not in self.scripts
            calls = enumerate(oracle_calls(folder, result))
            self.follows(*(reply(call, thought=f"Thought {number}.") for number, call in calls), goal=goal)

    def reply_to(self, request):
        messages = request["messages"]
        said = "\n".join(text_of(each) for each in messages if each["role"] == "user")
        summarised = re.findall(r"I have replied (\d+) times", said)
        turn = int(["0", *summarised][-1]) + sum(each["role"] == "assistant" for each in messages)
        if "You will go on with this job" in text_of(messages[-1]):
            return reply(text=f"I have replied {turn} times.")
        script = next(script for goal, script in self.scripts.items() if goal in said)
        return script[min(turn, len(script) - 1)]

    async def __call__(self, scope, receive, send):
        if scope["method"] != "POST":  # it is also the tests' proxy, and lets nothing out
            return await Response(status_code=403)(scope, receive, send)
        self.requests.append(request := await Request(scope, receive).json())
        if isinstance(choice := self.reply_to(request), dict):
            choice = self._completion(request, json.loads(json.dumps(choice)))
        return await choice(scope, receive, send)

    def _completion(self, request, choice):
        for place, call in enumerate(choice["message"].get("tool_calls", ())):
            call["id"] = f"call{len(self.requests)}_{place}"
        prompt = self.prompt_tokens(request)
        usage = {
            "prompt_tokens": prompt,
            "completion_tokens": COMPLETION,
            "total_tokens": prompt + COMPLETION,
        }
        usage["prompt_tokens_details"] = {"cached_tokens": CACHED}
        about = {"id": "1", "object": "chat.completion", "created": 0, "model": request["model"]}
        return JSONResponse({**about, "choices": [choice], "usage": usage})


def text_of(message):
    content = message.get("content") or ""
    return content if isinstance(content, str) else "\n".join(part.get("text", "") for part in content)
