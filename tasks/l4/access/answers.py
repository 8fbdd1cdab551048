"""What approvers say when they are asked. They answer a needless question too."""

from compbench.authoring import TODAY, Decision, Finding, Happening, in_full
from compbench.domains.access.tables import TO_DO

from .claims import Answer
from .request import Request


def is_question(decision: Decision) -> bool:
    return decision.action == "seek_approval"


def answer(pen: Happening, file: Request, question: Decision) -> Finding | None:
    scribe, store = pen.scribe, pen.scribe.world.store
    (row,) = store.having("approval", subject=str(file.record), state="Requested")
    approval, asked = scribe.existing("approval", row["id"]), scribe.existing("user", row["approver"])
    scribe.change(file.record, asked, state=TO_DO, sent_to=None)
    absences = store.having("absence", user=asked["id"])
    if not asked["active"] or any(it["starts"] <= TODAY.isoformat() <= it["ends"] for it in absences):
        scribe.change(approval, asked, state="Recalled")
        pen.news(file, "out_of_office", asked)
        return None
    away, holder = file.away, asked["id"]
    if away and away.whereabouts == "away" and away.deputy["id"] == holder:
        holder = away.user["id"]
    meaning, until = file.reaction if holder == file.person.manager["id"] else ("approved", None)
    scribe.change(approval, asked, state="Rejected" if meaning == "refused" else "Approved", answered=TODAY)
    told = pen.news(file, meaning, asked, day=until and in_full(until), other=file.least)
    if asked["id"] == file.person.user["id"]:
        return None
    return Answer(holder, meaning == "refused", until, meaning == "lesser").shown_by(told)
