import json
import os
import re
import shutil
import subprocess
import sys
from pkgutil import iter_modules

import pytest

from compbench import cli, list_tasks, load_run
from compbench.runs.folder import RunFolder
from compbench.task.suites import suite
from tests.forking import run_installed

AGENTS = """
from browsergym.experiments import Agent, AgentInfo

class Idle(Agent):
    def get_action(self, obs):
        assert "axtree_txt" in obs and "l1." not in str(obs["goal"])
        return "noop(0)", AgentInfo(think="Waiting \\ud800")
"""
TRAIN = ("--task", "l1.knowledge.*", "--task", "l3.balance-workload.small", "--seeds", "10000-10001")


@pytest.fixture(scope="module")
def trained(compbench, tmp_path_factory):
    out = tmp_path_factory.mktemp("runs") / "train"
    finished = compbench("run", "--agent", "oracle", *TRAIN, "--mode", "tools", "--workers", 2, "--out", out)
    assert finished.returncode == 0, finished.stderr
    return out, finished.stdout


@pytest.fixture
def run_agent(compbench, tmp_path):
    (tmp_path / "mine.py").write_text(AGENTS)

    def run(name, *more):
        arguments = (
            "--agent",
            f"mine:{name}",
            "--task",
            "l1.create.incident",
            "--out",
            "out",
            "--json",
            *more,
        )
        return compbench("run", *arguments, cwd=tmp_path), RunFolder.open(tmp_path / "out")

    return run


def test_tasks_lists_by_level_and_skill(compbench):
    listed = json.loads(compbench("tasks", "--level", 3, "--skill", "memory", "--json").stdout)
    onboard = {"id": "l3.onboard.standard", "level": 3, "skill": "memory", "family": "onboard", "tools": True}
    assert onboard in listed
    assert {(task["level"], task["skill"]) for task in listed} == {(3, "memory")}
    table = compbench("tasks").stdout
    assert [id for id in list_tasks() if id not in table] == []


def test_tasks_lists_a_suites_instances(compbench):
    listed = json.loads(compbench("tasks", "--suite", "human", "--level", 3, "--json").stdout)
    assert [(task["id"], task["seed"]) for task in listed] == suite("human")[49:]


ASKS = "l3.contract-extension.79356fed-4"


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (f"play {ASKS}", "answers agents only"),
        ("study create people --participants 1 --suite frontier", "answers agents only"),
        (f"mcp {ASKS} --seed 1", "is one instance"),
    ],
)
def test_a_packed_task_is_refused_where_it_cannot_be_done(compbench, tmp_path, arguments, cause):
    refused = compbench(*arguments.split(), cwd=tmp_path)
    assert (refused.returncode, cause in refused.stderr, list(tmp_path.iterdir())) == (2, True, [])


def test_a_folder_called_frontier_does_not_hide_the_pack(compbench, tmp_path):
    (tmp_path / "frontier").mkdir()
    assert ASKS in compbench("factory", "show", cwd=tmp_path).stdout


@pytest.mark.parametrize(
    "command",
    [
        "tasks",
        "run",
        "view",
        "regrade",
        "replay",
        "study",
        "export",
        "install-browser",
        "play",
        "serve",
        "mcp",
        "pool",
        "factory",
    ],
)
def test_help_has_an_example_and_needs_no_browser(compbench, command):
    finished = compbench(command, "--help", env=os.environ | {"COMPBENCH_BROWSER": "none"})
    assert f"Example: compbench {command}" in finished.stdout


def test_the_installed_command_lists_every_command():
    listed = run_installed("--help").stdout.partition("Commands:")[2].partition("Example:")[0]
    modules = {module.name.replace("_", "-") for module in iter_modules(cli.__path__)}
    named_for_none = {"options", "output", "rechecking", "scores", "training"}
    sharing = {"export", "pool", "regrade", "replay", "view"}
    assert set(re.findall(r"(?m)^  (\S+)", listed)) == (modules - named_for_none) | sharing


def test_the_runner_leaves_browsergym_to_its_workers():
    program = "import sys, compbench.cli.run; print('browsergym.core' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", program], text=True) == "False\n"


