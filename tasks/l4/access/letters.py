"""What makes a message more than its point: the writer's reason, and their signature."""

from collections.abc import Callable, Mapping
from typing import Any

from compbench.authoring import Clue, Drafted, Pen

from .wording import WORDS


def with_reason(told: Clue, pen: Pen, meaning: str, sender: Drafted | str, facts: Mapping[str, Any]) -> Clue:
    """The fact `topic` says which reasons suit it, if not those of its meaning. Some meanings need none.

    A forgery has the signature of whoever it is `posing_as`."""
    topic = f"reason.{facts.get('topic', meaning)}"
    reason = pen.voice.template(topic) if topic in WORDS.wordings else ""
    return fill_out(told, facts.get("posing_as", sender), after=lambda: reason.format_map(facts))


def fill_out(told: Clue, sender: Drafted | str, before: str = "", after: Callable[[], str] = str) -> Clue:
    """Put a paragraph on either side of the point. A colleague's mail program adds their name and title."""
    body, point = told.record["body"], told.text
    assert callable(point)
    footer = f"\n\n{sender} | {sender['title']}" if isinstance(sender, Drafted) else ""
    told.record["body"] = lambda: (
        body().replace(point(), "\n\n".join(filter(None, (before, point(), after())))) + footer
    )
    return told
