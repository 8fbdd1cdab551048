"""What was ordered, delivered and billed. It begins with nothing wrong."""

from collections.abc import Callable
from copy import copy
from dataclasses import replace
from datetime import date, timedelta
from fractions import Fraction
from operator import itemgetter
from typing import Literal, Self

from compbench.authoring import CaseFile, Dice, Drafted, Pen, ago, dollars
from compbench.domains.workplace.staff import Approver, Whereabouts

from .office import Office
from .papers import Clause, Invoice, Line, print_contract
from .suppliers import Supplier

Kind = Literal["goods", "service", "sundry"]
"""On an order, on a contract for a monthly fee, or on neither."""
_MOST_EVERYDAY = 200_000


class Purchase(CaseFile):
    """Ages are in working days. It may be a repeat order, `like` another."""

    def __init__(
        self,
        office: Office,
        supplier: Supplier,
        dice: Dice,
        kind: Kind,
        age: int = 0,
        like: Invoice | None = None,
    ) -> None:
        super().__init__(office.pen, dice)
        self.office, self.rules = office, office.rules
        self.supplier, self.kind = supplier, kind
        self.buyer, self.receiver = dice.choice(office.buyers), dice.choice(office.receivers)
        self.holder = dice.choice(office.holders)
        self.received = age + dice.randint(0, 3)
        self.age = self.received + dice.randint(2, 7)
        self.delivered = self.age + dice.randint(0, 2)
        drawn = self._draw_invoice()
        self.invoice = self._numbered(like or drawn)
        self.record = self._enter()
        self.paid: list[Self] = []
        """The supplier's other invoices."""
        self.credit: Drafted | None = None
        """The credit note that was used on it, if it is one of those."""
        self.clauses: dict[str, Clause] = {"Payment": ("contract.net", {})}
        self.missing = 0
        """How many of the first line are still to come."""
        self.rise = Fraction()
        """The percentage by which the first line's price is above the order's."""
        self.approved = self.waived = self.refuses = self.never_came = False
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
        return self.holder.acting or self.office.controller

    @property
    def ordered_value(self) -> int:
        return sum(line["quantity"] * line["price"] for line in self.ordered)

    def a_few(self, dice: Dice | None = None) -> int:
        """Some of the first line, and never all."""
        return (dice or self.dice).randint(1, max(1, self.line.quantity // 3))

    def held_by(self, *whereabouts: Whereabouts) -> Approver:
        self.holder = self.dice.choice([it for it in self.office.holders if it.whereabouts in whereabouts])
        return self.holder

    def book(
        self, quantity: int, age: int, type: str = "Delivery", line: int = 0, pen: Pen | None = None
    ) -> Drafted:
        """A delivery or a return. An event gives its `pen`."""
        what = {"item": self.ordered[line]["item"], "unit": self.ordered[line]["unit"], "quantity": quantity}
        booked = {"order": self.order, "type": type, "booked_by": self.receiver, "created": ago(age)}
        return (pen or self.office.pen).scribe.add("receipt", **what, **booked)

    def attach(self, record: Drafted, name: str, content: Callable[[], str], pen: Pen | None = None) -> None:
        paper = {"name": name, "layout": self.supplier.layout, "content": content}
        added = ago(0) if pen else record["created"]
        (pen or self.office.pen).scribe.attach("document", record, **paper, created=added)

    def sign_contract(self) -> Drafted:
        starts = date(2025, self.dice.randint(1, 5), 1)
        self.contract = contract = self.scribe.add(
            "contract",
            supplier=self.supplier.record,
            summary=self.summary,
            starts=starts,
            ends=date(2027, starts.month, 1) - timedelta(1),
            holder=lambda: self.holder.user,
            entity=self.order["entity"] if self.kind == "goods" else self.invoice.bill_to,
            created=starts - timedelta(self.dice.randint(6, 30)),
        )
        self.attach(
            contract, "Signed contract", lambda: print_contract(contract, self.clauses, self.supplier)
        )
        return contract

    def resize(self, total: float) -> None:
        """Buy something else instead, which comes to within a few dollars of that."""
        invoice = self.invoice
        goods = (total - invoice.carriage) / (1 + invoice.tax_rate / 100)
        invoice.lines = self._draw_lines(goods)
        rest = goods - invoice.goods + self.line.amount
        self.line.quantity = max(1, round(rest / self.line.price))
        self.line.price = round(rest / self.line.quantity)
        if self.kind == "goods":
            for draft in (*self.ordered, *self.receipts):
                self.scribe.drop(draft)
            self._order_and_receive()

    def another(self, age: int, like: Invoice | None = None) -> Self:
        """Another purchase from the same supplier."""
        return type(self)(self.office, self.supplier, self.dice, self.kind, age, like)

    def earlier(self, days: int = 1) -> Self:
        """An invoice like this one that came before it, on the same order or contract."""
        other = copy(self)
        CaseFile.__init__(other, self.office.pen, self.dice)
        other.received, other.age, other.paid = self.received + days, self.age + days, []
        other.invoice, other.record = other._numbered(self.invoice), other._enter()
        other.record |= {name: self.record[name] for name in ("order", "contract") if name in self.record}
        return other

    def for_month(self, month: str, days: int) -> Self:
        other = self.earlier(days)
        other.line.item = f"{self.summary}, {month}"
        return other

    def _draw_invoice(self) -> Invoice:
        dice, office, trade = self.dice, self.office, self.supplier.trade
        entity, site = dice.choices(office.entities, (3, 1))[0], dice.choice(office.sites)
        invoice = Invoice("", ago(self.age), entity, self.supplier.record["account"], [])
        self.summary = trade["summary"] + f" at the {site}" * (self.kind == "service")
        if self.kind == "service":
            fee = dice.randrange(30_000, self.rules.limit * 6 // 10, 500)
            return replace(invoice, lines=[Line(f"{self.summary}, February 2026", "month", 1, fee)])
        share = dice.uniform(0.3, 0.8) if self.kind == "sundry" else 0.04 * 14 ** dice.random()
        invoice.lines = self._draw_lines(
            share * (self.rules.without_order if self.kind == "sundry" else self.rules.limit)
        )
        invoice.delivery, invoice.tax_rate = {"ship_to": site}, office.tax_rate * ("untaxed" not in trade)
        if self.kind == "goods" and dice.chance(0.4):
            invoice.carriage = invoice.usual_carriage
        return invoice

    def _draw_lines(self, value: float) -> list[Line]:
        """About that much: everyday items, and a costly one if those would run to absurd numbers."""
        dice, trade, lines = self.dice, self.supplier.trade, list[Line]()
        if self.kind == "goods" and value > _MOST_EVERYDAY:
            spare = value - _MOST_EVERYDAY * dice.uniform(0.3, 0.7)
            prices = [
                (item, dice.randrange(100 * low, 100 * high, 500)) for item, low, high in trade["costly"]
            ]
            item, price = dice.choice(
                [it for it in prices if it[1] <= spare] or [min(prices, key=itemgetter(1))]
            )
            lines.append(Line(item, "each", max(1, int(spare // price)), price))
        count = 1 if self.kind == "sundry" else dice.weighted({1: 3, 2: 4, 3: 3})
        weights = sorted((dice.uniform(0.2, 1) for _ in range(count)), reverse=True)
        value, least = value - sum(line.amount for line in lines), 1 if self.kind == "sundry" else 4
        everyday = []
        for weight, (item, unit, low, high) in zip(weights, dice.sample(trade["items"], count), strict=True):
            price = 5 * round(20 * dice.triangular(low, high))
            everyday.append(Line(item, unit, max(least, round(value * weight / sum(weights) / price)), price))
        return everyday + lines

    def _numbered(self, invoice: Invoice) -> Invoice:
        reference, lines = self.supplier.next_reference(self.age), list(map(copy, invoice.lines))
        note = {"delivery_note": self.dice.code("DN######")} if invoice.delivery else {}
        numbered = replace(
            invoice, reference=reference, dated=ago(self.age), delivery={**invoice.delivery, **note}
        )
        return replace(numbered, lines=lines, remarks=[])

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
        invoice, add = self.invoice, self.scribe.add
        self.order = self.record["order"] = add(
            "purchase_order",
            supplier=self.supplier.record,
            created=ago(self.delivered + self.dice.randint(5, 32)),
            buyer=self.buyer,
            holder=lambda: self.holder.user,
            entity=invoice.bill_to,
            carriage="Extra" if invoice.carriage else "Included",
            tax=invoice.tax_rate,
            amount=lambda: self.ordered_value,
        )
        self._order_and_receive()

    def _order_and_receive(self) -> None:
        self.ordered, self.receipts = list[Drafted](), list[Drafted]()
        for at, line in enumerate(self.invoice.lines):
            agreed = {"item": line.item, "unit": line.unit, "quantity": line.quantity, "price": line.price}
            self.ordered.append(self.scribe.add("order_line", order=self.order, **agreed))
            self.receipts.append(self.book(line.quantity, self.delivered, line=at))
