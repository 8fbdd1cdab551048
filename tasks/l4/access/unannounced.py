"""Changes that come with no mail. Each is to a case still to do, or to a record that it makes one look at."""

from dataclasses import replace

from compbench.authoring import TODAY, Clue, Drafted, Event, Finding, Happening, ago, clue
from compbench.domains.access.actions import CONFLICT, UNAVAILABLE
from compbench.domains.access.tables import (
    BY_THE_OWNER,
    FOUND,
    JOINER,
    LEAVER,
    MOVER,
    RETIRED,
    SENSITIVE,
    STANDARD,
)

from . import claims as c
from .change import Change
from .days import ahead
from .dossier import Dossier
from .events import is_clear, is_grantable
from .request import Request


def note_on(pen: Happening, file: Dossier, meaning: str, author: Drafted) -> None:
    """No mail tells of it. The case's own page does, with a notice of the change."""
    pen.scribe.change(file.record, author, reason="See the work notes")
    pen.note(file.record, meaning, author, pen.scribe.world.store.now, file.facts())


def _amended(pen: Happening, file: Request) -> Finding:
    pen.scribe.change(file.record, file.person.manager, until=(day := ahead(pen.dice, 7, 13)))
    return c.Adjusts().shown_by(Clue(file.record, str(day)))


def _rescinded(pen: Happening, file: Request) -> Finding:
    scribe, manager = pen.scribe, file.person.manager
    *_, row = scribe.world.store.having("approval", subject=str(file.record), approver=manager["id"])
    approval = scribe.existing("approval", row["id"])
    comment = pen.voice.say("comment.Rejected", **file.facts())
    scribe.change(approval, manager, state="Rejected", answered=TODAY, comment=comment)
    note_on(pen, file, "rescinded", manager)
    return c.Answer(manager["id"], refused=True).shown_by(Clue(approval, "Rejected"))


def _form_replaced(pen: Happening, file: Change) -> Finding:
    group = pen.dice.choice(file.office.spare_groups)
    file.attach(replace(file.form, groups=[*file.form.groups, group]), pen, TODAY)
    note_on(pen, file, "new_form", file.office.partner)
    return c.Added(group).shown_by(Clue(file.record, str(group)))


def _new_manager(pen: Happening, file: Request) -> Finding:
    person, managers = file.person, file.office.managers[file.person.department["name"]]
    manager = pen.dice.choice([it for it in managers if it is not person.manager])
    pen.scribe.change(person.user, file.office.partner, manager=manager)
    return c.Asks().shown_by(Clue(person.user, str(manager)))


def _reclassified(pen: Happening, file: Request) -> Finding:
    pen.scribe.change(file.group, file.owner, tier=SENSITIVE)
    return c.Reclassified().shown_by(Clue(file.group, SENSITIVE))


def _retired(pen: Happening, file: Request) -> Finding:
    pen.scribe.change(file.group, file.owner, state=RETIRED)
    pen.note(file.group, "retired", file.owner, pen.scribe.world.store.now, file.facts())
    return c.Decline(UNAVAILABLE).shown_by(Clue(file.group, RETIRED))


def _enrol(pen: Happening, user: Drafted, group: Drafted, source: str = FOUND) -> Clue:
    """By default it was made in the application itself, and has only now come to light."""
    given = {"group": group, "application": group["application"], "expiry": user["contract_end"]}
    created = ago(5) if source == FOUND else TODAY
    return clue(pen.scribe.add("membership", person=user, created=created, source=source, **given), "group")


def _licence_taken(pen: Happening, file: Request) -> Finding:
    application = file.application.record
    _enrol(pen, pen.dice.choice(file.application.strangers(1)), file.least, BY_THE_OWNER)
    in_use = pen.scribe.world.get("application", application["id"])["in_use"] + 1
    pen.scribe.change(application, application["owner"], in_use=in_use)
    return c.Ends().shown_by(Clue(application, str(in_use)))


def _rival_restored(pen: Happening, file: Request) -> Finding:
    assert file.former_rival
    shown = _enrol(pen, file.person.user, file.former_rival)
    return c.DeclineWhileIn(file.former_rival, CONFLICT).shown_by(shown)


def _leaver_enrolled(pen: Happening, file: Change) -> Finding:
    return c.Adjusts().shown_by(_enrol(pen, file.person.user, pen.dice.choice(file.office.spare_groups)))


UNANNOUNCED = (
    Event("request_shortened", _amended, lambda it: is_grantable(it, "approval")),
    Event("approval_rescinded", _rescinded, lambda it: is_grantable(it, "approval")),
    Event("form_replaced", _form_replaced, lambda it: it.type in (JOINER, MOVER) and is_clear(it)),
    Event("manager_changed", _new_manager, lambda it: is_grantable(it, "approval exchange withdrawal")),
    Event(
        "reclassified_meanwhile",
        _reclassified,
        lambda it: is_grantable(it, "approval") and it.tier == STANDARD,
    ),
    Event("retired_meanwhile", _retired, lambda it: is_grantable(it, "condition")),
    Event(
        "last_licence_taken", _licence_taken, lambda it: is_grantable(it, "licence held") and it.spare == 1
    ),
    Event("rival_restored", _rival_restored, lambda it: is_grantable(it) and bool(it.former_rival)),
    Event("leaver_given_a_group", _leaver_enrolled, lambda it: it.type == LEAVER and is_clear(it)),
)
