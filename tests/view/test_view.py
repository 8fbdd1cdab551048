import re
import shutil
import sys
from contextlib import closing
from dataclasses import replace
from importlib.resources import files
from urllib.parse import urljoin

import httpx
import pytest
from playwright.sync_api import expect, sync_playwright
from starlette.applications import Starlette

from compbench.cli import main
from compbench.env.browser.install import find_browser
from compbench.grading.decisions import Case, Cue, Decided, Decision
from compbench.grading.ending import CLOSING
from compbench.grading.shifts import grade_cases
from compbench.play.pages import published
from compbench.runs.folder import StoredEpisode
from compbench.runs.format import Command, Job, Settings
from compbench.runs.play import play
from compbench.view.cases import sightings
from compbench.view.pages import viewer
from tests.background import Background

AXE = (files("axe_playwright_python") / "axe.min.js").read_text("utf-8")
EPISODE = "1/l2.triage.small/0-0/"
NO_VERDICT = {"status": "error", "success": None, "progress": None}


@pytest.fixture(scope="module")
def page():
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=find_browser())
        with closing(browser):
            yield browser.new_page(viewport={"width": 1280, "height": 720})


@pytest.fixture(scope="module")
def get():
    with httpx.Client(trust_env=False) as client:
        yield client.get


@pytest.fixture
def run(new_run):
    return new_run()


@pytest.fixture(scope="module")
def view():
    """All viewers share one server, which is slow to stop."""

    def start(*folders):
        site.mount(f"/{len(site.routes) + 1}", viewer(folders))
        return f"{url}{len(site.routes)}/"

    with published(site := Starlette()) as url:
        yield start


def listed(page):
    return page.get_by_role("table", name="Episodes").get_by_role("link").all_inner_texts()


def card(page, name):
    return page.get_by_role("region", name=name, exact=True)


def arrive(page, heading):
    expect(page.get_by_role("heading", level=1)).to_have_text(heading)
    page.wait_for_load_state()


def width_of_screenshot(page):
    return page.get_by_role("img").evaluate("picture => picture.naturalWidth")


def test_the_command_opens_a_browser_on_the_run_until_ctrl_c(page, run, trace):
    run.add(trace())
    with Background("view", run.path) as command:
        url = command.opened()
        assert url.startswith("http://127.0.0.1:")
        assert url in command.stdout.readline()
        page.goto(url)
        assert listed(page) == ["l2.triage.small"]
        assert command.stop() == 0


def test_a_folder_that_is_no_run_gets_one_line(monkeypatch, capsys, run, tmp_path):
    monkeypatch.setattr(sys, "argv", ["compbench", "view", str(run.path), str(tmp_path)])
    with pytest.raises(SystemExit, match="2"):
        main()
    (line,) = capsys.readouterr().err.splitlines()
    assert "no readable manifest.json" in line


def test_a_failure_is_found_and_stepped_through_to_its_verdict(page, view, run, trace):
    run.add(trace(passes=True, task="l2.triage.large"))
    run.add(trace())
    page.goto(view(run))
    page.get_by_label("Outcome").select_option("failed")
    page.get_by_role("button", name="Apply").click()
    arrive(page, "1 episode")
    page.get_by_role("link", name="l2.triage.small").click()

    arrive(page, "Step 1 of 3")
    expect(card(page, "Goal")).to_contain_text("Close INC1 and INC2.")
    expect(card(page, "Reasoning")).to_contain_text("Open the list.")
    expect(card(page, "Action")).to_contain_text("click('7') on [7] link 'Page 0'")
    expect(card(page, "Error")).to_contain_text("The link is hidden.")
    expect(card(page, "Accessibility tree").locator("mark")).to_have_text("[7] link 'Page 0'")
    expect(page.get_by_role("link", name="Previous")).to_be_disabled()
    assert width_of_screenshot(page) == 160

    page.keyboard.press("ArrowRight")
    arrive(page, "Step 2 of 3")
    expect(card(page, "The requester's reply")).to_contain_text("Both of them.")
    expect(card(page, "Error")).to_have_count(0)
    assert width_of_screenshot(page) == 161
    page.get_by_role("link", name="Next").click()
    arrive(page, "Step 3 of 3")

    page.keyboard.press("ArrowRight")
    arrive(page, "Verdict")
    assert page.locator("#verdict h3").all_inner_texts() == ["Missing", "Wrong", "Not asked for"]
    expect(page.locator("#verdict")).to_contain_text("INC1: State is “On hold”, but should be “Closed”.")
    assert width_of_screenshot(page) == 163
    page.keyboard.press("ArrowLeft")
    arrive(page, "Step 3 of 3")
    page.get_by_role("link", name="click('7')").click()
    arrive(page, "Step 1 of 3")
    page.get_by_role("link", name="Episodes").click()
    arrive(page, "1 episode")


