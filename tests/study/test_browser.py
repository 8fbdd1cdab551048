"""A scripted participant in a real browser. What it scores is test data."""

import csv
import json
import re
import signal
from contextlib import closing

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect, sync_playwright

from compbench.env.browser.install import find_browser
from compbench.report.outputs import html
from compbench.report.summary import summarise
from compbench.runs.folder import RunFolder
from compbench.study.episode import StudyEpisode

expect.set_options(timeout=30_000)
AXE = Axe()
MARKUP = "<img src=x onerror=alert(1)>"


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=find_browser())


@pytest.fixture
def page(browser):
    with closing(browser.new_context(viewport={"width": 1440, "height": 800})) as context:
        yield context.new_page()


def press(within, name, role="button"):
    within.get_by_role(role, name=name, exact=True).click()


def look_at(page, heading):
    expect(page.get_by_role("heading", name=heading, exact=True)).to_be_visible()
    found = AXE.run(page, options={"iframes": False, "preload": False, "resultTypes": ["violations"]})
    assert [each["id"] for each in found.response["violations"]] == []


def hand_in(page, summary, button, text=None):
    page.get_by_text(summary, exact=True).click()
    if text:
        page.keyboard.press("Tab")
        page.keyboard.type(text)
    press(page, button)


def test_from_consent_to_completion_code_and_into_the_report(compbench, command, page, seed_in, tmp_path):
    study, task = tmp_path / "study", "l1.menu.impersonate"
    chosen = ("--task", task, "--seeds", seed_in(task, "brackenholt"))  # its pages are in a frame
    assert compbench("study", "create", study, *chosen, "--participants", 1).returncode == 0
    (study / "consent.md").write_text(f"# Our study\n\n{MARKUP}")
    process, url, _ = command(study)
    (link,) = (row["link"] for row in csv.DictReader((study / "links.csv").open()))
    page.goto(link)
    look_at(page, "Our study")
    expect(page.get_by_text(MARKUP)).to_be_visible()
    for key in ("Tab", "Space", "Tab", "Enter"):
        page.keyboard.press(key)
    look_at(page, "About you")
    page.get_by_label("A few times").check()
    page.get_by_label("What kind of work").fill("=1+1")
    page.keyboard.press("Enter")
    look_at(page, "Tutorial")
    press(page, "Start")

    look_at(page, "Try each of these")
    application, first = page.frame_locator("iframe"), page.locator(".stages li").first
    *branches, module = re.search(r"open (.*?)\. ", first.inner_text())[1].split(" > ")
    for branch in branches:
        press(application.get_by_role("navigation"), branch)
    press(application.get_by_role("navigation"), module, "link")
    expect(first).to_have_class("done")
    press(page, "Finish the tutorial")
    press(page, "Start")
    hand_in(page, "I give up", "Give up")
    press(page, "Start")
    hand_in(page, "I have the answer", "Send answer", "1999-01-01")
    look_at(page, "Task 1 of 1")
    expect(page.get_by_text("The last task was not solved.")).to_be_visible()
    press(page, "Start")

    look_at(page, "Goal")
    expect(page.get_by_role("timer")).to_have_text(re.compile(r"Time left: 5\d:\d\d"))
    page.get_by_label("Message to the requester").fill(MARKUP)
    page.keyboard.press("Enter")
    expect(page.get_by_role("log")).to_contain_text(f"{MARKUP}I have nothing to add")
    application.locator("#user-name").click()
    press(application, "Impersonate user", "link")
    user = application.frame_locator("iframe").get_by_label("User")
    expect(user).to_be_visible()
    process.stop(signal.SIGKILL)
    page.get_by_label("Message to the requester").fill("Still there?")
    page.keyboard.press("Enter")
    expect(page.get_by_role("alert")).to_be_visible()
    command(study, url.rpartition(":")[2])
    expect(page.get_by_role("log")).to_contain_text("Still there?")
    page.reload()
    (second := page.context.new_page()).goto(link)
    with closing(StudyEpisode(RunFolder.open(study).manifest.jobs[0])) as episode:
        (colleague,) = [each.name for each in episode.instance.expectation.requirements]
    user.press_sequentially(colleague)
    application.frame_locator("iframe").get_by_role("option", name=colleague).click()
    press(application.frame_locator("iframe"), "Impersonate")
    expect(application.locator("#user-name")).to_contain_text("(impersonated)")
    second.route("**/signal", lambda route: route.abort())  # or its heartbeat may find the task over first
    hand_in(page, "The work is done", "Done")
    look_at(page, "Thank you")
    hand_in(second, "I give up", "Give up")
    second.unroute("**/signal")
    expect(second.locator("#code")).to_have_text(code := page.locator("#code").inner_text())

    (status,) = json.loads(compbench("study", "status", study, "--json").stdout)
    assert (status["code"], status["passed"]) == (code, 1)
    assert status["answers"] == {"experience": "A few times", "occupation": "=1+1"}
    (result,) = RunFolder.open(study).results()
    assert {f"say({MARKUP!r})", "click('Impersonate user')", "click('Impersonate')"} < set(result.actions)
    assert (result.participant, result.actions[-1], result.seconds > 0) == ("P001", "done()", True)
    assert {step.url for step in RunFolder.open(study).steps(result)} == {"", "/", "/impersonate"}
    assert "0 of 1 verdicts changed" in compbench("regrade", study).stdout

    compbench("run", "--agent", "oracle", *chosen, "--observe", "text", "--out", tmp_path / "oracle")
    (tmp_path / "report.html").write_text(html(summarise([study, tmp_path / "oracle"])), "utf-8")
    page.goto((tmp_path / "report.html").as_uri())
    shared = page.get_by_role("table", name="Success on the shared instances")
    expect(shared.get_by_role("columnheader")).to_have_text(["study (people)", "oracle (oracle)"])
    expect(shared.get_by_role("row", name="L1").get_by_role("cell")).to_contain_text(["100.0%", "100.0%"])
    expect(page.get_by_role("img", name="People and agents by skill")).to_be_visible()


