"""What each release wrote still opens, whole. A script wrote the study, so it is no human result."""

import gzip
import json
import shutil
from pathlib import Path

import httpx
import pytest

from compbench import load_run
from compbench.play.pages import published
from compbench.runs.folder import RunFolder
from compbench.runs.study_format import read_events
from compbench.study.folder import Study
from compbench.task.packs.format import read_pack
from compbench.train.pool import Pool
from compbench.view.pages import viewer

FOLDERS = ("run", "screenshots", "study", "pack")


@pytest.fixture(params=sorted(Path(__file__).parent.glob("format-*")), ids=lambda path: path.name)
def samples(request, tmp_path):
    return shutil.copytree(request.param, tmp_path / "samples")


def stored(file):
    content = gzip.decompress(file.read_bytes()) if file.suffix == ".gz" else file.read_bytes()
    return json.loads(content) if file.suffix == ".json" else list(map(json.loads, content.splitlines()))


def known(read, written):
    """What was read, without the fields that have been added since it was written."""
    if hasattr(read, "model_dump"):
        read = read.model_dump(mode="json")
    if isinstance(written, dict):
        return {name: known(read[name], value) for name, value in written.items()}
    if isinstance(written, list):
        return [known(*pair) for pair in zip(read, written, strict=True)]
    return read


def assert_whole(read, file):
    assert (written := stored(file))
    assert known(read, written) == written


@pytest.mark.parametrize("name", FOLDERS)
def test_a_run_folder_is_read_whole(samples, name):
    folder = RunFolder.open(samples / name)
    assert_whole(folder.manifest, folder.path / "manifest.json")
    assert_whole(results := list(folder.results()), folder.path / "results.jsonl")
    assert len(load_run(folder.path)) == len(results) + (name == "study")  # a task was begun and left
    for result in results:
        assert_whole(folder.steps(result), folder.episode(result) / "steps.jsonl.gz")
        assert_whole(folder.grading(result), folder.episode(result) / "grading.json")


@pytest.mark.parametrize("name", FOLDERS)
def test_it_is_regraded_as_it_was_graded(compbench, samples, name):
    regrading = json.loads(compbench("regrade", samples / name, "--json").stdout)
    assert (regrading["regraded"], regrading["changed"]) == (
        len(stored(samples / name / "results.jsonl")),
        [],
    )


@pytest.mark.parametrize("name", FOLDERS)
def test_it_is_viewed(samples, name):
    folder = RunFolder.open(samples / name)
    with published(viewer([folder])) as url:
        for result in folder.results():
            episode = f"{url.rstrip('/')}/1/{result.task}/{result.seed}-{result.repeat}"
            pages = ["1", "verdict", *(["1.png"] if name == "screenshots" else [])]
            assert {httpx.get(f"{episode}/{page}", trust_env=False).status_code for page in pages} == {200}


def test_runs_are_reported_and_exported(compbench, samples):
    assert compbench("report", samples / "run", samples / "pack", samples / "study").returncode == 0
    for name in ("run", "screenshots", "pack"):
        export = compbench("export", samples / name, "--allow-test", "--out", samples / f"{name}.jsonl")
        assert export.returncode == 0, export.stderr
        assert {row["task"] for row in stored(samples / f"{name}.jsonl")} == set(
            load_run(samples / name).task
        )


def test_a_study_is_read_whole(compbench, samples):
    study = Study.open(samples / "study")
    assert_whole(study.plan, study.path / "study.json")
    for seat in study.plan.seats[:3]:
        assert_whole(list(read_events(log := seat.event_log(study.path))), log)
    status = json.loads(compbench("study", "status", study.path, "--json").stdout)
    assert [each["phase"] for each in status] == ["finished", "tasks", "withdrawn", "invited"]


def test_a_pool_is_read_whole(samples):
    pool = Pool.read(samples / "pool.json")
    assert_whole({**pool.model_dump(mode="json"), "sha256": pool.sha256}, samples / "pool.json")


def test_a_pack_is_read_whole(samples):
    header, tasks = read_pack(samples / "pack")
    assert_whole([header, *tasks], samples / "pack/pack.jsonl")


@pytest.mark.parametrize(
    ("file", "command"),
    [
        ("run/manifest.json", "report run"),
        ("study/study.json", "study status study"),
        ("pool.json", "run --agent oracle --pool pool.json --out new"),
        ("pack/pack.jsonl", "factory show --pack pack"),
    ],
)
def test_a_newer_format_is_refused(compbench, samples, file, command):
    text = (samples / file).read_text("utf-8")
    (samples / file).write_text(
        text.replace('"format_version":', '"format_version": 999, "was":', 1), "utf-8"
    )
    refusal = compbench(*command.split(), cwd=samples)
    assert (refusal.returncode, "Upgrade compbench" in refusal.stderr) == (2, True)
