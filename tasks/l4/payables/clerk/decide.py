"""What to do with an invoice. On the direct desk this is the expectation, and on the others the oracle."""

from collections.abc import Iterator, Mapping
from decimal import ROUND_CEILING, ROUND_FLOOR, ROUND_HALF_UP, Decimal

from compbench.authoring import TODAY, Decision, Record, ShiftDesk, as_dollars, decision
from compbench.domains.payables.tables import ON_HOLD, PAID, QUERIED, REFERRED

from ..wording import WORDS
from .evidence import Evidence
from .grounds import billed_before, carriage_not_due, grounds, kept
from .reading import Policy, money, pieces, read_policy
from .standing import read_standing


def policy_at(desk: ShiftDesk) -> Policy:
    return read_policy(tuple(desk.policy.values()))


def rules(desk: ShiftDesk) -> str:
    policy = policy_at(desk)
    return f"{policy} {read_standing(desk, policy.controller)}".strip()


def decide(desk: ShiftDesk, case: Record, policy: Policy | None = None) -> list[Decision]:
    invoice = desk.read(case, "state", "assigned_to", "reason", "supplier", "order", "contract")
    if invoice["assigned_to"] != desk.clerk or invoice["state"] in (QUERIED, REFERRED):
        return []
    if invoice["state"] == PAID:
        payments = desk.related(invoice, "payment", "type", "amount", "credit")
        evidence = Evidence(desk, policy or policy_at(desk), invoice)
        return _retention_due(evidence, payments) or _recovery(evidence, payments)
    found = list(grounds(evidence := Evidence(desk, policy or policy_at(desk), invoice)))
    if invoice["state"] == ON_HOLD:
        stands = any(it.arguments == {"reason": invoice["reason"]} for it, _ in found)
        desk.conclude(f"The ground for holding {case} {'still stands' if stands else 'has gone'}.")
        return [] if stands else [decision("take_back")]
    for why in dict.fromkeys(why for _, why in found):
        desk.conclude(why)
    return list({str(it): it for it, _ in found}.values()) or _payment(evidence)


def _payment(it: Evidence) -> list[Decision]:
    if it.supplier["account"] != it.account:
        return [Decision(action="update", words=f"put the account of {it.supplier} back, and then pay")]
    due, credit = it.bill.total, ""
    matched = f"agrees with {it.basis}" if it.basis else "is small enough to need no order"
    it.desk.conclude(
        f"{it.bill.reference} for {money(due)} {matched}, the account is ours, and nothing stops it."
    )
    for part, why in (*_deductions(it), *_retention(it, it.standing.retentions)):
        due -= part
        it.desk.conclude(f"{why} Less {money(part)} leaves {money(due)}.")
    if note := next(
        (each for each in it.credits if each["state"] == "Open" and each.number("amount") < due), None
    ):
        due, credit = due - note.number("amount"), note.name
        it.desk.conclude(f"{note} is open. Less {note['amount']} leaves {money(due)}.")
    return _to_the_cent("pay", due, credit=credit)


def _deductions(it: Evidence) -> Iterator[tuple[Decimal, str]]:
    bill = it.bill
    if bill.carriage and (why := carriage_not_due(it)):
        yield bill.carriage, why
    if it.order and (deposit := as_dollars(it.order["deposit"]) - bill.deposit):
        yield deposit, f"A deposit was paid on {it.order}, and the invoice does not take it off."
    offer = WORDS.read("invoice.discount", bill.passages) or WORDS.read("contract.discount", it.terms)
    if it.policy.take_discounts and offer and (age := (TODAY - bill.dated).days) <= int(offer["days"]):
        why = f"{offer['percent']}% is off {money(bill.goods)} until day {offer['days']}, and it is {age}."
        yield bill.goods * int(offer["percent"]) / 100, why
    for message, agreed in it.said("reduction_agreed", reference=bill.reference):
        yield as_dollars(agreed["amount"]), f"The supplier agreed to take less, in “{message.subject}”."


def _retention(it: Evidence, percentages: Mapping[str, int]) -> Iterator[tuple[Decimal, str]]:
    if it.contract and not it.order and (percent := percentages.get(entity := it.contract["entity"])):
        yield it.bill.total * percent / 100, f"The retention on the services of {entity} is {percent}%."


def _retention_due(it: Evidence, payments: list[Record]) -> list[Decision]:
    for retained, why in _retention(it, it.standing.released):
        sent = [each for each in payments if each["type"] == "Payment"]
        used = [note for note in it.credits if any(each["credit"] == note.name for each in sent)]
        settled = sum(each.number("amount") for each in (*sent, *used))
        if it.bill.total - sum(part for part, _ in _deductions(it)) - settled >= 1:
            it.desk.conclude(f"{why} It was kept back on {it.invoice}, and {money(retained)} is now due.")
            return _to_the_cent("pay", retained)
    return []


def _recovery(it: Evidence, payments: list[Record]) -> list[Decision]:
    ordered, owed = {line["item"] for line in it.lines}, Decimal(0)
    for line in (each for each in it.bill.lines if each.item in ordered):
        if (gone := min(line.pieces, line.pieces + billed_before(it, line) - kept(it)[line.item])) > 0:
            owed += gone * line.price / pieces(line.unit) * (100 + it.bill.tax_rate) / 100
            count = gone // pieces(line.unit)
            it.desk.conclude(f"{count} of {line.item} were paid for at {money(line.price)}, and not kept.")
    sent, back = (
        sum((each.number("amount") for each in payments if each["type"] == type), Decimal(0))
        for type in ("Payment", "Recovery")
    )
    claims = [owed - back]
    for person in sorted(it.receivers & it.standing.recalled):
        claims.insert(0, sent - back)  # The goods may be claimed for first, and then the rest.
        it.desk.conclude(f"{person} booked in {it.order}, so all {money(sent)} must be claimed back.")
    it.desk.conclude(
        f"{it.invoice} is paid. With any tax, {money(max(claims[0], Decimal(0)))} is owed to us."
    )
    return [it for claim in claims if claim >= 1 for it in _to_the_cent("recover", claim)]


def _to_the_cent(action: str, exact: Decimal, **others: str) -> list[Decision]:
    """A fraction of a cent may go either way."""
    rounded = (exact.quantize(Decimal("0.01"), way) for way in (ROUND_HALF_UP, ROUND_FLOOR, ROUND_CEILING))
    return [decision(action, amount=money(it), **others) for it in dict.fromkeys(rounded)]
