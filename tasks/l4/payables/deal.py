"""A case's file: an invoice, and the order or contract behind it. It begins with nothing wrong."""

from collections.abc import Callable, Sequence
from copy import copy, deepcopy
from dataclasses import replace
from datetime import date, timedelta
from typing import Literal, cast

from compbench.authoring import CaseFile, Clue, Dice, Drafted, Pen, dollars
from compbench.domains.payables.tables import PAID

from . import mail
from .office import Holder, Office, Whereabouts
from .papers import Clause, Invoice, Line, print_contract, print_invoice
from .suppliers import Supplier, trade_words
from .wording import ago, during

Kind = Literal["goods", "service", "sundry"]
"""On an order, on a contract for a monthly fee, or on neither."""
Text = str | Callable[[], str]


def open_case(office: Office, dice: Dice, kind: str) -> "Deal":
    """With its supplier's earlier invoices, which are drawn as it is."""
    kind = kind or dice.weighted({"goods": 8, "service": 2})
    trade = dice.choice(trade_words()["services" if kind == "service" else "goods"])
    deal = Deal(office, next(office.suppliers).register(trade), dice, cast(Kind, kind))
    if kind == "service":
        deal.paid += [deal.for_month("January 2026", 20), deal.for_month("December 2025", 40)]
    else:
        ages = dice.sample(range(30, 140), dice.weighted({0: 3, 1: 5, 2: 2}))
        deal.paid += [Deal(office, deal.supplier, dice, deal.kind, age) for age in ages]
    return deal


