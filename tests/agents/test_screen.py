"""A model that points on a grid, or at a scaled picture."""

import json
from base64 import b64decode
from io import BytesIO

import pytest
from PIL import Image

from compbench.agents.prompt import Form, instructions_for
from compbench.agents.screen import Screen
from compbench.env.actions import parse
from compbench.runs.folder import RunFolder
from compbench.runs.format import Job, Settings
from compbench.runs.play import play
from compbench.task.move import Move

GRID, HALF = Screen("grid"), Screen(width=640)
JOB = Job(task="l1.menu.module", seed=0)


@pytest.mark.parametrize(
    ("screen", "written", "taken"),
    [
        (GRID, "mouse_click(500, 250)", "mouse_click(640, 180)"),
        (GRID, "mouse_click(y=1000, x=1000)", "mouse_click(1279.99, 719.99)"),
        (GRID, "mouse_down(1, 1, 'middle')", "mouse_down(1.28, 0.72, button='middle')"),
        (GRID, "mouse_drag_and_drop(0, 0, 100, 100)", "mouse_drag_and_drop(0, 0, 128, 72)"),
        (GRID, "scroll_at(500, 500, 0, -1000)", "scroll_at(640, 360, 0, -720)"),
        (Screen("grid", 640), "mouse_move(500, 500)", "mouse_move(640, 360)"),
        (HALF, "mouse_dblclick(10, 20.5)", "mouse_dblclick(20, 41)"),
        (HALF, "scroll(0, 999999)", "scroll(0, 1000000)"),
        (Screen(), "mouse_click(x=5, y=6)  # there", "mouse_click(x=5, y=6)  # there"),
    ],
)
def test_points_and_distances_are_taken_in_real_pixels(screen, written, taken):
    assert screen.to_pixels(Move(written, "Why.", "Note.")) == Move(taken, "Why.", "Note.")


@pytest.mark.parametrize(
    "action", ["keyboard_type('mouse_click(1, 2)')", "noop(500)", "mouse_click(1)", "Hm."]
)
def test_other_actions_and_malformed_ones_stay_as_they_were_written(action):
    assert GRID.to_pixels(Move(action)) == GRID.from_pixels(Move(action)) == Move(action)


@pytest.mark.parametrize("screen", [GRID, Screen(width=100), Screen(width=901), Screen(width=2560)])
def test_the_models_own_numbers_come_back_from_the_stored_ones(screen):
    moves = [Move(f"mouse_click({number}, {number})") for number in range(-3, 1100)]
    assert [screen.from_pixels(screen.to_pixels(move)) for move in moves] == moves


@pytest.mark.parametrize("compact", [False, True])
def test_a_prompt_on_the_grid_does_not_speak_of_pixels(compact):
    instructions = instructions_for(False, True, Form(32_000, compact, GRID))
    assert ("1000 at the right" in instructions, "pixel" in instructions) == (True, False)


@pytest.fixture(scope="module")
def oracle():
    return play("oracle", Settings(coordinates=True), JOB).result


def aimed(action, width, height):
    """The oracle's action, as a model would write it that sees a screen of this size."""
    call = parse(action)
    if "x" not in call.arguments:
        return action
    sizes = {"x": width / 1280, "y": height / 720, "dx": width / 1280, "dy": height / 720}
    numbers = (round(call.arguments[name] * scale) for name, scale in sizes.items() if name in call.arguments)
    return f"{call.name}({', '.join(map(str, numbers))})"


def picture_in(url):
    return Image.open(BytesIO(b64decode(url.partition(",")[2])))


@pytest.mark.parametrize(
    ("flags", "extent", "size"),
    [(("--points", "grid"), (1000, 1000), (1280, 720)), (("--picture-width", 900), (900, 506), (900, 506))],
    ids=["grid", "scaled"],
)
def test_a_model_plays_in_its_own_units_and_the_run_holds_real_pixels(
    compbench, model_server, tmp_path, oracle, flags, extent, size
):
    written = ["mouse_click(1100, 50)", *(aimed(action, *extent) for action in oracle.actions)]
    model_server.replies = [f"<action>{action}</action>" for action in written]
    named = ("--agent", "llm", "--model", "m", "--base-url", model_server.url, "--observe", "screenshot")
    compbench("run", *named, *flags, "--task", JOB.task, "--out", out := tmp_path / "out")
    (result,) = RunFolder.open(out).results()
    assert (result.success, result.steps) == (True, oracle.steps + 1)
    for taken, meant in zip(result.actions[1:], oracle.actions, strict=True):
        assert parse(taken).arguments == pytest.approx(parse(meant).arguments, abs=1)
    assert Image.open(RunFolder.open(out).episode(result.job) / "000.png").size == (1280, 720)

    sent = [(it["messages"][0]["content"], *it["messages"][1]["content"]) for it in model_server.requests]
    instructions, request, picture = sent[-1]
    assert picture_in(picture["image_url"]["url"]).size == size
    assert ("1280" in instructions + request["text"], str(extent[1]) in instructions) == (False, True)
    outside = "The point (1100, 50) is outside the screenshot, which is {} wide and {} high.".format(*extent)
    assert f"1. {written[0]} -> {outside}" in request["text"]
    assert f"\n2. {written[1]}\n" in request["text"]
    assert compbench("replay", out, "--workers", 1).returncode == 0

    exported = compbench("export", out, "--allow-test", "--out", tmp_path / "rows.jsonl")
    assert exported.returncode == 0, exported.stderr
    rows = [json.loads(line) for line in (tmp_path / "rows.jsonl").read_text().splitlines()]
    for row, (instructions, request, picture), reply in zip(rows, sent[1:], written[1:], strict=True):
        texts = [message["content"][0]["text"] for message in (*row["prompt"], *row["completion"])]
        assert texts == [instructions, request["text"], f"<action>{reply}</action>"]
        assert picture_in(row["images"][0]).tobytes() == picture_in(picture["image_url"]["url"]).tobytes()
    assert " ".join(map(str, flags)) in (tmp_path / "rows.jsonl.md").read_text()
