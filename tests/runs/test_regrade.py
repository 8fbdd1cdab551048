import json
import shutil
import sys
from dataclasses import replace

import pytest

from compbench.cli import main
from compbench.grading.ending import Ending
from compbench.grading.expectation import Answer, Expectation, Obstacle
from compbench.runs.folder import RunFolder
from compbench.runs.format import Discarded
from compbench.task.version import BENCHMARK_VERSION


@pytest.fixture
def regrade(monkeypatch, capsys):
    def call(*arguments):
        monkeypatch.setattr(sys, "argv", ["compbench", "regrade", *map(str, arguments)])
        with pytest.raises(SystemExit) as stop:
            main()
        return stop.value.code or 0, *capsys.readouterr()

    return call


@pytest.fixture
def run(new_run, trace):
    """Seed 1 is wrong work that an older grader passed. Seeds 2 and 3 left no files."""
    folder = new_run(benchmark_version=BENCHMARK_VERSION - 1)
    right, wrong = trace(passes=True), trace(seed=1, success=True, progress=1.0, side_effects=0)
    folder.add(right)
    folder.add(replace(wrong, grading=wrong.grading.model_copy(update={"verdict": right.grading.verdict})))
    folder.add(trace(seed=2, status="error", success=None, progress=None).result)
    folder.add(trace(seed=3, status="timeout").result)
    folder.add(trace(seed=4, status="timeout"))
    return folder


def contents(folder):
    return {str(path.relative_to(folder)): path.is_file() and path.read_bytes() for path in folder.rglob("*")}


def test_the_changed_verdicts_are_listed_and_nothing_is_written(regrade, run, tmp_path):
    before = contents(tmp_path)
    code, printed, _ = regrade(run.path)
    assert code == 0
    assert " ".join(printed.splitlines()[2].split()) == "l2.triage.small 1 0 passed failed at 0%"
    assert "1 of 3 verdicts changed." in printed
    told = json.loads(regrade(run.path, "--json")[1])
    assert (told["regraded"], told["skipped"]) == (3, 2)
    assert [(r["seed"], r["before"]["success"], r["after"]["success"]) for r in told["changed"]] == [
        (1, True, False)
    ]
    assert contents(tmp_path) == before


@pytest.mark.parametrize(
    ("required", "ending"),
    [
        (Answer(form="date", value="2027-03-04"), Ending(kind="answer", text="03/04/2027")),
        (
            Obstacle(names=["Desk"], rivals=["Office"], context=[], pages=["/user"]),
            Ending(kind="infeasible", text="Desk: no such field, though Office is there"),
        ),
    ],
)
@pytest.mark.parametrize(("version", "changed"), [(1, 0), (2, 1)])
def test_an_ending_that_nobody_asked_about_keeps_its_verdict(
    regrade, new_run, trace, required, ending, version, changed
):
    folder, passed = new_run(benchmark_version=version), trace(passes=True)
    outcome = passed.grading.outcome.model_copy(
        update={"changes": (), "ending": ending, "visited": ("/user",)}
    )
    stored = {"expectation": Expectation(requirements=[required]), "outcome": outcome}
    folder.add(replace(passed, grading=passed.grading.model_copy(update=stored)))
    assert len(json.loads(regrade(folder.path, "--json")[1])["changed"]) == changed


def test_a_new_folder_keeps_the_discarded_attempts(regrade, run, tmp_path):
    run.discard(Discarded(**dict(run.manifest.jobs[0]), error="The server was down."))
    assert regrade(run.path, "--out", tmp_path / "new")[0] == 0
    assert [it.error for it in RunFolder.open(tmp_path / "new").discarded()] == ["The server was down."]


def test_a_new_folder_differs_only_in_its_verdicts_and_says_who_gave_them(regrade, run, tmp_path):
    before, out = contents(run.path), tmp_path / "deep/new"
    assert regrade(run.path, "--out", out)[0] == 0
    after, new = contents(out), RunFolder.open(out)
    assert contents(run.path) == before
    assert list(out.parent.iterdir()) == [out]
    assert {name for name in before | after if before.get(name) != after.get(name)} == {
        "manifest.json",
        "results.jsonl",
        "episodes/l2.triage.small/1-0/grading.json",
    }
    rows = list(run.results())
    rows[1] = rows[1].model_copy(update={"success": False, "progress": 0.0, "side_effects": 1})
    assert list(new.results()) == rows
    assert new.manifest.benchmark_version == BENCHMARK_VERSION - 1
    assert new.manifest.versions["regraded_by_benchmark"] == str(BENCHMARK_VERSION)
    assert "0 of 3 verdicts changed." in regrade(out)[1]


@pytest.mark.parametrize(
    ("out", "said"),
    [("run", "alter the run"), ("run/new", "alter the run"), (".", "not empty"), ("file", "Cannot write")],
)
def test_a_wrong_folder_gets_one_line(regrade, run, tmp_path, out, said):
    (tmp_path / "file").touch()
    before = contents(tmp_path)
    code, _, errors = regrade(run.path, "--out", tmp_path / out)
    (line,) = errors.splitlines()
    assert (code, said in line) == (2, True)
    assert contents(tmp_path) == before


@pytest.mark.parametrize(
    "damage",
    [
        lambda episode: (episode / "grading.json").write_text("{"),
        lambda episode: (episode / "steps.jsonl.gz").write_bytes(b"\x1f\x8b\x08"),
        lambda episode: (episode / "002.png").unlink(),
        shutil.rmtree,
    ],
)
def test_a_damaged_episode_is_named_and_leaves_no_half_of_a_folder(regrade, run, tmp_path, damage):
    damage(run.path / "episodes/l2.triage.small/1-0")
    code, _, errors = regrade(run.path, "--out", tmp_path / "new")
    assert (code, "'l2.triage.small', seed 1" in errors) == (2, True)
    assert list(tmp_path.iterdir()) == [run.path]


def test_a_task_that_is_a_path_is_not_followed(regrade, run, trace, tmp_path):
    run.add(trace(task=str(run.path / "episodes/l2.triage.small")).result)
    code, _, errors = regrade(run.path, "--out", tmp_path / "new")
    assert (code, "no task id" in errors) == (2, True)
