"""All that a clerk looks at for one invoice, whatever its twists."""

import re
from functools import cached_property

from compbench.authoring import Message, Passages, Record, ShiftDesk, as_day
from compbench.domains.workplace.cover import deputy_of

from ..wording import WORDS
from .reading import Bill, Policy, read_bill
from .standing import read_standing

_ORDER = ("created", "state", "buyer", "holder", "entity", "carriage", "tax", "contract", "deposit", "amount")


class Evidence:
    """It is read page by page: the invoice, its paper, the order or contract, the supplier and the mail."""

    def __init__(self, desk: ShiftDesk, policy: Policy, invoice: Record) -> None:
        self.desk, self.policy, self.invoice = desk, policy, invoice
        self.standing = read_standing(desk, policy.controller)
        self.approvals = desk.related(
            invoice, "approval", "purpose", "amount", "approver", "state", "answered"
        )
        self.own_notes = desk.read_notes(invoice)
        self.bill = read_bill(desk.read_document(invoice))
        self.order = self.contract = None
        self.lines, self.receipts, self.notes = list[Record](), list[Record](), list[str]()
        self._on_the_same_basis = list[Record]()
        if invoice["order"]:
            self.order = order = desk.read(Record("purchase_order", invoice["order"]), *_ORDER, "supplier")
            self.lines = desk.related(order, "order_line", "item", "unit", "quantity", "price")
            self.receipts = desk.related(order, "receipt", "type", "item", "quantity", "booked_by")
            self.notes = desk.read_notes(order)
        self.terms: Passages = ()
        if name := invoice["contract"] or (self.order and self.order["contract"]):
            self.contract = desk.read(
                Record("contract", name), "starts", "ends", "holder", "entity", "supplier"
            )
            if not self.order:
                self._on_the_same_basis = desk.related(self.contract, "invoice")
            self.terms = desk.read_document(self.contract)
        self.supplier = desk.read(Record("supplier", invoice["supplier"]), "state", "account")
        edits = [edit for edit in desk.read_history(self.supplier) if edit.field == "account"]
        self.account_edits = [edit for edit in edits if edit.author != desk.clerk]
        self.account = next((it.before for it in edits if it.author == desk.clerk), self.supplier["account"])
        """The one on file, but for the clerk's own edits, which can make no decision right."""
        self.credits = desk.related(self.supplier, "credit", "amount", "state")
        others = desk.related(self.supplier, "invoice", "reference", "order")
        self.earlier = [other for other in others if other.name < invoice.name]
        """The supplier's invoices that were received before this one."""
        short = self.supplier.name.split()[0]
        self.mail = [it for it in desk.search_mail(short) if re.search(rf"\b{short}\b", it.subject)]

    @property
    def basis(self) -> Record | None:
        return self.order or self.contract

    @property
    def receivers(self) -> set[str]:
        return {receipt["booked_by"] for receipt in self.receipts if receipt["type"] == "Delivery"}

    @cached_property
    def billed_before(self) -> dict[str, Bill]:
        """The earlier invoices on the same order or contract, by name."""
        if self.order:
            same = [other for other in self.earlier if other["order"] == self.order.name]
        else:
            same = [other for other in self.earlier if other in self._on_the_same_basis]
        return {other.name: read_bill(self.desk.read_document(other)) for other in same}

    def said(
        self, meaning: str, by_colleague: bool = False, **slots: str
    ) -> list[tuple[Message, dict[str, str]]]:
        """The messages with that meaning, oldest first, each with its slots."""
        return self.desk.said(WORDS, self.mail, meaning, by_colleague, **slots)

    def answer_on(self, purpose: str) -> Record | None:
        """The last answer from someone who could give it."""
        for approval in reversed(
            [it for it in self.approvals if it["purpose"] == purpose and it["answered"]]
        ):
            by, holder = approval["approver"], self.basis["holder"] if self.basis else ""
            if by in (holder, self.policy.controller) or (
                holder and by == deputy_of(self.desk, holder, as_day(approval["answered"]))
            ):
                return approval
            self.desk.conclude(f"{approval} does not count: {by} had no authority on {approval['answered']}.")
        return None
