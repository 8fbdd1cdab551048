import csv
import io
import json
import os
import re
import resource
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from importlib.resources import files
from pathlib import Path

import pytest
from markdown_it import MarkdownIt
from playwright.sync_api import sync_playwright

from benchmarks.stock import playwright_browsers
from compbench.cli import main

MARKUP = "<img src=x onerror=document.title=1> | [a](b) $\\x$ 漢"


@pytest.fixture
def report(monkeypatch, capsys, tmp_path):
    """Runs the command in this process, which has pandas and SciPy loaded."""
    monkeypatch.chdir(tmp_path)

    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["compbench", "report", *map(str, arguments)])
        with pytest.raises(SystemExit) as stopped:
            main()
        return stopped.value.code or 0, *capsys.readouterr()

    return run


@pytest.fixture
def runs(write_run, row):
    """Two runs. The second has awkward text wherever an agent can put it."""

    def rows(passes):
        return [
            row(f"l{level}.onboard.standard", seed, seed < passes, repeat=repeat)
            for level in (2, 3)
            for seed in range(4)
            for repeat in range(2)
        ]

    raised = row("l1.menu.module", 0, False, status="agent_error", error=f"\x1b[2J{MARKUP}")
    return write_run("first", rows(3)), write_run("=1+1", [*rows(1), raised], agent=MARKUP)


def test_the_terminal_gets_tables_and_warnings_go_apart(report, runs):
    code, out, err = report(*runs)
    assert code == 0
    assert "L3 75.0% [11.8, 98.5] 25.0% [1.5, 88.2]" in " ".join(out.split())  # one family: one trial
    assert "measured on ServiceNow" in out
    assert "\x1b" not in out
    assert err.startswith("Warning: first (clerk) and =1+1")


def test_json_and_csv_hold_the_same_figures_and_no_formula(report, runs):
    _, out, _ = report(*runs, "--json", "--csv", "out.csv")
    figures = json.loads(out)["figures"]
    rows = list(csv.DictReader(Path("out.csv").read_text("utf-8").splitlines()))
    assert figures[2] == {
        "run": "first (clerk)",
        "level": 2,
        "measure": "success",
        "by": "level",
        "group": "",
        "value": 0.75,
        "low": pytest.approx(0.118, abs=1e-3),
        "high": pytest.approx(0.985, abs=1e-3),
        "instances": 4,
    }
    assert list(rows[0]) == list(figures[0])
    assert [float(row["value"]) for row in rows] == [figure["value"] for figure in figures]
    assert {row["run"] for row in rows} == {"first (clerk)", f"'=1+1 ({MARKUP})"}


def test_markdown_keeps_agent_text_in_its_cell(report, runs):
    report(*runs, "--markdown", "new/out.md")
    shown = MarkdownIt().enable("table").render(Path("new/out.md").read_text("utf-8"))
    assert "<td>[2J&lt;img src=x onerror=document.title=1&gt; | [a](b) $\\x$ 漢</td>" in shown
    assert "<img" not in shown


@pytest.mark.filterwarnings("error::UserWarning")
def test_the_page_in_a_browser(report, runs, monkeypatch, tmp_path):
    report(*runs, "--html", "out.html")
    monkeypatch.setenv("PLAYWRIGHT_BROWSERS_PATH", str(playwright_browsers(tmp_path)))
    axe = (files("axe_playwright_python") / "axe.min.js").read_text("utf-8")

    def look():
        with sync_playwright() as playwright:
            page, requests = playwright.chromium.launch().new_page(), []
            page.on("request", lambda request: requests.append(request.url))
            page.goto((tmp_path / "out.html").as_uri())
            assert requests == [page.url]
            assert page.locator("img, script, link").count() == 0
            success = page.get_by_role("table", name="Success", exact=True)
            assert success.locator("thead th").all_inner_texts() == ["first (clerk)", f"=1+1 ({MARKUP})"]
            assert success.locator("tbody td").first.inner_text() == "75.0% [11.8, 98.5] n=4"
            plots = page.get_by_role("img").all()
            assert [MARKUP in plot.text_content() for plot in plots] == [True, True]
            assert all(plot.bounding_box()["height"] > 200 for plot in plots)
            page.evaluate(f"{axe}; 0")
            assert page.evaluate("axe.run().then(found => found.violations.map(each => each.id))") == []
            page.set_viewport_size({"width": 400, "height": 800})
            assert page.evaluate("document.documentElement.scrollWidth") == 400

    # Playwright allows one session a thread, and BrowserGym may have begun one in this.
    with ThreadPoolExecutor(1) as thread:
        thread.submit(look).result()


