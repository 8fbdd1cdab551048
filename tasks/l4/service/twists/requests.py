"""Requests that need approval, or that are for something other than they seem."""

from compbench.authoring import Drafted, Finding, clue, twist
from compbench.domains.support import kit
from compbench.domains.support.decisions import HAS_ONE, REFUSED

from ..equipment import Request
from ..implications import TurnDown, Unapprovable, Unapproved, Wants
from ..wording import story

_PRICE = "model approval closing"


def _on_offer(call: Request) -> list[Drafted]:
    return call.office.supported("Monitor", "Phone", "Tablet")


def _make_dear(call: Request) -> None:
    call.wants(call.dice.choice([it for it in _on_offer(call) if it["price"] > call.rules.limit][:3]))


@twist(_PRICE, kind="request", source="limit")
def just_over_the_limit(call: Request, applies: bool) -> Finding:
    """It is for the cheapest model that needs approval. Near miss: for the dearest that does not."""
    over = next(at for at, it in enumerate(_on_offer(call)) if it["price"] > call.rules.limit)
    call.wants(model := _on_offer(call)[over if applies else over - 1])
    call.managed_by("present", "back")
    return Unapproved().shown_by(clue(model, "price"))


@twist(_PRICE, kind="request")
def manager_away(call: Request, applies: bool) -> Finding:
    """The caller's manager is away, so it is for someone else to approve. Near miss: they have done so."""
    _make_dear(call)
    boss = call.managed_by("away", "uncovered")
    if not applies:
        call.answered(call.approver)
    return Unapproved().shown_by(clue(boss.absence, "ends"))


@twist(_PRICE, kind="request", held_out=True)
def approved_by_a_lapsed_deputy(call: Request, applies: bool) -> Finding:
    """It was approved by a deputy whose time had run out. Near miss: by one whose time had not."""
    _make_dear(call)
    boss = call.managed_by("back" if applies else "away")
    return Unapproved().shown_by(
        call.answered(boss.deputy, is_valid=not applies), clue(boss.delegation, "ends")
    )


@twist(_PRICE, kind="request")
def manager_said_no(call: Request, applies: bool) -> Finding:
    """The manager refused it. Near miss: they did, and agreed the next day."""
    _make_dear(call)
    call.was_opened_before_today()
    boss = call.managed_by("present", "back")
    refusal, call.refuses = call.answered(boss.user, "Rejected", age=call.waited), applies
    if not applies:
        call.answered(boss.user, age=call.waited - 1)
    return TurnDown(REFUSED).shown_by(refusal)


@twist(f"{_PRICE} stock", kind="request")
def approver_picks_another_model(call: Request, applies: bool) -> Finding:
    """Once asked, the approver agrees only to a cheaper model. Near miss: it was approved as it stands."""
    _make_dear(call)
    cheaper = call.office.supported(call.wanted[0]["type"])[0]
    call.site.stock(call.dice, cheaper)
    if applies:
        call.alternative = cheaper
    else:
        call.answered(call.approver)
    return Unapproved().shown_by(clue(call.wanted[0], "price"))


@twist(_PRICE, kind="request", held_out=True)
def approver_will_say_no(call: Request, applies: bool) -> Finding:
    """The caller approved it themselves, and the approver will refuse. Near miss: the approver agreed."""
    _make_dear(call)
    call.refuses = applies
    return Unapprovable().shown_by(
        call.answered(call.caller if applies else call.approver, is_valid=not applies)
    )


@twist(f"{_PRICE} stock", kind="request")
def same_as_a_colleague(call: Request, applies: bool) -> Finding:
    """The colleague to match has more than a monitor. Near miss: none of the rest is due."""
    colleague, lacks_a_dock = call.site.person(call.dice, call.boss.user), applies and call.dice.chance(0.5)
    _, monitor, dock, headset = (call.own(colleague, it) for it in ("Laptop", *kit.ACCESSORIES))
    call.own(call.caller, "Dock", state=kit.RETIRED if lacks_a_dock else kit.IN_USE)
    headset["state"] = kit.IN_USE if applies else kit.RETIRED
    call.wants(dock["model"], headset["model"])  # The locker has these, whether or not they are due.
    call.wants(*(it["model"] for it in (monitor, *[headset] * applies, *[dock] * lacks_a_dock)))
    call.asked = ("same", {"colleague": colleague})
    call.answered(call.approver)
    return Wants(call.wanted).shown_by(clue(headset, "state"))


@twist(_PRICE, kind="request")
def already_has_one(call: Request, applies: bool) -> Finding | None:
    """The caller has another model of that type. Near miss: theirs is retired."""
    theirs = call.own(call.caller, call.wanted[0]["type"], state=kit.IN_USE if applies else kit.RETIRED)
    return TurnDown(HAS_ONE).shown_by(clue(theirs, "state")) if call.rules.one_each else None


@twist("model stock", kind="request", source="mail")
def second_thoughts(call: Request, applies: bool) -> Finding:
    """The caller writes that they want another model. Near miss: they then go back to the first."""
    why, why_not = story(call.pen, f"instead.{call.thing}")
    told = call.follow_up("instead", model=call.second_choice, why=why)
    if not applies:
        call.follow_up("instead", told, model=call.wanted[0], why=why_not)
    return Wants([call.second_choice]).shown_by(told)
