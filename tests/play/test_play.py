import io
import json
import sys
from contextlib import closing
from urllib.parse import urljoin

import httpx
import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect, sync_playwright

from compbench.cli import main
from compbench.env.actions import parse
from compbench.env.browser.install import find_browser
from compbench.env.episode import ServedEpisode
from compbench.errors import UsageError
from compbench.play import demonstration
from compbench.play.pages import published
from compbench.play.person import attempt
from compbench.task.move import Move
from compbench.task.registry import get_task
from tests.background import Background

FACT = "l1.knowledge.fact"


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=find_browser())


@pytest.fixture
def page(browser):
    with closing(browser.new_page(viewport={"width": 1280, "height": 720})) as page:
        yield page


@pytest.fixture
def attempted():
    with closing(ServedEpisode(get_task(FACT), 0)) as episode:
        site, verdict = attempt(episode)
        with published(site) as url:
            yield episode, url, verdict


def test_a_person_works_beside_the_goal_and_is_told_what_went_wrong(page, seed_in):
    with Background("play", FACT, "--seed", seed_in(FACT, "alderway")) as command:
        page.goto(url := command.opened())
        goal = page.get_by_role("region", name="Goal").inner_text()
        assert "knowledge base" in goal.lower()
        assert "send_msg_to_user" not in page.content()
        assert page.locator("iframe").bounding_box()["width"] >= 1000
        application = page.frame_locator("iframe")
        application.get_by_label("Search everything").fill("printer")
        application.get_by_label("Search everything").press("Enter")
        expect(application.get_by_role("main")).to_contain_text("printer")
        assert urljoin(page.frames[1].url, "/") != urljoin(url, "/")

        for outcome in ("Which one field", "Not passed"):
            page.get_by_text("It cannot be done", exact=True).click()
            page.get_by_label("What blocks it").fill("<b>x</b>\x1b[2J")
            page.get_by_role("button", name="Send report").dblclick()
            expect(page.get_by_text(outcome)).to_be_visible()
        expect(page.get_by_role("main")).to_contain_text("infeasible: <b>x</b>")
        expect(page.get_by_role("main")).to_contain_text("The answer is missing. It should be")
        assert command.wait() == 0
        printed = command.stdout.read()
    assert url in printed
    assert "Not passed." in printed
    assert "infeasible: <b>x</b>\\x1b[2J" in printed


def test_reloading_the_question_does_not_send_the_report_again(page, attempted):
    _, url, verdict = attempted
    page.goto(url)
    page.get_by_text("It cannot be done").click()
    page.get_by_label("What blocks it").fill("No idea.")
    page.get_by_role("button", name="Send report").click()
    expect(page.get_by_role("alert")).to_contain_text("Which one field")
    page.reload()
    assert (page.get_by_role("alert").count(), verdict.done()) == (1, False)


def test_a_person_passes_by_keyboard(page, attempted):
    episode, url, verdict = attempted
    page.goto(url)
    page.get_by_text("I have the answer").press("Enter")
    page.keyboard.press("Tab")
    page.keyboard.type(episode.instance.expectation.requirements[0].value + "\n")
    expect(page.get_by_role("heading", name="Passed", exact=True)).to_be_visible()
    assert verdict.result(0).success


def test_there_is_one_submission_and_a_bad_one_does_not_count(attempted):
    episode, url, verdict = attempted
    with httpx.Client(trust_env=False) as client:
        assert client.post(urljoin(url, "/"), data={"kind": "done"}).status_code == 404
        for form in ({}, {"kind": "answer", "text": " "}, {"kind": "other", "text": "x"}):
            assert client.post(url, data=form).status_code == 400
        assert not verdict.done()
        assert "Not passed" in client.post(url, data={"kind": "done"}).text
        right = {"kind": "answer", "text": episode.instance.expectation.requirements[0].value}
        assert "Not passed" in client.post(url, data=right).text


def test_there_is_no_verdict_after_a_page_has_crashed(attempted, monkeypatch):
    episode, url, verdict = attempted
    monkeypatch.setattr("compbench.app.pages.lists.read_query", lambda *_: 1 / 0)
    assert httpx.get(urljoin(episode.url, "user"), trust_env=False).status_code == 500
    assert httpx.post(url, data={"kind": "done"}, trust_env=False).status_code == 502
    assert "ZeroDivisionError" in str(verdict.exception(0))


