"""The records are a sidecar's own, and Harbor's files are made up. tests/extras/harbor has real ones."""

import json
import shutil

import pytest

from compbench.errors import UsageError
from compbench.harnesses.harbor.collect import collect
from compbench.harnesses.harbor.format import EPISODE, RECORD, ExportedEpisode
from compbench.harnesses.harbor.sidecar import sidecar
from compbench.task.move import Move
from compbench.task.packs.format import read_pack

ID = "l1.filter.incident"


def at(second):
    return f"2026-01-01T00:00:{second:02}Z"


def fault(kind, valid=True, second=20):
    told = {"exception_type": kind, "exception_message": "It\nbroke.", "occurred_at": at(second)}
    return {"exception_info": {**told, "policy": {"has_valid_reward": valid}}}


@pytest.fixture(scope="module")
def records(exported, tmp_path_factory):
    """What a sidecar leaves after each kind of play."""
    task, root = exported[ID], tmp_path_factory.mktemp("records")
    actions = [
        json.loads(line)["action"] for line in (task / "solution/actions.jsonl").read_text().splitlines()
    ]
    for name, played in {"solved": actions, "begun": actions[:1], "idle": [], "lost": actions[:1]}.items():
        with sidecar(ExportedEpisode.read(task / EPISODE, ""), root / name, "127.0.0.1", 0) as (_, episode):
            for action in played:
                episode.act(Move(action))
            episode.lose("The browser died.") if name == "lost" else episode.abandon()
    return root


class Job:
    def __init__(self, path, task, records):
        self.path, self._task, self._records, self._planned, self.notes = path, task, records, [], []
        path.mkdir()

    def plan(self, task=None, **lock):
        task = task or self._task
        agent = {"name": "codex", "model_name": "some/model", "env": {"KEY": "a-secret"}}
        self._planned.append({"task": {"name": task.name, "path": str(task)}, "agent": agent, **lock})
        whole = {"created_at": at(0), "harbor": {"version": "0.26.0"}, "trials": self._planned}
        (self.path / "lock.json").write_text(json.dumps(whole))
        return self._planned[-1]

    def trial(self, record, result=(), **lock):
        (folder := self.path / f"trial-{99 - len(self._planned)}").mkdir()
        (folder / "lock.json").write_text(json.dumps(self.plan(**lock)))
        phases = {
            "agent_execution": {"started_at": at(10), "finished_at": at(17)},
            "verifier": {"started_at": at(30), "finished_at": at(31)},
        }
        told = {
            "started_at": at(len(self._planned)),
            "agent_info": {"version": "9"},
            **phases,
            **dict(result),
        }
        (folder / "result.json").write_text(json.dumps(told))
        if record:
            shutil.copytree(self._records / record / RECORD, folder / "artifacts/compbench")
        return folder

    def collect(self, export=None):
        return collect(self.path, self.path.with_name("out"), export, self.notes.append)


@pytest.fixture
def job(tmp_path, exported, records):
    return Job(tmp_path / "job", exported[ID], records)


@pytest.mark.parametrize(
    ("record", "result", "status", "cause"),
    [
        ("begun", {}, "agent_error", "The agent left"),
        ("idle", {}, "agent_error", "The agent left"),
        ("begun", fault("NonZeroAgentExitCodeError"), "agent_error", "NonZeroAgentExitCodeError: It broke."),
        ("begun", fault("AgentTimeoutError"), "timeout", "AgentTimeoutError"),
        ("begun", fault("ContextWindowExceededError"), "context_overflow", "ContextWindow"),
        ("begun", fault("VerifierTimeoutError", valid=False, second=31), "agent_error", "The agent left"),
        ("solved", fault("ApiRateLimitError", valid=False), "finished", "finished"),
        ("solved", fault("AgentTimeoutError"), "finished", "finished"),
        ("begun", fault("ApiRateLimitError", valid=False), "error", "ApiRateLimitError"),
        ("idle", fault("NonZeroAgentExitCodeError") | {"agent_execution": None}, "error", "NonZero"),
        ("lost", fault("RewardFileNotFoundError", valid=False, second=31), "error", "The browser died."),
        (None, fault("HealthcheckError", valid=False), "error", "HealthcheckError"),
        (None, {}, "error", "no graded episode"),
    ],
)
def test_whose_fault_it_was_decides_the_row(job, record, result, status, cause):
    job.trial("solved")
    job.trial(record, result)
    (folder,) = job.collect()
    _, row = folder.results()
    success = None if status == "error" else record == "solved"
    assert (row.repeat, row.status, row.success) == (1, status, success)
    assert cause in row.cause
    assert folder.episode(row).exists() == (status != "error")


