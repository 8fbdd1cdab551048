import httpx
import pytest

from compbench.errors import UsageError
from compbench.play.pages import published
from compbench.view.pages import viewer


def test_a_participant_hands_in_a_shift_and_is_told_nothing_of_its_cases(new_study, served):
    study = new_study("l4.payables.4", participants=1)
    (person,) = served(study)
    assert "Wait for news" in person.reach(3).open(3, "/").text
    assert "Twists" not in person.post("/3/end", kind="done").text
    (row,) = study.run.results()
    assert (row.status, row.success, row.harm) == ("finished", False, 0)
    with published(viewer([study.run])) as url:
        page = httpx.get(f"{url}1/l4.payables.4/0-0/case-1", trust_env=False).text
    assert "its cues cannot be looked for" in page
    assert "Never" not in page


def test_a_long_shift_is_refused(new_study, tmp_path):
    with pytest.raises(UsageError, match="at most 16 cases"):
        new_study("l4.payables.*")
    assert not (tmp_path / "study").exists()
