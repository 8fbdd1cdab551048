import json
from pathlib import Path

import pyarrow.parquet as pq
import pytest

from compbench.errors import UsageError
from compbench.export import exporter, lessons
from compbench.runs.folder import RunFolder


def oracle_run(compbench, out, *arguments):
    compbench("run", "--agent", "oracle", "--split", "train", "--episodes", 1, *arguments, "--out", out)
    folder = RunFolder.open(out)
    (result,) = folder.results()
    assert result.success
    return folder, folder.steps(result)[:-1]


@pytest.fixture(scope="module")
def by_bids(compbench, tmp_path_factory):
    arguments = ("--task", "l3.balance-workload.small", "--mistakes", 1, "--observe", "text")
    return oracle_run(compbench, tmp_path_factory.mktemp("bids"), *arguments)


@pytest.fixture(scope="module")
def by_coordinates(compbench, tmp_path_factory):
    return oracle_run(compbench, tmp_path_factory.mktemp("xy"), "--task", "l1.menu.module", "--coordinates")


@pytest.fixture
def export(tmp_path):
    def write(folder, name="a.jsonl", format="trl", per="step", observe=None, budget=None, allow_test=False):
        view, out = lessons.view_of(folder, observe, bool(budget), budget), tmp_path / "data" / name
        card = exporter.export(folder, lessons.exportable(folder, view, allow_test), view, format, per, out)
        if name.endswith("parquet"):
            return pq.read_table(out).to_pylist(), card
        return [json.loads(line) for line in out.read_text().splitlines()], card

    return write


def test_a_slip_is_in_the_history_and_is_no_target(by_bids, export):
    folder, steps = by_bids
    rows, card = export(folder)
    targets = [step for step in steps if not step.slip]
    assert card.left_out == {"slip": len(steps) - len(targets)} != {"slip": 0}
    for row, step in zip(rows, targets, strict=True):
        assert row["completion"][0]["content"].endswith(f"<action>{step.action}</action>")
        assert row["prompt"][-1]["content"].endswith(step.tree)
    last = rows[-1]["prompt"][-1]["content"]
    assert all(f"{number}. {step.action}" in last for number, step in enumerate(steps[:-1], 1))


def test_every_format_has_the_same_turns(by_bids, export):
    steps, _ = export(by_bids[0])
    turns = [message for row in steps for message in (row["prompt"][-1], *row["completion"])]
    assert export(by_bids[0], "a.parquet")[0] == steps
    (episode,), _ = export(by_bids[0], "b.jsonl", per="episode")
    assert episode["messages"] == [steps[0]["prompt"][0], *turns]
    (chat,), _ = export(by_bids[0], "c.parquet", "sharegpt", "episode")
    speakers = {"user": "human", "assistant": "gpt"}
    assert chat["conversations"] == [{"from": speakers[t["role"]], "value": t["content"]} for t in turns]


def test_a_step_is_left_out_if_its_prompt_had_no_room_for_what_it_types(by_bids, export):
    roomy, whole = export(by_bids[0], budget=4000)
    tight, cut = export(by_bids[0], "b.jsonl", budget=950)
    assert whole.left_out["pruned"] == 0 < cut.left_out["pruned"] == len(roomy) - len(tight)


def test_screenshots_go_with_coordinate_actions(by_coordinates, export, tmp_path):
    folder, steps = by_coordinates
    pictures = [(folder.episode(folder.manifest.jobs[0]) / step.screenshot).read_bytes() for step in steps]
    rows, _ = export(folder)
    assert [Path(*row["images"]).read_bytes() for row in rows] == pictures
    text, image = rows[0]["prompt"][-1]["content"]
    assert (text["text"].endswith("See the screenshot."), image) == (True, {"type": "image"})
    assert "<action>mouse_click(" in rows[0]["completion"][0]["content"][0]["text"]
    (chat,), _ = export(folder, "b.parquet", "sharegpt", "episode")
    assert [image["bytes"] for image in chat["images"]] == pictures
    assert str(chat["conversations"]).count("<image>") == len(pictures)


def test_coordinates_are_refused_for_a_prompt_without_pixels(by_coordinates, export):
    with pytest.raises(UsageError, match="played by coordinates"):
        export(by_coordinates[0], observe="text")


def test_sharegpt_is_added_to_the_register_of_its_folder(by_bids, export, tmp_path):
    (register := tmp_path / "data" / "dataset_info.json").parent.mkdir()
    register.write_text('{"mine": {"file_name": "mine.json"}}')
    export(by_bids[0], format="sharegpt")
    assert {name: entry["file_name"] for name, entry in json.loads(register.read_text()).items()} == {
        "mine": "mine.json",
        "a": "a.jsonl",
    }
    with pytest.raises(UsageError, match="another data set called mine"):
        export(by_bids[0], "mine.jsonl", "sharegpt")


def test_the_card_gives_counts_and_lengths(compbench, by_bids, tmp_path):
    card = json.loads(compbench("export", by_bids[0].path, "--out", tmp_path / "a.jsonl", "--json").stdout)
    rows = [json.loads(line) for line in (tmp_path / "a.jsonl").read_text().splitlines()]
    longest = max(sum(len(message["content"].encode()) for message in row["prompt"]) for row in rows)
    assert (card["rows"], card["levels"], card["bytes"]["prompt"]["max"]) == (len(rows), {"L3": 1}, longest)
    assert f"| {longest} |" in (tmp_path / "a.jsonl.md").read_text()


@pytest.mark.parametrize("kept", [{"seed": 9999}, {"seed": 10_000, "task": "l2.offboard.standard"}])
def test_test_seeds_and_held_out_families_are_refused_unless_allowed(new_run, trace, export, kept):
    folder = new_run()
    job = {"task": "l2.onboard.standard", **kept}
    result = folder.add(trace(passes=True, family=job["task"].split(".")[1], **job))
    failed = folder.add(trace(task="l2.onboard.standard", seed=10_001))
    folder = RunFolder(folder.path, folder.manifest.model_copy(update={"jobs": (result, failed)}))
    with pytest.raises(UsageError, match="--allow-test"):
        export(folder)
    _, card = export(folder, allow_test=True)
    assert (card.episodes, card.rows, card.left_out) == (1, 2, {"error": 1})
    assert "1 episodes are kept for testing" in card.markdown()


def test_actions_by_bid_are_refused_for_screenshots(new_run, trace, export):
    folder = new_run()
    folder.add(trace(passes=True, actions=["click('7')"]))
    with pytest.raises(UsageError, match="played by bids"):
        export(folder, observe="screenshot")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"name": "a.csv"}, "ends in .jsonl or .parquet"),
        ({"name": "there.jsonl"}, "already exists"),
        ({"observe": "screenshot"}, "was run with --observe text"),
        ({"budget": 10}, "Raise --prompt-tokens"),
    ],
)
def test_a_refused_export_leaves_nothing(by_bids, export, tmp_path, arguments, cause):
    (tmp_path / "data").mkdir()
    (tmp_path / "data" / "there.jsonl").write_text("mine")
    with pytest.raises(UsageError, match=cause):
        export(by_bids[0], **arguments)
    assert [file.read_text() for file in (tmp_path / "data").iterdir()] == ["mine"]
