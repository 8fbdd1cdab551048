"""The finished invoices at which a new message calls for another look."""

from collections.abc import Iterable, Iterator

from compbench.authoring import Message, Record, ShiftDesk
from compbench.domains.payables.actions import PRICE, STOPPED
from compbench.domains.payables.tables import ON_HOLD, PAID

from ..wording import WORDS
from .decide import policy_at


def reopened_by(desk: ShiftDesk, message: Message) -> Iterator[Record]:
    for meaning in ("sent_back", "rest_delivered"):
        if about := WORDS.read(f"{meaning}.text", message.passages):
            yield from desk.related(Record("purchase_order", about["order"]), "invoice")
    if about := WORDS.read("released.text", message.passages):
        invoices = desk.related(Record("supplier", about["supplier"]), "invoice", "state")
        yield from (invoice for invoice in invoices if invoice["state"] == ON_HOLD)
    if about := WORDS.read("note_lifted.text", message.passages):
        yield Record("invoice", about["invoice"])
    if WORDS.says("new_tolerance.text", *message.passages):
        yield from _held_as(desk, PRICE, (it for it in _mine(desk, ON_HOLD) if it["order"]))
    if desk.colleague(message) == policy_at(desk).controller:
        yield from _by_an_instruction(desk, message)


def _by_an_instruction(desk: ShiftDesk, message: Message) -> Iterator[Record]:
    if about := WORDS.read("standing.cleared.text", message.passages):
        orders = _received_by(desk, about["person"])
        yield from _held_as(desk, STOPPED, (it for it in _mine(desk, ON_HOLD) if it["order"] in orders))
    if about := WORDS.read("standing.recall.text", message.passages):
        orders = _received_by(desk, about["person"])
        yield from (it for it in _mine(desk, PAID) if it["order"] in orders)
    if WORDS.says("standing.release.text", *message.passages):
        yield from (it for it in _mine(desk, PAID) if not it["order"])


def _mine(desk: ShiftDesk, state: str) -> list[Record]:
    invoices = desk.related(Record("user", desk.clerk), "invoice", "state", "order")
    return [invoice for invoice in invoices if invoice["state"] == state]


def _held_as(desk: ShiftDesk, reason: str, invoices: Iterable[Record]) -> list[Record]:
    return [invoice for invoice in invoices if desk.read(invoice, "reason")["reason"] == reason]


def _received_by(desk: ShiftDesk, person: str) -> set[str]:
    return {receipt["order"] for receipt in desk.related(Record("user", person), "receipt", "order")}
