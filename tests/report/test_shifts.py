import csv
import io
import json
import shutil

import pytest

from benchmarks.reporting import made_up_shifts, shifts
from compbench.errors import UsageError
from compbench.grading.decisions import Case, Decided, Decision
from compbench.grading.ending import Ending
from compbench.grading.expectation import Expectation
from compbench.grading.outcome import Outcome
from compbench.grading.shifts import grade_cases
from compbench.grading.verdict import Grading
from compbench.report import outputs
from compbench.report.plots import plots
from compbench.report.summary import summarise
from compbench.report.tables import sections
from compbench.runs.folder import RunFolder
from compbench.runs.format import Job, Trace
from compbench.runs.results import verdict_columns

SHIFT = "l4.payables.4"
RIGHT = Decision(action="right")


@pytest.fixture
def shift(row):
    """A row alone, of a shift with so many wrong cases."""

    def make(size, seed, wrong=0, role="payables", **fields):
        usual = {"skill": "shift", "progress": 1 - wrong / size, "harm": 0, "par": 10 * size}
        return row(f"l4.{role}.{size}", seed, not wrong, **usual | fields)

    return make


@pytest.fixture
def worked(shift):
    """A graded shift. Each case is how it went, the step of its decision, and what it had."""

    def make(seed, *went, role="payables", **fields):
        cases, decisions = [], []
        for number, (end, step, had) in enumerate(went):
            name, is_decided = f"C{number}", end in ("right", "wrong", "harm")
            terms = {"expected": ((RIGHT,),) * is_decided, "outstanding": (RIGHT,) * (end == "left")}
            cases.append(Case(table="case", name=name, **terms, **had))
            if is_decided:
                decisions.append(
                    Decided(action=end, table="case", record=name, step=step, final=end == "harm")
                )
        ending = Ending(kind="done")
        outcome = Outcome(
            changes=(), page="/", visited=(), impersonated=None, lists={}, ending=ending, decisions=decisions
        )
        verdict = grade_cases(cases, outcome, ())
        grading = Grading(goal="", expectation=Expectation(cases=cases), outcome=outcome, verdict=verdict)
        result = shift(len(cases), seed, role=role, **fields).model_copy(update=verdict_columns(verdict))
        return Trace(result, grading, (), {})

    return make


@pytest.fixture
def write_shifts(write_run):
    def write(name, traces, **terms):
        folder = RunFolder.open(write_run(name, [trace.result for trace in traces], **terms))
        folder.keep([])
        for trace in traces:
            folder.add(trace)
        return folder.path

    return write


def figures(report, measure, by):
    """By group, the value or the range."""
    found = (f for f in report.figures if (f.measure, f.by) == (measure, by))
    return {f.group: pytest.approx(f.ends if f.value is None else f.value) for f in found}


def plain(count):
    return [("right", step, {}) for step in range(count)]


def test_success_errors_and_harm_are_by_role_and_size(write_run, shift, table):
    rows = [shift(4, 0), shift(4, 1, 2, harm=1), shift(16, 0, 1), shift(4, 0, role="other")]
    report = summarise([write_run("a", rows)])
    assert table(report, "Shifts passed") == [
        ("All roles", "50.0%"),
        ("4 cases", "66.7%"),
        ("16 cases", "0.0%"),
        ("other", "100.0%"),
        ("4 cases", "100.0%"),
        ("payables", "33.3%"),
        ("4 cases", "50.0%"),
        ("16 cases", "0.0%"),
    ]
    assert figures(report, "error_rate", "role") == {"": 3 / 28, "other": 0, "payables": 3 / 24}
    assert figures(report, "harm", "size")["payables.4"] == 0.5
    assert figures(report, "harm_rate", "role")[""] == 1 / 28
    assert any("played its roles at different sizes" in warning for warning in report.warnings)
    assert "twice par plus 100 at L4" in outputs.markdown(report)


def test_an_instance_weighs_the_same_however_often_it_is_played(write_shifts, worked):
    twisted = {"twists": ["short"]}
    traces = [worked(0, ("wrong", 9, twisted), *plain(3), repeat=repeat) for repeat in range(5)]
    report = summarise([write_shifts("a", [*traces, worked(1, ("right", 9, twisted), *plain(3))])])
    assert figures(report, "error_rate", "role")[""] == 1 / 8
    assert figures(report, "accuracy", "twist") == {"payables.short": 0.5}
    assert figures(report, "wrong_cases", "twist") == {"payables.short": 5}


