"""A served judge, on a dataset of two small videos."""

import base64
import json
from functools import partial
from io import BytesIO

import numpy as np
import pytest
from PIL import Image, ImageDraw
from starlette.responses import JSONResponse

from compbench.judge import video
from compbench.judge.dataset import Dataset, Example


def screen(word):
    picture = Image.new("RGB", (320, 160), "white")
    ImageDraw.Draw(picture).text((40, 40), word, "black", font_size=20)
    return picture


@pytest.fixture(scope="module")
def dataset(tmp_path_factory):
    folder, examples = tmp_path_factory.mktemp("dataset"), []
    example = partial(Example, task="l1.sort.user", seed=10_000, company="alderway", split="train")
    for done, other in ("up", "down"), ("down", "up"):
        screens = [*map(screen, ["Users", "Users", "Sort", done])]
        (folder / f"{done}.mp4").write_bytes(video.encode(screens, lossless=True))
        examples += [
            example(kind="success", goal=f"Sort {done}.", video=f"{done}.mp4"),
            example(
                kind="faulty run", goal=f"Sort {other}.", video=f"{done}.mp4", fault="wrong value", step=3
            ),
        ]
    return Dataset.write(folder, examples, left_out=[])


@pytest.fixture
def ask(compbench, model_server):
    served = ["--judge", "llm", "--model", "seer", "--base-url", model_server.url]
    return lambda *arguments: compbench("judge", *arguments, *served)


def pictures_in(request):
    urls = [part["image_url"]["url"] for part in request["messages"][0]["content"] if "image_url" in part]
    return [np.asarray(Image.open(BytesIO(base64.b64decode(url.partition(",")[2])))) for url in urls]


def test_a_served_judge_is_measured_beside_its_baselines(ask, dataset, model_server):
    examples = dataset.examples("train")
    videos = {each.video: video.read(dataset.video(each.video)) for each in examples}

    def reply_to(request):
        """It knows the label of a whole example, accepts a goal alone, and mumbles at the rest."""
        pictures, text = pictures_in(request), request["messages"][0]["content"][-1]["text"]
        known = [it for it in examples if it.goal in text and np.array_equal(pictures, videos[it.video])]
        return str(known[0].truth) if known else "Hm." if pictures else "\\box{correct}"

    model_server.reply_to = reply_to
    measured = json.loads(ask("eval", dataset.path, "--split", "train", "--json").stdout)
    assert [measured["all"][name] for name in ("false_accepts", "accuracy", "temporal_iou")] == [0, 1, 1]
    assert {view: (its["accuracy"], its["unparsed"]) for view, its in measured["baselines"].items()} == {
        "last frame": (0, 4),
        "goal only": (0.5, 0),
        "video only": (0, 4),
    }
    assert len(model_server.requests) == 12


def test_an_evaluation_goes_on_after_its_server_failed(ask, dataset, model_server, tmp_path):
    arguments = [
        "eval",
        dataset.path,
        "--split",
        "train",
        "--no-baselines",
        "--out",
        tmp_path / "replies.jsonl",
    ]
    model_server.replies = ["\\box{correct}"] * 3 + [JSONResponse({}, 404)]
    assert ask(*arguments).returncode == 2
    model_server.replies = [("", "length")]
    heading, _, everything, *_ = ask(*arguments).stdout.splitlines()
    assert len(model_server.requests) == 5
    assert heading.split()[:2] == ["False", "accepts"]
    assert everything.split()[:2] + everything.split()[-2:] == ["All", "100.0%", "1", "4"]
    assert "holds the predictions of seer" in ask(*arguments, "--pruning", "exact").stderr


def test_pruning_crops_and_drops_the_frames_that_a_server_is_sent(ask, dataset, model_server):
    file = dataset.video(dataset.examples("train")[0].video)
    model_server.replies = ["\\box{incorrect} between <2.0 seconds> and <3.0 seconds>", "Maybe\x1b[2J"]
    whole = ask("score", file, "--goal", "Sort the users.")
    assert (whole.returncode, whole.stdout) == (0, "Incorrect. The first error is at step 3.\n")
    pruned = ask("score", file, "--goal", "Sort the users.", "--pruning", "exact")
    assert (pruned.returncode, pruned.stdout) == (1, "The judge's reply is no verdict: Maybe\\x1b[2J\n")
    frames, parts = map(pictures_in, model_server.requests)
    assert len(parts) < len(frames) == len(video.read(file))
    assert min(part.size for part in parts) < frames[0].size