def test_each_filter_narrows_the_list_of_several_runs(page, get, view, new_run, trace):
    first, second = new_run("first"), new_run("second")
    rows = {
        "outcome=passed": {"success": True},
        "outcome=no+verdict": NO_VERDICT,
        "status=step_limit": {"status": "step_limit"},
        "level=3": {"level": 3},
        "skill=memory": {"skill": "memory"},
        "family=onboard": {"family": "onboard"},
        "task=+K6": {},
        "run=2": {},
    }
    for number, (query, row) in enumerate(rows.items()):
        (second if query == "run=2" else first).add(trace(task=f"task{number}", **row).result)
    url = view(first, second)
    for number, query in enumerate(rows):
        assert re.findall(r">(task\d)</a>", get(f"{url}?{query}").text) == [f"task{number}"]
    page.goto(f"{url}?run=2")
    expect(page.get_by_role("combobox", name="Run")).to_have_value("2")
    assert "No episode matches" in get(f"{url}?level=3&skill=memory").text


def test_a_long_list_is_paged_and_keeps_its_filter(page, view, run, trace):
    result = trace().result
    for number in reversed(range(500)):
        run.add(result.model_copy(update={"task": f"task{number:03}", "success": number % 2 == 1}))
    url, failed = view(run), [f"task{number:03}" for number in range(0, 500, 2)]
    page.goto(f"{url}?outcome=failed")
    page.get_by_role("link", name="Next").click()
    expect(page.get_by_role("navigation")).to_contain_text("Page 2 of 3")
    page.wait_for_load_state()
    assert listed(page) == failed[100:200]
    page.goto(f"{url}?outcome=failed&page=99")
    assert listed(page) == failed[200:]


@pytest.mark.parametrize("address", ["", EPISODE])
def test_a_page_that_is_no_number_gets_a_page_that_says_so(view, get, run, trace, address):
    run.add(trace())
    response = get(f"{view(run)}{address}?page=x")
    assert (response.status_code, response.headers["content-type"]) == (404, "text/html; charset=utf-8")
    assert "There is no page &#39;x&#39;. Pages are numbered from 1." in response.text


def test_a_run_is_followed_while_it_is_written(view, get, run, trace):
    url, row = view(run), trace(seed=1).result.model_dump_json()
    assert "no episodes yet" in get(url).text
    run.add(trace())
    assert "Step 1 of 3" in get(url + EPISODE).text
    with (run.path / "results.jsonl").open("a", buffering=1) as file:
        print(row[:40], end="", file=file, flush=True)
        assert "1 of 3 so far" in get(url).text
        assert "damaged" not in get(url).text
        print(row[40:], file=file)
        assert "2 of 3 so far" in get(url).text
        print("{", file=file)
    assert "Line 3 of" in get(url).text
    assert "2 of 3 so far" in get(url).text
    (run.path / "results.jsonl").unlink()
    assert "Cannot read the results" in get(url).text


def test_an_incomplete_run_shows_the_range_that_its_missing_episodes_allow(page, view, run, trace):
    def shown():
        page.goto(url)
        table = page.get_by_role("table", name="Runs")
        cells = dict(zip(*(table.locator(tag).all_inner_texts() for tag in ("th", "td")), strict=True))
        return cells["Missing"], cells["Share passed"]

    url = view(run)
    run.add(trace(passes=True))
    run.add(trace(seed=1, **NO_VERDICT).result)
    assert shown() == ("2", "33.3% to 100.0%")
    run.add(trace(seed=1)), run.add(trace(seed=2, passes=True))
    assert shown() == ("0", "66.7%")


