from concurrent.futures import ThreadPoolExecutor, wait

import httpx
import pytest
from playwright.sync_api import expect

from compbench.app.gateway import COOKIE
from compbench.app.server import shared_server
from compbench.runs.folder import RunFolder
from compbench.runs.replay import replay

TASK = "l1.create.incident"
DONE = "send_msg_to_user('DONE')"
each_layout = pytest.mark.parametrize("company", ["alderway", "brackenholt"], ids=["plain", "framed"])


def repeats(agent):
    return replay(agent.folder, agent.result).differences == ()


def test_the_pages_are_those_of_our_own_browser_which_is_not_watched(served, episode, client):
    state, _ = served.start(task=episode.instance.task.id, seed=episode.instance.seed, browser="own")
    key = state["application_url"].split("/")[4]
    theirs = served.anyone.get(f"{served.application_url}/s/{key}/incident/new")
    ours = client.get("/incident/new")
    assert theirs.text.replace(key, episode.key) == ours.text
    assert "watchPage" in served.anyone.get(f"{served.application_url}/static/app.js").text
    assert "watchPage" not in client.get(f"{episode.server.url}/static/app.js").text


def test_each_way_to_work_a_form_counts_once(visit, seed_in):
    agent = visit(task=TASK, seed=seed_in(TASK, "dunmarrow"))
    agent.page.goto(f"{agent.site}/user/new")
    form, keys = agent.content().get_by_role("main"), agent.page.keyboard
    name, manager, ticked = (form.locator(f"#field-{it}") for it in ("first_name", "manager", "active"))
    choice, first, second, tab = form.locator("#field-language"), "Dutch", "French", "Contact details"
    name.press_sequentially("Adx")
    keys.press("Backspace")
    keys.type("a")
    name.fill("Bea")
    manager.press_sequentially("an")
    expect(form.get_by_role("listbox")).to_be_visible()
    agent.page.wait_for_function(
        "![window, ...Array.from(frames)].some((it) => 'busy' in it.document.documentElement.dataset)"
    )
    keys.press("ArrowDown")
    keys.press("Enter")
    form.get_by_role("tab", name=tab).click()
    choice.select_option(first)
    choice.click()
    form.get_by_role("listbox", name="Options").get_by_role("option", name=second, exact=True).click()
    choice.click()
    keys.press("Escape")
    form.get_by_role("tab", name="Account").click()
    ticked.click()
    form.locator("label[for=field-active]").click()
    name.press("Enter")
    expect(form.locator(".banner")).to_be_visible()
    box, person, menu, tick = (
        it.evaluate("(it) => it.labels[0].textContent") for it in (name, manager, choice, ticked)
    )
    assert agent.end() == [
        "goto('/user/new')",
        f"fill({box!r}, 'Ada')",
        f"fill({box!r}, 'Bea')",
        f"fill({person!r}, 'an')",
        f"press({person!r}, 'ArrowDown')",
        f"press({person!r}, 'Enter')",
        f"click({tab!r})",
        f"select_option({menu!r}, {first!r})",
        f"click({menu!r})",
        f"select_option({menu!r}, {second!r})",
        f"click({menu!r})",
        f"press({menu!r}, 'Escape')",
        "click('Account')",
        f"click({tick!r})",
        f"click({tick!r})",
        f"press({box!r}, 'Enter')",
    ]
    assert repeats(agent)


@each_layout
def test_a_typed_address_back_and_a_reload_are_steps_and_so_is_a_change_of_tab(visit, seed_in, company):
    agent = visit(task=TASK, seed=seed_in(TASK, company))
    page, heading = agent.page, agent.content().get_by_role("heading", level=1)
    page.goto(f"{agent.site}/search?q=a b")
    page.get_by_role("link", name="My Work").click()
    expect(heading).to_have_text("My Work")
    page.locator("#user-name").click()  # it opens no page, so it does not pay for the next
    page.evaluate("history.back()")
    expect(heading).to_have_text("Search")
    page.reload()
    with agent.context.expect_page() as opening:
        page.get_by_role("link", name="My Work").click(modifiers=["Control"])
    opening.value.wait_for_url(f"{agent.site}/")
    opening.value.get_by_label("Search everything").fill("printer")
    page.get_by_label("Search everything").fill("laptop")
    agent.context.new_page().goto(f"{agent.site}/knowledge")
    opening.value.goto(f"{agent.site}{'/frame' * (company == 'brackenholt')}/report", wait_until="commit")
    opening.value.wait_for_url(f"{agent.site}/report")
    user = page.locator("#user-name").inner_text()
    assert agent.end() == [
        "goto('/search?q=a+b')",
        "click('My Work')",
        f"click({user!r})",
        "goto('/search?q=a+b')",
        "goto('/search?q=a+b')",
        "click('My Work', modifiers=['ControlOrMeta'])",
        "fill('Search everything', 'printer')",
        "tab_focus(0)",
        "fill('Search everything', 'laptop')",
        "new_tab()",
        "goto('/knowledge')",
        "tab_focus(1)",
        "goto('/report')",
    ]
    assert repeats(agent)