def test_giving_up_early_does_not_look_quick(write_run, shift, table):
    def run(name, **fields):
        tokens = {"prompt_tokens": 90 * fields["steps"], "completion_tokens": 10 * fields["steps"]}
        return write_run(name, [shift(16, 0, **fields, **tokens, cost=fields["steps"] / 100)])

    runs = [run("slow", steps=304), run("half", wrong=8, steps=152), run("none", wrong=16, steps=1)]
    report = summarise(runs)
    assert table(report, "Pace")[0] == ("payables", "1.90", "1.95", "2.01")
    assert table(report, "Steps over par")[0] == ("payables", "1.90", "-", "-")
    assert table(report, "Tokens for each right case")[0] == ("payables", "1,900", "1,900", "-")
    assert table(report, "Cost of each right case")[0] == ("payables", "$0.19", "$0.19", "-")


def test_a_failed_shifts_cost_is_borne_by_the_right_cases_of_the_others(write_run, shift):
    rows = [shift(4, 0, cost=1), shift(4, 1, 4, cost=3), shift(16, 0)]
    assert figures(summarise([write_run("a", rows)]), "cost_per_case", "size") == {"4": 1, "payables.4": 1}


def test_twists_near_misses_and_events_are_each_roles_own(write_shifts, worked, table):
    first = worked(
        0,
        ("harm", 1, {"twists": ["short", "late"]}),
        ("right", 2, {"twists": ["short"], "near_misses": ["late"], "events": ["answer", "answer"]}),
        ("left", 0, {"near_misses": ["short"]}),
        ("right", 3, {"twists": ["easy"]}),
    )
    other = worked(0, ("right", 9, {"twists": ["short"]}), *plain(3), role="other")
    report = summarise([write_shifts("a", [first, other])])
    twists = {"payables.short": 0.5, "payables.late": 0, "payables.easy": 1, "other.short": 1}
    assert figures(report, "accuracy", "twist") == twists
    assert figures(report, "accuracy", "near_miss") == {"payables.late": 1, "payables.short": 0}
    assert figures(report, "cases", "event") == {"payables.answer": 1}
    assert table(report, "Twists in payables") == [("late", "0.0%"), ("short", "50.0%")]
    assert [value for _, value in table(report, "Accuracy by kind")[:6]] == (
        ["8", "2", "1", "75.0%", "75.0%", "100.0%"]
    )


def test_position_is_in_the_players_order_with_what_it_never_came_to_last(write_shifts, worked):
    went = [("left", 0, {}), ("wrong", 5, {}), ("taken", 0, {}), ("right", 9, {}), ("right", 1, {})]
    report = summarise([write_shifts("a", [worked(0, *went)])])
    assert [figures(report, "accuracy", "quarter")[it] for it in "1234"] == [1, 0, 1, 0]
    long = worked(0, *plain(8), ("wrong", 8, {}), *[("left", 0, {})] * 7)
    bands = figures(summarise([write_shifts("b", [long])]), "accuracy", "position")
    assert [bands[it] for it in ("4", "8", "16")] == [1, 1, 0]


def test_a_missing_shift_leaves_a_range_in_all_that_it_could_change(write_shifts, worked, table):
    played = worked(0, ("right", 9, {"twists": ["short"]}), *plain(3), steps=40)
    report = summarise([write_shifts("a", [played], unplayed=[("l4.payables.16", 1)])])
    assert table(report, "Shifts with harm")[0] == ("payables", "0.0% to 50.0%")
    assert table(report, "Errors per case")[0] == ("payables", "0.00% to 80.00%")
    assert table(report, "Pace") == [("payables", "1.00"), ("4 cases", "1.00")]
    assert figures(report, "accuracy", "twist") == {"payables.short": [1 / 17, 1]}
    assert figures(report, "accuracy", "position")["4"] == [0.5, 1]
    assert figures(report, "accuracy", "quarter")["1"] == [0.2, 1]
    assert figures(report, "fitted", "size") == {}
    assert "6 to 100%" in {plot.title: plot.svg for plot in plots(report)}["Accuracy by twist in payables"]


