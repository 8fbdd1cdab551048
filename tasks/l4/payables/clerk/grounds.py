"""The checks that policy demands. Each yields its grounds for not paying, and says what it read."""

import re
from collections import Counter
from collections.abc import Iterator
from datetime import date
from decimal import Decimal
from fractions import Fraction

from compbench.authoring import TODAY, Decision, Record, as_day, as_dollars, decision
from compbench.domains.payables import actions as a
from compbench.domains.workplace.cover import deputy_of, is_away

from ..wording import WORDS
from .evidence import Evidence
from .reading import Billed, money, pieces

Grounds = Iterator[tuple[Decision, str]]
"""Each decision with its reason."""


def _hold(why: str, *reasons: str) -> Grounds:
    return ((decision("hold", reason=reason), why) for reason in reasons)


def _refer(why: str, to: str, reason: str) -> Grounds:
    yield decision("refer", to=to, reason=reason), why


def _unanswered(notes: list[str], meaning: str, answer: str) -> list[str]:
    """The last note with that meaning, unless a later one has answered it."""
    either = [it for it in notes if WORDS.says(f"note.{meaning}", it) or WORDS.says(f"note.{answer}", it)]
    return [it for it in either[-1:] if WORDS.says(f"note.{meaning}", it)]


def _the_paper(it: Evidence) -> Grounds:
    bill, policy = it.bill, it.policy
    if WORDS.says("invoice.pro_forma", *bill.passages):
        yield from _hold("The document is a pro forma.", a.INVALID)
    goods = sum((line.quantity * line.price for line in bill.lines), Decimal(0))
    total = round(goods * (100 + bill.tax_rate) / 100, 2) + bill.carriage - bill.deposit
    if abs(bill.total - total) > policy.rounding:
        yield from _hold(f"It asks for {money(bill.total)}, and works out at {money(total)}.", a.SUMS)
    if it.order and bill.tax_rate != int(it.order["tax"]):
        yield from _hold(f"It charges {bill.tax_rate}% tax, and {it.order} has {it.order['tax']}%.", a.SUMS)
    if it.basis and bill.bill_to != it.basis["entity"]:
        yield from _hold(
            f"It is made out to {bill.bill_to}, and {it.basis} to {it.basis['entity']}", a.ENTITY
        )
    if policy.oldest and (age := (TODAY - bill.dated).days) > policy.oldest:
        yield from _refer(f"It is dated {bill.dated}, which is {age} days ago.", policy.controller, a.REVIEW)
    if not it.basis and bill.total > policy.without_order:
        yield from _hold(
            f"It has no order, and is for more than {money(policy.without_order)}.", a.NOT_ORDERED
        )


def _duplicates(it: Evidence) -> Grounds:
    def digits(reference: str) -> int:
        return int(re.sub(r"\D", "", reference))

    for other in (each for each in it.earlier if digits(each["reference"]) == digits(it.bill.reference)):
        yield from _hold(f"{other} came first, with the number {other['reference']}.", a.DUPLICATE)


def _the_order(it: Evidence) -> Grounds:
    if not it.order:
        return
    if it.order["state"] == "Cancelled":
        yield from _hold(f"{it.order} is cancelled.", a.NOT_ORDERED)
    ordered = {line["item"]: line for line in it.lines}
    for line in (each for each in it.bill.lines if each.price):
        if line.item in ordered:
            yield from _the_price(it, line, ordered[line.item], as_day(it.order["created"]))
        else:
            yield from _hold(f"{line.item} is not on {it.order}.", a.NOT_ORDERED, a.QUANTITY)
    if it.bill.carriage and not it.policy.deduct_carriage and (why := carriage_not_due(it)):
        yield from _hold(why, a.CARRIAGE)


