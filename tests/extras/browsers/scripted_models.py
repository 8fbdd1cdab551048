"""Models that do what the oracle did. Each finds the element by its name in the page that it is shown."""

import json
import re
from ast import literal_eval
from collections import deque
from dataclasses import dataclass

from starlette.requests import Request
from starlette.responses import JSONResponse

from compbench.env.actions import parse

MOST_LOOKS = 8


@dataclass(frozen=True)
class Deed:
    verb: str
    text: str | None
    role: str = ""
    name: str = ""
    rank: int = 0
    """Its place among those of that role and name. In a dialog, which comes last, it is from the end."""


def deed_of(step):
    action = parse(step.action)
    bid, given = action.arguments.get("bid"), [it for key, it in action.arguments.items() if key != "bid"]
    if not bid:
        return Deed(action.name, given[0])
    lines = re.findall(
        r"""^\t*\[(\w+)\] (\w+) ('(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*")""", step.tree, re.MULTILINE
    )
    ((role, name),) = [(role, name) for each, role, name in lines if each == bid]
    alike = [each for each, *rest in lines if rest == [role, name]]
    rank = alike.index(bid) - len(alike) * any(role == "dialog" for _, role, _ in lines)
    return Deed(action.name, None if action.name == "click" else given[0], role, literal_eval(name), rank)


class Model:
    def __init__(self, oracle):
        """It follows each episode of the oracle's run, and knows them by their goals, which must differ."""
        steps = {oracle.grading(job).goal: oracle.steps(job)[:-1] for job in oracle.manifest.jobs}
        self._to_do = {goal: deque(map(deed_of, each)) for goal, each in steps.items()}
        self._looks = dict.fromkeys(steps, 0)

    async def __call__(self, scope, receive, send):
        messages = (await Request(scope, receive).json())["messages"]
        texts = [_text_of(message) for message in messages]
        (goal,) = [goal for goal in self._to_do if any(goal in text for text in texts)]
        choice = {
            "index": 0,
            "message": {"role": "assistant", **self.reply(goal, texts)},
            "finish_reason": "stop",
        }
        usage = {"prompt_tokens": 100, "completion_tokens": 7, "total_tokens": 107}
        usage["prompt_tokens_details"] = {"cached_tokens": 60}
        await JSONResponse({"choices": [choice], "usage": usage})(scope, receive, send)

    def take(self, goal, page):
        """The next deed and its element. None if the page does not show it, and the model must look again."""
        deed = self._to_do[goal][0]
        found = self.find(deed, page) if deed.role else [None]
        if not -len(found) <= deed.rank < len(found):
            self._looks[goal] += 1
            assert self._looks[goal] < MOST_LOOKS, f"{deed} is not in\n{page}"
            return None
        self._looks[goal] = 0
        return self._to_do[goal].popleft(), found[deed.rank]


class ForPlaywright(Model):
    def find(self, deed, page):
        lines = re.findall(r"""^ *- '?(\w+) ("(?:[^"\\]|\\.)*").*?\[ref=(\w+)\]""", page, re.MULTILINE)
        return [
            ref
            for role, name, ref in lines
            if (role, _bare(json.loads(name))) == (deed.role, _bare(deed.name))
        ]

    def reply(self, goal, texts):
        if not self._to_do[goal]:
            return {"content": "That is all."}
        name, arguments = self._call(goal, texts)
        call = {
            "id": "call",
            "type": "function",
            "function": {"name": name, "arguments": json.dumps(arguments)},
        }
        return {"tool_calls": [call]}

    def _call(self, goal, texts):
        if len(texts) == 1:
            return "browser_navigate", {"url": re.search(r"http://\S+", texts[0])[0]}
        match self.take(goal, texts[-1]):
            case None:
                return "browser_snapshot", {}
            case Deed("click"), ref:
                return "browser_click", {"target": ref}
            case Deed("fill", text), ref:
                return "browser_type", {"target": ref, "text": text}
            case Deed("select_option", text), ref:
                return "browser_select_option", {"target": ref, "values": [text]}
            case Deed("send_msg_to_user", text), _:
                return "send_msg_to_user", {"text": text}


class ForBrowserUse(Model):
    def find(self, deed, page):
        """A control follows its label or begins it. Any other element is followed by its text."""
        page = page.partition("<browser_state>")[2]
        elements = re.finditer(r"([^\n]*)\n(?=(\t*)\S*\[(\d+)\]<(\w+) (.*)/>((?:\n\2\t.*)*)\n(.*))", page)
        found = []
        for before, _, index, tag, attributes, inside, after in (each.groups() for each in elements):
            label = re.search(r"aria-label=(.*?)(?: [\w-]+=| $)", attributes)
            text = re.sub(r"\S*\[\d+\]<.*/>", "", inside)
            beside = after if "<label" in before else before
            name = label[1] if label else beside if tag in ("input", "select", "textarea") else text
            if tag in _TAGS[deed.role] and _bare(name)[:60] == _bare(deed.name)[:60]:
                found.append(int(index))
        return found

    def reply(self, goal, texts):
        match self.take(goal, "\n".join(texts[1:])):  # hints may follow the page
            case None:
                action = {"scroll": {"down": self._looks[goal] < MOST_LOOKS / 2, "pages": 1}}
            case Deed("click"), index:
                action = {"click": {"index": index}}
            case Deed("fill", text), index:
                action = {"input": {"index": index, "text": text}}
            case Deed("select_option", text), index:
                action = {"select_dropdown": {"index": index, "text": text}}
            case Deed("send_msg_to_user", text), _:
                action = {"send_msg_to_user": {"text": text}}
        thoughts = dict.fromkeys(("evaluation_previous_goal", "memory", "next_goal"), "")
        return {"content": json.dumps({**thoughts, "action": [action]})}


_TAGS = {
    "link": ("a",),
    "option": ("div",),
    **dict.fromkeys(("button", "tab"), ("button",)),
    **dict.fromkeys(
        ("textbox", "searchbox", "combobox", "checkbox", "radio"), ("input", "select", "textarea")
    ),
}


def _text_of(message):
    content = message.get("content") or ""
    return content if isinstance(content, str) else "".join(part.get("text", "") for part in content)


def _bare(name):
    return re.sub(r"\W", "", name)
