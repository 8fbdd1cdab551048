"""What approvers say when they are asked. They answer a needless question too."""

from compbench.authoring import TODAY, Decision, Finding, Happening, implied, in_full
from compbench.domains.access.tables import TO_DO
from compbench.domains.workplace.answering import open_request, record_answer, return_unanswered

from .claims import Answer, Covered
from .request import Request


def is_question(decision: Decision) -> bool:
    return decision.action == "seek_approval"


def answer(pen: Happening, file: Request, question: Decision) -> Finding | None:
    scribe, store = pen.scribe, pen.scribe.world.store
    asked = scribe.existing("user", open_request(pen, file)["approver"])
    scribe.change(file.record, asked, state=TO_DO, sent_to=None)
    absences = store.having("absence", user=asked["id"])
    if not asked["active"] or any(it["starts"] <= TODAY.isoformat() <= it["ends"] for it in absences):
        return_unanswered(pen, file, asked)
        return None
    away, holder = file.away, asked["id"]
    if away and away.whereabouts == "away" and away.deputy["id"] == holder:
        holder = away.user["id"]
    manager = scribe.world.get("user", file.person.user["id"])["manager"]
    if Covered(manager, holder) in implied(pen.general, Covered):
        holder = manager
    meaning, until = file.reaction if holder == file.person.manager["id"] else ("approved", None)
    record_answer(pen, file, asked, refuses=meaning == "refused")
    told = file.news(pen, meaning, asked, day=until and in_full(until), other=file.least)
    if asked["id"] == file.person.user["id"]:
        return None
    return Answer(holder, meaning == "refused", until, meaning == "lesser").shown_by(told)