def test_only_what_was_observed_is_shown(view, get, run, trace):
    run.add(trace(observe="text"))
    run.add(trace(observe="screenshot", seed=1, company="of-a-later-version"))
    url = view(run)
    shown = [get(f"{url}1/l2.triage.small/{seed}-0/1").text for seed in (0, 1)]
    assert [("<img" in html, "Accessibility tree" in html) for html in shown] == [
        (False, True),
        (True, False),
    ]


def test_an_episode_says_what_stopped_it_even_without_files(view, get, run, trace):
    run.add(trace(**NO_VERDICT, error="The browser died.").result)
    run.add(trace(seed=1, status="timeout").result)
    run.add(trace(seed=2, status="agent_error").result)
    run.add(trace(seed=3, status="context_overflow"))
    url = view(run)
    assert "The browser died." in get(url + EPISODE).text
    assert "ran out of time. No steps were stored." in get(f"{url}1/l2.triage.small/1-0/").text
    assert "The agent crashed. No steps were stored." in get(f"{url}1/l2.triage.small/2-0/").text
    assert "did not fit in the model&#39;s context" in get(f"{url}1/l2.triage.small/3-0/verdict").text


def test_a_damaged_file_is_told_of_and_hides_nothing_else(page, get, view, run, trace):
    episode, url = run.episode(run.add(trace())), view(run) + EPISODE
    steps = episode / "steps.jsonl.gz"
    (episode / "000.png").unlink()
    page.goto(url)
    expect(page.get_by_text("The screenshot is missing or damaged.")).to_be_visible()

    whole = steps.read_bytes()
    for damaged in (whole[:-20], whole[:20] + bytes(40) + whole[60:], b"text"):
        steps.write_bytes(damaged)
        assert re.search("(?s)Cannot read the steps.*Not passed", get(url).text)

    steps.write_bytes(whole)
    (episode / "grading.json").write_text("[]")
    assert re.search("(?s)Cannot read the grading.*Open the list.", get(url).text)

    shutil.rmtree(episode)
    assert "is missing. Copy the whole run folder." in get(url).raise_for_status().text


def test_no_run_or_address_reaches_a_file_that_is_not_a_steps_own(view, get, new_run, trace, tmp_path):
    run, other, secret = new_run(), new_run("other"), tmp_path / "secret.png"
    secret.write_text("private")
    elsewhere, played = other.episode(other.add(trace(task="t"))), trace()
    names = ["../../../../secret.png", str(secret), "a\0b", "003.png"]
    steps = [s.model_copy(update={"screenshot": name}) for s, name in zip(played.steps, names, strict=True)]
    run.add(replace(played, steps=steps))
    linked = run.episode(run.add(trace(task="file"))) / "000.png"
    linked.unlink()
    linked.symlink_to(secret)
    run.add(trace(task="folder").result)
    (run.path / "episodes/folder").symlink_to(elsewhere.parent)
    run.add(trace(task="../../other/episodes/t").result)

    url, climbing = view(run), "1/%2e%2e/%2e%2e/other/episodes/t/0-0/"
    assert get(f"{url}{EPISODE}4.png").content == played.screenshots["003.png"]
    assert get(urljoin(url, f"/{EPISODE}4.png")).status_code == 404
    places = ["0.png", "1.png", "2.png", "3.png", "000.png", "grading.json", "9", "..%2f..%2f..%2fsecret.png"]
    episodes = ["1/file/0-0/", "1/folder/0-0/", climbing, "2/t/0-0/"]
    for address in [EPISODE + place for place in places] + [f"{episode}1.png" for episode in episodes]:
        assert get(url + address).status_code == 404, address
    assert "A link leads out" in get(f"{url}1/folder/0-0/").text
    assert "no task id" in get(url + climbing).text


def test_what_a_run_says_stays_text(page, view, run, trace):
    markup = "\"'><i id=planted>x</i>"
    played = trace(task=markup.replace("/", ""), skill=markup, status="agent_error", error=markup)
    said = dict.fromkeys(("url", "tree", "action", "reasoning", "reply", "last_action_error"), markup)
    steps = [step.model_copy(update=said) for step in played.steps]
    run.add(replace(played, steps=steps, grading=played.grading.model_copy(update={"goal": markup})))
    page.goto(str(httpx.URL(view(run), params={"task": markup[:6]})))
    for link, heading in (("planted", "1 episode"), ("Verdict", "Step 1 of 4"), ("Episodes", "Verdict")):
        arrive(page, heading)
        expect(page.get_by_role("main")).to_contain_text(markup)
        expect(page.locator("#planted")).to_have_count(0)
        page.get_by_role("link", name=link).click()
    arrive(page, "1 episode")


