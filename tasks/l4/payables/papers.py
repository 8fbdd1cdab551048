"""Invoices and contracts, as suppliers print them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date, timedelta

from compbench.authoring import PAGE_BREAK, Dice, Drafted, dollars, in_full, spin

from .suppliers import Supplier
from .wording import WORDS

Clause = tuple[str, Mapping[str, object]]
"""A meaning of the phrasebook, with its facts."""


@dataclass
class Line:
    item: str
    unit: str
    quantity: int
    price: int
    slip: int = 0
    """By how much its amount is wrong."""

    @property
    def amount(self) -> int:
        return self.quantity * self.price + self.slip


@dataclass
class Invoice:
    reference: str
    dated: date
    bill_to: str
    account: str
    lines: list[Line]
    delivery: Mapping[str, str] = field(default_factory=dict)
    """Where the goods went, and on which note."""
    tax_rate: int = 0
    carriage: int = 0
    deposit: int = 0
    slip: int = 0
    title: str = "invoice.title"
    terms: Clause = ("invoice.net", {})
    remarks: list[Clause] = field(default_factory=list)

    @property
    def goods(self) -> int:
        return sum(line.amount for line in self.lines)

    @property
    def tax(self) -> int:
        return (self.goods * self.tax_rate + 50) // 100

    @property
    def usual_carriage(self) -> int:
        return 1_500 + self.goods // 15_000 * 250

    @property
    def total(self) -> int:
        return self.goods + self.tax + self.carriage - self.deposit + self.slip


def print_invoice(invoice: Invoice, supplier: Supplier, basis: Drafted | None) -> str:
    says, record = supplier.says, supplier.record
    about = {"number": invoice.reference, "date": in_full(invoice.dated), "bill_to": invoice.bill_to}
    about |= {
        "customer": supplier.our_code,
        "due": in_full(invoice.dated + timedelta(30)),
        **invoice.delivery,
    }
    if basis:
        about["contract" if basis.table.name == "contract" else "order"] = str(basis)
    cells = [
        {**vars(line), "price": dollars(line.price), "amount": dollars(line.amount)} for line in invoice.lines
    ]
    lines = [[says(f"column.{name}") for name in supplier.columns]]
    lines += [[str(each[name]) for name in supplier.columns] for each in cells]
    sums = {
        "goods": invoice.goods,
        "tax": invoice.tax,
        "carriage": invoice.carriage,
        "deposit": invoice.deposit,
    }
    totals = [
        [says(f"total.{name}", percent=invoice.tax_rate), dollars(it)] for name, it in sums.items() if it
    ]
    front = [
        f"# {record['name']}",
        f"{record['address']} · {supplier.phone} · {record['email']} · Tax no. {supplier.tax_number}",
        f"## {says(invoice.title)}",
        *(f"**{says(f'label.{name}')}:** {value}" for name, value in about.items()),
        _table(lines),
        _table([*totals, [f"**{says('total.due')}**", f"**{dollars(invoice.total)}**"]]),
        *(says(meaning, **facts) for meaning, facts in invoice.remarks),
    ]
    terms = [says(invoice.terms[0], **invoice.terms[1]), says("invoice.small_print")]
    back = [
        says("invoice.account", bank=supplier.bank, account=invoice.account),
        *(f"*{each}*" for each in terms),
    ]
    pages = [front, [f"## {says('invoice.overleaf')}", *back]] if supplier.two_pages else [front + back]
    return PAGE_BREAK.join(map("\n\n".join, pages))


def _table(rows: Sequence[Sequence[str]]) -> str:
    first, *rest = (f"| {' | '.join(row)} |" for row in rows)
    return "\n".join([first, "|---" * len(rows[0]) + "|", *rest])


def print_contract(contract: Drafted, clauses: Mapping[str, Clause], supplier: Supplier) -> str:
    """`clauses` are by heading. They are dealt among others that decide nothing."""
    dice = Dice(supplier.short, contract["created"])
    parties = {
        "supplier": supplier.record["name"],
        "entity": contract["entity"],
        "summary": contract["summary"],
    }
    term = {"first": in_full(contract["starts"]), "last": in_full(contract["ends"])}
    usual = [name for name in WORDS.wordings if name.startswith("usual.")]
    texts = [(heading, supplier.says(meaning, **facts)) for heading, (meaning, facts) in clauses.items()]
    for name in dice.sample(usual, dice.randint(4, min(6, len(usual)))):
        texts.append(
            (name.removeprefix("usual.").capitalize(), spin(dice.choice(WORDS.wordings[name]), dice))
        )
    dice.shuffle(texts)
    texts.insert(0, ("Term", supplier.says("contract.term", **term)))
    sections = [f"## Clause {at}: {heading}\n\n{text}" for at, (heading, text) in enumerate(texts, 1)]
    head = [f"# {supplier.says('contract.title')}", supplier.says("contract.parties", **parties)]
    signed = supplier.says(
        "contract.signed", day=in_full(contract["created"]), contact=supplier.record["contact"]
    )
    return PAGE_BREAK.join(map("\n\n".join, ([*head, *sections[:4]], [*sections[4:], signed])))