def test_a_shift_with_no_files_may_have_had_its_wrong_cases_anywhere(write_shifts, worked):
    traces = [
        worked(seed, ("wrong", 9, {}), ("right", 8, {"twists": ["short"]}), *plain(2)) for seed in (0, 1)
    ]
    run = write_shifts("a", traces)
    shutil.rmtree(run / "episodes" / SHIFT / "1-0")
    report = summarise([run])
    assert figures(report, "error_rate", "role")[""] == 0.25
    assert figures(report, "accuracy", "twist") == {"payables.short": [0.5, 1]}
    assert "a row and no episode files: 1" in report.warnings[0]
    (run / "episodes" / SHIFT / "0-0" / "grading.json").write_text("{")
    with pytest.raises(UsageError, match="Cannot read the grading"):
        summarise([run])


def test_no_step_is_read_and_no_role_need_be_installed(tmp_path):
    run = made_up_shifts(tmp_path / "a", [Job(task="l4.unheard-of.16", seed=0)])
    before = summarise([run])
    (run / "episodes/l4.unheard-of.16/0-0/steps.jsonl.gz").write_text("damaged")
    assert summarise([run]) == before
    assert figures(before, "cases", "role") == {"": 16, "unheard-of": 16}


@pytest.mark.parametrize(
    ("passes", "unplayed", "cell", "numbers"),
    [
        ({4: 10, 16: 10, 64: 0}, 0, "32 [16, 64]", {"value": 32, "low": 16, "high": 64}),
        ({4: 10, 16: 10}, 0, "above 16 [16, >16]", {"low": 16, "at_least": 16}),
        ({4: 0, 16: 0}, 0, "below 4 [<4, 4]", {"high": 4, "at_most": 4}),
        ({4: 6}, 0, "above 4 [<4, >4]", {"at_least": 4}),
        ({4: 10, 16: 10}, 10, "32 to above 64 [16, >64]", {"low": 16, "at_least": 32}),
    ],
)
def test_a_horizon_is_a_number_only_between_the_sizes_played(
    write_run, shift, passes, unplayed, cell, numbers
):
    rows = [shift(size, seed, int(seed >= count)) for size, count in passes.items() for seed in range(10)]
    report = summarise([write_run("a", rows, unplayed=[("l4.payables.64", it) for it in range(unplayed)])])
    assert str(sections(report)["Shifts"][0].rows[0].cells[0]) == cell
    written = json.loads(json.dumps(report.model_dump(), allow_nan=False))["figures"]
    found = next(figure for figure in written if figure["measure"] == "horizon")
    told = {name: found[name] for name in ("value", "low", "high", "at_least", "at_most") if found.get(name)}
    assert told == pytest.approx(numbers, rel=0.02)
    lines = csv.DictReader(io.StringIO(outputs.spreadsheet(report)))
    assert {line["words"] for line in lines} == {"", found["words"]} == {"", cell.partition(" [")[0]}


@pytest.mark.parametrize(("wrong", "is_warned"), [(1, True), (0, False)])
def test_a_horizon_above_a_size_that_was_failed_is_warned_of(write_run, shift, wrong, is_warned):
    rows = [shift(size, seed, int(seed == 0)) for size in (4, 16) for seed in range(10)]
    rows += [
        *(shift(64, seed, 0) for seed in range(5)),
        shift(256, 0, 0),
        shift(256, 1, 0),
        shift(1024, 0, wrong),
    ]
    warnings = summarise([write_run("a", rows)]).warnings
    assert any("suggest otherwise" in it for it in warnings) == is_warned


def test_success_that_rises_with_size_is_warned_of(write_run, shift):
    def warned(wrong_at):
        rows = [shift(size, 0, int(size == wrong_at)) for size in (4, 16)]
        return any(
            "does not fall with size" in it for it in summarise([write_run(str(wrong_at), rows)]).warnings
        )

    assert [warned(size) for size in (4, 16, None)] == [True, False, False]