class Deal(CaseFile):
    """Ages are in working days."""

    def __init__(
        self,
        office: Office,
        supplier: Supplier,
        dice: Dice,
        kind: Kind,
        age: int = 0,
        like: "Deal | None" = None,
    ) -> None:
        """It may be a repeat order, `like` another."""
        super().__init__()
        self.office, self.rules, self.supplier, self.dice, self.kind = (
            office,
            office.rules,
            supplier,
            dice,
            kind,
        )
        self.scribe, self.buyer = office.pen.scribe, dice.choice(office.buyers)
        self.holder, self.receiver = dice.choice(office.holders), dice.choice(office.receivers)
        self.received = age + dice.randint(0, 3)
        self.age = self.received + dice.randint(2, 7)
        self.delivered = self.age + dice.randint(0, 2)
        entity, reference = dice.choices(office.entities, (3, 1))[0], supplier.next_reference(self.age)
        self.invoice = Invoice(reference, ago(self.age), entity, supplier.record["account"], self._lines())
        if kind == "goods":
            self.invoice.tax_rate = dice.choice((0, 5, 6, 7, 8))
            self.invoice.carriage = dice.randrange(1_500, 9_000, 250) * dice.chance(0.4)
        if like:
            self.invoice = replace(deepcopy(like.invoice), reference=reference, dated=ago(self.age))
        self.record = self._enter()
        self.paid: list[Deal] = []
        """The supplier's other invoices."""
        self.clauses: dict[str, Clause] = {"Payment": ("contract.net", {})}
        self.credit: Drafted | None = None
        """The credit note that was used on it, if it has been paid."""
        self.approved = self.refuses = self.never_came = False
        if kind == "service":
            self.record["contract"] = self.sign_contract()
            self.clauses["Charges"] = ("contract.fee", {"amount": dollars(self.line.price)})
        elif kind == "goods":
            self._place_order()

    @property
    def line(self) -> Line:
        """The one that twists work on. It is printed at any place among the others."""
        return self.invoice.lines[0]

    @property
    def approver(self) -> Drafted:
        stand_ins = {"away": self.holder.deputy, "uncovered": self.office.controller}
        return stand_ins.get(self.holder.whereabouts, self.holder.user)

    def _lines(self) -> list[Line]:
        dice, trade = self.dice, self.supplier.trade
        if self.kind == "service":
            fee = dice.randrange(30_000, self.rules.limit * 6 // 10, 500)
            return [Line(f"{trade['summary']}, February 2026", "month", 1, fee)]
        count = 1 if self.kind == "sundry" else dice.weighted({1: 4, 2: 4, 3: 2})
        share = self.rules.limit * 0.04 * 14 ** dice.random() / count
        lines = []
        for item, unit, low, high in dice.sample(trade["items"], count):
            price = dice.randrange(100 * low, 100 * high, 5)
            lines.append(Line(item, unit, max(4, round(share / price)), price))
        if self.kind == "sundry":
            lines[0].quantity = max(1, self.rules.without_order // 2 // lines[0].price)
        return lines

    def _enter(self) -> Drafted:
        return self.scribe.add(
            "invoice",
            supplier=self.supplier.record,
            reference=lambda: self.invoice.reference,
            dated=lambda: self.invoice.dated,
            amount=lambda: self.invoice.total,
            created=ago(self.received),
            assigned_to=self.office.clerk,
        )

    def _place_order(self) -> None:
        dice, invoice, add = self.dice, self.invoice, self.scribe.add
        self.order = self.record["order"] = add(
            "purchase_order",
            supplier=self.supplier.record,
            created=ago(self.delivered + dice.randint(5, 32)),
            buyer=self.buyer,
            holder=lambda: self.holder.user,
            entity=invoice.bill_to,
            carriage="Extra" if invoice.carriage else "Included",
            tax=invoice.tax_rate,
            amount=lambda: self.ordered_value,
        )
        self.ordered = [
            add(
                "order_line",
                order=self.order,
                item=it.item,
                unit=it.unit,
                quantity=it.quantity,
                price=it.price,
            )
            for it in invoice.lines
        ]
        self.receipts = [self.book(line["quantity"], self.delivered, line=line) for line in self.ordered]

    @property
    def ordered_value(self) -> int:
        return sum(line["quantity"] * line["price"] for line in self.ordered)

    def book(
        self,
        quantity: int,
        age: int,
        type: str = "Delivery",
        line: Drafted | None = None,
        pen: Pen | None = None,
    ) -> Drafted:
        """A delivery or a return, of the first line unless another is given."""
        line, booked = line or self.ordered[0], {"booked_by": self.receiver, "created": ago(age)}
        what = {"item": line["item"], "unit": line["unit"], "quantity": quantity}
        return (pen or self.office.pen).scribe.add("receipt", order=self.order, type=type, **what, **booked)

    def a_few(self, dice: Dice | None = None) -> int:
        """Some of the first line, and never all."""
        return (dice or self.dice).randint(1, max(1, self.line.quantity // 3))

    def sign_contract(self) -> Drafted:
        starts = date(2025, self.dice.randint(1, 5), 1)
        self.contract = self.scribe.add(
            "contract",
            supplier=self.supplier.record,
            summary=self.supplier.trade["summary"],
            starts=starts,
            ends=date(2027, starts.month, 1) - timedelta(1),
            holder=lambda: self.holder.user,
            entity=self.order["entity"] if self.kind == "goods" else self.invoice.bill_to,
            created=starts - timedelta(self.dice.randint(6, 30)),
        )
        self.attach(
            self.contract,
            "Signed contract",
            lambda: print_contract(self.contract, self.clauses, self.supplier),
        )
        return self.contract

    def under_contract(self, heading: str, meaning: str, **facts: object) -> Clue:
        """Put a clause into the contract behind it, which an order then gets if it has none."""
        if self.kind == "goods" and "contract" not in self.order:
            self.order["contract"] = self.sign_contract()
        self.clauses[heading] = (f"contract.{meaning}", facts)
        return Clue(self.contract, self.supplier.says(f"contract.{meaning}", **facts))

    def resize(self, total: float) -> None:
        """Order, deliver and bill other quantities, so that the invoice comes to that within a dollar or two."""
        invoice = self.invoice
        goods = (total - invoice.carriage) / (1 + invoice.tax_rate / 100)
        scale = goods / invoice.goods
        for line in invoice.lines:
            line.quantity = max(1 if self.kind == "sundry" else 4, round(line.quantity * scale))
        self.line.price += round((goods - invoice.goods) / self.line.quantity)
        if self.kind == "goods":
            for line, ordered, receipt in zip(invoice.lines, self.ordered, self.receipts, strict=True):
                ordered.update(quantity=line.quantity, price=line.price)
                receipt["quantity"] = line.quantity

    def held_by(self, *whereabouts: Whereabouts) -> Holder:
        self.holder = self.dice.choice([it for it in self.office.holders if it.whereabouts in whereabouts])
        return self.holder

    def approval(self, purpose: str, approver: Drafted, state: str = "Approved", **values: object) -> Clue:
        told = {"subject": lambda: str(self.record), "amount": lambda: self.invoice.total}
        dates = {"created": ago(self.received), "answered": ago(self.dice.randint(0, self.received))}
        approval = self.scribe.add(
            "approval", purpose=purpose, approver=approver, state=state, **told | dates | values
        )
        return Clue(approval, str(approver))

    def earlier(self, days: int = 1) -> "Deal":
        """A copy of the invoice that came before it, on the same order or contract, with another number."""
        other = copy(self)
        CaseFile.__init__(other)
        other.received, other.age, other.paid = self.received + days, self.age + days, []
        reference = self.supplier.next_reference(other.age)
        other.invoice = replace(deepcopy(self.invoice), reference=reference, dated=ago(other.age))
        other.record = other._enter()
        other.record.update(
            {name: self.record[name] for name in ("order", "contract") if name in self.record}
        )
        return other

    def for_month(self, month: str, days: int) -> "Deal":
        other = self.earlier(days)
        other.line.item = f"{self.supplier.trade['summary']}, {month}"
        return other

    def facts(self) -> dict[str, object]:
        """What any mail about it may mention."""
        about = {
            "short": self.supplier.short,
            "supplier": self.supplier.record["name"],
            "invoice": self.record,
        }
        return about | {
            "reference": self.invoice.reference,
            "order": self.record.get("order"),
            "item": self.line.item,
        }

    def mail(
        self,
        meaning: str,
        sender: Drafted | str,
        reply_to: Clue | None = None,
        *,
        age: int | None = None,
        **facts: object,
    ) -> Clue:
        """A message from before the shift. A reply comes in the last two working days."""
        if age is None:
            age = self.dice.randint(0, 1) if reply_to else self.dice.randint(2, min(self.age, 10))
        pen = replace(self.office.pen, dice=self.dice)
        return mail.write(pen, meaning, sender, during(ago(age), self.dice), self.facts() | facts, reply_to)

    def note(self, meaning: str, author: Drafted, age: int, **facts: object) -> Clue:
        """A work note on the order."""
        text = self.office.pen.voice.say(f"note.{meaning}", item=self.line.item, **facts)
        self.scribe.attach("note", self.order, author=author, written=during(ago(age), self.dice), text=text)
        return Clue(self.order, text)

    def was(self, record: Drafted, field: str, before: Text, by: Drafted, age: int, after: str = "") -> Clue:
        """Someone changed a field: to the value that it has, unless `after` is another."""
        told = {"field": field, "before": before, "after": after or (lambda: record.shown(field))}
        self.scribe.attach("history", record, author=by, written=during(ago(age), self.dice), **told)
        return Clue(record, before)

    def printed(self, text: str | int) -> Clue:
        """Words or an amount on the invoice."""
        return Clue(self.record, dollars(text) if isinstance(text, int) else text)

    def attach(self, record: Drafted, name: str, content: Callable[[], str], pen: Pen | None = None) -> None:
        paper = {"name": name, "layout": self.supplier.layout, "content": content}
        (pen or self.office.pen).scribe.attach(
            "document", record, **paper, created=ago(0) if pen else record["created"]
        )

    def file(self, invoice: Invoice, name: str, pen: Pen | None = None) -> None:
        shuffled = replace(invoice, lines=Dice(invoice.reference).sample(invoice.lines, len(invoice.lines)))
        basis = self.record.get("order") or self.record.get("contract")
        self.attach(self.record, name, lambda: print_invoice(shuffled, self.supplier, basis), pen)

    def write_up(self, late: bool) -> Sequence[Clue]:
        dice = self.dice
        self.file(self.invoice, f"Invoice {self.invoice.reference}")
        for other in self.paid:
            other.write_up_as_paid()
        if late:
            self.record["assigned_to"] = dice.choice(self.office.colleagues)
        if dice.chance(0.3):
            self.mail("supplier_news", self.supplier.sender)
        if self.kind == "goods" and dice.chance(0.2):
            self.mail("buyer_news", self.buyer)
        if self.kind == "goods" and dice.chance(0.2):
            self.note("routine", self.buyer, self.delivered + 3)
        return [Clue(self.record, lambda: dollars(self.invoice.total))]

    def write_up_as_paid(self) -> None:
        self.file(self.invoice, f"Invoice {self.invoice.reference}")
        self.record.update(state=PAID, assigned_to=self.dice.choice(self.office.colleagues))
        if self.kind == "goods" and self.received >= 30:
            self.order["state"] = "Closed"
        sent = {"amount": self.invoice.total - (self.credit or {}).get("amount", 0), "credit": self.credit}
        to = {"invoice": self.record, "supplier": self.supplier.record, "account": self.invoice.account}
        self.scribe.add("payment", **sent, **to, created=ago(max(1, self.received - 2)))
