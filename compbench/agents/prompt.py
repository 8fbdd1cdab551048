"""The prompt for one step, and the reply that is expected to it."""

from collections.abc import Sequence
from dataclasses import dataclass

from compbench.env.actions import ACTION_SET

Messages = list[dict[str, str]]

_INSTRUCTIONS = """\
You work in a company's web application. Each turn you see the goal, what you have done so far and the \
page's accessibility tree, in which [42] is the bid of an element. Reply with one action between <action> \
and </action>. You may reason first, between <think> and </think>.

# Actions
""" + "\n".join(action.signature for action in ACTION_SET.action_set.values())


@dataclass(frozen=True)
class Turn:
    """An earlier action, and the error or reply that it drew."""

    action: str
    response: str


def prompt(goal: str, history: Sequence[Turn], tree: str) -> Messages:
    done = [
        f"{number}. {turn.action}{turn.response and ' -> '}{turn.response}"
        for number, turn in enumerate(history, 1)
    ]
    sections = {"Goal": goal, "Actions so far": "\n".join(done) or "None.", "Page": tree}
    request = "\n\n".join(f"# {heading}\n{text}" for heading, text in sections.items())
    return [{"role": "system", "content": _INSTRUCTIONS}, {"role": "user", "content": request}]


def completion(action: str, reasoning: str) -> Messages:
    thought = f"<think>{reasoning}</think>\n" if reasoning else ""
    return [{"role": "assistant", "content": f"{thought}<action>{action}</action>"}]
