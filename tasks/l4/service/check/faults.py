"""The check of a fault."""

from compbench.authoring import Decision, decision
from compbench.domains.support.calls import CRITICAL, OPEN
from compbench.domains.support.decisions import CLEARED, PLANNED, WORKAROUND

from .. import implications as i
from ..fault import Fault
from .known import Known


def decide(call: Fault, known: Known) -> list[Decision]:
    found = _undiverted(call, known)
    if diversion := known.standing(i.Diversion).get(found.arguments.get("group", "")):
        return [decision("assign_to_group", group=diversion.to)]
    return [found]


def is_diverted(call: Fault, known: Known) -> bool:
    """Whether it is with the group that it was for, and that group's calls now go elsewhere."""
    group = known.ledger.row("group", known.row["group"])["name"]
    return group in known.standing(i.Diversion) and _undiverted(call, known).arguments.get("group") == group


def _undiverted(call: Fault, known: Known) -> Decision:
    for repeat in known.of(i.Repeat):
        return decision("mark_as_repeat", original=repeat.original)
    if known.of(i.WhichComputer) and not known.of(i.Named):
        return decision("ask_caller")
    if outages := [*known.of(i.Outage), *(it.outage for it in known.of(i.Named) if it.outage)]:
        return _in_an_outage(outages, known)
    if known.of(i.KnownError):
        return decision("resolve", resolution=WORKAROUND)
    groups = [*(it.group for it in known.of(i.Route)), *(it.group for it in known.of(i.Precedent))]
    return decision("assign_to_group", group=[*groups, call.service["group"]][0])


def _in_an_outage(outages: list[i.Outage], known: Known) -> Decision:
    for outage in reversed(outages):
        item = outage.item
        if not known.ledger.rows("alert", item=item["id"], severity=CRITICAL, cleared=None):
            continue
        if outage.is_planned:
            return decision("resolve", resolution=PLANNED)
        if problems := known.ledger.rows("trouble", item=item["id"], state=OPEN):
            return decision("link_to_problem", problem=problems[0]["number"])
        if outage.is_small:
            return decision("assign_to_group", group=item["group"])
        return decision("raise_problem", item=item)
    return decision("resolve", resolution=CLEARED)
