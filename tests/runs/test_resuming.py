"""Whatever befalls a run, no finished episode is lost and none is stored twice."""

import os
import resource
import signal
import subprocess
from pathlib import Path

import psutil
import pytest

from compbench.errors import UsageError
from compbench.runs import runner
from compbench.runs.folder import RunFolder
from compbench.runs.format import Job, Settings
from compbench.runs.play import play
from compbench.runs.regrade import successor
from compbench.runs.results import result_of
from compbench.runs.resuming import claim
from tests.forking import PROGRAM

AGENTS = """
import subprocess, threading
from pathlib import Path
import psutil

# A child, and a daemon that has left its parent and its session.
daemon = subprocess.check_output("sleep 600 >/dev/null 2>&1 & echo $!", shell=True, start_new_session=True)
MINE = [subprocess.Popen("exec sleep 600 >/dev/null 2>&1", shell=True).pid, int(daemon)]
with open("children", "a") as file:
    print(*MINE, file=file)

class StallsInItsThird:
    def get_action(self, obs):
        with open("begun", "a") as file:
            file.write("x")
        if Path("begun").read_text() == "xxx":
            print("stalling", flush=True)
            threading.Event().wait()
        return "send_msg_to_user('DONE')", {}

class HangsInItsFirst:
    def get_action(self, obs):
        if obs["last_action"]:
            Path("hung").write_text(" ".join(map(str, MINE)))
            threading.Event().wait()
        earlier = Path("hung").read_text().split() if Path("hung").exists() else []
        if earlier and not any(psutil.pid_exists(int(pid)) for pid in earlier):
            return "send_msg_to_user('DONE')", {}
        return "goto('/user')", {}
"""
TASK = "l1.sort.user"
RUN = ("run", "--agent", "mishaps:StallsInItsThird", "--task", TASK, "--seeds", "0-1", "--repeats", "2")
HERE = ("--observe", "text", "--workers", "1", "--out", "out")
JOBS = [Job(task=TASK, seed=seed) for seed in range(2)]


@pytest.fixture(autouse=True)
def agents(tmp_path, monkeypatch):
    (tmp_path / "mishaps.py").write_text(AGENTS)
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)


def children():
    return [int(pid) for pid in Path("children").read_text().split()]


def survivors(pids):
    found = [process for process in psutil.process_iter() if process.pid in pids]
    alive = psutil.wait_procs(found, timeout=20)[1]
    return [process for process in alive if process.status() != psutil.STATUS_ZOMBIE]


def stored():
    return sorted((result.seed, result.repeat) for result in RunFolder.open(Path("out")).results())


@pytest.mark.parametrize("blow", [signal.SIGINT, signal.SIGKILL], ids=["Ctrl-C", "kill -9"])
def test_a_run_that_is_stopped_leaves_no_process_and_goes_on_where_it_was(compbench, blow):
    command = [PROGRAM, *RUN, *HERE]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True, process_group=0) as process:
        assert "stalling\n" in process.stderr
        assert "Another run is writing" in compbench(*RUN, *HERE).stderr
        family = psutil.Process(process.pid).children(recursive=True)
        assert any("chrom" in member.name() for member in family)
        (os.killpg if blow == signal.SIGINT else os.kill)(process.pid, blow)
        process.communicate()
    assert process.returncode == (130 if blow == signal.SIGINT else -blow)
    assert survivors([*children(), *(member.pid for member in family)]) == []
    assert stored() == [(0, 0), (1, 0)]
    assert compbench(*RUN, *HERE).returncode == 0
    assert stored() == [(0, 0), (0, 1), (1, 0), (1, 1)]
    assert Path("begun").read_text() == "x" * 5
    assert survivors(children()) == []