def test_the_page_says_by_itself_when_the_time_has_run_out(new_study, served, page):
    (one,) = served(new_study("l1.menu.module", participants=1, timeout=1))
    one.reach(2).post("/2/end", kind="give-up")
    page.goto(one.link)
    expect(page.get_by_text("You have 1 second for each task.")).to_be_visible()
    press(page, "Start")
    expect(page.get_by_role("alert")).to_contain_text("Time ran out.")
    look_at(page, "Thank you")


@pytest.mark.parametrize("restarts", [False, True])
def test_a_decision_has_the_step_that_made_it_however_slow_the_signals_are(new_study, served, page, restarts):
    study = new_study("l4.payables.4", participants=1)
    (person,) = served(study)
    page.route("**/signal", lambda route: route.request.resource_type == "xhr" and route.continue_())
    page.goto(person.reach(2).link)
    application = page.frame_locator("iframe")
    application.get_by_label("Search everything").press_sequentially("abc")
    application.get_by_role("link", name=re.compile(r"^AP\d+$")).first.click()
    application.locator("[data-dialog=do-hold]").click()
    application.get_by_role("dialog").get_by_label("Reason").select_option("Payment stopped")
    application.get_by_role("dialog").get_by_role("button").first.click()
    expect(application.locator(".banner.success")).to_be_visible()
    if restarts:
        (person,) = served(study)
    person.post("/2/end", kind="done")
    (row,) = study.run.results()
    (decided,) = study.run.grading(row).outcome.decisions
    verbs = [action.partition("(")[0] for action in row.actions]
    assert verbs == ["fill", "click", "click", "select_option", "click", "done"]
    assert (row.actions[0], decided.step) == ("fill('Search everything', 'abc')", 4)


def test_a_shift_from_its_tutorial_to_the_hand_over(new_study, served, page):
    study = new_study("l4.payables.4", participants=1)
    (person,) = served(study)
    page.goto(person.reach(0).link)
    look_at(page, "Try each of these")
    shell, stages = page.frame_locator("iframe"), page.locator(".stages li.done")
    expect(shell.get_by_label("Search everything")).to_be_visible()
    application = shell.frame_locator("iframe") if shell.locator("iframe").count() else shell
    expect(stages).to_have_count(0)
    press(application, "Wait for news")
    expect(stages).to_have_text([re.compile("Wait for news")])
    person.open(0, "/")
    page.reload()
    application.get_by_role("link", name=re.compile(r"^AP\d+$")).first.click()
    application.locator("[data-dialog=do-hold]").click()
    application.get_by_role("dialog").get_by_label("Reason").select_option("Payment stopped")
    application.get_by_role("dialog").get_by_role("button").first.click()
    expect(stages).to_have_count(3)
    for path in ("/mail/1", "/article/1", "/supplier/1"):
        person.open(0, path)
    page.reload()
    expect(stages).to_have_count(6)
    press(page, "Finish the tutorial")
    for heading in ("Practice task 1 of 1", "Task 1 of 1"):
        look_at(page, heading)
        expect(page.get_by_text("Some actions cannot be undone")).to_be_visible()
        press(page, "Start")
        look_at(page, "Goal")
        expect(page.locator("summary")).to_have_text(["The shift is done", "I give up"])
        hand_in(page, "The shift is done", "Hand over")
    look_at(page, "Thank you")
    assert [row.ending for row in study.run.results()] == ["done"]
