"""Harbor itself loads the export and runs jobs on it, with namespaces in place of Docker's containers."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
from harbor.models.task.config import VerifierEnvironmentMode
from harbor.models.task.task import Task
from harbor.models.task.verifier_mode import resolve_task_verifier_mode
from harbor.models.trial.result import TrialResult
from scripted_agent import BEHAVIOURS

HERE = Path(__file__).parent
BIN = HERE.parents[2] / ".venv/bin"
QUIET = {"HARBOR_TELEMETRY": "0", "LITELLM_LOCAL_MODEL_COST_MAP": "True"}
SELECTIONS = {
    "tools": "--task l3.onboard.standard --task l4.payables.4 --seeds 10000 --mode tools",
    "browser": "--task l1.filter.incident --seeds 10000 --mode browser",
}


def compbench(words, cwd, exits=0):
    finished = subprocess.run([BIN / "compbench", *words.split()], cwd=cwd, capture_output=True, text=True)
    assert finished.returncode == exits, finished.stderr
    return finished.stdout


def run_job(words, cwd, **env):
    """The trials' results."""
    env = os.environ | QUIET | {"PYTHONPATH": str(HERE), "COMPBENCH_BIN": str(BIN), **env}
    always = "run --env namespaces:Namespaces --jobs-dir . --job-name job --n-concurrent 2 --quiet --yes"
    command = [Path(sys.executable).with_name("harbor"), *always.split(), *words.split()]
    subprocess.run(command, cwd=cwd, env=env, check=True)
    return [TrialResult.model_validate_json(file.read_text()) for file in cwd.glob("job/*/result.json")]


def rows(folder, *columns):
    stored = map(json.loads, (folder / "results.jsonl").read_text().splitlines())
    return [tuple(row[name] for name in columns) for row in stored]


@pytest.mark.parametrize("mode", SELECTIONS)
def test_harbors_oracle_passes_and_its_job_becomes_the_run_of_ours(tmp_path, mode):
    compbench(f"harbor export {SELECTIONS[mode]} --out tasks", tmp_path)
    tasks = [Task(folder) for folder in (tmp_path / "tasks").iterdir()]
    assert {resolve_task_verifier_mode(task.config) for task in tasks} == {VerifierEnvironmentMode.SEPARATE}
    trials = run_job("--path tasks --agent oracle", tmp_path)
    assert [trial.verifier_result.rewards for trial in trials] == [{"reward": 1}] * len(tasks)

    compbench("harbor collect job --out collected", tmp_path)
    compbench(f"run --agent oracle {SELECTIONS[mode]} --out direct", tmp_path)
    columns = ("task", "seed", "fingerprint", "status", "success", "progress", "steps", "actions")
    assert sorted(rows(tmp_path / "collected", *columns)) == sorted(rows(tmp_path / "direct", *columns))
    assert "harbor:oracle" in compbench("report collected", tmp_path)
    regraded = json.loads(compbench("regrade collected --json", tmp_path))
    assert (regraded["regraded"], regraded["changed"]) == (len(tasks), [])
    compbench("export collected --out data.jsonl", tmp_path)
    assert (tmp_path / "data.jsonl").read_text()


def test_whose_fault_it_was_decides_the_reward_and_the_row(tmp_path):
    compbench("harbor export --task l1.filter.incident --mode tools --out tasks", tmp_path)
    (actions,) = tmp_path.glob("tasks/*/solution/actions.jsonl")
    agent = "--agent scripted_agent:Scripted --model some/model --agent-env MODEL_API_KEY=a-secret-of-mine"
    trials = run_job(f"--path tasks {agent} --n-attempts {len(BEHAVIOURS)}", tmp_path, ACTIONS=str(actions))
    compbench("harbor collect job --out run", tmp_path, exits=1)

    trials.sort(key=lambda trial: trial.started_at)
    outcomes = {
        trial.agent_result.metadata["behaviour"]: (
            trial.verifier_result.rewards["reward"] if trial.reward_valid else None,
            *row,
        )
        for trial, row in zip(trials, rows(tmp_path / "run", "status", "success"), strict=True)
    }
    assert outcomes == {
        "solves_by_mcp": (1, "finished", True),
        "claims_a_reward": (0, "agent_error", False),
        "runs_out_of_time": (0, "timeout", False),
        "is_rate_limited": (None, "error", None),
        "loses_its_sidecar": (None, "error", None),
    }
    used = rows(tmp_path / "run", "prompt_tokens", "cached_tokens", "completion_tokens", "cost")
    assert set(used) == {(900, 600, 50, 0.25)}
    manifest = (tmp_path / "run/manifest.json").read_text()
    assert json.loads(manifest)["agent"] == "harbor:scripted_agent:Scripted some/model"
    assert "a-secret" not in manifest