def test_a_row_has_harbors_tokens_cost_and_time_and_the_manifest_its_agent(job):
    spent = {"n_input_tokens": 900, "n_cache_tokens": 600, "n_output_tokens": 50, "cost_usd": 0.25}
    job.trial("solved", {"agent_result": spent})
    job.trial(None, {"agent_result": {"cost_usd": 0.5}})
    job.trial("solved", {"agent_result": dict.fromkeys(spent)})
    (folder,) = job.collect()
    used = [(it.prompt_tokens, it.cached_tokens, it.completion_tokens, it.cost) for it in folder.results()]
    assert used == [(900, 600, 50, 0.25), (None, None, None, 0.5), (None,) * 4]
    assert {(row.seconds, row.model_seconds) for row in folder.results()} == {(7, None)}
    manifest = folder.manifest
    assert manifest.agent == "harbor:codex some/model"
    assert manifest.versions.items() >= {("harbor", "0.26.0"), ("agent", "9")}
    assert "a-secret" not in manifest.model_dump_json()


def test_a_trial_that_never_ended_is_missing_from_the_score(job, exported, compbench, tmp_path):
    job.trial("solved")
    (job.trial("solved") / "result.json").unlink()
    job.plan(exported["l4.payables.4"])
    collected = compbench("harbor", "collect", job.path, "--out", tmp_path / "out")
    assert (collected.returncode, "Trials with no verdict: 2." in collected.stderr) == (1, True)
    assert [words in collected.stdout for words in ("50.0% to 100.0%", " 0.0% to 100.0%")] == [True, True]


def test_the_run_holds_the_tasks_of_a_pack(job, from_a_pack, compbench, tmp_path):
    mine, task = from_a_pack
    job.trial(None, task=task)
    assert compbench("harbor", "collect", job.path, "--out", tmp_path / "out").returncode == 1
    assert read_pack(tmp_path / "out")[1] == [mine]


def test_an_agent_that_never_acts_gets_no_score(job):
    job.trial("idle", fault("NonZeroAgentExitCodeError"))
    job.trial("idle")
    (folder,) = job.collect()
    assert [(row.status, "took no step in any trial" in row.error) for row in folder.results()] == [
        ("error", True)
    ] * 2


def test_each_agent_and_each_time_limit_has_a_run_folder(job, tmp_path):
    job.trial("solved", agent={"name": "codex", "kwargs": {"effort": "low"}})
    job.trial("begun", agent={"name": "codex", "kwargs": {"effort": "high"}})
    job.trial("solved", agent={"import_path": "mine:Clerk", "override_timeout_sec": 60}, timeout_multiplier=2)
    folders = job.collect()
    assert [folder.path for folder in folders] == [tmp_path / "out" / name for name in "123"]
    assert [
        (it.manifest.agent, it.manifest.settings.time_limit(1), [row.success for row in it.results()])
        for it in folders
    ] == [("harbor:codex", 3636, [True]), ("harbor:codex", 3636, [False]), ("harbor:mine:Clerk", 120, [True])]


def test_an_export_that_has_moved_is_named_and_other_tasks_are_left_out(job, exported, tmp_path):
    job.trial("solved", task=tmp_path / "gone" / exported[ID].name)
    job.trial(None, task=tmp_path / "hello-world")
    with pytest.raises(UsageError, match="Give --tasks the export"):
        job.collect()
    (folder,) = job.collect(exported[ID].parent)
    assert [each.task for each in folder.manifest.jobs] == [ID]
    assert "hello-world" in job.notes[0]


def test_a_damaged_job_is_refused_and_leaves_no_folder(job, exported, tmp_path):
    def refused(cause):
        with pytest.raises(UsageError, match=cause):
            job.collect()
        assert [file.name for file in tmp_path.iterdir()] == ["job"]

    refused("is no job of Harbor's")
    job.plan(tmp_path / "hello-world")
    refused("has no task with a name")
    trial = job.trial("solved")
    copy = shutil.copytree(trial, job.path / "copy")
    refused("one trial more than the job planned")
    (copy / "result.json").write_text("{}")
    refused(r"result\.json is not as Harbor")
    shutil.rmtree(copy)
    next(trial.rglob("steps.jsonl.gz")).write_text("cut")
    refused("is damaged")
    shutil.rmtree(trial)
    job.trial("solved", task=exported["l4.payables.4"])
    refused("which is not its task's episode")