def test_runs_with_no_verdict_yet_still_report(report, write_run, row):
    empty, failed = (
        write_run("empty", [], unplayed=[("l1.menu.module", 0)]),
        write_run("b", [row("l3.a.b", 0, None)]),
    )
    code, out, err = report(empty, failed, "--html", "out.html", "--csv", "out.csv")
    assert code == 0
    assert "L3 - 0.0% to 100.0% [0.0, 100]" in " ".join(out.split())
    assert "L1 0.0% to 100.0% [0.0, 100] -" in " ".join(out.split())
    assert "empty (clerk) is incomplete: 1 of its 1 episodes" in err


def test_every_output_of_an_incomplete_run_has_the_range_and_not_the_rate(report, write_run, row):
    run = write_run("a", [row("l1.menu.module", seed, seed < 8 or None) for seed in range(18)])
    _, terminal, _ = report(run, "--html", "out.html", "--markdown", "out.md", "--csv", "out.csv")
    for text in (terminal, Path("out.md").read_text("utf-8"), Path("out.html").read_text("utf-8")):
        assert "44.4% to 100.0%" in text
        assert not re.search(r"(?<!to )100\.0%", text.partition("Published success")[0])
    figures = {(f["measure"], f["by"]): f for f in json.loads(report(run, "--json")[1])["figures"]}
    rows = {(r["measure"], r["by"]): r for r in csv.DictReader(Path("out.csv").read_text().splitlines())}
    names = ("value", "at_least", "at_most")
    assert [figures["success", "level"][name] for name in names] == [None, pytest.approx(8 / 18), 1]
    assert [rows["success", "level"][name][:5] for name in names] == ["", "0.444", "1.0"]
    assert (figures["missing", "level"]["value"], rows["missing", "level"]["value"]) == (10, "10.0")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ([], "Missing argument"),
        (["nowhere"], "no readable manifest.json"),
        (["first", "./first/"], "named twice"),
        (["first", "--csv", "first/results.jsonl"], "a run's own file"),
        (["first", "--csv", "out", "--html", "out"], "named twice"),
    ],
)
def test_a_wrong_call_is_one_line(report, runs, arguments, cause):
    code, out, err = report(*arguments)
    assert (code, out, err.count("\n")) == (2, "", 1)
    assert cause in err


def test_a_file_that_cannot_be_written_loses_no_other_output(report, runs):
    code, out, err = report("first", "--markdown", "first", "--csv", "out.csv")
    assert code == 2
    assert "75.0%" in out
    assert err == "Wrote out.csv\ncompbench: Cannot write first (Is a directory). Name another file.\n"


def test_a_reader_that_closes_the_pipe_loses_no_file(report, runs, monkeypatch, tmp_path):
    reader, writer = os.pipe()
    os.close(reader)
    with io.TextIOWrapper(io.FileIO(writer, "w"), write_through=True) as pipe, monkeypatch.context() as patch:
        patch.setattr(sys, "stdout", pipe)
        assert report(*runs, "--csv", "out.csv")[:2] == (1, "")
    assert "first" in (tmp_path / "out.csv").read_text("utf-8")


def test_a_write_that_fails_midway_leaves_the_earlier_file(report, runs, tmp_path):
    Path("out.csv").write_text("earlier")
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (1000, limits[1]))
    try:
        code, _, err = report("first", "--csv", "out.csv")
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert (code, err) == (2, "compbench: Cannot write out.csv (File too large). Name another file.\n")
    assert [(file.name, file.read_text()) for file in tmp_path.glob("out*")] == [("out.csv", "earlier")]


def test_help_has_an_example_and_waits_for_no_heavy_library():
    command = [sys.executable, "-X", "importtime", Path(sys.executable).with_name("compbench")]
    finished = subprocess.run([*command, "report", "--help"], capture_output=True, text=True, check=True)
    assert "Example: compbench report" in finished.stdout
    imported = {line.split("|")[-1].strip() for line in finished.stderr.splitlines()}
    assert imported & {"typer", "pandas", "scipy", "matplotlib"} == {"typer"}
