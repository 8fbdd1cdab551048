import json
import os
import re
import shutil

import pytest

from compbench.errors import UsageError
from compbench.factory.build import make, slots
from compbench.factory.drafting import Difficulty
from compbench.runs.folder import RunFolder
from compbench.task.instance import stage
from compbench.task.packs.format import Packed, read_pack
from compbench.task.packs.staging import task_of
from compbench.task.registry import frontier, mount


@pytest.fixture(scope="module")
def pack(compbench, tmp_path_factory):
    folder = tmp_path_factory.mktemp("packs") / "pack"
    built = compbench("factory", "build", "--count", 2, "--seed", 7, "--workers", 1, "--out", folder)
    assert built.returncode == 0, built.stderr
    return folder


def edited(pack, tmp_path, edit):
    header, task, *_ = map(json.loads, (pack / "pack.jsonl").read_text().splitlines())
    edit(header, task)
    (file := tmp_path / "pack.jsonl").write_text(f"{json.dumps(header)}\n{json.dumps(task)}\n")
    return file


def node(task, op):
    return next(each for each in task["graph"] if each["op"] == op)


def test_the_same_options_give_the_same_tasks_in_another_process_and_a_larger_pack(pack):
    assert read_pack(pack)[1] == [make(slot).task for slot in slots(50, 7, "train", Difficulty())[:2]]
    assert "| Leak or shortcut |" in (pack / "report.md").read_text()


FAULTS = {
    "form a cycle: ": lambda _, task: node(task, "filter").update(records=node(task, "filter")["term"]),
    "no node is called 'nothing'": lambda _, task: node(task, "filter").update(records="nothing"),
    "needs a hardware list": lambda _, task: node(task, "update").update(target="tracking code"),
    "there is no field 'x'": lambda _, task: node(task, "update").update(field="x"),
    "two nodes are called": lambda _, task: task["graph"].append(task["graph"][0]),
    "no deliverable depends on 'spare'": lambda _, task: task["graph"].append(
        {"op": "given", "term": "spare", "type": "date", "carrier": "ticket"}
    ),
    "at most 60 items": lambda _, task: task["graph"].extend(task["graph"] * 5),
    r'at "graph\.\d+", Input tag .eval.': lambda _, task: node(task, "find").update(op="eval"),
    'at "papers.texts.ticket", String should have at most': lambda _, task: task["papers"]["texts"].update(
        ticket="x" * 5000
    ),
    "the protocol needs a title and a text": lambda _, task: task["papers"]["texts"].pop("protocol"),
    "has a control character": lambda _, task: task["papers"]["titles"].update(ticket="a\u202eb"),
    "no table 'deliverable'": lambda _, task: task.update(
        graph=[{"op": "peak", "term": "a", "report": "", "table": "deliverable", "highest": True}]
    ),
    "benchmark version 99": lambda header, _: header.update(benchmark_version=99),
    'at "intent"': lambda _, task: task.update(intent="../up"),
    "100,000 characters": lambda _, task: task.update(result=["x" * 200_000]),
    "format version 2, and this compbench reads up to 1": lambda header, _: header.update(
        format_version=2, more=1
    ),
}


@pytest.mark.parametrize("cause", FAULTS)
def test_a_bad_pack_is_refused_with_the_place_and_the_cause(pack, tmp_path, cause):
    with pytest.raises(UsageError, match=rf"Line [12] of .*pack\.jsonl.*{cause}"):
        read_pack(edited(pack, tmp_path, FAULTS[cause]))


def test_a_file_that_is_no_pack_is_refused(tmp_path):
    file = tmp_path / "pack.jsonl"
    for content, cause in {b"": "has no tasks", b"[1": "Invalid JSON", b"\xff\xfe": "not UTF-8"}.items():
        file.write_bytes(content)
        with pytest.raises(UsageError, match=cause):
            read_pack(tmp_path)
    os.truncate(file, 10**9)
    with pytest.raises(UsageError, match="too large"):
        read_pack(tmp_path)


def test_a_pack_reads_the_same_as_an_editor_saves_it(pack, tmp_path):
    (tmp_path / "pack.jsonl").write_text(
        (pack / "pack.jsonl").read_text().replace("\n", "\n\n"), "utf-8-sig", newline="\r\n"
    )
    assert read_pack(tmp_path) == read_pack(pack)


def test_text_is_never_a_template(pack):
    task, trap = (
        read_pack(pack)[1][0].model_dump(),
        "{rules.__class__} {0} {{7*7}} $company {label[user.title]} {",
    )
    for texts in (task["papers"]["texts"], task["papers"]["titles"]):
        texts.update(
            {document: f"{text} {trap}" if document == "ticket" else text for document, text in texts.items()}
        )
    task["papers"]["texts"]["protocol"] += f"\n\n{trap}"
    instance = stage(task_of(Packed(**task)), task["seed"])
    ticket = instance.world.named("ticket", instance.ticket.name)
    assert all(trap in text for text in (ticket["subject"], ticket["description"], instance.protocol["body"]))
    instance.world.close()


def test_a_pack_cannot_replace_a_built_in_task(pack):
    theirs, ours = read_pack(pack)[1][0], next(iter(frontier().values()))
    for names in (
        {"intent": "onboard", "variant": "standard"},
        {"intent": ours.intent, "variant": ours.variant},
    ):
        with pytest.raises(UsageError, match="cannot replace"):
            mount([theirs.model_copy(update=names)])


def test_a_run_holds_its_tasks_so_that_it_replays_and_exports_without_the_pack(compbench, pack, tmp_path):
    copy, run = shutil.copytree(pack, tmp_path / "copy"), tmp_path / "run"
    playing = ("run", "--agent", "oracle", "--mode", "tools", "--pack", copy, "--workers", 1, "--out", run)
    assert compbench(*playing).returncode == 0
    (copy / "pack.jsonl").write_text((pack / "pack.jsonl").read_text().replace("knowledge base", "wiki"))
    assert "another edit of the pack" in compbench(*playing).stderr
    shutil.rmtree(copy)
    assert {(row.success, row.pack) for row in RunFolder.open(run).results()} == {
        (True, read_pack(pack)[1][0].pack)
    }
    assert compbench("replay", run, "--workers", 1).returncode == 0
    for number, folder in enumerate((run, pack)):
        said = compbench("export", folder, "--out", tmp_path / f"{number}.jsonl", "--json")
        assert json.loads(said.stdout)["episodes"] == 2


def test_the_audit_passes_a_pack_and_fails_one_whose_prose_was_changed(compbench, pack, tmp_path):
    assert compbench("audit", "--pack", pack, "--workers", 1).returncode == 0

    def mislead(_, task):
        texts = task["papers"]["texts"]
        texts["protocol"] = texts["protocol"].replace("Add a work note", "Perhaps write")
        task["papers"]["other_rules"][0] = "\n".join(re.findall("^- .*", texts["protocol"], re.MULTILINE))

    report = json.loads(
        compbench("audit", "--pack", edited(pack, tmp_path, mislead), "--workers", 1, "--json").stdout
    )
    assert [row["number"] for row in report["rows"] if row["failed"]] == [11, 13]


def test_show_draws_every_node_and_play_wants_the_tasks_own_seed(compbench, pack):
    task = read_pack(pack)[1][0]
    drawn = compbench("factory", "show", task.id, "--pack", pack).stdout
    assert [each.term for each in task.graph if each.term not in drawn] == []
    assert f"Give it the seed {task.seed}" in compbench("play", task.id, "--pack", pack, "--seed", 1).stderr
