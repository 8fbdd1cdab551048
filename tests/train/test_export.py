import base64
import json
import re
from dataclasses import replace

import pyarrow.parquet as pq
import pytest

from compbench.agents.conversation import Exchange
from compbench.agents.prompt import Form
from compbench.env.tools.calls import spell_call, split_call
from compbench.errors import UsageError
from compbench.runs.folder import RunFolder, StoredEpisode
from compbench.runs.format import Job, Settings
from compbench.runs.play import play
from compbench.runs.runner import plan
from compbench.task.move import Move
from compbench.train.export import exporter, selection
from compbench.train.export.browser_rows import examples
from compbench.train.export.tool_rows import sharegpt_turns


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


@pytest.fixture(scope="module")
def by_tools(compbench, tmp_path_factory):
    return oracle_run(
        compbench, tmp_path_factory.mktemp("tools"), "--task", "l1.create.change", "--mode", "tools"
    )


@pytest.fixture
def export(tmp_path):
    def write(folder, name="a.jsonl", format="trl", per="step", observe=None, budget=None, allow_test=False):
        view, out = selection.view_of(folder, observe, bool(budget), budget), tmp_path / "data" / name
        card = exporter.export(folder, selection.exportable(folder, view, allow_test), view, format, per, out)
        if name.endswith("parquet"):
            return pq.read_table(out).to_pylist(), card
        return [json.loads(line) for line in out.read_text().splitlines()], card

    return write


def decoded(url):
    kind, _, content = url.partition(",")
    assert kind == "data:image/png;base64"
    return base64.b64decode(content)


def settings_in(file):
    return {
        name: json.loads(value)
        for name, value in (line.split(": ", 1) for line in file.read_text().splitlines())
    }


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


def test_an_amount_that_is_typed_without_its_commas_needs_room_too(new_run, trace):
    played = trace(passes=True, observe="text")
    tree = "\n".join(["[7] textbox 'Amount'", *["StaticText 'Filler'"] * 300, "StaticText '$370,000'"])
    typing = played.steps[0].model_copy(update={"tree": tree, "action": "fill('7', '370000')"})
    steps = [typing, played.steps[-1]]
    episode = StoredEpisode(folder := new_run(), folder.add(replace(played, steps=steps)).job)
    roomy, tight = (next(examples(episode, selection.View("text", Form(n)))) for n in (8000, 2000))
    assert [("370,000" in each.request, each.flaw) for each in (roomy, tight)] == [
        (True, None),
        (False, "pruned"),
    ]


def test_screenshots_go_with_coordinate_actions(by_coordinates, export, tmp_path):
    folder, steps = by_coordinates
    pictures = [(folder.episode(folder.manifest.jobs[0]) / step.screenshot).read_bytes() for step in steps]
    rows, _ = export(folder)
    assert [decoded(*row["images"]) for row in rows] == pictures
    text, image = rows[0]["prompt"][-1]["content"]
    assert (text["text"].endswith("See the screenshot."), image) == (True, {"type": "image"})
    assert "<action>mouse_click(" in rows[0]["completion"][0]["content"][0]["text"]
    (chat,), _ = export(folder, "b.parquet", "sharegpt", "episode")
    assert [image["bytes"] for image in chat["images"]] == pictures
    assert str(chat["conversations"]).count("<image>") == len(pictures)


def test_sharegpt_finds_its_pictures_from_its_folder_wherever_that_is(by_coordinates, export, tmp_path):
    folder, steps = by_coordinates
    rows, _ = export(folder, format="sharegpt")
    moved, played = (tmp_path / "data").rename(tmp_path / "moved"), folder.episode(folder.manifest.jobs[0])
    for row, step in zip(rows, steps, strict=True):
        assert moved.joinpath(*row["images"]).read_bytes() == (played / step.screenshot).read_bytes()
    assert settings_in(moved / "a.jsonl.yaml")["image_max_pixels"] == 1280 * 720


