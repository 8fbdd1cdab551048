"""The moves that a model's reply makes, in the browser and with tools."""

import re
from dataclasses import replace

from compbench.agents.model import without_thought
from compbench.agents.prompt import NO_ACTION
from compbench.agents.response_bodies import Function, Reply
from compbench.agents.server_errors import Defect
from compbench.agents.steps import storable
from compbench.env.tools.calls import spell_call, split_call
from compbench.grading.ending import read_ending
from compbench.task.move import Move

_MAX_CAUSE = 200
_QUOTED = r"""'(?:[^'\\\n]|\\.)*'|"(?:[^"\\\n]|\\.)*\""""
_OPENING_FENCE = r"```[ \t]*[\w+-]*[ \t]*\r?\n"
_CALL_BEGINS = rf"\s*+(?:{_OPENING_FENCE}|`*)\s*+(?:#[^\n]*+\s*+)*+\w+ *\("
# Tags that prose only mentions hold no call, and those in a call's quoted text are text.
_PIECE = re.compile(
    r"<think>(?P<thought>(?:(?!<think>).)*?)</think>"
    r"|<notes>(?P<notes>(?:(?!<notes>).)*?)</notes>"
    r"|(?P<lasting><lasting>(?:(?!<lasting>).)*?</lasting>)"
    rf"|<action>(?P<call>{_CALL_BEGINS}(?:{_QUOTED}|(?!</?action>).)*+)</action>"
    r"|</?think>",
    re.DOTALL,
)


def move_in(reply: Reply) -> Move:
    move = read_move(storable(reply.text), whole=not reply.defect)
    return move if move.action else replace(move, action=_no_action(reply))


def read_move(reply: str, whole: bool = True) -> Move:
    """With no call in action tags, what is left of a `whole` reply is the action, for the page to judge."""
    # Some servers' templates open the reasoning themselves, so only its end is in the reply.
    end = max((piece.end() for piece in _PIECE.finditer(reply) if piece[0] == "</think>"), default=0)
    pieces = list(_PIECE.finditer(reply, end))
    opened = next((piece.start() for piece in pieces if piece[0] == "<think>"), len(reply))
    tagged = [piece for piece in pieces if piece["call"]]
    # A whole reply may have forgotten to close its reasoning. One that was cut off was still weighing.
    calls = [piece for piece in tagged if piece.start() < opened] or tagged * whole
    thoughts = [re.sub("</?think>", "", reply[:end]), *(piece["thought"] or "" for piece in pieces)]
    reasoning = "\n".join(filter(None, map(str.strip, thoughts)))
    notes = _notes(reply[end:]) or _notes(reasoning)
    if calls:
        # Beside one that begins a line or follows a tag, a call in mid-sentence is only mentioned.
        calls = [call for call in calls if reply[: call.start()].rstrip(" \t")[-1:] in "\n>"] or calls
        action = "\n".join(dict.fromkeys(_unfenced(piece["call"]) for piece in calls))
        return Move(action, reasoning or _PIECE.sub("", reply[end : calls[0].start()]).strip(), notes)
    if not whole:
        return Move("", reply.strip(), notes)
    rest = _PIECE.sub("", reply[end:opened])
    marked = re.findall("(?s)<action>(.*?)</action>", rest) or re.findall(f"(?s){_OPENING_FENCE}.*?```", rest)
    return Move("\n".join(map(_unfenced, marked or [rest])), reasoning or reply[opened:].strip(), notes)


def moves_in(reply: Reply) -> list[Move]:
    """Each call is a step. Text with no call is a message, which may end the episode as in the browser."""
    text, calls = storable(reply.text).strip(), reply.calls
    if calls and not (reply.defect and _is_unfinished(calls[-1])):
        actions = [_spelt(call) for call in calls]
    elif reply.defect or not (said := without_thought(text)):
        actions = [*map(_spelt, calls[:-1]), _no_action(reply)]
    elif (ending := read_ending(said)) and not ending.may_mean_one_step:
        return [Move(spell_call("finish", {"outcome": ending.kind, "text": ending.text}))]
    else:
        return [Move(spell_call("message_requester", {"text": said}))]
    return [Move(actions[0], text), *map(Move, actions[1:])]


def _notes(text: str) -> str:
    written = (piece["notes"] or piece["lasting"] for piece in _PIECE.finditer(text))
    return " ".join(each.strip() for each in written if each)


def _unfenced(action: str) -> str:
    return re.sub(rf"^{_OPENING_FENCE}|^`+|`+$", "", action.strip()).strip()


def _spelt(call: Function) -> str:
    return storable(spell_call(call.name, call.arguments))


def _is_unfinished(call: Function) -> bool:
    return not call.arguments.strip() or split_call(_spelt(call))[1] is None


def _no_action(reply: Reply) -> str:
    """A comment, which costs a step in either mode, and by which the stored run says what went wrong."""
    cause = " ".join(storable(reply.cause).split())[:_MAX_CAUSE]
    return f"{NO_ACTION}{(reply.defect or Defect.EMPTY).value} {cause}".strip()
