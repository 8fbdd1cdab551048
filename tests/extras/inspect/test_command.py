"""The real `inspect` command."""

import json
import re
import signal
import subprocess
import threading
from math import isnan
from pathlib import Path

import anyio
import httpx
import pytest

from compbench.runs.folder import RunFolder
from tests.background import Background
from tests.extras.inspect.conftest import MODEL, TASK, figures, rows
from tests.extras.inspect.scripted import CACHED, COMPLETION, PROMPT, reply
from tests.forking import TIMEOUT

SHIFT = "l4.payables.4"
GIVING_UP = {
    "tools": reply(("finish", {"outcome": "done"})),
    "browser": reply(("send_msg_to_user", {"text": "DONE"})),
}


@pytest.mark.parametrize("mode", ["tools", "browser"])
def test_the_oracles_actions_get_its_steps_and_verdicts_in_a_folder_like_any_other(
    inspect, model, oracle, compbench, mode
):
    played = oracle("--mode", mode, "--observe", "text", "--task", TASK, "--task", SHIFT)
    model.replays(played)
    model.follows(GIVING_UP[mode])
    tasks = f"task={TASK},{SHIFT},l1.create.incident"
    ended = inspect("eval", "compbench/run", "--model", MODEL, "-T", tasks, "-T", f"mode={mode}")

    log = inspect.log
    out = Path("runs", f"inspect-{log.eval.task_id}").resolve()
    assert log.status == "success"
    assert f"The run folder is {out}\n" in ended.stderr
    folder, (failed, *replayed) = RunFolder.open(out), rows(out)
    assert (failed.status, failed.success, len(replayed)) == ("finished", False, 2)
    for row in replayed:
        assert folder.grading(row.job) == played.grading(row.job)
        ours, theirs = (run.steps(row.job) for run in (folder, played))
        assert [(it.action, it.tree, it.result) for it in ours] == [
            (it.action, it.tree, it.result) for it in theirs
        ]
        assert [it.reasoning for it in ours[:-1]] == [f"Thought {number}." for number in range(row.steps)]
        assert {(it.usage.prompt_tokens, it.usage.cached_tokens) for it in ours[:-1]} == {(PROMPT, CACHED)}
        assert row.completion_tokens == COMPLETION * row.steps

    report = json.loads(compbench("report", out, "--json").stdout)["figures"]
    reported = {
        it["level"]: it["value"] for it in report if (it["measure"], it["by"]) == ("success", "level")
    }
    shown = figures(log)
    assert reported == {1: shown["l1_accuracy"], 4: shown["l4_accuracy"]} == {1: 0.5, 4: 1}
    assert shown["accuracy"] == pytest.approx(2 / 3)

    assert compbench("regrade", out, "--out", "regraded").returncode == 0
    assert rows("regraded") == rows(out)
    assert compbench("export", out, "--allow-test", "--out", "data.jsonl").returncode == 0
    crowded = re.findall(r"no room for what they need \| (\d+)", Path("data.jsonl.md").read_text())
    exported = len(Path("data.jsonl").read_text().splitlines())
    assert exported + sum(map(int, crowded)) == sum(row.steps for row in replayed)
    with Background("view", out) as viewer:
        assert SHIFT in httpx.get(viewer.opened(), trust_env=False, follow_redirects=True).text

    everything_sent = json.dumps(model.requests)
    assert not [word for word in (TASK, SHIFT, "l1.", "Passed", "Not passed") if word in everything_sent]


def test_ctrl_c_scores_no_running_episode_and_a_retry_plays_only_the_rest(inspect, model):
    asked, released = threading.Event(), threading.Event()

    async def hanging(*_):
        asked.set()
        await anyio.to_thread.run_sync(released.wait)

    model.reply_to = lambda _: hanging if len(model.requests) == 2 else GIVING_UP["tools"]
    choice = ("-T", f"task={TASK}", "-T", "seeds=0-1,5", "-T", "mode=tools", "--max-samples", 1)
    line = inspect.line("eval", "compbench/run", "--model", MODEL, "--temperature", 0.5, *choice)
    with subprocess.Popen(line, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True) as process:
        try:
            assert asked.wait(TIMEOUT)
            process.send_signal(signal.SIGINT)
            _, told = process.communicate(timeout=TIMEOUT)
        finally:
            released.set()
            process.kill()

    (out,), stopped = Path("runs").iterdir(), inspect.log
    assert "2 of 3 episodes have no verdict" in told
    assert (stopped.status, [row.seed for row in rows(out)]) == ("cancelled", [0])
    assert [(it.seed, it.error) for it in RunFolder.open(out).discarded()] == [
        (1, "The evaluation was stopped.")
    ]
    shown = figures(stopped)
    assert isnan(shown["accuracy"])
    assert (shown["accuracy_at_least"], shown["accuracy_at_most"]) == pytest.approx((0, 2 / 3))

    inspect("eval-retry", stopped.location)
    assert [row.seed for row in rows(out)] == [0, 1, 5]
    assert (len(model.requests), figures(inspect.log)["accuracy"]) == (4, 0)
