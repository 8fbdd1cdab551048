"""Lockers that run low, and calls that draw on the same one."""

from compbench.authoring import Drafted, Finding, clue, twist

from ..breakage import Broken
from ..equipment import Leaver, Moving, Request
from ..implications import OnRecord


def _leave(call: Moving, on_hand: int) -> Drafted:
    """More is on order, so nobody need reorder."""
    line = call.site.stock(call.dice, call.wanted[0])
    line.update(on_hand=on_hand, on_order=line["target"] - on_hand)
    return line


@twist("stock", kind="worn")
def no_spare_in_the_locker(call: Broken, applies: bool) -> Finding:
    """The locker has no replacement on hand. Near miss: it has one last one."""
    return OnRecord().shown_by(clue(_leave(call, 0 if applies else 1), "model"))


@twist("stock", kind="request")
def down_to_the_reorder_level(call: Request, applies: bool) -> Finding:
    """Its shipment brings the line to its reorder level. Near miss: it does, and more is on order."""
    line = call.site.stock(call.dice, call.wanted[0])
    line.update(on_hand=line["reorder_level"] + 1, on_order=0 if applies else call.dice.randint(2, 6))
    return OnRecord().shown_by(clue(line, "reorder_level"))


@twist("stock model closing", kind="request", companions=1)
def last_one_for_two(call: Request, applies: bool) -> Finding:
    """Two callers want the locker's last unit, and the second must wait. Near miss: it has two."""
    call.companions.append(other := Request(call.site, call.dice))
    other.wants(*call.wanted)
    finding = OnRecord().shown_by(clue(_leave(call, 1 if applies else 2), "model"))
    if applies:
        other.findings["last_one_for_two"] = finding
    return finding


@twist("stock model closing", kind="request", companions=1)
def leaver_has_the_only_one(call: Request, applies: bool) -> Finding:
    """The locker is empty until a leaver's unit is collected. Near miss: it has one already."""
    call.companions.append(leaver := Leaver(call.site, call.dice))
    leaver.kit[1].update(model=call.wanted[0], type=call.wanted[0]["type"])
    return OnRecord().shown_by(clue(_leave(call, 0 if applies else 1), "model"))
