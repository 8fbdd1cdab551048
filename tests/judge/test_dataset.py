import json
import os
import shutil
from collections import Counter

import pytest
from PIL import Image

from compbench.env.pictures import changed_area
from compbench.errors import UsageError
from compbench.judge import video
from compbench.judge.dataset import Dataset
from compbench.judge.predictions import Prediction
from compbench.judge.pruning import prune
from compbench.task.registry import get_task
from compbench.task.splits import company_of

HELD_OUT = next(seed for seed in range(10) if company_of(get_task("l1.sort.user"), seed).held_out)


@pytest.fixture(scope="module")
def built(compbench, tmp_path_factory):
    folder = tmp_path_factory.mktemp("judge")
    rows = ["task,seed", f"l1.sort.user,{HELD_OUT}", "l1.menu.module,10000", "l1.knowledge.fact,0"]
    (folder / "instances.csv").write_text("\n".join(rows))
    played = ["--instances", folder / "instances.csv", "--workers", 1, "--out", folder / "run"]
    assert compbench("run", "--agent", "oracle", *played).returncode == 0
    said = compbench("judge", "dataset", folder / "run", "--workers", 1, "--out", folder / "data")
    assert said.returncode == 0, said.stderr
    return Dataset.open(folder / "data")


@pytest.fixture
def copied(built, tmp_path):
    return shutil.copytree(built.path, tmp_path / "data")


def test_the_card_counts_examples_by_split_and_says_what_was_left_out(built):
    kinds = {"success": 2, "changed goal": 1, "faulty run": 1}
    assert built.card.examples == {"train": kinds, "held-out": kinds}
    assert built.card.left_out == {"it ends with an answer or a report, which no frame shows": 1}
    with pytest.raises(UsageError, match="has no seen examples"):
        built.examples("seen")


@pytest.mark.parametrize("alone", ["goal", "video"])
def test_each_goal_and_each_video_has_both_labels(built, alone):
    labels = Counter((getattr(each, alone), each.truth.correct) for each in built.examples("held-out"))
    assert sorted(correct for _, correct in labels) == [False, False, True, True]


@pytest.mark.parametrize("split", ["train", "held-out"])
def test_the_two_videos_look_the_same_until_the_first_error(built, split):
    _, changed, faulty, _ = built.examples(split)
    videos = [map(Image.fromarray, video.read(built.video(each.video))) for each in (changed, faulty)]
    differs = [bool(changed_area(*frames)) for frames in zip(*videos, strict=False)]
    assert differs.index(True) == changed.step == faulty.step


def test_a_row_is_a_sharegpt_conversation_with_a_video(built):
    entry = json.loads((built.path / "dataset_info.json").read_text())["train"]
    rows = map(json.loads, (built.path / entry["file_name"]).read_text().splitlines())
    for row, example in zip(rows, built.examples("train"), strict=True):
        human, gpt = row[entry["columns"]["messages"]]
        assert human["value"].startswith("<video>")
        assert human["value"].endswith(f"# User Task\n{example.goal}\n")
        assert Prediction.read(gpt["value"]).step == example.step
        assert (built.path / row[entry["columns"]["videos"]][0]).is_file()


def test_llama_factorys_settings_keep_every_frame_at_its_size(built):
    lines = (built.path / "train.yaml").read_text().splitlines()
    settings = {name: json.loads(value) for name, value in (line.split(": ", 1) for line in lines)}
    assert settings["dataset"] in json.loads((built.path / "dataset_info.json").read_text())
    for example in built.examples("train"):
        frames, height, width, _ = video.read(built.video(example.video)).shape
        assert (settings["video_fps"], settings["video_max_pixels"]) == (1, width * height)
        assert frames <= settings["video_maxlen"]
        assert len(example.row()) + frames * width * height / 16**2 < settings["cutoff_len"]


def test_pruning_drops_most_of_an_oracles_video(built):
    assert 0.05 < prune(video.read(built.video(built.examples("held-out")[0].video))).kept.mean() < 0.4


def test_a_stopped_build_goes_on_and_gives_the_same(compbench, built, copied):
    *finished, last = (copied / "episodes.jsonl").read_text().splitlines(keepends=True)
    (copied / "episodes.jsonl").write_text("".join(finished) + last[:20])
    (copied / "dataset.json").unlink()
    said = compbench("judge", "dataset", built.path.with_name("run"), "--out", copied)
    assert "1/1" in said.stderr
    assert Dataset.open(copied).card == built.card


def test_an_episode_in_which_the_harness_fails_is_counted_and_left_for_the_next_build(
    compbench, built, copied, tmp_path
):
    checkpoint = copied / "episodes.jsonl"
    checkpoint.write_text(
        others := "".join(it for it in checkpoint.read_text().splitlines(True) if "l1.menu" not in it)
    )
    arguments = ["judge", "dataset", built.path.with_name("run"), "--out", copied]
    (browser := tmp_path / "browser").write_text("#!/bin/sh\nexit 1\n")
    browser.chmod(0o755)
    said = compbench(*arguments, env=os.environ | {"COMPBENCH_BROWSER": str(browser)})
    assert "Left out 1: the harness failed in it" in said.stdout
    assert said.returncode == 1
    assert checkpoint.read_text() == others


def test_a_folder_in_use_and_another_agents_run_are_refused(compbench, built, new_run, tmp_path):
    run = built.path.with_name("run")
    assert "holds no dataset" in compbench("judge", "dataset", run, "--out", run).stderr
    assert "--agent oracle" in compbench("judge", "dataset", new_run().path, "--out", tmp_path / "d").stderr


def test_a_damaged_foreign_or_newer_dataset_is_refused(copied):
    with pytest.raises(UsageError, match="is outside"):
        Dataset.open(copied).video("../run/a.mp4")
    (copied / "train.jsonl").write_text((copied / "train.jsonl").read_text().partition("\n")[2])
    with pytest.raises(UsageError, match="missing or damaged"):
        Dataset.open(copied).examples("train")
    (copied / "dataset.json").write_text('{"format_version": 2}')
    with pytest.raises(UsageError, match="format version 2"):
        Dataset.open(copied)
