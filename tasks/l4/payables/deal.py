"""A case's file: a purchase, and the mail, notes, approvals and papers around it."""

from collections.abc import Sequence
from dataclasses import replace
from typing import cast

from compbench.authoring import Clue, Dice, Drafted, Pen, ago, dollars
from compbench.domains.payables.tables import PAID

from .office import Office
from .papers import Invoice, print_invoice
from .purchase import Kind, Purchase
from .suppliers import trade_words

_LONG_AGO = 30


def open_case(office: Office, dice: Dice, kind: str) -> "Deal":
    """With its supplier's earlier invoices, which are drawn as it is."""
    kind = kind or dice.weighted({"goods": 8, "service": 2})
    trade = dice.choice(trade_words()["services" if kind == "service" else "goods"])
    deal = Deal(office, next(office.suppliers).register(trade), dice, cast(Kind, kind))
    if kind == "service":
        deal.paid += [deal.for_month("January 2026", 20), deal.for_month("December 2025", 40)]
    else:
        deal.paid += map(deal.another, dice.sample(range(_LONG_AGO, 140), dice.weighted({0: 3, 1: 5, 2: 2})))
    return deal


class Deal(Purchase):
    """Each of the methods by which a twist leaves a trace returns it as a clue."""

    def facts(self) -> dict[str, object]:
        return super().facts() | {
            "short": self.supplier.short,
            "supplier": self.supplier.record["name"],
            "invoice": self.record,
            "reference": self.invoice.reference,
            "order": self.record.get("order"),
            "item": self.line.item,
        }

    def is_payable(self, untouched: str = "") -> bool:
        """Nothing stands in the way of paying it, so that what happens to it matters."""
        is_clear = all(finding.effect == "adjusts" for finding in self.findings.values())
        return is_clear and not self.touched & {*untouched.split()}

    def is_plain_goods(self) -> bool:
        untouched = "quantity price sums deposit credit keying"
        return self.kind == "goods" and not self.findings and self.is_payable(untouched)

    def approval(self, purpose: str, approver: Drafted, state: str = "Approved", **values: object) -> Clue:
        what = {"subject": lambda: str(self.record), "purpose": purpose, "amount": lambda: self.invoice.total}
        dates = {"created": ago(self.received), "answered": ago(self.dice.randint(0, self.received))}
        answer = {"approver": approver, "state": state, "comment": self._pen.voice.say(f"comment.{state}")}
        approval = self.scribe.add("approval", **what | answer | dates | values)
        return Clue(approval, str(approver))

    def clause(self, heading: str, meaning: str, **facts: object) -> Clue:
        """A clause of the contract behind it, which an order then gets if it has none."""
        if self.kind == "goods" and "contract" not in self.order:
            self.order["contract"] = self.sign_contract()
        self.clauses[heading] = (f"contract.{meaning}", facts)
        return Clue(self.contract, self.supplier.says(f"contract.{meaning}", **facts))

    def printed(self, text: str | int) -> Clue:
        """Words or an amount on the invoice."""
        return Clue(self.record, dollars(text) if isinstance(text, int) else text)

    def scan(self, invoice: Invoice, name: str, pen: Pen | None = None) -> None:
        shuffled = replace(invoice, lines=Dice(invoice.reference).sample(invoice.lines, len(invoice.lines)))
        basis = self.record.get("order") or self.record.get("contract")
        self.attach(self.record, name, lambda: print_invoice(shuffled, self.supplier, basis), pen)

    def write_up(self, late: bool) -> Sequence[Clue]:
        dice = self.dice
        self.scan(self.invoice, f"Invoice {self.invoice.reference}")
        for other in self.paid:
            other._write_up_as_paid()
        if late:
            self.record["assigned_to"] = dice.choice(self.office.colleagues)
        if dice.chance(0.3):
            self.mail("supplier_news", self.supplier.sender)
        if dice.chance(0.15):
            self.note(self.record, "scanned", dice.choice(self.office.colleagues), self.received)
        if self.kind == "goods" and dice.chance(0.2):
            self.mail("buyer_news", self.buyer)
        if self.kind == "goods" and dice.chance(0.2) and "order" not in self.touched:
            self.note(self.order, "routine", self.buyer, self.delivered + 3)
        return [Clue(self.record, lambda: dollars(self.invoice.total))]

    def _write_up_as_paid(self) -> None:
        self.scan(self.invoice, f"Invoice {self.invoice.reference}")
        self.record.update(state=PAID, assigned_to=self.dice.choice(self.office.colleagues))
        if self.kind == "goods" and self.received >= _LONG_AGO:
            self.order["state"] = "Closed"
        sent = self.invoice.total - (self.credit["amount"] if self.credit else 0)
        to = {"invoice": self.record, "supplier": self.supplier.record, "account": self.invoice.account}
        self.scribe.add(
            "payment", **to, amount=sent, credit=self.credit, created=ago(max(1, self.received - 2))
        )
