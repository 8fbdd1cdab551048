"""The agent that is a language model. In the browser its notes and earlier actions are its memory."""

from typing import Any, NoReturn

from browsergym.utils.obs import flatten_axtree_to_str
from PIL import Image

from compbench.agents.conversation import Exchange, conversation, fitted
from compbench.agents.model import Model, ModelRefusal, Reply, Usage, ask, picture_part, without_thought
from compbench.agents.prompt import BudgetTooSmall, Form, Turn, prompt, read_move
from compbench.agents.steps import Act, Observation, reply_in, storable
from compbench.env.pictures import png
from compbench.env.tools.calls import DECLARATIONS, spell_call
from compbench.work.ending import read_ending
from compbench.work.move import Move


def play(model: Model, observation: Observation, step: Act) -> NoReturn:
    history, form = list[Turn](), Form(model.prompt_tokens, model.compact)
    while True:
        tree = flatten_axtree_to_str(observation["axtree_object"]) if "axtree_object" in observation else None
        picture = png(Image.fromarray(observation["screenshot"])) if "screenshot" in observation else None
        try:
            instructions, request = prompt(observation["goal"], history, tree, bool(picture), form)
        except BudgetTooSmall as error:
            raise ModelRefusal(f"{error} Raise --prompt-tokens.") from None
        messages = [
            {"role": "system", "content": instructions},
            {"role": "user", "content": _with_picture(request, picture) if picture else request},
        ]
        reply, heard = ask(model, messages, proven=bool(history)), len(observation["chat_messages"])
        move = read_move(storable(reply.text))
        observation = step(move, reply.usage)
        response = observation["last_action_error"] or reply_in(observation, after=heard)
        history.append(Turn.of(move, tree, response))


def play_with_tools(model: Model, observation: Observation, step: Act) -> NoReturn:
    goal, history = observation["goal"], list[Exchange]()
    while True:
        try:
            messages = conversation(goal, fitted(goal, history, model.prompt_tokens))
        except BudgetTooSmall as error:
            raise ModelRefusal(f"{error} Raise --prompt-tokens.") from None
        reply = ask(model, messages, proven=bool(history), tools=DECLARATIONS)
        usage = reply.usage
        for move in moves_in(reply):
            history.append(Exchange(move, step(move, usage)["result"]))
            usage = Usage(prompt_tokens=0, completion_tokens=0, seconds=0)


def moves_in(reply: Reply) -> list[Move]:
    """Each call is a step. Text with no call is a message, which may end the episode as in the browser."""
    text = storable(reply.text).strip()
    if reply.calls:
        first, *others = (storable(spell_call(call.name, call.arguments)) for call in reply.calls)
        return [Move(first, text), *map(Move, others)]
    if ending := read_ending(text := without_thought(text)):
        return [Move(spell_call("finish", {"outcome": ending.kind, "text": ending.text}))]
    return [Move(spell_call("message_requester", {"text": text}))]


def _with_picture(request: str, picture: bytes) -> list[dict[str, Any]]:
    return [{"type": "text", "text": request}, picture_part(picture)]
