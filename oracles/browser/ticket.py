"""How any L3 job begins in the browser: read the ticket, and find its protocol."""

from compbench.oracles.browser.clerk import Clerk
from compbench.oracles.browser.forms import on_screen
from compbench.oracles.browser.knowledge import open_article
from compbench.task.protocol import Protocol
from compbench.world.records import Record


def take_up(clerk: Clerk, protocol: Protocol) -> Record:
    table = clerk.company.tables["ticket"]
    ticket = on_screen(clerk, table)
    clerk.mind.note(f"My ticket is {ticket}.")
    subject, region = (clerk.main.one("textbox", table[name].label) for name in ("subject", "region"))
    description = clerk.main.one("group", table["description"].label)
    for node, text in ((subject, subject.value), (region, region.value), (description, description.text)):
        clerk.read(node, f"{node.name}: {text}")
    clerk.mind.note("Next: find the protocol for this work and this region in the knowledge base.")
    article = open_article(clerk, subject.value, protocol.title(region.value))
    clerk.mind.note("The protocol says:")
    for passage in article.passages():
        clerk.read(passage, passage.text)
    return ticket
