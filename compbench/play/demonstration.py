"""The oracle's attempt as a series of captioned pictures, which need no more than a headless browser."""

import sys
from collections.abc import Callable, Mapping
from contextlib import closing
from dataclasses import dataclass
from typing import Any

from fastapi import FastAPI, HTTPException, Response
from PIL import Image, ImageDraw

from compbench.agents.steps import Observation
from compbench.env.actions import Action, parse
from compbench.env.environment import Environment
from compbench.env.pictures import png
from compbench.errors import UsageError
from compbench.grading.ending import read_ending
from compbench.grading.explanation import explain
from compbench.grading.verdict import Verdict
from compbench.play.pages import page
from compbench.task.instance import Instance
from compbench.task.move import Move
from compbench.task.registry import get_task
from compbench.world.installed import part

MAX_CASES = 16
OUTLINE = (232, 17, 127)
_NOUNS = {role: role for role in ("button", "checkbox", "link", "tab")}
_NOUNS |= {"menuitem": "menu item", "option": "suggestion", "radio": "option"}


@dataclass(frozen=True)
class Slide:
    """The page just before an action."""

    caption: str
    picture: bytes


@dataclass(frozen=True)
class Demonstration:
    instance: Instance
    slides: tuple[Slide, ...]
    verdict: Verdict


def demonstrate(task: str, seed: int, on_slide: Callable[[int, Slide], None]) -> Demonstration:
    if (wanted := get_task(task)).role and int(wanted.variant) > MAX_CASES:
        raise UsageError(
            f"{task} has too many steps for a slideshow, which takes shifts of up to {MAX_CASES} cases. "
            "Store the oracle's work with `compbench run --agent oracle`, and open it with `compbench view`."
        )
    slides: list[Slide] = []
    # The steps that only bring a target into view are not the oracle's, so no limit applies.
    with closing(Environment(task, max_steps=sys.maxsize)) as env:
        seen, _ = env.reset(seed=seed)
        assert env.episode

        def step(move: Move) -> Observation:
            nonlocal seen
            parsed = parse(move.action)
            words = caption(parsed, seen["axtree_object"])
            if bid := parsed.arguments.get("bid"):
                seen = env.step(f"hover({bid!r})")[0]
            slides.append(Slide(words, _picture(seen, bid)))
            on_slide(len(slides), slides[-1])
            seen = env.step(move.action)[0]
            return seen

        part("oracle")(env.episode.instance.assignment, seen, step)
        return Demonstration(env.episode.instance, tuple(slides), env.episode.end(None).verdict)


def slideshow(demonstration: Demonstration) -> FastAPI:
    site, instance, slides = FastAPI(openapi_url=None), demonstration.instance, demonstration.slides

    @site.get("/")
    async def show() -> Response:
        explanation = explain(demonstration.verdict, instance.world.company)
        cases = demonstration.verdict.cases
        return page("slideshow", instance=instance, slides=slides, explanation=explanation, cases=cases)

    @site.get("/{number}.png")
    async def picture(number: int) -> Response:
        if not 1 <= number <= len(slides):
            raise HTTPException(404, "There is no such step.")
        return Response(slides[number - 1].picture, media_type="image/png")

    return site


def _picture(observation: Observation, bid: str | None) -> bytes:
    image = Image.fromarray(observation["screenshot"])
    if box := observation["extra_element_properties"].get(bid, {}).get("bbox"):
        left, top, width, height = box
        around = (left - 5, top - 5, left + width + 4, top + height + 4)
        ImageDraw.Draw(image).rounded_rectangle(around, radius=7, outline=OUTLINE, width=3)
    return png(image)


def caption(action: Action, tree: Mapping[str, Any]) -> str:
    match action.name, action.arguments:
        case "click", {"bid": bid}:
            return f"Click {_element(bid, tree)}"
        case "fill", {"bid": bid, "value": value}:
            return f"Type “{value}” into {_element(bid, tree)}" if value else f"Clear {_element(bid, tree)}"
        case "select_option", {"bid": bid, "options": str(option)}:
            return f"Choose “{option}” for {_element(bid, tree)}"
        case "report_infeasible", {"reason": reason}:
            return f"Report that the work cannot be done: “{reason}”"
        case "send_msg_to_user", {"text": text}:
            if not (ending := read_ending(text)):
                return f"Say “{text}”"
            return f"Answer “{ending.text}”" if ending.kind == "answer" else "Say that the work is done"
        case name, arguments:
            target = f" on {_element(arguments['bid'], tree)}" if "bid" in arguments else ""
            return name.replace("_", " ").capitalize() + target


def _element(bid: str, tree: Mapping[str, Any]) -> str:
    node = next(node for node in tree["nodes"] if node.get("browsergym_id") == bid)
    name, noun = node.get("name", {}).get("value", "").strip(), _NOUNS.get(node["role"]["value"])
    if not name:
        return f"the outlined {noun or 'element'}"
    return f"the “{name}” {noun}" if noun else f"“{name}”"
