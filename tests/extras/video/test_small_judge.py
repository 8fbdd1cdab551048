import gzip
import json
import re
from pathlib import Path

import pytest

from compbench.errors import UsageError
from compbench.judge import video
from compbench.judge.dataset import Dataset
from compbench.judge.predictions import Prediction
from compbench.judge.small.judge import SmallJudge
from compbench.judge.small.ocr import read
from compbench.task.registry import get_task
from compbench.task.splits import company_of

TASK = "l1.menu.impersonate"
RELEASED = Path(__file__).parents[2] / "released"


@pytest.fixture(scope="module")
def folder(compbench, tmp_path_factory):
    folder = tmp_path_factory.mktemp("judge")
    held_out = [str(seed) for seed in range(10) if company_of(get_task(TASK), seed).held_out]
    seeds = ",".join(["10000-10006", *held_out])
    for command in (
        ["run", "--agent", "oracle", "--task", TASK, "--seeds", seeds, "--out", "run"],
        ["judge", "dataset", "run", "--out", "data"],
        ["judge", "train", "data", "--out", "judge.json"],
    ):
        done = compbench(*command, "--workers", 1, cwd=folder)
        assert done.returncode == 0, done.stderr
    return folder


@pytest.fixture(scope="module")
def examples(folder):
    return Dataset.open(folder / "data").examples("held-out")


def test_it_reads_the_typed_name_from_the_pixels(folder, examples):
    (name,) = re.findall(r"(?:mpersonat\w+|as) ([A-Z]\w+ [A-Z]\w+)", examples[0].goal)
    frames = read(video.read(folder / "data" / examples[0].video), "exact")
    shown = [any(name in line.text for line in lines) for lines in frames]
    assert shown.index(True) == examples[1].step


def test_it_judges_companies_that_it_has_not_seen_and_cannot_do_so_blind(compbench, folder):
    measured = json.loads(
        compbench("judge", "eval", "data", "--model", "judge.json", "--json", cwd=folder).stdout
    )
    assert measured["all"]["accuracy"] > 0.8
    assert [measured["baselines"][view]["accuracy"] for view in ("goal only", "video only")] == [0.5, 0.5]


def test_it_scores_an_episodes_own_video(compbench, folder, examples):
    right, changed = examples[:2]
    compbench("judge", "video", "run", "--seed", right.seed, "--out", "episode.mp4", cwd=folder)
    said = [
        compbench(
            "judge", "score", "episode.mp4", "--goal", each.goal, "--model", "judge.json", cwd=folder
        ).stdout
        for each in (right, changed)
    ]
    assert said == ["Correct.\n", f"Incorrect. The first error is at step {changed.step}.\n"]


@pytest.mark.parametrize("stored", sorted(RELEASED.glob("format-*/judge.json.gz")))
def test_a_judge_that_a_release_fitted_still_judges_its_videos(stored, tmp_path):
    (tmp_path / "judge.json").write_bytes(gzip.decompress(stored.read_bytes()))
    judge, dataset = SmallJudge.open(tmp_path / "judge.json"), Dataset.open(stored.parent / "videos")
    predictions = [judge(it.goal, video.read(dataset.video(it.video))) for it in dataset.examples("held-out")]
    assert predictions == [
        Prediction(correct=True),
        Prediction.at(3),
        Prediction.at(3),
        Prediction(correct=True),
    ]


def test_a_damaged_or_newer_judge_is_refused(folder, tmp_path):
    stored, file = json.loads((folder / "judge.json").read_text()), tmp_path / "judge.json"
    stored["views"]["whole"]["weights"].popitem()
    for content, said in (
        (stored, "is no file that"),
        ([], "is no file that"),
        ({"format_version": 2}, "version 2"),
    ):
        file.write_text(json.dumps(content))
        with pytest.raises(UsageError, match=said):
            SmallJudge.open(file)


def test_without_tesseract_it_says_what_to_install(compbench, folder, examples):
    arguments = [f"data/{examples[0].video}", "--goal", "Any.", "--model", "judge.json"]
    assert (
        "Install tesseract-ocr"
        in compbench("judge", "score", *arguments, cwd=folder, env={"PATH": "/nowhere"}).stderr
    )
