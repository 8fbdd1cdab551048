"""Which folders make one run."""

from itertools import permutations

import pytest

from compbench.report.grouping import read_runs
from compbench.report.summary import summarise


@pytest.fixture
def folder(write_run, row):
    def write(name, level, passed=True, **settings):
        return write_run(name, [row(f"l{level}.onboard.standard", 0, passed)], **settings)

    return write


@pytest.mark.parametrize("naming", ["{}/l{}", "{}-l{}", "l{1}/{0}", "l1/L{1}_{0}"])
def test_a_folder_joins_its_own_run_in_any_order(folder, naming):
    old = folder(naming.format("before", 1), 1)
    new = {folder(naming.format("new", level), level) for level in (1, 2)}
    for order in permutations([old, *new]):
        runs = [{part.folder.path for part in run.parts} for run in read_runs(order)]
        assert runs == ([{old}, new] if order[0] == old else [new, {old}])


def test_a_score_stands_in_its_own_runs_column(folder, table):
    report = summarise([folder("new/l2", 2), folder("before/l1", 1, passed=False), folder("new/l1", 1)])
    levels = [row for row in table(report, "Success") if row[0] in ("L1", "L2")]
    assert levels == [("L2", "100.0%", "-"), ("L1", "100.0%", "0.0%")]


def test_the_three_suites_of_one_agent_fill_one_column(folder):
    report = summarise([folder(f"clerk-l{level}", level) for level in (1, 2, 3)])
    assert [run.label for run in report.runs] == ["clerk-l1 + clerk-l2 + clerk-l3 (clerk)"]
    assert report.runs[0].folders == ["clerk-l1", "clerk-l2", "clerk-l3"]
    assert report.warnings == []


@pytest.mark.parametrize("names", [("before/l2", "new/l3"), ("v2", "v3"), ("model2", "model3"), ("l3", "l2")])
def test_folders_that_are_not_named_for_their_levels_alone_stay_apart_and_say_so(folder, names):
    report = summarise([folder(name, level) for name, level in zip(names, (2, 3), strict=True)])
    assert [list(run.step_limits) for run in report.runs] == [[2], [3]]
    assert any("are shown as two runs" in warning for warning in report.warnings)


@pytest.mark.parametrize("other", [{"agent": "temp"}, {"version": 2}, {"observe": "text"}])
def test_folders_of_different_setups_stay_apart(folder, other):
    runs = read_runs([folder("a-l2", 2), folder("a-l3", 3, **other)])
    assert [[part.name for part in run.parts] for run in runs] == [["a-l2"], ["a-l3"]]


def test_a_folder_that_would_fit_either_of_two_joins_neither(folder):
    paths = [folder("l1/l1", 1), folder("l1/l2", 2), folder("l2/l1", 2)]
    assert {len(read_runs(order)) for order in permutations(paths)} == {3}


def test_a_run_with_no_rows_yet_has_a_column_of_its_own(folder, write_run, table):
    paths = [folder("before", 2), write_run("new", [], unplayed=[("l2.onboard.standard", 0)])]
    assert table(summarise(paths), "Success")[0] == ("L2", "100.0%", "0.0% to 100.0%")


def test_folders_of_one_name_are_told_apart_by_path(folder, tmp_path):
    report = summarise([folder(f"{parent}/run", 2) for parent in "ab"])
    assert [run.label for run in report.runs] == [f"{tmp_path}/a/run (clerk)", f"{tmp_path}/b/run (clerk)"]


def test_runs_whose_names_print_alike_keep_their_own_scores(folder, table):
    report = summarise([folder("a b", 2), folder("a\tb", 2, passed=False)])
    assert table(report, "Success")[0] == ("L2", "100.0%", "0.0%")
