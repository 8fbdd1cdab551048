import json
import os

import pytest

from compbench.errors import UsageError
from compbench.runs.folder import RunFolder
from compbench.runs.format import Job, Manifest, Settings
from compbench.runs.results import result_of
from compbench.train.pool import Member, Pool, band, freeze

TASK = "l1.knowledge.fact"
TRIES = {
    (TASK, 10_000): "++--",
    (TASK, 10_001): "+-------",
    (TASK, 10_002): "----",
    (TASK, 10_003): "++++",
    (TASK, 10_004): "+--",
    (TASK, 3): "++--",
    ("l2.offboard.standard", 10_000): "++--",
}


@pytest.fixture
def probe(tmp_path):
    def make(tries=TRIES, **more):
        """A try passed (+), failed (-), ended in an error (!) or was never played (?)."""
        settings = Settings(mode="tools", **more)
        jobs = {
            Job(task=task, seed=seed, repeat=repeat): mark
            for (task, seed), marks in tries.items()
            for repeat, mark in enumerate(marks)
        }
        about = {"benchmark_version": 1, "agent": "mine:Agent", "started": "", "versions": {}}
        folder = RunFolder.create(tmp_path / "probe", Manifest(settings=settings, jobs=tuple(jobs), **about))
        for job, mark in jobs.items():
            if mark == "!":
                folder.add(result_of(job, settings, "error"))
            elif mark != "?":
                folder.add(result_of(job, settings, "finished", success=mark == "+", fingerprint="f"))
        return folder

    return make


@pytest.mark.parametrize(
    ("passes", "tries", "expected"),
    [
        (0, 4, "too hard"),
        (1, 4, "hard"),
        (3, 4, "easy"),
        (4, 4, "too easy"),
        (1, 40, "too hard"),
        (10, 20, "middling"),
        (39, 40, "too easy"),
    ],
)
def test_an_instance_takes_its_likeliest_band(passes, tries, expected):
    assert band(passes, tries) == expected


def test_a_pool_keeps_train_instances_with_enough_mixed_verdicts(probe):
    pool, counts = freeze(probe())
    assert [(m.seed, m.passes, m.tries) for m in pool.members] == [(10_000, 2, 4), (10_001, 1, 8)]
    assert (counts["kept for testing"], counts["too few tries"], counts.total()) == (2, 1, len(TRIES))


def test_no_instance_is_banded_by_only_the_tries_that_finished(probe):
    tries = ["++--", "++++!!!!", "++--????", "????"]
    pool, counts = freeze(probe({(TASK, 10_000 + n): marks for n, marks in enumerate(tries)}))
    assert ([member.seed for member in pool.members], counts) == ([10_000], {"middling": 1, "incomplete": 3})


def test_a_probe_that_was_stopped_is_refused_with_the_remedy(probe):
    with pytest.raises(UsageError, match=r"incomplete: 1\)\. Repeat the run's command"):
        freeze(probe({(TASK, 10_000): "++--?"}))


def test_a_run_with_no_signal_is_refused_with_the_counts(probe):
    with pytest.raises(UsageError, match="too easy: 1"):
        freeze(probe({(TASK, 10_000): "++++"}))


def test_a_run_that_was_given_the_protocol_is_refused(probe):
    with pytest.raises(UsageError, match="--give-protocol"):
        freeze(probe(give_protocol=True))


def test_the_commands_freeze_a_pool_once_and_play_it(compbench, probe, tmp_path):
    folder, file = probe(), tmp_path / "pool.json"
    made = json.loads(compbench("pool", folder.path, "--out", file, "--json").stdout)
    assert (made["kept"], made["sha256"]) == (2, Pool.read(file).sha256)
    assert "frozen" in compbench("pool", folder.path, "--out", file).stderr
    playing = (
        "run",
        "--agent",
        "oracle",
        "--mode",
        "tools",
        "--pool",
        file,
        "--workers",
        1,
        "--out",
        tmp_path / "run",
    )
    assert "Leave out" in compbench(*playing, "--seeds", 0).stderr
    assert compbench(*playing, "--repeats", 2).returncode == 0
    assert (
        sorted(row.seed for row in RunFolder.open(tmp_path / "run").results()) == [10_000] * 2 + [10_001] * 2
    )


def test_a_pool_reads_the_same_when_an_editor_has_laid_it_out_again(probe, tmp_path):
    pool, file = freeze(probe())[0], tmp_path / "pool.json"
    pool.write(file)
    file.write_text(
        json.dumps(json.loads(file.read_text()), sort_keys=True, indent=8), "utf-8-sig", newline="\r\n"
    )
    assert Pool.read(file) == pool


@pytest.mark.parametrize(
    ("edit", "cause"),
    [
        (lambda text: text.replace("10000", "9000"), "changed after it was frozen"),
        (lambda text: text.replace('"format_version": 1', '"format_version": 2'), "Upgrade compbench"),
        (lambda text: text[:100], "is not JSON"),
        (lambda text: "[]", "is no pool"),
    ],
)
def test_a_damaged_or_newer_pool_is_refused(probe, tmp_path, edit, cause):
    freeze(probe())[0].write(file := tmp_path / "pool.json")
    file.write_text(edit(file.read_text()))
    with pytest.raises(UsageError, match=cause):
        Pool.read(file)


def test_a_right_hash_does_not_let_in_a_test_instance(probe, tmp_path):
    members = [Member(task=TASK, seed=3, fingerprint="f", passes=2, tries=4)]
    Pool(**dict(freeze(probe())[0]) | {"members": members}).write(file := tmp_path / "pool.json")
    with pytest.raises(UsageError, match="kept for testing"):
        Pool.read(file)


def test_a_pool_of_an_older_benchmark_is_played_with_a_warning(compbench, probe, tmp_path):
    Pool(**dict(freeze(probe())[0]) | {"benchmark_version": 0}).write(file := tmp_path / "pool.json")
    run = compbench("run", "--agent", "oracle", "--mode", "tools", "--pool", file, "--out", tmp_path / "run")
    assert (run.returncode, "another benchmark version" in run.stderr) == (0, True)


def test_a_huge_file_is_refused_unread(tmp_path):
    (file := tmp_path / "pool.json").touch()
    os.truncate(file, 10**9)
    with pytest.raises(UsageError, match="too large"):
        Pool.read(file)