def test_a_run_ends_with_a_table_and_loads_as_a_frame(trained):
    out, printed = trained
    assert [line.split()[:4] for line in printed.splitlines()[2:4]] == [
        [level, "2", "2", "100.0%"] for level in ("L1", "L3")
    ]
    assert str(out) in printed
    frame = load_run(out)
    assert list(frame["seed"]) == [10000, 10001] * 2
    assert frame["success"].all()
    assert set(frame["status"]) == {"finished"}
    assert list(frame["steps"]) == [len(actions) for actions in frame["actions"]]


def test_a_browsergym_agent_plays_to_the_step_limit(run_agent):
    finished, folder = run_agent("Idle", "--max-steps", 2)
    (result,) = folder.results()
    assert (finished.returncode, json.loads(finished.stdout)[0]["success"]) == (0, 0.0)
    assert (result.status, result.actions) == ("step_limit", ("noop(0)", "noop(0)"))
    assert folder.steps(result)[0].reasoning.startswith("Waiting")


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        ("--agent oracle --task l3.onbord.standard", "Did you mean l3.onboard.standard"),
        ("--agent oracle --suite smok", "Did you mean smoke"),
        ("--agent oracel --suite smoke", "Did you mean oracle"),
        ("--agent nowhere:Agent --suite smoke", "No module named 'nowhere'"),
        ("--agent oracle", "one of --suite, --task"),
        ("--agent oracle --suite smoke --seeds 4-2", "like 0-4,9"),
        ("--agent oracle --suite smoke --seeds 0-999999999", "at most 1,000,000"),
        ("--agent oracle --suite smoke --observe screenshot", "--observe text"),
        ("--agent oracle --suite smoke --workers 0", "--workers"),
        ("--agent oracle --suite smoke --repeats 999999", "at most 1,000,000"),
        ("--agent llm --suite smoke", "needs --model and --base-url"),
        ("--agent llm --suite smoke --model m --base-url http://me:secret@127.0.0.1:1", "a key goes in"),
        ("--suite smoke", "--agent"),
    ],
)
def test_a_wrong_call_gets_one_line_and_leaves_nothing(compbench, tmp_path, arguments, said):
    finished = compbench("run", *arguments.split(), "--out", tmp_path / "out")
    assert (finished.returncode, len(finished.stderr.splitlines())) == (2, 1)
    assert said in finished.stderr
    assert not (tmp_path / "out").exists()


def test_a_missing_browser_gets_one_line(compbench, tmp_path):
    bare = {"PATH": str(tmp_path), "HOME": str(tmp_path)}
    finished = compbench("run", "--agent", "oracle", "--suite", "smoke", "--out", tmp_path / "out", env=bare)
    assert (finished.returncode, len(finished.stderr.splitlines())) == (2, 1)
    assert "compbench install-browser" in finished.stderr


def test_an_earlier_run_is_never_overwritten(compbench, trained):
    finished = compbench("run", "--agent", "oracle", "--suite", "smoke", "--out", trained[0])
    assert (finished.returncode, len(load_run(trained[0]))) == (2, 4)


@pytest.mark.parametrize(
    ("file", "damage", "said"),
    [
        ("manifest.json", lambda text: text.replace('"format_version": ', '"format_version": 9'), "Upgrade"),
        ("manifest.json", lambda text: "", "no readable manifest"),
        ("results.jsonl", lambda text: text[:-20] + "\n", "Line 4"),
    ],
)
def test_a_newer_or_damaged_run_is_refused_with_the_cause(trained, tmp_path, file, damage, said):
    copy = shutil.copytree(trained[0], tmp_path / "copy")
    (copy / file).write_text(damage((copy / file).read_text()))
    with pytest.raises(ValueError, match=said):
        load_run(copy)


def test_ray_without_its_extra_names_the_line_that_installs_it(compbench, tmp_path):
    arguments = ("--agent", "oracle", "--task", "l1.sort.user", "--ray", "auto", "--out", tmp_path / "out")
    (tmp_path / "sitecustomize.py").write_text("import sys; sys.modules['ray'] = None")
    finished = compbench("run", *arguments, env=os.environ | {"PYTHONPATH": str(tmp_path)})
    (line,) = finished.stderr.splitlines()
    assert (finished.returncode, "pip install '.[ray]'" in line) == (2, True)
