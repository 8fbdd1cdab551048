"""Broken devices that do not simply go for repair, or that take others with them."""

from datetime import timedelta

from compbench.authoring import TODAY, Clue, Finding, clue, in_full, twist
from compbench.domains.support import kit

from ..breakage import Broken
from ..implications import OnHold, OnRecord, Repairable, Unsafe

_NO_REPLACEMENT = "model stock"
"""It would make moot all that is about the replacement."""


def _fill_the_batch(call: Broken) -> None:
    """More that are in use, and some that look as if they should go with the rest."""
    call.unit(call.bystander())
    call.unit(None, state=kit.RETIRED)
    if call.dice.chance(0.6):
        custodian = call.site.person(call.dice, call.boss.user)
        call.unit(custodian)
        call.legal_hold(custodian, is_active := call.dice.chance(0.7))
        call.given += [OnHold(custodian)] * is_active


def _failing_batch(call: Broken, repaired: int) -> list[Clue]:
    """So many others have been repaired, the first of them twice."""
    others = [call.unit(call.bystander()) for _ in range(repaired)]
    call.repaired(call.units[1], kit.CANCELLED)
    _fill_the_batch(call)
    return [call.repaired(unit) for unit in (*others, *others[:1])]


@twist("fate", kind="broken")
def warranty_just_over(call: Broken, applies: bool) -> Finding:
    """The warranty ran out a few days ago. Near miss: it runs out today, or in a few days."""
    days = -call.dice.randint(4, 12) if applies else call.dice.randint(0, 8)
    return Repairable(False).shown_by(call.warranty_ends(TODAY + timedelta(days)))


@twist(f"fate {_NO_REPLACEMENT}", kind="worn")
def extended_cover(call: Broken, applies: bool) -> Finding:
    """The purchase agreement covers it beyond its warranty. Near miss: that cover has ended too."""
    last = TODAY + timedelta(call.dice.randint(5, 200) if applies else -call.dice.randint(5, 35))
    return Repairable(True).shown_by(call.clause("Repairs", "extended", day=in_full(last)))


@twist("fate", kind="broken", held_out=True)
def cover_cut_short(call: Broken, applies: bool) -> Finding:
    """The purchase agreement ended its cover before the register says. Near miss: that day is to come."""
    last = TODAY + timedelta(call.dice.randint(0, 30) * (-1 if applies else 1) - 5 * applies)
    return Repairable(False).shown_by(call.clause("Repairs", "shortened", day=in_full(last)))


@twist("fate", kind="broken", source="mail")
def it_was_dropped(call: Broken, applies: bool) -> Finding:
    """The caller owns up to an accident, which is not covered. Near miss: the agreement covers accidents."""
    terms = call.clause("Accidents", "no_accidents" if applies else "accidents")
    return Repairable(False).shown_by(call.follow_up("accident"), terms)


@twist("fate", kind="broken", source="limit", held_out=True)
def repaired_too_often(call: Broken, applies: bool) -> Finding | None:
    """It has had as many repairs as policy allows. Near miss: one of those was cancelled."""
    last = call.repaired(call.device, kit.DONE if applies else kit.CANCELLED)
    for _ in range((call.rules.repairs or 3) - 1):
        call.repaired(call.device)
    return Repairable(False).shown_by(last) if call.rules.repairs else None


@twist("fate", kind="broken", held_out=True)
def leased_device(call: Broken, applies: bool) -> Finding:
    """It is leased, so it goes back. Near miss: it was, until the company bought it."""
    before, now = (kit.OWNED, kit.LEASED) if applies else (kit.LEASED, kit.OWNED)
    call.device["ownership"] = now
    call.was(call.device, "ownership", before, call.office.assets, call.dice.randint(20, 90))
    return OnRecord().shown_by(clue(call.device, "ownership"))


@twist("fate", kind="broken")
def caller_on_legal_hold(call: Broken, applies: bool) -> Finding:
    """The caller is under a legal hold, so it is preserved. Near miss: the hold has been released."""
    return OnHold(call.caller).shown_by(call.legal_hold(call.caller, applies))