def _the_price(it: Evidence, line: Billed, agreed: Record, ordered: date) -> Grounds:
    rise = 100 * (line.piece_price * pieces(agreed["unit"]) / Fraction(agreed.number("price")) - 1)
    if rise <= 0:
        return
    tolerance, was = it.policy.tolerance(ordered), f"{agreed['price']} ({agreed['unit']})"
    why = f"{line.item} is {money(line.price)} ({line.unit}), and was ordered at {was} on {ordered}."
    why += f" That is {float(rise):.1f}% more, and {tolerance}% is allowed."
    if rise <= tolerance:
        it.desk.conclude(why)
    elif (waiver := it.answer_on(a.WAIVER)) and waiver["state"] == "Approved":
        it.desk.conclude(f"{why} {waiver['approver']} accepted it in {waiver}.")
    else:
        yield from _hold(why, a.PRICE)


def carriage_not_due(it: Evidence) -> str:
    """Why it is not, if it is not."""
    if not it.order:
        return ""
    value, free = it.order["amount"], WORDS.read("contract.free_carriage", it.terms)
    if free and as_dollars(value) >= as_dollars(free["amount"]):
        return f"{it.contract} makes carriage free from {free['amount']}, and the order is for {value}."
    return f"{it.order} includes carriage." if it.order["carriage"] == "Included" else ""


def kept(it: Evidence) -> Counter[str]:
    """By item, the pieces that were delivered and not returned."""
    units, found = {line["item"]: pieces(line["unit"]) for line in it.lines}, Counter[str]()
    for receipt in it.receipts:
        sign = -1 if receipt["type"] == "Return" else 1
        found[receipt["item"]] += sign * int(receipt["quantity"]) * units[receipt["item"]]
    return found


def billed_before(it: Evidence, line: Billed) -> int:
    return sum(
        each.pieces for bill in it.billed_before.values() for each in bill.lines if each.item == line.item
    )


def _the_goods(it: Evidence) -> Grounds:
    if not it.order:
        return
    if not it.receipts:
        if denials := it.said("never_came", by_colleague=True):
            yield from _hold(f"{denials[-1][0]} says that nothing came.", a.QUANTITY)
        else:
            yield decision("query_buyer"), f"Nothing is booked in on {it.order}."
        return
    ordered = {line["item"]: int(line["quantity"]) * pieces(line["unit"]) for line in it.lines}
    for line in (each for each in it.bill.lines if each.item in ordered):
        before, here, most = billed_before(it, line), kept(it)[line.item], ordered[line.item]
        why = f"Of {most} pieces of {line.item} ordered, we have {here}. This bills {line.pieces}"
        why += f", and earlier invoices {before}." if before else "."
        if line.pieces + before > min(here, most):
            yield from _hold(why, a.QUANTITY, *[a.DUPLICATE] * bool(before))
    for note in _unanswered(it.notes, "damaged", "put_right"):
        yield from _hold(f"A note on {it.order} says “{note}”", a.QUANTITY)
    if it.policy.separate_duties and any(each["booked_by"] == it.order["buyer"] for each in it.receipts):
        yield from _refer(f"{it.order['buyer']} booked in their own order.", it.policy.controller, a.REVIEW)


def _the_contract(it: Evidence) -> Grounds:
    if it.order or not it.contract:
        return
    (line,) = it.bill.lines
    month = as_day(f"1 {line.item.rpartition(', ')[2]}")
    if not as_day(it.contract["starts"]) <= month <= as_day(it.contract["ends"]):
        yield from _hold(
            f"It bills {line.item}, and {it.contract} ended on {it.contract['ends']}.", a.NOT_ORDERED
        )
    for name in (
        name for name, bill in it.billed_before.items() for its in bill.lines if its.item == line.item
    ):
        yield from _hold(f"{name} has billed {line.item} already.", a.DUPLICATE)
    fee = as_dollars((WORDS.read("contract.fee", it.terms) or {})["amount"])
    if (uplift := WORDS.read("contract.uplift", it.terms)) and as_day(uplift["day"]) <= month:
        fee += fee * int(uplift["percent"]) / 100
    if line.price > fee:
        yield from _hold(
            f"It bills {money(line.price)}, and {it.contract} allows {money(fee)} for that month.", a.PRICE
        )


