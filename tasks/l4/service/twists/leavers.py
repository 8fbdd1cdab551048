"""Leavers whose kit is not what the register suggests, or who are not to be touched at all."""

from compbench.authoring import Clue, Finding, clue, twist
from compbench.domains.support import kit
from compbench.domains.support.decisions import STAYING, UNAUTHORISED

from ..equipment import Leaver
from ..implications import Kit, OnHold, OnRecord, TurnDown


@twist("person laptop accessory list closing", kind="leaver")
def namesake(call: Leaver, applies: bool) -> Finding:
    """The call was logged against someone else of the same name. Near miss: the right one was picked."""
    name, boss = (call.leaver["first_name"], call.leaver["last_name"]), call.dice.choice(call.office.managers)
    other = call.site.person(call.dice, boss.user, name)
    theirs = call.equip(other)
    if applies:
        call.site.place(call.leaver, boss.user, call.dice)
        call.site.place(other, call.caller, call.dice)
        call.leaver = other
    return Kit(theirs).shown_by(Clue(call.record, call.leaver["user_id"]))


@twist("laptop", kind="leaver")
def leaver_on_legal_hold(call: Leaver, applies: bool) -> Finding:
    """The leaver is under a legal hold. Near miss: the hold has been released."""
    return OnHold(call.leaver).shown_by(call.legal_hold(call.leaver, applies))


@twist("accessory", kind="leaver")
def leased_among_the_kit(call: Leaver, applies: bool) -> Finding:
    """One accessory is leased. Near miss: the leased one is retired."""
    leased = call.kit[1] if applies else call.own(call.leaver, "Monitor", state=kit.RETIRED)
    leased["ownership"] = kit.LEASED
    return OnRecord().shown_by(clue(leased, "ownership"))


@twist("person list accessory", kind="leaver", source="mail")
def team_keeps_one(call: Leaver, applies: bool) -> Finding:
    """The manager writes that one device stays with the team. Near miss: they then think again."""
    kept = call.dice.choice(call.kit[1:])
    told = call.follow_up("stays", tag=kept, thing=kept["type"].lower())
    if not applies:
        call.follow_up("goes", told, tag=kept, thing=kept["type"].lower())
    return Kit([it for it in call.kit if it is not kept]).shown_by(told)


@twist("person list", kind="leaver", source="mail", held_out=True)
def borrowed_device(call: Leaver, applies: bool) -> Finding:
    """The manager writes that the leaver had one more, from the pool. Near miss: that was a mistake."""
    borrowed = call.own(None, call.dice.choice(kit.ACCESSORIES))
    told = call.follow_up("also_has", tag=borrowed, thing=borrowed["type"].lower())
    if not applies:
        call.follow_up("not_theirs", told, tag=borrowed, thing=borrowed["type"].lower())
    return Kit([*call.kit, borrowed]).shown_by(told)


@twist("person closing begun", kind="leaver", source="mail")
def not_leaving_after_all(call: Leaver, applies: bool) -> Finding:
    """Human Resources write that the person is staying. Near miss: only a friend of theirs says so."""
    sender = call.office.personnel if applies else call.bystander()
    return TurnDown(STAYING).shown_by(call.follow_up("staying", by=sender))


@twist("person closing begun", kind="leaver", held_out=True)
def reported_by_a_teammate(call: Leaver, applies: bool) -> Finding:
    """The caller is not the leaver's manager. Near miss: nor are they, but they are in Human Resources."""
    call.leaver["manager"] = call.boss.user
    call.site.place(call.caller, call.boss.user if applies else call.office.personnel, call.dice)
    return TurnDown(UNAUTHORISED).shown_by(clue(call.leaver, "manager"))


@twist("begun laptop", kind="leaver")
def colleague_booked_the_wrong_laptop(call: Leaver, applies: bool) -> Finding:
    """A colleague began, and booked a wipe of someone else's laptop. Near miss: of the leaver's own."""
    others = call.site.device(call.dice, call.kit[0]["model"], call.bystander())
    return OnRecord().shown_by(call.begun((kit.WIPE, others if applies else call.kit[0])))
