"""Suppliers: their names, what they sell, and their habits on paper."""

import tomllib
from collections.abc import Iterator, Mapping
from functools import cache
from itertools import chain, product
from typing import Any
from zlib import crc32

from compbench.authoring import LAYOUTS, Dice, Drafted, Pen, ago, spin
from compbench.domains.office.filler.names import draw_name
from compbench.domains.office.filler.wording import words

from .wording import FOLDER, WORDS

ACCOUNT = "0##-### / ########"
"""A branch code and an account number."""


@cache
def trade_words() -> Mapping[str, Any]:
    return tomllib.loads((FOLDER / "trades.toml").read_text("utf-8"))


class Supplier:
    """Mail calls it by its `short` name, which no other has."""

    record: Drafted

    def __init__(self, pen: Pen, short: str) -> None:
        self._pen, self.short, self._dice = pen, short, Dice(short, pen.dice.random())
        self.layout, self.two_pages = self._dice.choice(LAYOUTS), self._dice.chance(0.25)
        self.bank, self.phone = self._dice.choice(trade_words()["banks"]), self._dice.code("(0##) 555 01##")
        self.our_code, self.tax_number = self._dice.code("@@####"), self._dice.code("### #### ##")
        self.columns = self._dice.choice(trade_words()["columns"])
        self._numbering = self._dice.choice(trade_words()["numbering"]).replace("@", short[:2].upper())
        self._first, self._numbers = self._dice.randint(2_000, 90_000), set[int]()
        self._habits: dict[str, str] = {}

    def register(self, trade: Mapping[str, Any]) -> "Supplier":
        dice, listed, self.trade = self._dice, trade_words(), trade
        mailbox, contact, street = (
            dice.choice(("accounts", "billing", "ar")),
            draw_name(dice),
            f"{dice.randint(2, 1900)} {dice.choice(listed['streets'])}",
        )
        self.record = self._pen.scribe.add(
            "supplier",
            name=f"{self.short} {dice.choice(trade['names'])} {dice.choice(listed['forms'])}",
            category=trade["category"],
            account=dice.code(ACCOUNT),
            contact=" ".join(contact),
            email=f"{mailbox}@{self.short.lower()}.example",
            address=f"{street}, {dice.choice(listed['towns'])}",
            created=ago(dice.randint(320, 1_200)),
        )
        return self

    @property
    def sender(self) -> str:
        return f"{self.record['contact']} <{self.record['email']}>"

    @property
    def impostor(self) -> str:
        return f"{self.record['contact']} <accounts@{self.short.lower()}-billing.example>"

    def next_reference(self, age: int) -> str:
        """Its own number for an invoice of that age."""
        number = self._first - 7 * age + self._dice.randrange(7)
        while number in self._numbers:
            number += 1
        self._numbers.add(number)
        return str(self._numbering.format(number))

    def says(self, meaning: str, **facts: object) -> str:
        """All its papers use the same words."""
        if meaning not in self._habits:
            wordings = WORDS.wordings[meaning]
            wording = wordings[crc32(f"{self._first} {meaning}".encode()) % len(wordings)]
            self._habits[meaning] = spin(wording, Dice(self._first)) if "[" in wording else wording
        return self._habits[meaning].format_map(facts)


def suppliers(pen: Pen) -> Iterator[Supplier]:
    listed, people = trade_words(), {*words("names")["first"], *words("names")["last"]}
    parts = (product(listed[f"{style}beginnings"], listed[f"{style}endings"]) for style in ("", "coined_"))
    names = [a + b for a, b in chain(*parts) if a[-1] != b[0]]
    usable = [name for name in names if name not in people and name not in pen.scribe.world.company.name]
    return (Supplier(pen, short) for short in pen.dice.sample(usable, len(usable)))
