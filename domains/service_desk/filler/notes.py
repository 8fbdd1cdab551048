"""Work notes and attachments on other records."""

from collections.abc import Iterator
from datetime import datetime, time

from compbench.authoring import TODAY, Dice, Draft, Filler
from compbench.domains.office.filler.draws import HISTORY, age, later
from compbench.domains.office.filler.staff import Staff
from compbench.domains.office.filler.wording import phrase

from .wording import words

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


def notes(dice: Dice, staff: Staff, filler: Filler) -> list[Draft]:
    made: list[Draft] = []
    for table, count in _NOTES.items():
        # Nothing is written today, where it could be later than the clock.
        for record in dice.choices([it for it in filler[table] if HISTORY <= it["created"] < TODAY], k=count):
            author = (table != "hardware" and record.get("assigned_to")) or dice.choice(staff.agents)
            day = later(dice, record["created"], 0, min(6, age(record["created"]) - 1))
            moment = datetime.combine(day, time(dice.randint(8, 17), dice.randrange(60)))
            text = phrase(dice, words("notes")["notes"][table])
            made.append({"table": table, "record": record, "author": author, "written": moment, "text": text})
    return sorted(made, key=lambda note: note["written"])


def attachments(dice: Dice, filler: Filler) -> Iterator[Draft]:
    for table, count in _ATTACHMENTS.items():
        for record in dice.sample(filler[table], count):
            name, template = dice.choice(list(words("notes")["files"][table].items()))
            content = phrase(dice, [template.strip()], day=record["created"], summary=record["summary"])
            yield {"table": table, "record": record, "name": name, "content": content}
