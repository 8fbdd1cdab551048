"""The checks `oracle` and `oracle-knowledge`, and the rest of what needs the oracle in a browser."""

import ast
import re
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from functools import lru_cache
from typing import Any

from compbench.agents.prompt import MAX_NOTE
from compbench.agents.steps import Observation
from compbench.audit.instance_under_test import Case, Probe
from compbench.env.environment import Environment
from compbench.runs.format import Job, Settings, Trace
from compbench.runs.play import play
from compbench.task.move import Move
from compbench.task.solved_instance import READING, texts
from compbench.task.task import STEP_LIMITS
from compbench.train.export.browser_rows import words_in
from compbench.world.installed import part

_TYPING = ("fill", "select_option", "send_msg_to_user", "keyboard_type", "goto")
# A capital that begins no sentence, or letters with digits.
_NAME = re.compile(r"(?<=[^.\n] )[A-Z]\w+|(?<=\")[A-Z]\w+|\b[A-Z]+\d\w*")
_PLUMBING = ("nodeId", "childIds", "parentId", "browsergym_id", "role")


def solves(case: Case) -> Iterator[Probe]:
    result, most = _played(case).result, STEP_LIMITS[case.instance.task.level] * 2 // 3
    yield f"the oracle should pass ({result.cause})", bool(result.success)
    yield f"the oracle should take at most {most} steps, not {result.steps}", result.steps <= most


def types_what_it_saw(case: Case) -> Iterator[Probe]:
    """Numbers and dates may be worked out, but words and codes can only be read."""
    seen = case.instance.goal.casefold()
    for step in _played(case).steps:
        seen += (step.tree or "").casefold()
        if typed := _typed(step.action):
            words = re.findall(r"\w*[^\W\d]\w*", typed.casefold())
            yield f"{typed!r} should be seen before it is typed", all(word in seen for word in words)


def says_what_it_saw(case: Case) -> Iterator[Probe]:
    """A name or code in its reasons and notes has been read, unless it is a label of the application's."""
    company = case.instance.world.company
    actions, tables = company.declared.actions.values(), company.declared.tables
    fields = [company.field(name, field) for name, table in tables.items() for field in table.fields]
    fields += [field for action in actions for field in action.fields(company).values()]
    labels = " ".join([*(field.label for field in fields), *(action.phrase for action in actions)])
    seen = f"{case.instance.goal} {labels} Yes No".casefold()  # the last two are a checkbox's states
    for step in _played(case).steps:
        seen += (step.tree or "").casefold()
        for name in _NAME.findall(f"{step.reasoning}\n{step.notes}"):
            yield f"{name!r} should be seen before it is spoken of", name.casefold() in seen


def notes_what_it_needs(case: Case) -> Iterator[Probe]:
    """A model that learns from a step has only the goal, the notes and the page."""
    known = _tokens(case.instance.goal)
    for step in _played(case).steps:
        if typed := _typed(step.action):
            held = _tokens(typed) <= known | _tokens(step.tree or "")
            yield f"{typed!r} should be in the goal, the notes or the page when it is typed", held
        known |= _tokens(step.notes[:MAX_NOTE])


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
                held = not any(
                    value == _typed(move.action) or value in move.reasoning + move.notes
                    for move in _moves_when(case, value, instead)
                )
                yield f"with {value!r} {what}, the oracle should not type it or speak of it", held


def replays(case: Case) -> Iterator[Probe]:
    task, seed = case.instance.task.id, case.instance.seed
    other = seed ^ 1 if case.instance.task.only_seed is None else seed
    alone, neighbour = _played(case), _play(task, other)
    yield "after another episode it should play the same", _play(task, seed).steps == alone.steps
    with ThreadPoolExecutor(2) as threads:
        together = [trace.steps for trace in threads.map(_play, [task, task], [seed, other])]
    yield "beside another episode it should play the same", together == [alone.steps, neighbour.steps]


@lru_cache(maxsize=1)
def _played(case: Case) -> Trace:
    return _play(case.instance.task.id, case.instance.seed)


def _play(task: str, seed: int) -> Trace:
    return play("oracle", Settings(observe="text"), Job(task=task, seed=seed))


def _tokens(text: str) -> set[str]:
    return words_in(text.casefold())


def _typed(action: str | None) -> str:
    match ast.parse(action or "0", mode="eval").body:
        case ast.Call(func=ast.Name(id=name), args=[*_, ast.Constant(value=str(text))]) if name in _TYPING:
            return text.removeprefix("ANSWER: ")
    return ""


def _moves_when(case: Case, value: str, instead: str) -> list[Move]:
    """An altered value can stop the oracle in any way. An error before one, or in a step, is a crash."""
    moves, misled, stepping = [], False, False

    def altered(shown: Any) -> Any:
        nonlocal misled
        match shown:
            case str() if value in shown:
                misled = True
                return shown.replace(value, instead)
            case list():
                return [altered(each) for each in shown]
            case dict():
                return {key: each if key in _PLUMBING else altered(each) for key, each in shown.items()}
        return shown

    def step(move: Move) -> Observation:
        nonlocal stepping
        moves.append(move)
        stepping = True
        observation: Observation = altered(env.step(move.action)[0])
        stepping = False
        return observation

    with closing(Environment(case.instance.task.id, observe="text")) as env:
        first = altered(env.reset(seed=case.instance.seed)[0])
        try:
            part("oracle")(case.instance.assignment, first, step)
        except Exception:
            if stepping or not misled:
                raise
    return moves
