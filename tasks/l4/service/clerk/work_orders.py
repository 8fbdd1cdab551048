"""From what a call needs to the work orders that are still to book or to cancel."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property

from compbench.authoring import Decision, Record, decision
from compbench.domains.support import kit
from compbench.domains.support.decisions import BOOKED_WORK
from compbench.domains.support.work_orders import TAKING_AWAY

from .docket import Docket

DEVICE = ("type", "model", "state", "user", "ownership")
"""What a list of devices shows."""


@dataclass
class Needs:
    """What policy calls for, whether or not it has been booked."""

    fates: dict[str, str] = field(default_factory=dict)
    """By asset tag, the type of work order."""
    models: list[str] = field(default_factory=list)
    """To ship."""
    instead: list[Decision] = field(default_factory=list)
    """Any of these comes before the work."""


class WorkOrders:
    def __init__(self, it: Docket) -> None:
        self._it, self._desk = it, it.desk
        jobs = it.desk.related(it.call, "job", "type", "device", "model", "state", "booked_by")
        self.jobs = [job for job in jobs if job["state"] != kit.CANCELLED]
        self.own = [job for job in self.jobs if job["booked_by"] == it.desk.clerk]

    def is_held(self, person: str) -> bool:
        user = self._desk.read(Record("user", person), "department")
        is_named = any(hold["state"] == "Active" for hold in self._desk.related(user, "legal_hold", "state"))
        return is_named or user["department"] in self._it.standing.held

    def fate(self, device: Record, is_held: bool, qualifies: bool = False) -> str:
        """What the analyst has booked for it stands, whatever has been learnt since."""
        if booked := [job["type"] for job in self.own if job["device"] == device.name]:
            return booked[0]
        holds_data = device["type"] in kit.HOLDING_DATA
        fitting = {
            kit.PRESERVE: holds_data and is_held,
            kit.RETURN: device["ownership"] == kit.LEASED,
            kit.REPAIR: qualifies,
            kit.WIPE: holds_data,
        }
        return next((type for type, fits in fitting.items() if fits), kit.COLLECT)

    def supported(self, model: str) -> Record:
        """The model, or the one that is shipped in its place."""
        found = self._desk.read(Record("product", model), "type", "price", "status", "successor")
        return self.supported(found["successor"]) if found["status"] == kit.UNSUPPORTED else found

    def lacking(self, needs: Needs) -> list[str]:
        unsent = [model for model in needs.models if not _ships(self.jobs, model)]
        return [model for model in unsent if self._on_hand(model) == 0 or self._is_stopped(model)]

    def decisions(self, needs: Needs) -> list[Decision]:
        lacking = self.lacking(needs)
        parts = [*self._to_cancel(needs), *self._to_take_away(needs), *self._to_ship(needs, lacking)]
        waits = [decision("await_stock", model=model) for model in lacking]
        if lacking:
            self._desk.conclude(f"No {' or '.join(lacking)} can be shipped.")
        return needs.instead or [*parts, *(waits or [decision("resolve", resolution=BOOKED_WORK)])]

    def _to_cancel(self, needs: Needs) -> Iterator[Decision]:
        for job in (each for each in self.jobs if each not in self.own):
            if needs.fates.get(job["device"]) != job["type"] and job["model"] not in needs.models:
                why = f"{job['booked_by']} booked {job}, which policy does not call for."
                yield self._it.conclude(why, "cancel_work_order", work_order=job)

    def _to_take_away(self, needs: Needs) -> Iterator[Decision]:
        booked = {(job["device"], job["type"]) for job in self.jobs}
        yield from (
            decision(TAKING_AWAY[it], device=tag)
            for tag, it in needs.fates.items()
            if (tag, it) not in booked
        )

    def _to_ship(self, needs: Needs, lacking: list[str]) -> Iterator[Decision]:
        for model in (each for each in needs.models if each not in lacking):
            if is_going := not _ships(self.jobs, model):
                yield decision("ship", model=model)
            line, left = self._lines[model], self._on_hand(model) - is_going
            is_low = left <= line.number("reorder_level") and not line.number("on_order")
            if is_low and (is_going or _ships(self.own, model)):
                why = (
                    f"That leaves {left}, with a reorder level of {line['reorder_level']} and none on order."
                )
                yield self._it.conclude(why, "reorder", model=model, quantity=line.number("target") - left)

    @cached_property
    def _lines(self) -> dict[str, Record]:
        locker, counts = Record("locker", self._it.call["locker"]), ("on_hand", "reorder_level", "target")
        return {
            line["model"]: line for line in self._desk.related(locker, "stock", "model", *counts, "on_order")
        }

    def _on_hand(self, model: str) -> int:
        return int(self._lines[model].number("on_hand"))

    def _is_stopped(self, model: str) -> bool:
        exempt = self._it.standing.stops.get(model)
        return (
            exempt is not None and self._desk.read(self._it.caller, "department")["department"] not in exempt
        )


def _ships(jobs: list[Record], model: str) -> bool:
    return any((job["type"], job["model"]) == (kit.SHIPMENT, model) for job in jobs)


def recalls(it: Docket) -> list[Decision]:
    if not (it.standing.recalls and it.call["locker"]):
        return []
    own = WorkOrders(it).own
    shipped = [job for job in own if job["type"] == kit.SHIPMENT]
    covered = [job["model"] for job in shipped if job.name <= it.standing.recalls.get(job["model"], "")]
    recalled = {job["model"] for job in own if job["type"] == kit.RECALL}
    due = (model for model in dict.fromkeys(covered) if model not in recalled)
    return [it.conclude(f"The recall covers this {model}.", "recall_shipment", model=model) for model in due]
