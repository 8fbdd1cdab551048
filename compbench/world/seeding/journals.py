"""Work notes and attachments on other records."""

from collections.abc import Iterator, Mapping
from datetime import datetime, time

from compbench.world.clock import TODAY
from compbench.world.dice import Dice

from .drafts import HISTORY, Draft, age, later
from .staff import Staff
from .wording import phrase, words

_NOTES = {
    "incident": 150,
    "problem": 60,
    "change": 40,
    "ticket": 15,
    "hardware": 15,
    "expense": 10,
    "request": 10,
}
_ATTACHMENTS = {"incident": 20, "problem": 10, "change": 10}


def notes(dice: Dice, staff: Staff, drafts: Mapping[str, list[Draft]]) -> list[Draft]:
    written = [
        {
            "table": table,
            "record": record,
            "author": (table != "hardware" and record.get("assigned_to")) or dice.choice(staff.agents),
            "written": _soon_after(dice, record),
            "text": phrase(dice, words("journals")["notes"][table]),
        }
        for table, count in _NOTES.items()
        # Nothing is written today, where it could be later than the clock.
        for record in dice.choices(
            [draft for draft in drafts[table] if HISTORY <= draft["created"] < TODAY], k=count
        )
    ]
    return sorted(written, key=lambda note: note["written"])


def _soon_after(dice: Dice, record: Draft) -> datetime:
    day = later(dice, record["created"], 0, min(6, age(record["created"]) - 1))
    return datetime.combine(day, time(dice.randint(8, 17), dice.randrange(60)))


def attachments(dice: Dice, drafts: Mapping[str, list[Draft]]) -> Iterator[Draft]:
    for table, count in _ATTACHMENTS.items():
        for record in dice.sample(drafts[table], count):
            name, template = dice.choice(list(words("journals")["files"][table].items()))
            content = phrase(dice, [template.strip()], day=record["created"], summary=record["summary"])
            yield {"table": table, "record": record, "name": name, "content": content}
