"""Cost in a report, and the runs of agents that arrive in other ways."""

import json
import re

import pytest

from compbench.agents.model import Model
from compbench.agents.prices import Prices
from compbench.agents.usage import Usage
from compbench.errors import UsageError
from compbench.report.plots import plots
from compbench.report.summary import summarise
from compbench.runs.folder import RunFolder
from compbench.runs.format import Command, Discarded, Settings
from compbench.runs.open_run import open_run

TASK = "l2.onboard.standard"
TOKENS = {"prompt_tokens": 1_000_000, "cached_tokens": 500_000, "completion_tokens": 0}


@pytest.fixture
def priced(write_run, row):
    """Four episodes, of which the first so many pass."""

    def write(name, passes, *costs, **settings):
        rows = [
            row(TASK, seed, seed < passes, **TOKENS, cost=cost, priced_by=cost and "stated")
            for seed, cost in enumerate(costs * (4 // len(costs)))
        ]
        return write_run(name, rows, **settings)

    return write


def cost_plot(report):
    (plot,) = (each for each in plots(report) if each.title == "Success against cost")
    return plot


def test_the_table_has_the_cost_of_an_episode_of_a_success_and_of_all(priced, table):
    report = summarise([priced("a", 1, 0.25, 0.75), priced("b", 0, 2), priced("c", 4, None)])
    assert table(report, "Cost") == [
        ("An episode of L2", "$0.50", "$2.00", "-"),
        ("for each success", "$2.00", "-", "-"),
        ("on the frontier", "yes", "-", "-"),
        ("Spent in all", "$2.00", "$8.00", "-"),
    ]
    assert [(run.spent, run.priced_by) for run in report.runs] == [
        (2, ["stated"]),
        (8, ["stated"]),
        (None, []),
    ]
    assert report.warnings == []


def test_a_run_without_costs_has_no_table_figure_or_plot_of_them(priced):
    report = summarise([priced("a", 1, None)])
    assert not {"cost", "cost_per_success", "unpriced"} & {figure.measure for figure in report.figures}
    assert "Success against cost" not in [plot.title for plot in plots(report)]
    assert (report.runs[0].spent, report.runs[0].spent_at_least) == (None, None)


def test_a_part_of_the_cost_never_passes_for_the_whole(priced, table):
    report = summarise([priced("a", 4, 1, None), priced("b", 1, 5)])
    assert table(report, "Cost") == [
        ("An episode of L2", "$1.00", "$5.00"),
        ("for each success", "-", "$20.00"),
        ("episodes of unknown cost", "2", "-"),
        ("Spent in all", "at least $2.00", "$20.00"),
    ]
    assert (report.runs[0].spent, report.runs[0].spent_at_least, report.frontier) == (None, 2, {})
    (warning,) = report.warnings
    assert "2 of its 4 episodes with a verdict have no known cost" in warning


def test_what_was_spent_includes_attempts_at_episodes_that_have_no_verdict(write_run, row):
    rows = [row(TASK, 0, True, cost=3), row(TASK, 1, None, cost=1)]
    folder = RunFolder.open(write_run("a", rows, unplayed=[(TASK, 2)], max_cost=5))
    for seed in range(3):
        usage = Usage(prompt_tokens=1, completion_tokens=1, seconds=1, cost=1)
        folder.discard(Discarded(task=TASK, seed=seed, error="down", usage=usage))
    report = summarise([folder.path])
    assert report.runs[0].spent == 5
    assert report.warnings[0].endswith("It was to stop at a cost of $5.00.")


def test_the_frontier_has_the_whole_runs_that_no_other_beats(priced):
    runs = {
        "best": (4, 9),
        "dearer": (2, 3),
        "worse": (1, 2),
        "fair": (2, 2),
        "tied": (2, 2),
        "cheap": (0, 1),
    }
    paths = [priced(name, *figures) for name, figures in runs.items()]
    paths += [priced("unknown", 4, None), priced("stopped", 4, 0.1, unplayed=[(TASK, 9)])]
    assert summarise(paths).frontier == {2: [f"{name} (clerk)" for name in ("cheap", "fair", "tied", "best")]}


def test_the_plot_sets_each_run_at_its_cost_and_success(priced):
    def marks(colour, face=None):
        look = f"fill: {face or colour}; stroke: {colour}"
        found = re.findall(rf'<use [^>]* x="(\S+)" y="(\S+)" style="{look}', plot.svg.partition('"legend')[0])
        return [(float(x), float(y)) for x, y in found]

    stopped = priced("stopped", 4, 2, unplayed=[(TASK, 9)])
    plot = cost_plot(summarise([priced("a", 1, 1), priced("b", 3, 3), stopped, priced("local", 2, None)]))
    (a,), (b,), (least, most) = marks("#0b62b0"), marks("#c8550a"), marks("#17663f", face="#ffffff")
    assert least[0] == most[0] == pytest.approx((a[0] + b[0]) / 2)
    assert a[0] < b[0]
    assert a[1] > b[1] > least[1] > most[1]
    assert marks("#6c35a3") == []
    assert "stroke: #b4bdca" in plot.svg
    assert all(words in plot.note for words in ("grey steps", "a line across", "hollow mark", "stripe"))


@pytest.mark.parametrize(("costs", "is_log"), [((0.01, 5), True), ((0, 5), False), ((0, 0), False)])
def test_costs_far_apart_get_a_log_scale_unless_one_is_free(write_run, row, costs, is_log):
    paths = [write_run(f"r{place}", [row(TASK, 0, True, cost=cost)]) for place, cost in enumerate(costs)]
    assert ("on a log scale" in cost_plot(summarise(paths)).svg) == is_log


def test_the_report_prices_stored_tokens_and_changes_no_file(compbench, priced, write_run, row):
    given = [row(TASK, 0, True, **TOKENS, cost=9, priced_by="--prices")]
    paths = [
        priced("a:1", 1, None),
        write_run("b", given, prices=Prices(input=9, output=9)),
        priced("c", 1, 7),
    ]
    before = (paths[0] / "results.jsonl").read_bytes()
    prices = ("--prices", "input=1,output=1", "--prices", f"{paths[0]}:input=4,cached_input=1,output=9")
    printed = json.loads(compbench("report", *paths, *prices, "--json").stdout)
    assert [figure["value"] for figure in printed["figures"] if figure["measure"] == "cost"] == [2.5, 1, 7]
    assert [run["spent"] for run in printed["runs"]] == [10, 1, 28]
    assert printed["runs"][1]["priced_by"] == ["--prices input=1,output=1"]
    assert (paths[0] / "results.jsonl").read_bytes() == before


@pytest.mark.parametrize(
    ("prices", "cause"),
    [
        (["input=1,output=1"], "One price will not fit clerk and temp"),
        (["elsewhere:input=1,output=1"], "not among the report's folders"),
        (["input=1,output=1"] * 2, "given twice"),
    ],
)
def test_prices_that_fit_no_one_run_are_refused(priced, prices, cause):
    with pytest.raises(UsageError, match=cause):
        summarise([priced("a", 1, None), priced("b", 1, None, agent="temp")], prices)


def test_the_levels_of_one_agent_are_joined_whatever_their_limits(write_run, row):
    paths = [write_run(f"l{n}", [row(f"l{n}.onboard.standard", 0, True, cost=n)], max_cost=n) for n in (2, 3)]
    assert [run.spent for run in summarise(paths).runs] == [5]


def model(**more):
    return {"model": Model(name="m", base_url="http://127.0.0.1", **more)}


@pytest.mark.parametrize(
    ("first", "second", "label", "warning"),
    [
        ({}, {"browser": "own"}, "clerk, own browser", "count steps differently"),
        (model(), model(api="anthropic"), "m, anthropic", "those of --api chat and anthropic"),
        (model(), model(reasoning_effort="high"), "m, high effort", None),
        (
            {"agent_arguments": {"k": 2}},
            {"agent_arguments": {"k": 2, "hint": "x\n" * 50}},
            f"clerk, k=2, hint={'x ' * 14}x…",
            "different arguments: hint.",
        ),
        ({"command": Command(text="a")}, {"command": Command(text="b")}, "clerk", "ran different commands"),
        ({}, {"command": Command(text="a", sandbox="none")}, "clerk, no sandbox", "could read the answers"),
    ],
)
def test_a_way_of_playing_is_in_the_label_and_warned_of(priced, first, second, label, warning):
    report = summarise([priced("a", 1, None, **first), priced("b", 1, None, **second)])
    assert report.runs[1].label == f"b ({label})"
    assert [warning in each for each in report.warnings] == [True] * bool(warning)


def test_a_served_run_says_that_it_had_no_plan_and_where_its_other_episodes_are(tmp_path):
    with open_run(tmp_path, "served") as served:
        served.begin(TASK, 0, Settings(browser="own"))
        served.begin(TASK, 0, Settings(mode="tools", observe="text"))
    report = summarise([tmp_path])
    incomplete, unplanned, others = report.warnings
    assert "ask for their tasks and seeds again" in incomplete
    assert "had no fixed plan" in unplanned
    assert str(tmp_path / "other-settings") in others
    assert report.runs[0].observe == "its own browser"
