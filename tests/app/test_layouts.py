"""Side menus, menu bars and frames: each works by keyboard, and stays small."""

import httpx
import pytest

from compbench.oracles.browser.navigation import open_module
from compbench.world.company import companies
from compbench.world.core_tables import ATTACHED
from compbench.world.query import Query
from compbench.world.selection import select

MAX_TREE = 16_000


def test_a_record_can_be_created_and_deleted_by_keyboard_alone(serve, browse, layout):
    session, url = serve(layout)
    world = session.world
    *branches, module = world.company.trails["/incident/new"]

    async def use(page):
        async def tab_to(control, key="Tab"):
            focused = "(element) => element.matches(':focus') && document.hasFocus()"
            for _ in range(80):
                if await control.evaluate(focused):
                    return
                await page.keyboard.press(key)
            raise AssertionError(f"{key} never reaches {control}.")

        async def load_by_enter():
            async with content.expect_navigation():
                await page.keyboard.press("Enter")

        await page.goto(url)
        content = page.frames[-1]
        await tab_to(page.get_by_label("Filter menu"), "Shift+Tab" if world.company.look.framed else "Tab")
        for label in branches:
            await tab_to(page.get_by_role("button", name=label, exact=True))
            await page.keyboard.press("Enter")
        await tab_to(page.get_by_role("link", name=module, exact=True))
        await load_by_enter()
        for name in (name for name in world.tables["incident"].fields if name in ("caller", "summary")):
            await tab_to(content.locator(f"#field-{name}"))
            await page.keyboard.insert_text("an")
            if name == "caller":
                await content.wait_for_selector(".suggestions")
                await page.keyboard.press("ArrowDown")
                await page.keyboard.press("Enter")
        await tab_to(content.get_by_role("tab").first)
        await page.keyboard.press("ArrowRight")
        assert await content.get_by_role("tabpanel").get_attribute("aria-label") == tabs[1]
        await tab_to(content.get_by_role("button", name="Submit"), "Shift+Tab")
        await load_by_enter()
        assert select(world, Query("incident"), limit=1)[0]["summary"] == "an"
        await tab_to(content.get_by_role("button", name="Delete", exact=True))
        await page.keyboard.press("Enter")
        await tab_to(content.get_by_role("button", name="Yes, delete"))
        await load_by_enter()

    tabs = list(world.tables["incident"].tabs)
    browse(use)
    assert session.page == "/incident"
    assert select(world, Query("incident"), limit=1)[0]["summary"] != "an"


@pytest.mark.parametrize("company", ["fennimark", "dunmarrow"])
def test_a_menu_bars_panels_never_stay_over_the_page(play_in, company):
    clerk = play_in(company).clerk()

    def menu():
        return clerk.screen.one("navigation", "Applications")

    def panels():
        return [group.name for group in menu().all("group") if group.name in clerk.company.applications]

    open_module(clerk, "/cart")
    assert panels() == []
    first, *_, last = menu().all("button")
    clerk.player.act("click", first.bid)
    clerk.player.act("click", last.bid)
    assert panels() == [last.name]
    clerk.player.act("keyboard_press", "Escape")
    assert panels() == []
    clerk.player.act("fill", menu().one("searchbox").bid, "cancelled")
    assert [link.name for link in menu().all("link")] == ["Cancelled"] * 2
    clerk.player.act("press", menu().one("searchbox").bid, "Tab")
    assert panels()
    clerk.player.act("mouse_click", 1200, 600)
    assert (panels(), menu().one("searchbox").value) == ([], "")


@pytest.mark.parametrize("company", companies())
def test_the_fullest_list_and_form_have_small_trees(play_in, company):
    """The benchmark measures every page. Here, the amount of markup picks the two that are measured."""
    played = play_in(company)
    world, episode = played.session.world, played.env.episode
    tables = [table for table in world.tables if table not in ATTACHED]
    root = episode.url.removesuffix("/") + "/frame" * world.company.look.framed
    with httpx.Client(base_url=root, trust_env=False) as client:

        def size(path):
            return client.get(path).text.partition("<main>")[2].partition("<dialog")[0].count("<")

        for paths in (
            [f"/{table}" for table in tables],
            [f"/{table}/{select(world, Query(table), limit=1)[0]['id']}" for table in tables],
        ):
            played.step(f"goto({max(paths, key=size)!r})")
    assert max(map(len, played.trees)) < MAX_TREE
