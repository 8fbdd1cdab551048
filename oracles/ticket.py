"""The routine around any L3 job: read the ticket, find its protocol, and close the ticket at the end."""

from compbench.work.desk import Desk, Record
from compbench.work.instance import CLOSED
from compbench.work.protocol import Protocol

from .clerk import Clerk
from .forms import on_screen
from .knowledge import read_article


def take_up(clerk: Clerk, protocol: Protocol) -> Record:
    table = clerk.company.tables["ticket"]
    ticket = on_screen(clerk, table)
    subject, region = (clerk.main.one("textbox", table[name].label).value for name in ("subject", "region"))
    read_article(clerk, subject, protocol.title(region))
    return ticket


def close(desk: Desk, ticket: Record) -> None:
    desk.update(ticket, state=CLOSED)