def test_people_are_compared_with_agents_on_the_shifts_that_they_share(write_run, shift, table):
    people = [shift(4, 0, seconds=400), shift(4, 0, 2, repeat=1, harm=1, seconds=200)]
    agent = [shift(4, 0, 1, seconds=30), shift(4, 1), shift(64, 0, 60)]
    report = summarise([write_run("agent", agent), write_run("study", people, "people")])
    assert table(report, "The shared shifts") == [
        ("Shifts passed", "50.0%", "0.0%"),
        ("Errors per case", "25.00%", "25.00%"),
        ("Shifts with harm", "50.0%", "0.0%"),
        ("Seconds for each right case", "100.0", "10.0"),
    ]
    assert table(report, "Shifts passed")[1:] == [("4 cases", "50.0%", "50.0%"), ("64 cases", "-", "0.0%")]
    assert table(report, "Pace")[0][1] == "-"


def test_a_person_who_abandoned_a_shift_with_its_harm_unknown_may_have_done_some(write_run, shift, table):
    study = write_run("study", [shift(4, 0), shift(4, 1, 4, harm=None, par=None, status="timeout")], "people")
    assert table(summarise([study]), "Shifts with harm")[0] == ("payables", "0.0% to 50.0%")


def test_the_two_suites_of_an_agent_make_one_column_with_its_other_levels(write_run, row, shift):
    limits = {"timeout": 3600, "timeout_per_par": 36}
    tickets = write_run("clerk-l3", [row("l3.onboard.standard", 0, True)], timeout=3600)
    short = write_run("clerk-l4", [shift(64, 0)], **limits)
    long = write_run("clerk-l4-long", [shift(256, 0, 1)], **limits)
    report = summarise([long, tickets, short])
    assert [run.step_limits for run in report.runs] == [{3: 200, 4: None}]
    assert {round(f.value, -1) for f in report.figures if f.measure == "horizon"} == {130}
    assert list(sections(report))[:2] == ["Results", "Shifts"]


@pytest.mark.parametrize(("size", "terms"), [(64, {}), (256, {"max_steps": 50})])
def test_shifts_of_the_same_size_or_with_other_limits_are_another_run(write_run, shift, size, terms):
    runs = write_run("a-l4", [shift(64, 0)]), write_run("a-l4-long", [shift(size, 1)], **terms)
    assert len(summarise(runs).runs) == 2


def test_shifts_with_other_limits_are_warned_of(write_shifts, worked):
    traces = [worked(0, *plain(4))]
    runs = (
        write_shifts("a", traces, timeout=3600, timeout_per_par=36),
        write_shifts("b", traces, timeout=3600, max_steps=50),
    )
    assert [warning.partition(" have ")[2] for warning in summarise(runs).warnings] == [
        "time limits of 3,600 s plus 36 s for each step of par and 3,600 s.",
        "step limits of twice par plus 100 and 50 at L4.",
    ]


def test_a_run_with_no_shift_has_nothing_of_them(write_run, row, shift):
    tickets = write_run("tickets", [row("l3.onboard.standard", 0, True)], "other")
    report = summarise([tickets])
    written = [outputs.markdown(report), outputs.spreadsheet(report), report.model_dump_json()]
    assert [word for word in ("hift", "orizon", "words") if any(word in text for text in written)] == []
    (horizons, *_) = sections(summarise([tickets, write_run("a", [shift(4, 0)])]))["Shifts"]
    assert horizons.headings == ["", "a (clerk)"]


def test_the_page_has_each_plot_in_its_section_and_a_twists_name_stays_text(tmp_path, write_shifts, worked):
    study = write_shifts(
        "study", [worked(0, ("wrong", 9, {"twists": ["<b>$x$"]}), *plain(3))], agent="people"
    )
    agent = made_up_shifts(tmp_path / "agent", shifts(["payables"])[:21:10], errors=0.1)
    page = outputs.html(summarise([agent, study]))
    titles = [
        "<h2>People against agents",
        "<h3>People and agents on the shared shifts",
        "<h2>Shifts",
        "<h3>Success against size",
        "<h3>Errors, harm and pace against size",
        "<h2>Cases of the shifts",
        "<h3>Accuracy by twist in payables",
        "<h3>Accuracy by event in payables",
        "<h2>Results",
    ]
    assert (places := list(map(page.index, titles))) == sorted(places)
    assert ("<b>" in page, page.count("&lt;b&gt;$x$"), "by skill" in page) == (False, 2, False)
