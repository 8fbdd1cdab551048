"""Lessons as the rows that each trainer reads."""

from collections.abc import Sequence
from typing import Any, Literal

from compbench.export.lessons import Lesson

Format = Literal["trl", "sharegpt"]
Row = dict[str, Any]


def trl_step(lessons: Sequence[Lesson]) -> Row:
    *prompt, completion = _messages(lessons)
    return {"prompt": prompt, "completion": [completion]}


def trl_episode(lessons: Sequence[Lesson]) -> Row:
    return {"messages": _messages(lessons)}


def sharegpt(lessons: Sequence[Lesson]) -> Row:
    turns = [
        {"from": speaker, "value": text}
        for lesson in lessons
        for speaker, text in (
            ("human", lesson.request + "<image>" * bool(lesson.picture)),
            ("gpt", lesson.reply),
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
