"""A framed company behaves as the others do, in compbench's browser and in any other."""

from contextlib import closing

import httpx
import pytest
from starlette.responses import HTMLResponse

from compbench.app.server import Server
from compbench.oracles.browser.navigation import open_module

FRAMED = "brackenholt"


def test_addresses_titles_and_history_are_those_of_an_unframed_company(play_in):
    def tour(company):
        played, noted = play_in(company), []
        clerk, session = played.clerk(), played.session
        for move in (
            lambda: open_module(clerk, "/department"),
            lambda: clerk.press("Name"),
            lambda: clerk.player.act("goto", "/cart"),
            lambda: clerk.player.act("click", clerk.main.one("link", "Continue shopping").bid),
            *[lambda: clerk.player.act("go_back")] * 3,
            lambda: clerk.player.act("go_forward"),
            lambda: clerk.player.act("goto", "/no%20such?q=%3C"),
            lambda: clerk.press("Go back"),
        ):
            move()
            seen = played.observations[-1]
            assert seen["url"] == "http://app.test" + session.page.replace(" ", "%20")
            assert seen["open_pages_titles"] == (f"{clerk.heading} | {clerk.company.name}",)
            noted.append((session.page, clerk.heading))
        return noted, session.visited

    assert tour(FRAMED) == tour("alderway")


def test_a_link_opens_in_a_new_tab_with_the_menu_around_it(play_in):
    played = play_in(FRAMED)
    clerk = played.clerk()
    open_module(clerk, "/cart")
    seen = played.step(f"click({clerk.main.one('link', 'Continue shopping').bid!r}, modifiers=['Control'])")
    assert seen["open_pages_urls"] == ("http://app.test/cart", "http://app.test/catalog")
    clerk = played.clerk()
    assert clerk.heading == "Service catalog"
    assert clerk.screen.one("navigation", "Applications").maybe("link", "Browse")


def test_the_user_menu_follows_impersonation(play_in):
    played = play_in(FRAMED)
    clerk, names = played.clerk(), played.session.world.directory("user").names

    def choose(user, role, entry):
        clerk.player.act("click", clerk.screen.one("banner").one("button", user).bid)
        clerk.player.act("click", clerk.screen.one("banner").one(role, entry).bid)

    for other in (5, 6):
        choose(names[1], "link", "Impersonate user")
        clerk.enter("User", names[other])
        clerk.press("Impersonate")
        choose(f"{names[other]} (impersonated)", "link", "My profile")
        assert played.session.page == f"/user/{other}"
        choose(f"{names[other]} (impersonated)", "button", "End impersonation")
        assert not played.session.impersonating


def test_the_wheel_scrolls_the_page_from_the_masthead(play_in):
    played = play_in(FRAMED, observe="full", viewport={"width": 1280, "height": 400})
    played.step("goto('/incident')")
    heading = played.clerk().main.one("heading").bid
    before = played.observations[-1]["extra_element_properties"][heading]["bbox"][1]
    assert played.step("scroll(0, 100)")["extra_element_properties"][heading]["bbox"][1] == before - 100


@pytest.mark.parametrize("embedded", [False, True], ids=["alone", "inside another origin"])
def test_it_works_and_reloads_under_a_sessions_prefix(serve, browse, embedded):
    session, url = serve(FRAMED)
    host = Server(
        HTMLResponse(f'<iframe name="content" src="{url}/cart" width="1100" height="600"></iframe>')
    )

    async def use(page):
        errors = []
        page.on("pageerror", lambda error: errors.append(error))
        await page.goto(host.url if embedded else f"{url}/cart")
        *_, frameset, content = page.frames
        async with content.expect_navigation():
            await content.get_by_role("link", name="Continue shopping").click()
        async with content.expect_navigation():
            await frameset.get_by_role("link", name="Furniture").click()
        async with frameset.expect_navigation():
            await frameset.evaluate("setTimeout(() => location.reload())")
        assert await page.frames[-1].get_by_label("Category").input_value() == "Furniture"
        assert (frameset.url, errors) == (f"{url}/catalog?category=Furniture", [])

    with closing(host):
        browse(use)
    assert session.visited == ["/cart", "/catalog"]


def test_the_frameset_alone_is_no_visit_and_frames_only_its_own_pages(serve):
    session, url = serve(FRAMED)
    with httpx.Client(trust_env=False) as client:
        page = client.get(f'{url}//elsewhere.example/"><b>')
        assert f'src="{httpx.URL(url).path}/frame/elsewhere.example/%22%3E%3Cb%3E"' in page.text
        assert session.visited == []
        assert client.get(f"{serve('alderway')[1]}/frame/incident").status_code == 404


def test_an_episode_replays_with_the_same_bids(play, seed_in):
    task = "l1.knowledge.fact"
    solved, replayed = (play(task, seed_in(task, FRAMED)) for _ in range(2))
    for action in solved.solve().actions:
        replayed.step(action)
    assert (replayed.trees, replayed.reward) == (solved.trees, 1.0)