def test_the_oracle_is_shown_step_by_step_and_then_its_verdict(page):
    with Background("play", FACT, "--oracle", "--json") as command:
        page.add_init_script(
            "setInterval = (tick) => (window.tick = tick, 1); clearInterval = () => tick = null"
        )
        page.goto(command.opened())
        status = page.get_by_role("status")
        expect(status).to_contain_text("Step 1 of")
        assert page.get_by_role("img").evaluate("picture => picture.naturalWidth") == 1280
        page.evaluate("tick()")
        page.get_by_role("button", name="Pause").click()
        assert page.evaluate("tick") is None
        page.get_by_role("button", name="Next").click()
        expect(status).to_contain_text("Step 3 of")
        page.get_by_role("button", name="Previous").click()
        expect(status).to_contain_text("Step 2 of")
        page.get_by_role("slider").press("End")
        expect(page.get_by_role("heading", name="Passed", exact=True)).to_be_visible()
        page.get_by_role("button", name="Play").press("ArrowLeft")
        expect(status).to_contain_text(": Answer “")
        assert command.stop() == 0
        assert json.load(command.stdout)["success"]


def test_a_target_below_the_fold_is_brought_into_view_and_outlined(monkeypatch):
    def oracle(assignment, observation, step):
        observation = step(Move("goto('/catalog')"))
        boxes = observation["extra_element_properties"]
        links = [node for node in observation["axtree_object"]["nodes"] if node["role"]["value"] == "link"]
        lowest = max((link["browsergym_id"] for link in links), key=lambda bid: boxes[bid]["bbox"][1])
        assert boxes[lowest]["bbox"][1] > 200
        step(Move(f"click('{lowest}')"))

    environment, low = demonstration.Environment, {"width": 1280, "height": 200}
    monkeypatch.setattr(demonstration, "Environment", lambda *a, **k: environment(*a, **k, viewport=low))
    monkeypatch.setattr(demonstration, "part", lambda name: oracle)
    slides = demonstration.demonstrate(FACT, 0, lambda *_: None).slides
    pictures = [np.array(Image.open(io.BytesIO(slide.picture))) for slide in slides]
    assert [(picture == demonstration.OUTLINE).all(axis=2).any() for picture in pictures] == [False, True]


@pytest.mark.parametrize(
    ("action", "words"),
    [
        ("click('1')", "Click the “Save” button"),
        ("fill('2', 'Ann')", "Type “Ann” into the outlined element"),
        ("select_option('1', 'Low')", "Choose “Low” for the “Save” button"),
        ("send_msg_to_user('DONE')", "Say that the work is done"),
        ("go_back()", "Go back"),
    ],
)
def test_an_action_is_captioned_in_words(action, words):
    nodes = [
        {"browsergym_id": "1", "role": {"value": "button"}, "name": {"value": "Save"}},
        {"browsergym_id": "2", "role": {"value": "textbox"}},
    ]
    assert demonstration.caption(parse(action), {"nodes": nodes}) == words


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        ("l3.onbord.standard", "Did you mean l3.onboard.standard"),
        (f"{FACT} --seed -1", "--seed"),
        (f"{FACT} --seed -1 --oracle", "--seed"),
    ],
)
def test_a_wrong_call_gets_one_line(monkeypatch, capsys, arguments, said):
    monkeypatch.setattr(sys, "argv", ["compbench", "play", *arguments.split()])
    with pytest.raises(SystemExit, match="2"):
        main()
    (line,) = capsys.readouterr().err.splitlines()
    assert said in line


def test_a_person_sees_the_cases_of_a_shift_only_after_handing_it_in(page):
    with closing(ServedEpisode(get_task("l4.payables.4"), 0)) as episode:
        site, verdict = attempt(episode)
        with published(site) as url:
            page.goto(url)
            expect(page.frame_locator("iframe").get_by_role("link", name="Mail")).to_be_visible()
            assert "You have at most" not in page.get_by_role("region", name="Goal").inner_text()
            assert page.get_by_role("table", name="Cases").count() == 0
            page.get_by_text("The work is done").click()
            page.get_by_role("button", name="Done").click()
            table = page.get_by_role("table", name="Cases")
            expect(table).to_be_visible()
    cases = verdict.result(0).cases
    assert table.get_by_role("rowheader").all_inner_texts() == [case.name for case in cases]
    for case, row in zip(cases, table.locator("tbody").all(), strict=True):
        facts, expected, done, result = (text.strip() for text in row.get_by_role("cell").all_inner_texts())
        assert all(twist.replace("_", " ") in facts for twist in case.twists)
        assert expected.lower().startswith(case.outstanding[0].words.lower())
        assert (done, result) == ("Nothing", "Wrong")


def test_the_oracle_says_why_it_shows_no_long_shift():
    with pytest.raises(UsageError, match=r"up to 16 cases.*`compbench view`"):
        demonstration.demonstrate("l4.payables.64", 0, print)
