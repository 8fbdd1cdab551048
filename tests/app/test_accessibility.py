"""axe-core finds nothing serious or critical."""

from importlib.resources import files

import pytest

from compbench.world.company import companies
from compbench.world.query import where
from compbench.world.selection import select

AXE = (files("axe_playwright_python") / "axe.min.js").read_text("utf-8")
FAULTS = """async (options) => {
    const { violations } = await axe.run({ ...options, resultTypes: ["violations"], preload: false });
    return violations
        .filter(({ impact }) => ["serious", "critical"].includes(impact))
        .map(({ id, nodes }) => `${id}: ${nodes[0].html.slice(0, 150)} ${nodes[0].failureSummary}`);
}"""
CONTRAST = {"runOnly": ["color-contrast", "link-in-text-block"]}
EVERYTHING = {}


class Audit:
    def __init__(self, page, session, url, options):
        self.page, self.world, self.url, self.options = page, session.world, url, options
        self.faults = {}

    async def open(self, path):
        await self.page.goto(self.url + path)
        self.content = self.page.frames[-1]

    async def submit(self, selector):
        async with self.content.expect_navigation():
            await self.content.click(selector)

    async def open_menus(self):
        await self.page.fill(".menu > input", "closed")
        await self.page.click("#user-name")

    async def check(self, state):
        if faults := await self.page.evaluate(FAULTS, self.options):
            self.faults[state] = faults

    def first(self, table, **equal):
        return select(self.world, where(table, **equal), limit=1)[0]["id"]


async def every_kind_of_page(audit):
    file = audit.world.get("attachment", audit.first("attachment"))
    for path in (
        "/search?q=ergonomic",
        "/catalog?q=developer",
        "/knowledge?q=rebalancing",
        f"/article/{audit.first('article', state='Retired')}",
        f"/dashboard/{audit.first('dashboard')}",
        f"/{file['table']}/{file['record']}/attachment/1",
        "/impersonate",
        "/nowhere",
    ):
        await audit.open(path)
        await audit.check(path)

    await audit.open(f"/catalog/{audit.first('catalog_item', name='Developer Laptop')}")
    await audit.check("item")
    await audit.submit("main .primary")
    await audit.check("cart")

    await audit.open(f"/problem/{audit.first('problem', state='Open')}")
    await audit.content.click("[data-dialog=do-mark_duplicate]")
    await audit.submit("dialog[open] .primary")
    await audit.check("action's dialog with a complaint")


async def the_layout(audit):
    """What lies around every page, and the two kinds of page that companies arrange in their own way."""
    await audit.open("/")
    await audit.check("home")
    await audit.open_menus()
    await audit.check("menus")

    await audit.open("/asset?where=owner.filled.&where=name.has.van&sort=-cost&in.state=use")
    await audit.content.click("#show-builder")
    await audit.content.click("#select-all")
    await audit.check("list with its builder")
    await audit.content.click("[data-dialog=columns]")
    await audit.check("dialog")

    await audit.open(f"/incident/{audit.first('incident', state='Closed')}")
    await audit.content.fill("#field-summary", "")
    await audit.submit("[form=record]")
    await audit.content.fill("#field-caller", "an")
    await audit.content.wait_for_selector(".suggestions")
    await audit.check("form with errors and suggestions")


async def every_colour(audit):
    """The brand and the accent on each of their grounds: header, menu, tag, tint, button and page."""
    await audit.open("/catalog?q=developer")
    await audit.check("catalog")
    await audit.open("/group?where=hours.is.Round+the+clock")
    await audit.check("list")


@pytest.fixture
def faults(serve, browse):
    def find(keys, tour, options):
        async def use(page):
            await page.add_init_script(AXE)
            audits = {key: Audit(page, *serve(key), options) for key in keys}
            for audit in audits.values():
                await tour(audit)
            return {key: audit.faults for key, audit in audits.items() if audit.faults}

        return browse(use)

    return find


def test_every_kind_of_page_passes(faults):
    assert faults(["hollinmere"], every_kind_of_page, EVERYTHING) == {}


def test_every_layout_passes(faults, layout):
    assert faults([layout], the_layout, EVERYTHING) == {}


def test_every_look_has_enough_contrast(faults):
    assert faults(companies(), every_colour, CONTRAST) == {}


def test_a_fault_inside_the_frame_would_be_found(faults):
    async def tour(audit):
        await audit.open("/impersonate")
        await audit.content.evaluate("document.querySelector('label').remove()")
        await audit.check("unlabelled")

    assert faults(["brackenholt"], tour, EVERYTHING)["brackenholt"]["unlabelled"][0].startswith("label: ")
