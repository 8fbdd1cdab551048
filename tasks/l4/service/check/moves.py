"""The check of a call that moves equipment."""

from collections.abc import Iterator, Sequence

from compbench.authoring import Decision, Drafted, Stored, decision
from compbench.domains.support import kit
from compbench.domains.support.decisions import BOOKED_WORK
from compbench.domains.support.work_orders import TAKING_AWAY

from .. import implications as i
from ..breakage import Broken
from ..equipment import Leaver, Moving, Request
from .known import Known


def decide(call: Moving, known: Known) -> list[Decision]:
    work = _Work(call, known)
    if isinstance(call, Request) and not work.has_booked(kit.SHIPMENT) and _needs_approval(call, known):
        return [decision("ask_approver", approver=call.approver)]
    waits = [decision("await_stock", model=model) for model in work.lacking]
    return list(work.parts()) or waits or [decision("resolve", resolution=BOOKED_WORK)]


def must_wait(call: Moving, known: Known) -> bool:
    return known.row["model"] in (model["id"] for model in _Work(call, known).lacking)


def recalls(known: Known) -> list[Decision]:
    due = {}
    for recall in known.of(i.Recall):
        jobs = known.ledger.rows("job", call=known.row, model=recall.model["id"])
        ours = [it for it in jobs if it["booked_by"] == known.row["assigned_to"]]
        is_covered = any(it["type"] == kit.SHIPMENT and it["id"] <= recall.last_job for it in ours)
        if is_covered and all(it["type"] != kit.RECALL for it in ours):
            due[recall.model["id"]] = decision("recall_shipment", model=recall.model)
    return list(due.values())


def _asked_for(call: Moving, known: Known) -> Sequence[Drafted]:
    agreed = [[it.only] for it in known.of(i.Approved) if it.only]
    return [call.wanted, *(it.models for it in known.of(i.Wants)), *agreed][-1]


def _needs_approval(call: Request, known: Known) -> bool:
    limit = [call.rules.limit, *(it.cents for it in known.of(i.Limit))][-1]
    is_watched = call.office.department(call.caller) in known.standing(i.Scrutiny)
    is_dear = sum(model["price"] for model in _asked_for(call, known)) > limit
    return (is_watched or is_dear) and not known.of(i.Approved)


class _Work:
    def __init__(self, call: Moving, known: Known) -> None:
        self._call, self._known = call, known
        self._jobs = [it for it in known.ledger.rows("job", call=known.row) if it["state"] != kit.CANCELLED]
        self._own = [it for it in self._jobs if it["booked_by"] == call.office.clerk["id"]]
        self._fates: list[tuple[str, Drafted]] = []
        self._models: Sequence[Drafted] = ()
        if isinstance(call, Leaver):
            devices = [call.kit, *(it.devices for it in known.of(i.Kit))][-1]
            self._fates = [(self._fate(device, call.leaver), device) for device in devices]
        elif isinstance(call, Broken):
            self._break_down(call)
        else:
            self._models = _asked_for(call, known)
        unsent = [it for it in self._models if not _has(self._jobs, kit.SHIPMENT, model=it)]
        self.lacking = [it for it in unsent if self._is_stopped(it) or not self._line(it)["on_hand"]]
        self._to_ship = [it for it in unsent if not any(it is other for other in self.lacking)]

    def has_booked(self, type: str) -> bool:
        return any(it["type"] == type for it in self._own)

    def parts(self) -> Iterator[Decision]:
        for type, device in self._fates:
            if not _has(self._jobs, type, device=device):
                yield decision(TAKING_AWAY[type], device=device)
        yield from (decision("ship", model=model) for model in self._to_ship)
        for model in self._models:
            line, is_going = self._line(model), any(model is it for it in self._to_ship)
            is_ours, left = is_going or _has(self._own, kit.SHIPMENT, model=model), line["on_hand"] - is_going
            if is_ours and left <= line["reorder_level"] and not line["on_order"]:
                yield decision("reorder", model=model, quantity=line["target"] - left)
        for job in (it for it in self._jobs if it not in self._own):
            is_due = any(_has([job], type, device=device) for type, device in self._fates)
            if not (is_due or any(_has([job], kit.SHIPMENT, model=model) for model in self._models)):
                yield decision("cancel_work_order", work_order=job["number"])

    def _break_down(self, call: Broken) -> None:
        known = self._known
        repairs = known.ledger.rows("job", batch=call.batch["id"], type=kit.REPAIR)
        repairs = [it for it in repairs if it["state"] != kit.CANCELLED]
        away = {it["device"] for it in repairs if it["state"] == kit.BOOKED}
        first = [call.device]
        if call.device["id"] not in away:
            fate = self._fate(call.device, call.caller, known.of(i.Repairable)[-1].is_so)
            self._fates = [(fate, call.device)]
            if fate != kit.REPAIR:
                self._models, first = call.wanted, []
        if not (first or self.has_booked(kit.REPAIR)):
            return
        others = [it for it in call.units if it is not call.device and it["id"] not in away]
        free = [it for it in others if it["user"] and not self._is_held(it["user"])]
        unsafe = [
            it for it in free if any(it is unit for each in known.of(i.Unsafe) for unit in each.devices)
        ]
        going = free if self._condemns(call, repairs, [*first, *unsafe]) else unsafe
        self._fates += [(kit.REPAIR, unit) for unit in going]

    def _condemns(self, call: Broken, repairs: list[Stored], going: list[Drafted]) -> bool:
        """Whether the repair that brings the batch to its limit is on this call, or is about to be."""
        calls: dict[int, int | None] = {}
        for repair in repairs:
            calls.setdefault(repair["device"], repair["call"])
        for unit in going:
            calls.setdefault(unit["id"], call.record["id"])
        limit = call.rules.batch
        return limit is not None and list(calls.values())[limit - 1 : limit] == [call.record["id"]]

    def _fate(self, device: Drafted, user: Drafted, is_repairable: bool = False) -> str:
        for job in (it for it in self._own if it["device"] == device["id"]):
            return str(job["type"])
        holds_data = device["type"] not in kit.ACCESSORIES
        if holds_data and self._is_held(user):
            return kit.PRESERVE
        if device["ownership"] == kit.LEASED:
            return kit.RETURN
        return kit.REPAIR if is_repairable else kit.WIPE if holds_data else kit.COLLECT

    def _is_held(self, user: Drafted) -> bool:
        is_named = any(it.person is user for it in self._known.of(i.OnHold))
        return is_named or self._call.office.department(user) in self._known.standing(i.BlanketHold)

    def _is_stopped(self, model: Drafted) -> bool:
        department, is_stopped = self._call.office.department(self._call.caller), False
        for stop in (it for it in self._known.of(i.Stop) if it.subject == str(model)):
            is_stopped = (is_stopped and stop.but_for != department) if stop.but_for else stop.holds
        return is_stopped

    def _line(self, model: Drafted) -> Stored:
        return self._known.ledger.row("stock", self._call.site.lines[str(model)]["id"])


def _has(jobs: Sequence[Stored], type: str, **subject: Drafted) -> bool:
    ((field, record),) = subject.items()
    return any(it["type"] == type and it[field] == record["id"] for it in jobs)
