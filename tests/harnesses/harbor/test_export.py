import json
import tomllib

import pytest

from compbench.harnesses.harbor.format import EPISODE, NAME
from compbench.harnesses.harbor.task_folder import PACKAGES


def contents(task):
    return {file.relative_to(task): file.read_bytes() for file in task.rglob("*") if file.is_file()}


def config(task):
    return tomllib.loads((task / "task.toml").read_text())


def test_the_instruction_has_the_goal_and_nothing_that_an_agent_gets_names_the_task(exported, tools):
    for id, task in exported.items():
        instruction = (task / "instruction.md").read_text()
        assert tools(id, 7).goal in instruction
        assert NAME.fullmatch(task.name)
        image = (task / "environment/Dockerfile").read_text()
        assert [line.split()[0] for line in image.splitlines()] == ["FROM", "WORKDIR"]
        compose = (task / "environment/docker-compose.yaml").read_text()
        assert id not in instruction + compose + json.dumps(config(task)["environment"])
        assert (config(task)["metadata"]["task"], config(task)["metadata"]["seed"]) == (id, 7)


def test_a_shift_has_more_time_for_each_step_of_its_par(exported, tools):
    par = tools("l4.payables.4", 7).instance.par["tools"]
    seconds = {id: config(task)["agent"]["timeout_sec"] for id, task in exported.items()}
    assert seconds == {
        "l1.filter.incident": 3600,
        "l3.onboard.standard": 3600,
        "l4.payables.4": 3600 + 36 * par,
    }


def test_the_tasks_share_one_copy_of_the_wheel(exported):
    wheels = [wheel for task in exported.values() for wheel in (task / PACKAGES).glob("*.whl")]
    assert (len(wheels), len({wheel.stat().st_ino for wheel in wheels})) == (3, 1)


def test_the_same_episode_gives_the_same_bytes(export):
    options = ("--task", "l1.filter.incident", "--mode", "tools")
    (first,), (second,) = export(*options).values(), export(*options).values()
    assert (first.name, contents(first)) == (second.name, contents(second))


def test_the_terms_reach_the_task_and_a_requesters_key_is_only_named(export, monkeypatch):
    monkeypatch.setenv("COMPBENCH_REQUESTER_KEY", "a-secret-key")
    requester = (
        "--dialogue",
        "--requester-model",
        "small",
        "--requester-url",
        "http://model/v1?key=a-secret",
    )
    terms = ("--mode", "tools", "--timeout", 90, "--no-mcp", "--give-protocol", *requester)
    (task,) = export("--task", "l3.onboard.standard", *terms).values()
    assert (config(task)["agent"]["timeout_sec"], config(task)["environment"]["mcp_servers"]) == (90, [])
    assert "MCP" not in (task / "instruction.md").read_text()
    settings = json.loads((task / EPISODE).read_text())["settings"]
    assert (settings["give_protocol"], settings["requester"]["name"]) == (True, "small")
    assert "COMPBENCH_REQUESTER_KEY" in (task / "environment/docker-compose.yaml").read_text()
    assert [name for name, content in contents(task).items() if b"a-secret" in content] == []


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("--mode tools --repeats 2", "--n-attempts"),
        ("--browser own", "Leave out --browser"),
        ("--mode tools --max-steps 8", "did not solve l3.onboard.standard seed 0 (step_limit). Raise"),
    ],
)
def test_an_export_that_fails_leaves_nothing(compbench, tmp_path, options, cause):
    chosen = ("--task", "l1.filter.incident", "--task", "l3.onboard.standard", "--workers", 1)
    refused = compbench("harbor", "export", *chosen, *options.split(), "--out", tmp_path / "out")
    assert (refused.returncode, list(tmp_path.iterdir())) == (2, [])
    assert cause in refused.stderr


def test_a_folder_that_is_in_use_is_left_alone(compbench, tmp_path):
    (tmp_path / "notes.txt").write_text("Mine.")
    refused = compbench("harbor", "export", "--suite", "smoke", "--mode", "tools", "--out", tmp_path)
    assert (refused.returncode, [file.name for file in tmp_path.iterdir()]) == (2, ["notes.txt"])
    assert "is not empty" in refused.stderr
