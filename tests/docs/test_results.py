"""The page of results says what the stored runs do."""

import re
from itertools import groupby

import pytest

from compbench.grading.grader import grade
from compbench.runs.folder import RunFolder
from tests.docs.manual import ROOT

PAGE = (ROOT / "docs/results.md").read_text("utf-8")
STORED = ROOT / "benchmarks/calibration"


@pytest.mark.parametrize(("folder", "way"), [("tools", "Tools"), ("browser", "Tree")])
def test_the_table_has_the_stored_shifts_and_they_get_the_same_verdicts_today(folder, way):
    run = RunFolder.open(STORED / folder)
    for task, found in groupby(sorted(run.results(), key=lambda row: row.task), lambda row: row.task):
        rows = list(found)
        gradings = [run.grading(row) for row in rows]
        assert [grade(it.expectation, it.outcome) for it in gradings] == [it.verdict for it in gradings]
        right = [case.right for it in gradings for case in it.verdict.cases]
        cells = re.search(rf"^\| `{task}` \| {way} \|(.*)\|$", PAGE, re.MULTILINE)[1].split("|")
        passed = sum(row.success for row in rows)
        assert [it.strip() for it in cells[-3:-1]] == [
            f"{passed} of {len(rows)}",
            f"{sum(right):,} of {len(right):,}",
        ]


def test_the_stored_plays_below_l4_all_passed():
    assert [row.success for row in RunFolder.open(STORED / "below-l4").results()] == [True] * 12
