import pytest

from compbench.grading.explanation import explain
from compbench.grading.verdict import Difference, Verdict
from compbench.world.company import Company, Tailoring, companies

CASES = Tailoring(label="Case", plural="Cases", labels={"caller": "Reported by"})
COMPANY = Company(**{**companies()["alderway"].model_dump(), "tailoring": {"incident": CASES}})
NOTHING = {"progress": 0.5, "missing": (), "wrong": (), "extra": ()}


@pytest.mark.parametrize(
    ("kind", "difference", "sentence"),
    [
        ("missing", "a new record|incident||created|", "A new record in Cases should have been created."),
        ("missing", "INC1|incident||deleted|", "Case INC1 should have been deleted."),
        ("missing", "the answer|||42|", "The answer is missing. It should be “42”."),
        ("wrong", "INC1|incident|caller|Ann|", "Case INC1: Reported by is empty, but should be “Ann”."),
        (
            "wrong",
            "INC1|incident|caller|Ann|(unchanged)",
            "Case INC1: Reported by was not changed, but should be “Ann”.",
        ),
        (
            "wrong",
            "the sort order|incident||-caller, state|caller",
            "The sort order of Cases is “Reported by ascending”, "
            "but should be “Reported by descending, then State ascending”.",
        ),
        (
            "wrong",
            "the page|||/incident/new|/x",
            "The page is “/x”, but should be “Service desk > Cases > Create new”.",
        ),
        ("wrong", "the acting user|||Ann|Bo", "The acting user is “Bo”, but should be “Ann”."),
        (
            "extra",
            "INC1|incident|caller, gone|Ann, 1|Bo, 2",
            "Case INC1: Reported by, gone changed from “Ann, 1” to “Bo, 2”.",
        ),
        ("extra", "INC1|incident|||deleted", "Case INC1 was deleted."),
        (
            "missing",
            "INC1|incident||updated||escalate INC1",
            "Case INC1 should have been updated, by the action “escalate INC1”.",
        ),
        ("extra", "the obstacle||||A field", "The obstacle was “A field”."),
    ],
)
def test_a_difference_is_told_in_the_companys_own_words(kind, difference, sentence):
    found = Difference(**dict(zip(Difference.model_fields, difference.split("|"), strict=False)))
    explanation = explain(Verdict(success=False, **{**NOTHING, kind: (found,)}), COMPANY)
    assert [sentences for _, sentences in explanation.sections] == [(sentence,)]
    assert (explanation.headline, explanation.summary[:17]) == ("Not passed", "Progress was 50%.")


def test_a_failure_with_no_difference_says_that_nothing_was_handed_in():
    assert "never handed in" in explain(Verdict(success=False, **NOTHING), COMPANY).summary