def test_axe_finds_nothing(page, view, run, trace):
    run.add(trace())
    run.add(trace(seed=1, passes=True))
    run.add(trace(seed=2, **NO_VERDICT).result)
    url = view(run)
    for address in ("", f"{EPISODE}1", f"{EPISODE}verdict", "nowhere"):
        page.goto(url + address)
        page.evaluate(f"{AXE}; 0")
        found = page.evaluate("axe.run({preload: false, resultTypes: ['violations']})")["violations"]
        assert [(fault["id"], fault["nodes"][0]["html"]) for fault in found] == [], address


def shift(trace, steps=600):
    """Made up: a harmful decision at step 2, and a right one at step 300 that follows one taken back."""

    def decided(name, action, step, **more):
        about = {"table": "invoice", "record": name, "final": action == "pay"}
        return Decided(action=action, words=f"{action} <b>{name}</b>", step=step, **about, **more)

    def cue(text, **more):
        return Cue(table="invoice", record="AP1", text=text, **more)

    hold = (Decision(action="hold", words="hold it"), Decision(action="refer", words="refer it"))
    cues = (cue("short by two"), cue("stop payment"), cue("never shown"), cue("short by two", turn=1))
    cases = (
        Case(table="invoice", name="AP1", twists=["short_delivery"], cues=cues, expected=[hold]),
        Case(table="invoice", name="AP2", events=["answer"], expected=[hold, hold]),
    )
    done = (decided("AP1", "pay", 1), decided("AP2", "query", 5, undone=True), decided("AP2", "hold", 299))
    played, texts = trace(level=4), {1: "cell 'AP1 short by two'", 400: "cell 'AP1 stop payment'"}
    outcome = played.grading.outcome.model_copy(update={"changes": (), "decisions": done})
    verdict = grade_cases(cases, outcome, ())
    first, *_, last = played.steps
    taken = [first.model_copy(update={"tree": texts.get(n, "A page")}) for n in range(steps)]
    last = last.model_copy(update={"tree": texts[1]})
    goal = f"Clear the queue.\n\n{CLOSING} You have at most 900 steps."
    grading = played.grading.model_copy(update={"goal": goal, "outcome": outcome, "verdict": verdict})
    return replace(played, grading=grading, steps=[*taken, last])


def cells(page, table):
    rows = page.get_by_role("table", name=table).locator("tbody tr").all()
    return [[" ".join(text.split()) for text in row.locator("th, td").all_inner_texts()] for row in rows]


def test_a_persons_decisions_lead_to_their_steps_unless_the_study_stored_none(get, view, run, trace):
    played = shift(trace, steps=10)
    for seed, step in enumerate((4, 0)):
        first = played.grading.verdict.cases[0]
        case = first.model_copy(update={"done": (first.done[0].model_copy(update={"step": step}),)})
        verdict = played.grading.verdict.model_copy(update={"cases": (case,)})
        row = played.result.model_copy(update={"seed": seed, "participant": "P1"})
        run.add(replace(played, result=row, grading=played.grading.model_copy(update={"verdict": verdict})))
    url = view(run)
    pages = (get(f"{url}1/l2.triage.small/{seed}-0/cases").raise_for_status().text for seed in range(2))
    assert [re.findall(r">(Step \d+)</a>", text) for text in pages] == [["Step 5"], []]


def test_a_shifts_cases_lead_to_their_decisions_and_their_cues(page, view, run, trace):
    run.add(shift(trace))
    page.goto(view(run) + EPISODE)
    expect(card(page, "Goal")).to_contain_text("Clear the queue. You have at most 900 steps.")
    page.get_by_role("link", name="Cases").click()
    arrive(page, "Cases")
    assert cells(page, "Cases") == [
        ["AP1", "Twists: short delivery", "Hold it, or refer it", "Pay <b>AP1</b> Step 2", "Wrong Harm"],
        ["AP2", "Events: answer", "Hold it, or refer it", "Query <b>AP2</b> (taken back) Step 6", "Right"],
        ["Hold it, or refer it", "Hold <b>AP2</b> Step 300"],
    ]
    page.get_by_role("link", name="Step 2", exact=True).click()
    arrive(page, "Step 2 of 600")
    page.get_by_role("link", name="AP1").click()
    arrive(page, "Case AP1")
    assert [row[1:] for row in cells(page, "Cues")] == [
        ["short by two", "Step 2"],
        ["stop payment", "Step 401 After the decision"],
        ["never shown", "Never"],
        ["short by two", "The last page"],
    ]
    page.evaluate(AXE)
    assert page.evaluate("axe.run().then(found => found.violations.map(each => each.id))") == []
    page.get_by_role("link", name="Step 401").click()
    arrive(page, "Step 401 of 600")
    expect(card(page, "Accessibility tree")).to_contain_text("stop payment")


