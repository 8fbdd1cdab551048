"""Rows 9, 10 and 16 in the browser, where the oracle plays."""

import ast
import re
from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from functools import lru_cache
from typing import Any

from compbench.agents.steps import Observation
from compbench.audit.case import Case
from compbench.audit.rows import Probe
from compbench.audit.witness import READING, texts
from compbench.env.browser.protocol import BrowserError
from compbench.env.environment import Environment
from compbench.runs.format import Job, Settings, Trace
from compbench.runs.play import play
from compbench.work.registry import part
from compbench.work.task import STEP_LIMITS

_TYPING = ("fill", "select_option", "send_msg_to_user", "keyboard_type", "goto")
_PLUMBING = ("nodeId", "childIds", "parentId", "browsergym_id", "role")


def solves(case: Case) -> Iterator[Probe]:
    result, most = _played(case).result, STEP_LIMITS[case.instance.task.level] * 2 // 3
    cause = (result.error or result.status).strip().rpartition("\n")[2]
    yield f"the oracle should pass ({cause})", bool(result.success)
    yield f"the oracle should take at most {most} steps, not {result.steps}", result.steps <= most


def types_what_it_saw(case: Case) -> Iterator[Probe]:
    """Numbers and dates may be worked out, but words and codes can only be read."""
    seen = case.instance.goal.casefold()
    for step in _played(case).steps:
        seen += (step.tree or "").casefold()
        if typed := _typed(step.action):
            words = re.findall(r"\w*[^\W\d]\w*", typed.casefold())
            yield f"{typed!r} should be seen before it is typed", all(word in seen for word in words)


def follows_the_page(case: Case) -> Iterator[Probe]:
    """One value of the request and one of the records is altered wherever it is served, and then hidden."""
    typed = [_typed(action) for action in _played(case).result.actions]
    read = [text for step in case.steps for text in step.shown]
    given = texts([[step.arguments, step.values] for step in case.steps if step.verb not in READING])
    told = [text for text in given if text in case.request]
    for values in (told, [text for text in read if text not in case.request]):
        # The longest is the least likely to be a word of the menus too, or to be worked out from others.
        if value := max((text for text in values if text in typed and len(text) > 3), key=len, default=None):
            for what, instead in (("altered", f"{value[:-1]}§"), ("hidden", "")):
                held = value not in _typed_when(case, value, instead)
                yield f"with {value!r} {what}, the oracle should not type it", held


def replays(case: Case) -> Iterator[Probe]:
    task, seed = case.instance.task.id, case.instance.seed
    alone, neighbour = _played(case), _play(task, seed ^ 1)
    yield "after another episode it should play the same", _play(task, seed).steps == alone.steps
    with ThreadPoolExecutor(2) as threads:
        together = [trace.steps for trace in threads.map(_play, [task, task], [seed, seed ^ 1])]
    yield "beside another episode it should play the same", together == [alone.steps, neighbour.steps]


@lru_cache(maxsize=1)
def _played(case: Case) -> Trace:
    return _play(case.instance.task.id, case.instance.seed)


def _play(task: str, seed: int) -> Trace:
    return play("oracle", Settings(observe="text"), Job(task=task, seed=seed))


def _typed(action: str | None) -> str:
    match ast.parse(action or "0", mode="eval").body:
        case ast.Call(func=ast.Name(id=name), args=[*_, ast.Constant(value=str(text))]) if name in _TYPING:
            return text.removeprefix("ANSWER: ")
    return ""


def _typed_when(case: Case, value: str, instead: str) -> Iterable[str]:
    typed = []

    def altered(shown: Any) -> Any:
        match shown:
            case str():
                return shown.replace(value, instead)
            case list():
                return [altered(each) for each in shown]
            case dict():
                return {key: each if key in _PLUMBING else altered(each) for key, each in shown.items()}
        return shown

    def step(action: str) -> Observation:
        typed.append(_typed(action))
        observation: Observation = altered(env.step(action)[0])
        return observation

    with closing(Environment(case.instance.task.id, observe="text")) as env:
        first = altered(env.reset(seed=case.instance.seed)[0])
        try:
            part("oracle")(case.instance.assignment, first, step)
        except BrowserError:
            raise
        except Exception:  # noqa: BLE001  # an oracle that is stuck has rightly failed
            pass
    return typed
