"""How any L3 job begins in the browser: read the ticket, and find its protocol."""

from compbench.oracles.browser.driver import Driver
from compbench.oracles.browser.forms import on_screen
from compbench.oracles.browser.knowledge import open_article
from compbench.task.protocol import Protocol
from compbench.world.records import Record


def take_up(driver: Driver, protocol: Protocol) -> Record:
    table = driver.company.tables["ticket"]
    ticket = on_screen(driver, table)
    driver.player.note(f"My ticket is {ticket}.")
    subject, region = (driver.main.one("textbox", table[name].label) for name in ("subject", "region"))
    description = driver.main.one("group", table["description"].label)
    for node, text in ((subject, subject.value), (region, region.value), (description, description.text)):
        driver.read(node, f"{node.name}: {text}")
    driver.player.note("Next: find the protocol for this work and this region in the knowledge base.")
    article = open_article(driver, subject.value, protocol.title(region.value))
    driver.player.note("The protocol says:")
    for passage in article.passages():
        driver.read(passage, passage.text)
    return ticket