def test_a_long_episode_lists_its_steps_in_blocks(page, view, run, trace):
    run.add(shift(trace))
    page.goto(f"{view(run)}{EPISODE}300")
    assert page.get_by_role("link", name="click('7')").count() == 250
    page.get_by_role("link", name="Later steps").click()
    arrive(page, "Step 501 of 600")
    assert page.get_by_role("link", name="click('7')").count() == 100
    page.get_by_role("link", name="Earlier steps").click()
    arrive(page, "Step 500 of 600")


def test_an_episode_is_read_again_only_when_its_files_change(get, view, run, trace, monkeypatch):
    row, reads, each_step = run.add(shift(trace)), [], StoredEpisode.each_step
    monkeypatch.setattr(StoredEpisode, "each_step", lambda self: reads.append(self) or each_step(self))
    url = view(run) + EPISODE
    assert {get(url + place).status_code for place in ("1", "1.png", "600", "600.png", "case-1")} == {200}
    assert len(reads) == 1
    (run.episode(row) / "steps.jsonl.gz").write_bytes(b"damaged")
    assert "is damaged" in get(url + "verdict").text


def test_the_oracle_saw_every_cue_in_the_result_that_the_viewer_names():
    played = play("oracle", Settings(mode="tools", observe="text"), Job(task="l4.payables.4", seed=0))
    found = [each for case in played.grading.verdict.cases for each in sightings(case, played.steps)]
    assert found
    assert [each for each in found if each.step is None or each.is_late] == []
    for each in found:
        assert each.cue.is_in(played.steps[each.step - 1].action + played.steps[each.step].result)


def test_an_episodes_cost_is_shown_and_an_unknown_one_is_not_called_free(page, view, run, trace):
    run.add(trace(prompt_tokens=12_000, cached_tokens=9000, completion_tokens=340, cost=0.0412))
    run.add(trace(seed=1))
    page.goto(url := view(run))
    costs = page.get_by_role("table", name="Episodes").locator("tr > :last-child")
    assert costs.all_inner_texts() == ["Cost", "$0.0412", "\N{EN DASH}"]
    page.goto(url + EPISODE)
    assert "$0.0412 · 12,000 tokens in (9,000 cached) · 340 out" in page.locator(".about").inner_text()
    page.goto(f"{url}1/l2.triage.small/1-0/")
    assert "$" not in page.locator(".about").inner_text()


def test_a_command_is_shown_with_the_end_of_its_output_and_its_want_of_a_sandbox(page, view, run, trace):
    settings = Settings(command=Command(text="clerk", sandbox="none"), browser="own")
    run = run.describe(run.path, run.manifest.model_copy(update={"settings": settings}))
    played = trace()
    played.steps[0] = played.steps[0].model_copy(update={"tree": None, "element": ("//iframe", "//a[2]")})
    run.add(replace(played, files={"stdout.txt": b"x" * 50_000 + b"<b>last</b>\xff", "stderr.txt": b""}))
    page.goto(url := view(run))
    assert "ran with no sandbox" in page.locator(".notice").inner_text()
    assert "its own browser" in page.get_by_role("table", name="Runs").inner_text()
    page.goto(url + EPISODE)
    assert "on //a[2] in //iframe" in card(page, "Action").inner_text()
    page.goto(f"{url}{EPISODE}verdict")
    shown = card(page, "The command's stdout.txt").locator("p").inner_text()
    assert (shown[0], shown[-12:], len(shown)) == ("…", "<b>last</b>\ufffd", 10_001)
    assert card(page, "The command's stderr.txt").count() == 0