@twist("fate model", kind="broken")
def tag_of_an_old_device(call: Broken, applies: bool) -> Finding:
    """The logged device is now someone else's, and the caller's is worn. Near miss: the other way about."""
    logged = call.device
    if applies:
        call.buy(logged["model"], worn=True)
    passed_on = logged if applies else call.units[1]
    passed_on["user"] = call.bystander()
    call.was(passed_on, "user", str(call.caller), call.office.assets, call.dice.randint(5, 40))
    return Repairable(False).shown_by(clue(call.device, "warranty_end"))


@twist("fate batch", kind="broken", source="limit")
def one_repair_too_many(call: Broken, applies: bool) -> Finding | None:
    """Its repair condemns the batch, so all the others go too. Near miss: the batch is still one short."""
    earlier = _failing_batch(call, (call.rules.batch or 4) - (1 if applies else 2))
    return OnRecord().shown_by(*earlier) if call.rules.batch else None


@twist("fate batch closing", kind="broken", companions=1)
def two_repairs_condemn_a_batch(call: Broken, applies: bool) -> Finding | None:
    """The second of two calls' repairs condemns their batch. Near miss: the two leave it one short."""
    call.companions.append(other := Broken(call.site, call.dice, worn=False, like=call))
    finding = OnRecord().shown_by(*_failing_batch(call, (call.rules.batch or 4) - (2 if applies else 3)))
    other.given += [it for it in call.given if isinstance(it, OnHold)]
    if applies and call.rules.batch:
        other.findings["two_repairs_condemn_a_batch"] = finding
    return finding if call.rules.batch else None


@twist("fate batch", kind="broken", source="mail", held_out=True)
def safety_notice(call: Broken, applies: bool) -> Finding:
    """The vendor wants back a run of serial numbers from its batch. Near miss: the notice was withdrawn."""
    _fill_the_batch(call)
    in_order = sorted(call.units[1:], key=lambda unit: unit["serial"])
    run = next(it for it in (in_order[1:], in_order[:-1]) if any(unit is call.units[1] for unit in it))
    firm = call.batch["vendor"].split()[0].lower()
    vendor, serials = f"{call.say(f'contacts.{firm}')} <safety@{firm}.example>", [it["serial"] for it in run]
    notice = call.reply(
        None, "notice", vendor, 2, low=serials[0], high=serials[-1], model=call.batch["model"]
    )
    if not applies:
        call.reply(notice, "notice_withdrawn", vendor)
    return Unsafe(run).shown_by(notice)


@twist("begun batch", kind="broken")
def colleague_gave_up_on_it(call: Broken, applies: bool) -> Finding:
    """A colleague booked a wipe and a replacement, though it is covered. Near miss: both were cancelled."""
    jobs = (kit.WIPE, call.device), (kit.SHIPMENT, call.wanted[0])
    return OnRecord().shown_by(call.begun(*jobs, state=kit.BOOKED if applies else kit.CANCELLED))


@twist(f"{_NO_REPLACEMENT} begun", kind="worn")
def replacement_already_sent(call: Broken, applies: bool) -> Finding:
    """A colleague has shipped the replacement. Near miss: that shipment was cancelled."""
    state = kit.BOOKED if applies else kit.CANCELLED
    return OnRecord().shown_by(call.begun((kit.SHIPMENT, call.wanted[0]), state=state))


@twist("model", kind="worn", held_out=True)
def model_out_of_support(call: Broken, applies: bool) -> Finding:
    """Its model is out of support, so the successor is shipped. Near miss: it is only no longer sold."""
    status, models = kit.UNSUPPORTED if applies else "End of sale", call.office.models
    mobile = [it for it in models.values() if it["type"] in ("Laptop", "Phone", "Tablet")]
    others = [it for it in mobile if it["status"] == status and it["successor"] != call.wanted[0]["id"]]
    call.batch["model"] = old = call.dice.choice(others)
    for unit in call.units:
        unit.update(model=old, type=old["type"])
    for model in (models[old["successor"]], old)[:: -1 if applies else 1]:
        call.wants(model)  # The locker has both, and the last is the one to ship.
    return OnRecord().shown_by(clue(old, "status"))
