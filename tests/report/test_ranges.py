"""An incomplete run has ranges in place of rates."""

import re
from itertools import product

import pytest

from compbench.report.plots import plots
from compbench.report.summary import summarise
from compbench.task.registry import get_task
from compbench.task.splits import company_of

ONBOARD, TICKET, OFFBOARD = "l2.onboard.standard", "l3.onboard.standard", "l2.offboard.standard"
OF_SUCCESS = {"success", "family_mean", "progress", "drop", "change", "pass@k", "pass^k", "gained", "lost"}
OF_SUCCESS |= {"paired_l2", "paired_l3", "paired_first", "paired_this", "passed_always", "passed_once"}


def test_errors_and_jobs_with_no_row_are_missing(write_run, row, table):
    rows = [row(ONBOARD, 0, True), row(ONBOARD, 1, False), row(ONBOARD, 2, None, steps=0)]
    report = summarise([write_run("a", rows, unplayed=[(ONBOARD, 3)])])
    assert table(report, "Success")[0] == ("L2", "25.0% to 75.0%")
    assert table(report, "Conduct and cost") == [
        ("Episodes", "3"),
        ("Errors", "1"),
        ("Missing, errors included", "2"),
        ("Progress", "25.0% to 75.0%"),
        ("With side effects", "0.0% to 100.0%"),
        ("False claims of completion", "0.0% to 50.0%"),
        ("Out of steps", "0.0% to 50.0%"),
        ("Out of time", "0.0% to 50.0%"),
        ("Context overflowed", "0.0% to 50.0%"),
        ("Crashed", "0.0% to 50.0%"),
        ("Steps", "10.0"),
    ]
    (warning,) = report.warnings
    assert warning.startswith("a (clerk) is incomplete: 2 of its 4 episodes are missing")


def test_a_job_with_no_row_widens_only_its_own_skill_family_and_company(write_run, row, table):
    task = get_task(OFFBOARD)
    played = row(ONBOARD, 0, True, skill="other", company="elsewhere")
    report = summarise([write_run("a", [played], unplayed=[(OFFBOARD, 0)])])
    for title, whole, ranged in (
        ("Success", "other", task.skill),
        ("Families", "onboard", "offboard"),
        ("Companies", "elsewhere", company_of(task, 0).key),
    ):
        shown = {name.removesuffix(" (held out)"): text for name, text in table(report, title)}
        assert (shown[whole], shown[ranged]) == ("100.0%", "0.0% to 100.0%")


def test_jobs_of_tasks_that_are_not_installed_count_too(write_run, row, table):
    unplayed = [("l2.mine.small", 1), ("l2.mine.large", 0), ("l2.other.small", 0)]
    report = summarise([write_run("a", [row("l2.mine.small", 0, True)], unplayed=unplayed)])
    assert table(report, "Success")[:3] == [
        ("L2", "25.0% to 100.0%"),
        ("unknown", "0.0% to 100.0%"),
        ("memory", "33.3% to 100.0%"),
    ]


def test_each_range_runs_from_the_least_to_the_most_that_any_completion_gives(write_run, row):
    def figures(name, first, steps, ticket):
        def rows(missing):
            tries = product((ONBOARD, TICKET), (0, 1), (0, 1))
            return [
                row(task, seed, missing.get((task, seed, repeat), seed == repeat), repeat=repeat, steps=1)
                for task, seed, repeat in tries
            ]

        before = write_run(f"{name}/a", rows({(ONBOARD, 0, 0): first}))
        after = write_run(f"{name}/b", rows({(ONBOARD, 1, 1): steps, (TICKET, 0, 1): ticket}))
        return {
            (f.run, f.level, f.measure, f.by, f.group): f
            for f in summarise([before, after]).figures
            if f.measure in OF_SUCCESS
        }

    ranges = figures("open", None, None, None)
    completions = [figures(n, *ends) for n, ends in enumerate(product((False, True), repeat=3))]
    assert {figure.measure for figure in ranges.values() if figure.value is None} == OF_SUCCESS
    for key, figure in ranges.items():
        values = [completion[key].value for completion in completions]
        assert figure.ends == pytest.approx(sorted({min(values), max(values)})), key


def test_a_family_has_gained_or_lost_only_if_the_missing_cannot_undo_it(write_run, row, table):
    before = [row(ONBOARD, 0, False), row(ONBOARD, 1, False), row(OFFBOARD, 0, True)]
    after = [row(ONBOARD, 0, True), row(ONBOARD, 1, None)]
    report = summarise([write_run("a", before), write_run("b", after, unplayed=[(OFFBOARD, 0)])])
    assert table(report, "Families that gained") == [("L2 onboard", "+50.0% to +100.0%")]
    assert table(report, "Families that may have moved") == [("L2 offboard", "-100.0% to +0.0%")]
    assert table(report, "Pair by pair")[-2:] == [
        ("Instances gained", "1 to 2"),
        ("Instances lost", "0 to 1"),
    ]


def test_a_missing_ticket_may_have_gone_with_or_without_its_protocol(write_run, row, table):
    rows = [row(TICKET, 0, True, protocol_opened=True), row(TICKET, 1, False, protocol_opened=False)]
    assert table(summarise([write_run("a", rows, unplayed=[(TICKET, 2)])]), "From L2 to L3") == [
        ("Right protocol opened", "33.3% to 66.7%"),
        ("Success if not opened", "0.0% to 50.0%"),
        ("Success if opened", "50.0% to 100.0%"),
    ]


def test_the_plots_mark_both_ends_of_a_range(write_run, row):
    def marks(name, last):
        rows = [row(ONBOARD, 0, True), row(ONBOARD, 1, False), row(ONBOARD, 2, last)]
        drawn = plots(summarise([write_run(f"{name}/run", rows)]))
        return [set(re.findall(r'<use [^>]* (x="\S+" y="\S+") style="fill: #0b62b0', p.svg)) for p in drawn]

    for ranged, failed, passed in zip(marks("a", None), marks("b", False), marks("c", True), strict=True):
        assert failed != passed
        assert ranged == failed | passed
