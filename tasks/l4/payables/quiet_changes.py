"""Events that send no mail. Each shows on a record that must be looked at before paying in any case."""

from compbench.authoring import Clue, Event, Finding, Happening, Settled, clue
from compbench.domains.payables.actions import BANK, QUANTITY, STOPPED

from . import claims as c
from .deal import Deal
from .suppliers import ACCOUNT


def _stopped_by_a_note(pen: Happening, deal: Deal) -> Finding:
    pen.scribe.change(deal.record, deal.buyer, reason="See the work notes")
    note = pen.note(deal.record, "stop", deal.buyer, pen.scribe.world.store.now, deal.facts())
    sequel = Event("noted_stop_lifted", _noted_stop_lifted) if pen.dice.chance(0.3) else None
    return c.Noted(STOPPED).shown_by(note, sequel=sequel)


def _noted_stop_lifted(pen: Happening, deal: Deal) -> Finding:
    """This comes with mail, as nobody would look at a finished case."""
    note = pen.note(deal.record, "stop_lifted", deal.buyer, pen.scribe.world.store.now, deal.facts())
    pen.news(deal, "note_lifted", deal.buyer)
    return Settled(c.Noted).shown_by(note)


def _blocked(pen: Happening, deal: Deal) -> Finding:
    supplier, controller = deal.supplier.record, deal.office.controller
    pen.scribe.change(supplier, controller, state="Blocked")
    pen.note(supplier, "blocked", controller, pen.scribe.world.store.now, deal.facts())
    return c.Hold(STOPPED).shown_by(Clue(supplier, "Blocked"))


def _account_changed(pen: Happening, deal: Deal) -> Finding:
    supplier, account = deal.supplier.record, pen.dice.code(ACCOUNT)
    pen.scribe.change(supplier, pen.dice.choice(deal.office.colleagues), account=account)
    return c.Refer(deal.office.treasurer, BANK).shown_by(Clue(supplier, account))


def _sent_back(pen: Happening, deal: Deal) -> Finding:
    return c.Hold(QUANTITY).shown_by(clue(deal.book(deal.a_few(pen.dice), 0, "Return", pen=pen), "type"))


QUIET_CHANGES = (
    Event("stopped_by_a_note", _stopped_by_a_note, lambda deal: deal.is_payable("stop")),
    Event("supplier_blocked_quietly", _blocked, lambda deal: deal.is_payable("stop")),
    Event("account_changed_quietly", _account_changed, lambda deal: deal.is_payable("bank")),
    Event("goods_sent_back_quietly", _sent_back, Deal.is_plain_goods),
)
