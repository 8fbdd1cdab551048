"""A few records of every kind that a shift has, for the tests of its pages, tools and desks."""

from contextlib import closing, contextmanager
from dataclasses import dataclass, field, replace

from compbench.app.server import shared_server
from compbench.app.session import Session
from compbench.env.tools.environment import ToolEnvironment
from compbench.world.company import companies
from compbench.world.core_tables import LAYOUTS, PAGE_BREAK
from compbench.world.do_action import do_action
from compbench.world.filler import company_world
from compbench.world.world import Refused, TimedOut

DOMAINS = ("workplace", "payables")
TIME_OUT = "The server did not answer in time."

INVOICE = """# Harbour & Sons <Ltd>

12 Quay Street, Portsmouth PO1 2AB

## Invoice

**Invoice number:** HS-2041

**Invoice date:** 2 March 2026

**Bill to:** Alderway Holdings Ltd

**Your order:** PO0000001

| Item | Quantity | Unit | Unit price | Amount |
|---|--:|---|--:|--:|
| Copy paper, A4 | 40 | box | $21.50 | $860.00 |
| Toner, black | 4 | each | $85.00 | $340.00 |
| Carriage | | | | $25.00 |

| | |
|---|--:|
| Net | $1,225.00 |
| Tax at 20% | $245.00 |
| **Total due** | **$1,470.00** |

Pay to Northern Bank, account ****4471, quoting **HS-2041**.

*2% off if paid within 10 days of the invoice date. Goods stay ours until they are paid for.*"""

CONTRACT = PAGE_BREAK.join(
    f"## Part {n}\n1. Prices are fixed for the term.\n**{n}.2** *Carriage* is included in:\n- paper\n- toner"
    for n in (1, 2, 3)
)
HANDBOOK = """# Paying

Match first (see {memo}), and then pay. KB9999999 is gone, and **PO0000001** *is* **an** order.

| Who | Limit |
|-|-|
| Clerk | |"""


def small_world(key):
    """The first invoice has something of everything. The layouts take turns, under one supplier."""
    world = company_world(companies(DOMAINS)[key]).copy()

    def put(kind, /, **stored):
        return world.put(kind, stored)

    put("supplier", name="Harbour & Sons", account="GB11 4471")
    put("contract", summary="Office supplies", starts="2026-01-01", ends="2026-12-31", supplier=1)
    put("purchase_order", supplier=1, buyer=2, holder=3, contract=1, tax=20, amount=120000)
    for item in ("Copy paper, A4", "Toner, black"):
        put("order_line", item=item, unit="box", quantity=4, price=2150, order=1)
    put("credit", amount=5000, supplier=1)
    for id in range(1, 24):
        order = 1 if id < 3 else None
        put("invoice", supplier=1, reference=f"HS-{2040 + id}", order=order, amount=147000, assigned_to=1)
        put("document", table="invoice", record=id, name="Scan.pdf", layout=LAYOUTS[id % 6], content=INVOICE)
    put("document", table="contract", record=1, name="Draft.pdf", layout="Formal", content="A draft.")
    put("document", table="contract", record=1, name="Signed.pdf", layout="Formal", content=CONTRACT)
    put("approval", subject="AP0000001", purpose="Payment", approver=3, state="Approved")
    put("absence", user=3, starts="2026-03-10", ends="2026-03-20")
    for n in range(7):
        put(
            "note",
            table="purchase_order",
            record=1,
            author=1 if n == 3 else 2,
            text=f"Call {n}:\nno  answer.",
        )
    change = {"table": "supplier", "record": 1}
    put("history", **change, author=2, written="2026-02-01 10:00", field="contact", after="Jo Marsh")
    put("history", **change, author=1, written="2026-03-16 09:35", field="email", after="jo@harbour.example")
    put(
        "history", **change, author=3, written="2026-03-16 09:40", field="account", before="GB9", after="GB11"
    )
    memo = put(
        "article", title="Memo on tolerances", category="Finance", state="Retired", body="It is **2%**."
    )
    put("article", title="Zymurgy handbook", category="Finance", body=HANDBOOK.format(memo=memo["number"]))
    for n in range(1, 26):
        put("mail", **letter(f"Newsletter {n}", "Nothing new.", f"2026-03-{n % 9 + 1:02} 08:{n:02}"))
    stop = put("mail", **letter("Stop Harbour", "Pay nothing\n\non  PO0000001.", "2026-02-20 09:00"))
    reply = letter("Re: Stop Harbour", "Lifted <b>now</b>: AP0000002, not AP0000999.", "2026-02-21 09:00")
    put("mail", **reply, thread=stop["id"], unread=True)
    put("mail", **letter("Lunch", "Sandwiches.", "2026-03-16 08:00"), unread=True)
    return world


def letter(subject, body, sent):
    sender = "Ana Ruiz <aruiz@alderway.example>"
    return {"sender": sender, "recipient": "Accounts payable", "subject": subject, "body": body, "sent": sent}


@dataclass
class ScriptedShift:
    """Every recovery times out, and waiting brings each letter in turn once an invoice has been held."""

    session: Session
    letters: list = field(default_factory=lambda: [letter("Later", "See AP0000003.", "2026-03-16 11:00")])

    def act(self, world, action, id, texts):
        record = do_action(world, action, id, texts)
        if action.name == "recover":
            raise TimedOut(TIME_OUT)
        return record

    def wait(self):
        if not self.session.world.store.having("invoice", state="On hold"):
            raise Refused("There is work in your queue.")
        if came := bool(self.letters):
            self.session.world.put("mail", self.letters.pop() | {"unread": True})
        return came


def small_session(key):
    session = Session(small_world(key).for_player())
    session.shift = ScriptedShift(session)
    return session


class SmallTools(ToolEnvironment):
    """Tool mode on a session of the test's own. The episode around it lends only its goal and its chat."""

    def __init__(self, session):
        super().__init__("l1.knowledge.fact", max_steps=500)
        self.reset(seed=0)
        self.episode.session.close()
        self.episode.session, self._task = session, replace(self._task, domains=DOMAINS)


@contextmanager
def served(session):
    """The server, and the session's key there."""
    gateway, server = shared_server()
    key = gateway.admit(session)
    with closing(session):
        yield server, key
        gateway.dismiss(key)
