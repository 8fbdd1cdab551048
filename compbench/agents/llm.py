"""A language model as the agent, in the browser or with tools, and as the requester."""

from collections.abc import Iterable, Sequence
from typing import Any, NoReturn

from browsergym.utils.obs import flatten_axtree_to_str
from PIL import Image

from compbench.agents.client import Blocked, answer, ask, refuse_a_second_rejection
from compbench.agents.conversation import Exchange, conversation, exchange, fitted
from compbench.agents.long_conversation import LongConversation, without_argument
from compbench.agents.long_prompt import LongPrompt
from compbench.agents.model import Model, ModelRefusal, picture_part
from compbench.agents.parsing import move_in, moves_in
from compbench.agents.prompt import BudgetTooSmall, Form, ShortPrompt, Turn
from compbench.agents.response_bodies import Reply
from compbench.agents.screen import Screen
from compbench.agents.steps import Act, Observation, reply_in, storable
from compbench.env.pictures import png
from compbench.env.requester import Talk, by_cues
from compbench.task.instance import Assignment
from compbench.task.move import Move
from compbench.task.task import Mode

_REQUESTER = """\
You are an office worker. You sent the request below, and the agent who handles it now writes to you.
Answer only what you are asked, in a sentence or two. Give one of your facts when the agent asks for it, and \
never otherwise. Copy it exactly, with every line. If you are asked anything else, say that you do not know. \
Do not do the work, and do not say whether it is right.

# Your request
{request}

# Your facts
{facts}"""


def play(model: Model, mode: Mode, long: bool, _: Assignment, observation: Observation, step: Act) -> None:
    try:
        if mode == "browser":
            _play_in_browser(model, long, observation, step)
        (_play_long_with_tools if long else play_with_tools)(model, observation, step)
    except BudgetTooSmall as error:
        raise ModelRefusal(f"{error} Raise --prompt-tokens.") from None


def _play_in_browser(model: Model, long: bool, observation: Observation, step: Act) -> NoReturn:
    """Each step is a new conversation, so notes and earlier actions are all its memory."""
    has_tree, has_picture, reply = "axtree_object" in observation, "screenshot" in observation, None
    goal, screen = observation["goal"], Screen.of(model)
    form = Form(model.prompt_tokens, model.compact, screen)
    memory = LongPrompt(goal, has_tree, has_picture, form) if long else ShortPrompt(goal, has_picture, form)
    while True:
        tree = flatten_axtree_to_str(observation["axtree_object"]) if has_tree else None
        picture = screen.picture(png(Image.fromarray(observation["screenshot"]))) if has_picture else None
        instructions, request = memory.prompt(tree)
        content = [{"type": "text", "text": request}, picture_part(picture)] if picture else request
        messages = [{"role": "system", "content": instructions}, {"role": "user", "content": content}]
        reply = _ask_after(reply, model, messages)
        move, heard = screen.to_pixels(move_in(reply)), len(observation["chat_messages"])
        observation = step(move, reply.usage)
        response = observation["last_action_error"] or reply_in(observation, after=heard)
        memory.add(Turn.of(move, tree, response))


def play_with_tools(model: Model, observation: Observation, step: Act) -> NoReturn:
    goal, tools, history, reply = observation["goal"], list(observation["tools"]), list[Exchange](), None
    while True:
        messages = conversation(goal, fitted(goal, tools, history, model.prompt_tokens))
        reply = _ask_after(reply, model, messages, tools)
        history += _make_calls(reply, moves_in(reply), step)


def _play_long_with_tools(model: Model, observation: Observation, step: Act) -> NoReturn:
    memory, reply = LongConversation(observation["goal"], observation["tools"], model.prompt_tokens), None
    while True:
        reply = _ask_after(reply, model, conversation(*memory.shown()), memory.tools)
        memory.add(_make_calls(reply, map(without_argument, moves_in(reply)), step))


def _make_calls(reply: Reply, moves: Iterable[Move], step: Act) -> list[Exchange]:
    made = []
    for place, move in enumerate(moves):
        result = step(move, None if place else reply.usage)["result"]
        made.append(exchange(move, result, reply.message, place))
    return made


def _ask_after(last: Reply | None, model: Model, messages: Sequence[Any], tools: Sequence[Any] = ()) -> Reply:
    reply = ask(model, messages, proven=last is not None, tools=tools)
    refuse_a_second_rejection(model, last, reply)
    return reply


def reply_as_requester(model: Model, talk: Talk) -> str | None:
    """The model is told the request and its missing facts, and nothing else."""
    facts = "\n\n".join(f"The {secret.topic}:\n{secret.fact.text}" for secret in talk.secrets)
    messages = [{"role": "system", "content": _REQUESTER.format(request=talk.request, facts=facts)}]
    for turn, text in enumerate(talk.messages):
        messages.append({"role": "assistant" if turn % 2 else "user", "content": text})
    try:
        return storable(answer(model, messages, proven=len(talk.messages) > 1))
    except Blocked:  # what the agent wrote must not keep its episode out of the score
        return by_cues(talk)