@each_layout
def test_a_client_that_runs_no_script_pays_for_each_page_and_form(serve, seed_in, company):
    served = serve()
    state, agent = served.start(task=TASK, seed=seed_in(TASK, company), browser="own")
    site = state["application_url"].rstrip("/")
    inner = site + "/frame" * (company == "brackenholt")
    for address in {f"{site}/": 0, f"{inner}/": 0, f"{served.application_url}/static/app.css": 0}:
        served.anyone.get(address).raise_for_status()
    assert served.read(state)["steps"] == 0
    served.anyone.get(f"{inner}/incident", headers={"Referer": f"{inner}/"}).raise_for_status()
    served.anyone.post(f"{inner}/impersonate/end", follow_redirects=True).raise_for_status()
    served.anyone.get(f"{inner}/suggest/user?q=a").raise_for_status()
    served.anyone.post(f"{inner}/shown", data={"page": "/user"}).raise_for_status()
    assert served.read(state)["steps"] == 4
    assert agent.get("/observation").json()["steps_left"] == state["max_steps"] - 4
    agent.post("/action", content=DONE)
    (result,) = (folder := RunFolder.open(served.out)).results()
    posts = ["post('/impersonate/end', '')", "post('/shown', 'page=%2Fuser')"]
    assert result.actions == ("goto('/incident')", posts[0], "goto('/suggest/user?q=a')", posts[1], DONE)
    (difference,) = replay(folder, result).differences
    assert (difference.step, difference.replayed) == (1, "No click sent this form.")


def test_the_key_opens_no_page_that_is_not_counted(served):
    state, _ = served.start(browser="own")
    key = state["application_url"].split("/")[4]
    assert served.anyone.get(f"{shared_server()[1].url}/s/{key}/").status_code == 404
    assert served.anyone.get(served.application_url, headers={"Cookie": f"{COOKIE}={key}"}).status_code == 404


def test_a_bad_report_is_refused_and_costs_nothing(served):
    state, _ = served.start(browser="own")
    address = state["application_url"].rstrip("/") + "/_watched"
    for body in ({"tab": "a", "verb": "eval"}, {"verb": "click"}, []):
        assert served.anyone.post(address, json=body).status_code == httpx.codes.BAD_REQUEST
    assert served.read(state)["steps"] == 0


@each_layout
def test_the_last_step_takes_effect_and_then_the_episode_is_over(visit, seed_in, company):
    agent = visit(task=TASK, seed=seed_in(TASK, company), max_steps=3)
    agent.page.goto(f"{agent.site}/user/5")
    agent.content().locator("#field-first_name").fill("Renamed")
    agent.content().get_by_role("button", name="Save").click()
    assert agent.served.ended.get(timeout=30).status == "step_limit"
    outcome = agent.folder.grading(agent.result).outcome
    assert ([change.after["first_name"] for change in outcome.changes], agent.result.steps) == (
        ["Renamed"],
        3,
    )
    assert agent.page.goto(f"{agent.site}/").status == 404


def test_a_last_step_that_opens_no_page_ends_the_episode_at_once(visit):
    agent = visit(max_steps=1)
    agent.page.get_by_label("Search everything").fill("a")
    assert agent.api.get("/observation").json() == {"status": "step_limit"}


@pytest.mark.parametrize("next", ["page", "ending", "silence"])
def test_nothing_follows_a_last_step_whose_page_is_never_asked_for(served, next):
    state, agent = served.start(browser="own", max_steps=1)
    site = state["application_url"].rstrip("/")
    assert served.anyone.post(f"{site}/impersonate/end").is_redirect
    assert agent.get("/observation").json()["steps_left"] == 0
    if next == "page":
        assert served.anyone.get(f"{site}/user").status_code == 404
    elif next == "ending":
        assert agent.post("/action", content=DONE).json() == {"status": "step_limit"}
    else:
        served.now = 100
    ended = served.ended.get(timeout=30)
    assert (ended.status, ended.steps) == ("step_limit", 1)


def test_an_ending_waits_for_the_form_that_was_sent_before_it(serve, monkeypatch):
    monkeypatch.setattr("compbench.serve.episode.LOADING_SECONDS", 60)
    served = serve()
    state, agent = served.start(browser="own")
    site = state["application_url"].rstrip("/")
    for seen in ({"verb": "load"}, {"verb": "click", "name": "End", "opens": True}):
        served.anyone.post(f"{site}/_watched", json={"tab": "a", **seen}).raise_for_status()
    with ThreadPoolExecutor() as pool:
        ending = pool.submit(agent.post, "/action", content=DONE)
        assert not wait([ending], timeout=0.3).done
        served.anyone.post(f"{site}/impersonate/end", follow_redirects=True).raise_for_status()
        assert ending.result().json() == {"status": "finished"}
    assert served.read(state)["steps"] == 2


def test_what_a_script_types_is_one_fill_and_a_key_in_it_is_not_stored(visit, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", key := "sk-a-key-that-is-long-enough")
    agent = visit()
    typing = """(box, text) => {
        for (const letter of text) (box.value += letter), box.dispatchEvent(new Event("input"));
        box.dispatchEvent(new Event("change"));
    }"""
    agent.page.get_by_label("Search everything").evaluate(typing, f"<b> {key}")
    (action,) = agent.end()
    assert action.startswith("fill('Search everything', '<b> ")
    assert key[:12] not in action
