import csv
import json
from collections import Counter

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from compbench.errors import UsageError
from compbench.runs.jobs import choose_jobs
from compbench.study.folder import Study, assign
from compbench.study.questionnaire import Questionnaire

HUMAN = choose_jobs("human", [], None)


@settings(max_examples=25)
@given(participants=st.integers(1, 45), each=st.integers(1, 9), seed=st.integers(0, 99))
def test_the_deal_is_balanced_and_nobody_gets_both_levels_of_an_instance(participants, each, seed):
    hands = assign(HUMAN, participants, each, seed)
    counts = Counter((job.task, job.seed) for hand in hands for job in hand)
    assert max(counts.values()) - min(counts[job.task, job.seed] for job in HUMAN) <= 1
    assert {len({(job.task[3:], job.seed) for job in hand}) for hand in hands} == {each}
    assert len({job for hand in hands for job in hand}) == participants * each


def test_the_seed_fixes_the_deal_and_everyone_gets_both_levels():
    hands = assign(HUMAN, 14, 7, 1)
    assert hands == assign(HUMAN, 14, 7, 1) != assign(HUMAN, 14, 7, 2)
    assert all({job.task[:2] for job in hand} == {"l2", "l3"} for hand in hands)


def test_a_small_suite_gives_fewer_tasks():
    assert [len(hand) for hand in assign(choose_jobs(None, ["l?.onboard.*"], "0-1"), 3, 7, 0)] == [2, 2, 2]


def test_create_writes_a_link_for_each_that_the_seed_does_not_give_away(compbench, tmp_path):
    links = []
    for name in ("a", "b"):
        made = compbench(
            "study", "create", tmp_path / name, "--participants", 15, "--url", "https://x.test/", "--json"
        )
        assert json.loads(made.stdout)["covered"] == 98
        links += [row["link"] for row in csv.DictReader((tmp_path / name / "links.csv").open())]
    assert len(set(links)) == 30
    assert {(link[:17], len(link[17:])) for link in links} == {("https://x.test/p/", 22)}
    again = compbench("study", "create", tmp_path / "a", "--participants", 1)
    assert (again.returncode, "not empty" in again.stderr) == (2, True)


def test_links_follow_the_server_unless_the_researcher_has_edited_them(new_study):
    study = new_study("l1.menu.module")
    assert study.point_links("http://127.0.0.1:1234")
    (file := study.path / "links.csv").write_text(edited := file.read_text() + "Sent on Monday")
    assert ":1234/p/" in edited
    assert not study.point_links("http://127.0.0.1:5678")
    assert file.read_text() == edited


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("consent.md", b" \n", "is empty"),
        ("consent.md", "Ja, jag är med".encode("utf-16"), "not UTF-8"),
        ("consent.md", b"x" * 100_001, "more than 100,000 bytes"),
        ("questions.toml", b"[age\ntext = 1", "not TOML.*line 1"),
        ("questions.toml", b"[age]\ntext = 'Age?'\noptions = []", "age.options"),
    ],
    ids=range(5),
)
def test_bad_questionnaire_is_refused_with_the_cause(new_study, name, content, cause):
    (path := new_study("l1.menu.module").path).joinpath(name).write_bytes(content)
    with pytest.raises(UsageError, match=cause):
        Questionnaire(path)


def test_a_newer_study_is_refused(new_study):
    (path := new_study("l1.menu.module").path).joinpath("study.json").write_text('{"format_version": 99}')
    with pytest.raises(UsageError, match="Upgrade compbench"):
        Study.open(path)


@pytest.mark.parametrize("call", [("replay",), ("run", "--agent", "oracle", "--suite", "smoke", "--out")])
def test_a_study_is_not_taken_for_an_agents_run(compbench, new_study, call):
    study = new_study("l1.menu.module")
    assert "study of people" in compbench(*call, study.path).stderr
    assert Study.open(study.path) == study
