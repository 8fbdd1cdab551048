"""Lessons as the rows that each trainer reads."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal

from compbench.train.export.lessons import Lesson
from compbench.train.export.trainers import without_placeholders

Format = Literal["trl", "sharegpt"]
Per = Literal["step", "episode"]
Row = dict[str, Any]


@dataclass(frozen=True)
class Sizes:
    """In bytes of text."""

    steps: Sequence[tuple[int, int]]
    """Each target's prompt and reply."""
    row: int
    pictures: int = 0


def sizes(lessons: Sequence[Lesson]) -> Sizes:
    system = len(lessons[0].instructions.encode())
    steps = [(len(lesson.request.encode()), len(lesson.reply.encode())) for lesson in lessons]
    return Sizes(
        [(system + request, reply) for request, reply in steps],
        row=system + sum(map(sum, steps)),
        pictures=sum(bool(lesson.picture) for lesson in lessons),
    )


def of(lessons: Sequence[Lesson], format: Format, per: Per) -> Row:
    shape = _sharegpt if format == "sharegpt" else _trl_step if per == "step" else _trl_episode
    pictures = [lesson.picture for lesson in lessons if lesson.picture]
    return shape(lessons) | ({"images": pictures} if pictures else {})


def _trl_step(lessons: Sequence[Lesson]) -> Row:
    *prompt, completion = _messages(lessons)
    return {"prompt": prompt, "completion": [completion]}


def _trl_episode(lessons: Sequence[Lesson]) -> Row:
    return {"messages": _messages(lessons)}


def _sharegpt(lessons: Sequence[Lesson]) -> Row:
    turns = [
        {"from": speaker, "value": text}
        for lesson in lessons
        for speaker, text in (
            ("human", without_placeholders(lesson.request) + "<image>" * bool(lesson.picture)),
            ("gpt", without_placeholders(lesson.reply)),
        )
    ]
    return {"system": lessons[0].instructions, "conversations": turns}


def _messages(lessons: Sequence[Lesson]) -> list[Row]:
    """A column has one type, so with pictures every message is a list of parts."""
    said = [("system", lessons[0].instructions)]
    for lesson in lessons:
        said += [("user", lesson.request), ("assistant", lesson.reply)]
    if not lessons[0].picture:
        return [{"role": role, "content": text} for role, text in said]
    return [
        {"role": role, "content": [{"type": "text", "text": text}, *[{"type": "image"}] * (role == "user")]}
        for role, text in said
    ]
