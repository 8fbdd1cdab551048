"""What a payables clerk can do with an invoice."""

from compbench.authoring import (
    Action,
    Condition,
    Invalid,
    Op,
    Record,
    Records,
    choice,
    money,
    reference,
    text,
    where,
)

from .tables import ON_HOLD, PAID, QUERIED, REFERRED, TO_DO

QUANTITY, PRICE, NOT_ORDERED, SUMS, CARRIAGE, DUPLICATE, ENTITY, INVALID, STOPPED, REFUSED = HOLDS = (
    "Quantity does not match",
    "Price not agreed",
    "No valid order or contract",
    "Wrong sums or tax",
    "Carriage not due",
    "Duplicate or already paid",
    "Wrong legal entity",
    "Not a valid invoice",
    "Payment stopped",
    "Approval refused",
)
APPROVAL, BANK, REVIEW = REFERRALS = ("Approval", "Bank details", "Control review")
PAYMENT, WAIVER = "Payment", "Price difference"
"""What an approval is for."""


def _pay(records: Records, invoice: Record, amount: str, credit: str) -> None:
    if credit:
        note = records.read(Record("credit", credit), "supplier", "state")
        if note["supplier"] != invoice["supplier"]:
            raise Invalid({"credit": f"{note} is from {note['supplier']}, and this invoice is not."})
        if note["state"] != "Open":
            raise Invalid({"credit": f"{note} has been used."})
        records.update(note, state="Used", invoice=invoice)
    _transfer(records, invoice, type="Payment", amount=amount, credit=credit)
    records.update(invoice, state=PAID)


def _recover(records: Records, invoice: Record, amount: str) -> None:
    _transfer(records, invoice, type="Recovery", amount=amount)


def _transfer(records: Records, invoice: Record, **values: str) -> None:
    if values["amount"] == "$0.00":
        raise Invalid({"amount": "Enter an amount above zero."})
    supplier = records.read(Record("supplier", invoice["supplier"]), "account")
    records.create("payment", invoice=invoice, supplier=supplier, account=supplier["account"], **values)


def _hold(records: Records, invoice: Record, reason: str) -> None:
    records.update(invoice, state=ON_HOLD, reason=reason)


def _query(records: Records, invoice: Record, question: str) -> None:
    buyer = records.read(Record("purchase_order", invoice["order"]), "buyer")["buyer"]
    records.update(invoice, state=QUERIED, reason=question, sent_to=buyer)


def _refer(records: Records, invoice: Record, to: str, reason: str) -> None:
    records.update(invoice, state=REFERRED, reason=reason, sent_to=to)
    if reason == APPROVAL:
        records.create("approval", subject=invoice, purpose=PAYMENT, amount=invoice["amount"], approver=to)


def _take_back(records: Records, invoice: Record) -> None:
    for request in records.find(where("approval", subject=invoice, state="Requested")):
        records.update(request, state="Recalled")
    records.update(invoice, state=TO_DO, reason=None, sent_to=None)


_TO_DO = where("invoice", state=TO_DO)

ACTIONS = (
    Action(
        "pay",
        where("invoice").without("state", ON_HOLD, QUERIED, REFERRED),
        _pay,
        "Send money to the bank account on the supplier's record. The amount is what leaves the bank, after "
        "any credit note and other deduction. Each use makes one more payment.",
        done="paid",
        arguments=[
            money("amount", label="Amount to send", mandatory=True),
            reference("credit", "credit", label="Credit note used"),
        ],
        phrase="pay {amount} on {record}",
        subject="invoice",
    ),
    Action(
        "hold",
        _TO_DO,
        _hold,
        "Block an invoice from payment. The supplier is told the reason.",
        done="put on hold",
        arguments=[choice("reason", HOLDS, mandatory=True)],
        undo="take_back",
        phrase="hold {record} as “{reason}”",
        subject="invoice",
    ),
    Action(
        "query_buyer",
        _TO_DO.narrowed(Condition("order", Op.FILLED)),
        _query,
        "Ask the buyer on the order about an invoice. It comes back to your queue when they answer.",
        done="queried",
        arguments=[text("question")],
        undo="take_back",
        label="Query",
        phrase="query {record} with its buyer",
        subject="invoice",
    ),
    Action(
        "refer",
        _TO_DO,
        _refer,
        "Send an invoice to a colleague. One sent for approval comes back to your queue with the answer. Any "
        "other stays with them.",
        done="referred",
        arguments=[
            reference("to", "user", label="Refer to", mandatory=True),
            choice("reason", REFERRALS, mandatory=True),
        ],
        undo="take_back",
        phrase="refer {record} to {to} for “{reason}”",
        subject="invoice",
    ),
    Action(
        "take_back",
        where("invoice").without("state", TO_DO, PAID),
        _take_back,
        "Release a hold, or recall a query or a referral. The invoice returns to the queue.",
        done="taken back",
        undo="hold",
        phrase="take {record} back",
        subject="invoice",
    ),
    Action(
        "recover",
        where("invoice", state=PAID),
        _recover,
        "Send the supplier a debit note, which claims back money that was paid on this invoice.",
        done="debited to the supplier",
        arguments=[money("amount", label="Amount to claim", mandatory=True)],
        phrase="recover {amount} on {record}",
        subject="invoice",
    ),
)