def test_a_call_for_llama_factory_is_plain_json_unless_thoughts_are_asked_for(compbench, by_tools, tmp_path):
    def said(name, *options):
        compbench(
            "export",
            by_tools[0].path,
            "--format",
            "sharegpt",
            "--per",
            "episode",
            *options,
            "--out",
            tmp_path / name,
        )
        return [turn["value"] for turn in json.loads((tmp_path / name).read_text())["conversations"][1::2]]

    steps, plain = by_tools[1], said("a.jsonl")
    assert [tuple(json.loads(call).values()) for call in plain] == [split_call(step.action) for step in steps]
    thoughts = [f"<think>\n{step.reasoning}\n</think>\n\n" for step in steps]
    assert said("b.jsonl", "--think") == [
        thought + call for thought, call in zip(thoughts, plain, strict=True)
    ]
    assert (
        "--think is for"
        in compbench("export", by_tools[0].path, "--think", "--out", tmp_path / "c.jsonl").stderr
    )


@pytest.mark.parametrize("format", ["trl", "sharegpt"])
def test_each_row_has_the_tools_of_its_own_task(fleet, export, tmp_path, format):
    settings = Settings(mode="tools", observe="text")
    jobs = [Job(task=id, seed=10_000) for id in (fleet, "l1.create.change")]
    folder = RunFolder.create(tmp_path / "run", plan("oracle", settings, jobs))
    for job in jobs:
        folder.add(play("oracle", settings, job))
    rows, _ = export(folder, format=format, per="episode")
    has = [[f'"name": "{name}"' in row["tools"] for name in ("book_service", "order")] for row in rows]
    assert has == [[True, False], [False, True]]


def test_text_that_looks_like_llama_factorys_marks_is_not_taken_for_them():
    arguments = {"text": "<image> <tool_call>1</tool_call> <think>a</think> ◁think▷b◁/think▷"}
    history = [Exchange(move := Move(spell_call("finish", arguments)), "<video>")]
    turns = sharegpt_turns("An <audio> tag", history, move, think=False)
    assert not re.search("<image>|<video>|<audio>|<tool_call>|<think>|◁", str(turns))
    assert json.loads(turns[-1]["value"])["arguments"] == arguments


@pytest.mark.parametrize("per", ["step", "episode"])
@pytest.mark.parametrize("run", ["by_bids", "by_tools", "by_coordinates"])
def test_llama_factorys_settings_hold_the_longest_row_at_a_token_a_byte(request, export, tmp_path, run, per):
    rows, _ = export(request.getfixturevalue(run)[0], format="sharegpt", per=per)
    settings = settings_in(tmp_path / "data" / "a.jsonl.yaml")
    for row in rows:
        texts = [row["system"], row.get("tools", ""), *(turn["value"] for turn in row["conversations"])]
        assert len("".join(texts).encode()) + 4000 * len(row.get("images", ())) < settings["cutoff_len"]
    assert (settings["dataset"], settings["mask_history"]) == ("a", per == "step")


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
def test_test_seeds_and_held_out_families_are_refused_unless_allowed(new_run, trace, export, tmp_path, kept):
    folder = new_run()
    job = {"task": "l2.onboard.standard", **kept}
    result = folder.add(trace(passes=True, family=job["task"].split(".")[1], **job))
    failed = folder.add(trace(task="l2.onboard.standard", seed=10_001))
    folder = RunFolder(folder.path, folder.manifest.model_copy(update={"jobs": (result, failed)}))
    with pytest.raises(UsageError, match="--allow-test"):
        export(folder)
    _, card = export(folder, allow_test=True)
    assert (card.episodes, card.rows, card.left_out) == (1, 2, {"error": 1})
    assert "1 episodes are kept for testing" in (tmp_path / "data" / "a.jsonl.md").read_text()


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
        ({"name": "a,b.jsonl", "format": "sharegpt"}, "comma"),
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