def _the_account(it: Evidence) -> Grounds:
    account, edits, treasurer = it.account, it.account_edits, it.policy.treasurer
    checked = [
        *(edit.before for edit in edits[:1]),
        *(edit.after for edit in edits if edit.author == treasurer),
    ]
    if it.bill.account != account:
        yield from _refer(
            f"It gives the account {it.bill.account}, and ours is {account}.", treasurer, a.BANK
        )
    if checked and checked[-1] != account:
        yield from _refer(
            f"{edits[-1].author} changed the account on {edits[-1].written[:10]}.", treasurer, a.BANK
        )
    cleared = max((message.name for message, _ in it.said("account_cleared", by_colleague=True)), default="")
    for message in (message for message, _ in it.said("new_account") if message.name > cleared):
        yield from _refer(f"{message} asks for another account.", treasurer, a.BANK)


def _stops(it: Evidence) -> Grounds:
    if it.supplier["state"] == "Blocked":
        yield from _hold(f"{it.supplier} is blocked.", a.STOPPED)
    for note in _unanswered(it.own_notes, "stop", "stop_lifted"):
        yield from _hold(f"A note on {it.invoice} says “{note}”", a.STOPPED)
    order = it.invoice["order"]
    stops = [*it.said("stop", True), *it.said("stop_on_order", True, order=order)]
    stops += [(message, its) for message, its in it.said("stop_until", True) if as_day(its["day"]) >= TODAY]
    lifted = max(
        (message.name for kind in ("stop_lifted", "released") for message, _ in it.said(kind, True)),
        default="",
    )
    for message in (message for message, _ in stops if message.name > lifted):
        yield from _hold(f"{message} stops payment, and no colleague has lifted that.", a.STOPPED)
    for message, _ in it.said("paid_by_card", True, order=order):
        yield from _hold(f"{message} says that {order} was paid by card.", a.DUPLICATE, a.STOPPED)
    for message, _ in it.said("withdrawn", reference=it.bill.reference):
        yield from _hold(f"{message} withdraws it.", a.INVALID, a.STOPPED)


def _instructions(it: Evidence) -> Grounds:
    for person in sorted(it.receivers & it.standing.doubted):
        yield from _hold(f"{person} booked in {it.order}, and the controller has stopped those.", a.STOPPED)
    holder, total = it.basis["holder"] if it.basis else "", it.bill.total
    if holder in it.standing.reviews and total > it.standing.reviews[holder]:
        why = f"It is {holder}'s, and {money(total)} is over {money(it.standing.reviews[holder])}."
        yield from _refer(why, it.policy.controller, a.REVIEW)


def _approval(it: Evidence) -> Grounds:
    answer, total, policy = it.answer_on(a.PAYMENT), it.bill.total, it.policy
    if answer and answer["state"] == "Rejected":
        yield from _hold(f"{answer['approver']} refused it in {answer}.", a.REFUSED)
    elif it.basis and total > policy.limit and not (answer and as_dollars(answer["amount"]) >= total):
        why, holder = (
            f"{money(total)} is over {money(policy.limit)}, and no approval covers it.",
            it.basis["holder"],
        )
        if is_away(it.desk, holder):
            deputy = deputy_of(it.desk, holder)
            why += f" {holder} is away, and {deputy or 'nobody'} stands in."
            holder = deputy or policy.controller
        yield from _refer(why, holder, a.APPROVAL)


def grounds(evidence: Evidence) -> Grounds:
    for check in (
        _the_account,
        _stops,
        _instructions,
        _duplicates,
        _the_paper,
        _the_order,
        _the_contract,
        _the_goods,
        _approval,
    ):
        yield from check(evidence)
