from compbench.report import outputs
from compbench.report.plots import plots
from compbench.report.summary import summarise

SHIFT = "l4.payables.4"


def test_shifts_have_success_progress_harm_and_steps_over_par(write_run, row, table):
    rows = [
        row(SHIFT, 0, True, harm=0, par=100, steps=150),
        row(SHIFT, 1, False, harm=2, par=50, steps=125, progress=0.5),
    ]
    report = summarise([write_run("a", rows)])
    assert ("L4", "50.0%") in table(report, "Success")
    conduct = dict(table(report, "Conduct and cost"))
    assert [conduct[name] for name in ("Progress", "With harm", "Steps over par")] == [
        "75.0%",
        "50.0%",
        "2.00",
    ]
    assert "twice par plus 100 at L4" in outputs.html(report)
    assert [plot.title for plot in plots(report)] == ["Success by skill"]


def test_a_missing_shift_may_have_done_harm(write_run, row, table):
    run = write_run("a", [row(SHIFT, 0, True, harm=0, par=10)], unplayed=[(SHIFT, 1)])
    conduct = dict(table(summarise([run]), "Conduct and cost"))
    assert (conduct["With harm"], conduct["Steps over par"]) == ("0.0% to 50.0%", "1.00")


def test_shifts_join_the_other_levels_of_their_agent(write_run, row, table):
    tickets = write_run("clerk-l3", [row("l3.onboard.standard", 0, True)], timeout=3600)
    shifts = write_run("clerk-l4", [row(SHIFT, 0, True, harm=0, par=10)], timeout=3600, timeout_per_par=36)
    report = summarise([tickets, shifts])
    assert ([run.step_limits for run in report.runs], report.warnings) == ([{3: 200, 4: None}], [])
    assert ("With harm", "-", "0.0%") in table(report, "Conduct and cost")
    assert ["L4" in plot.svg for plot in plots(report)] == [True, False]


def test_shifts_with_other_limits_are_warned_of(write_run, row):
    rows = [row(SHIFT, 0, True, harm=0, par=10)]
    runs = (
        write_run("a", rows, timeout=3600, timeout_per_par=36),
        write_run("b", rows, timeout=3600, max_steps=50),
    )
    assert [warning.partition(" have ")[2] for warning in summarise(runs).warnings] == [
        "time limits of 3,600 s plus 36 s for each step of par and 3,600 s.",
        "step limits of twice par plus 100 and 50 at L4.",
    ]
