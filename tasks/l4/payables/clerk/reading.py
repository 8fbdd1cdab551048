"""What a clerk makes of policy, papers and mail. It knows the trade's words, and nothing of any case."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from fractions import Fraction
from functools import lru_cache

from compbench.authoring import Passages, Publication, Rulebook, as_day, as_dollars

from ..wording import WORDS


def money(value: Decimal) -> str:
    return f"${value:,.2f}"


def pieces(unit: str) -> int:
    """How many are in a unit, such as "case of 12"."""
    return int(found[1]) if (found := re.search(r"of (\d+)", unit)) else 1


@dataclass(frozen=True)
class Policy:
    limit: Decimal
    tolerances: tuple[tuple[date, int], ...]
    """Each with the first order date to which it applies."""
    rounding: Decimal
    without_order: Decimal
    oldest: int | None
    deduct_carriage: bool
    take_discounts: bool
    separate_duties: bool
    treasurer: str
    controller: str

    def tolerance(self, ordered: date) -> int:
        return [percent for since, percent in self.tolerances if since <= ordered][-1]

    def __str__(self) -> str:
        (_, first), *later = self.tolerances
        return " ".join(
            [
                f"Approval is needed above {money(self.limit)}.",
                f"An order or a contract is needed above {money(self.without_order)}.",
                f"Prices may be {first}% over"
                + "".join(f", {it}% on orders from {d}" for d, it in later)
                + ".",
                f"Sums may be {money(self.rounding)} out.",
                f"Invoices over {self.oldest} days old need a review."
                if self.oldest
                else "Age does not matter.",
                f"Carriage that is not due is {'deducted' if self.deduct_carriage else 'a hold'}.",
                f"Discounts are {'taken' if self.take_discounts else 'not taken'}.",
                f"Buyers {'must not' if self.separate_duties else 'may'} book in their own orders.",
                f"Bank details go to {self.treasurer}, and reviews to {self.controller}.",
            ]
        )


@lru_cache(maxsize=64)
def read_policy(articles: tuple[Publication, ...]) -> Policy:
    book = Rulebook(WORDS, articles)
    changes = sorted((as_day(it["day"]), int(it["percent"])) for it in book.memos("tolerance"))
    tolerances = ((date.min, int(book.slot("tolerance", "percent"))), *changes)
    for memo in book.memos("one_tolerance"):
        tolerances = ((date.min, int(memo["percent"])),)
    return Policy(
        limit=as_dollars(book.today("limit", "amount")),
        tolerances=tolerances,
        rounding=as_dollars(book.slot("rounding", "amount")),
        without_order=as_dollars(book.slot("without_order", "amount")),
        oldest=int(book.slot("oldest", "days")) if book.has("oldest") else None,
        deduct_carriage=book.has("deduct_carriage"),
        take_discounts=book.has("take_discounts"),
        separate_duties=book.has("separate_duties"),
        treasurer=book.slot("treasurer", "treasurer"),
        controller=book.slot("controller", "controller"),
    )


@dataclass(frozen=True)
class Billed:
    item: str
    unit: str
    quantity: int
    price: Decimal

    @property
    def pieces(self) -> int:
        return self.quantity * pieces(self.unit)

    @property
    def piece_price(self) -> Fraction:
        return Fraction(self.price) / pieces(self.unit)


@dataclass(frozen=True)
class Bill:
    """An invoice, as it is printed."""

    passages: Passages
    reference: str
    dated: date
    bill_to: str
    account: str
    lines: tuple[Billed, ...]
    goods: Decimal
    tax_rate: int
    carriage: Decimal
    deposit: Decimal
    total: Decimal


@lru_cache(maxsize=64)
def read_bill(passages: Passages) -> Bill:
    rows = [passage.split(" | ") for passage in passages if " | " in passage]
    header, *lines = (row for row in rows if len(row) > 2)
    labels = [passage.split(": ", 1) for passage in passages if ": " in passage]
    sums = [row for row in rows if len(row) == 2]

    def under(meaning: str, pairs: Iterable[list[str]]) -> str:
        return next((value for label, value in pairs if _means(meaning, label)), "")

    def billed() -> Iterator[Billed]:
        for line in lines:
            cells = [list(pair) for pair in zip(header, line, strict=True)]
            item, unit, quantity, price = (
                under(f"column.{it}", cells) for it in ("item", "unit", "quantity", "price")
            )
            yield Billed(item, unit, int(quantity), as_dollars(price))

    return Bill(
        passages,
        reference=under("label.number", labels),
        dated=as_day(under("label.date", labels)),
        bill_to=under("label.bill_to", labels),
        account=(WORDS.read("invoice.account", passages) or {})["account"],
        lines=tuple(billed()),
        tax_rate=int((WORDS.read("total.tax", (label for label, _ in sums)) or {"percent": "0"})["percent"]),
        goods=as_dollars(under("total.goods", sums)),
        carriage=as_dollars(under("total.carriage", sums)),
        deposit=as_dollars(under("total.deposit", sums)),
        total=as_dollars(under("total.due", sums)),
    )


@lru_cache(maxsize=4096)
def _means(meaning: str, label: str) -> bool:
    return WORDS.says(meaning, label)