def test_an_agent_that_runs_out_of_time_loses_its_children_before_the_next_episode(compbench):
    arguments = ("--agent", "mishaps:HangsInItsFirst", "--task", TASK, "--seeds", "0-1", "--timeout", 1)
    assert compbench("run", *arguments, *HERE).returncode == 0
    first, second = RunFolder.open(Path("out")).results()
    assert (first.status, first.actions) == ("timeout", ("goto('/user')",))
    assert second.actions == ("send_msg_to_user('DONE')",)
    assert survivors(children()) == []


@pytest.fixture
def manifest():
    manifest = runner.plan("oracle", Settings(mode="tools", observe="text"), JOBS)
    with claim(Path("out"), manifest) as (folder, _):
        folder.add(result_of(JOBS[0], folder.manifest.settings, "finished", success=True, progress=1.0))
    return manifest


@pytest.mark.parametrize("room", [20, None], ids=["in the row", "in the files"])
def test_a_full_disk_loses_no_episode_and_the_run_goes_on_once_there_is_room(manifest, room):
    trace, limits = play("oracle", manifest.settings, JOBS[1]), resource.getrlimit(resource.RLIMIT_FSIZE)
    with claim(Path("out"), manifest) as (folder, _):
        resource.setrlimit(resource.RLIMIT_FSIZE, (Path("out/results.jsonl").stat().st_size + 20, limits[1]))
        try:
            with pytest.raises(UsageError, match="Cannot write to out"):
                folder.add(trace.result if room else trace)
        finally:
            resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert stored() == [(0, 0)]
    with claim(Path("out"), manifest) as (folder, left):
        assert left == JOBS[1:]
        assert folder.steps(folder.add(trace)) == trace.steps


def test_a_row_that_was_cut_short_is_played_again(manifest):
    with Path("out/results.jsonl").open("a") as file:
        file.write('{"task": "l1.so')
    with claim(Path("out"), manifest) as (_, left):
        assert (left, stored()) == (JOBS[1:], [(0, 0)])


@pytest.mark.parametrize(
    ("change", "said"),
    [
        ({"agent": "mine:Agent"}, "agent oracle, not mine:Agent"),
        ({"settings": Settings(mode="tools", observe="text", max_steps=5)}, "max_steps None, not 5"),
        ({"benchmark_version": 0}, "benchmark version"),
        ({"jobs": tuple(JOBS[:1])}, "other tasks, seeds or repeats"),
    ],
)
def test_other_settings_for_the_same_folder_are_refused(manifest, change, said):
    with pytest.raises(UsageError, match=said), claim(Path("out"), manifest.model_copy(update=change)):
        pass
    assert (RunFolder.open(Path("out")).manifest, stored()) == (manifest, [(0, 0)])


def test_a_regraded_copy_is_not_gone_on_with(manifest):
    with successor(RunFolder.open(Path("out")), Path("copy")):
        pass
    before = set(Path("copy").iterdir())
    with pytest.raises(UsageError, match="regraded copy"), claim(Path("copy"), manifest):
        pass
    assert set(Path("copy").iterdir()) == before


def test_going_on_reads_the_rows_once(manifest, monkeypatch):
    readings, results = [], RunFolder.results
    monkeypatch.setattr(RunFolder, "results", lambda folder: readings.append(folder) or results(folder))
    with claim(Path("out"), manifest) as (folder, left):
        assert (left, readings) == (JOBS[1:], [folder])


def test_a_folder_with_other_things_in_it_is_left_alone(manifest):
    before = set(Path().iterdir())
    with pytest.raises(UsageError, match="holds no run"), claim(Path(), manifest):
        pass
    assert set(Path().iterdir()) == before


def test_results_whose_manifest_is_gone_are_not_overwritten(new_run, trace):
    folder = new_run()
    with claim(folder.path, folder.manifest):
        folder.add(trace())
    (folder.path / "manifest.json").unlink()
    with pytest.raises(UsageError, match="results but no manifest"), claim(folder.path, folder.manifest):
        pass
    assert len(list(folder.results())) == 1
