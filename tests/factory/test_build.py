import os
import signal
import subprocess
import sys
from pathlib import Path
from threading import Event

from compbench.runs.folder import RunFolder
from compbench.task.packs.format import read_pack


def test_ctrl_c_keeps_the_finished_tasks_and_their_report(model_server, tmp_path):
    stalled, stopped = Event(), Event()

    def probe(_):
        pack = (tmp_path / "pack.jsonl").read_text()
        if pack.count("\n") > 2:
            stalled.set()
            stopped.wait(60)
        return "[]"

    model_server.reply_to = probe
    model = ("--model", "m", "--base-url", model_server.url, "--probe")
    command = [Path(sys.executable).with_name("compbench"), "factory", "build", "--count", "50", *model]
    with subprocess.Popen(
        [*command, "--workers", "1", "--out", tmp_path], stderr=subprocess.PIPE, text=True, process_group=0
    ) as process:
        stalled.wait(120)
        os.killpg(process.pid, signal.SIGINT)
        said = process.stderr.read()
    stopped.set()
    assert (process.returncode, "Traceback" in said) == (130, False)
    ids = [task.id for task in read_pack(tmp_path)[1]]
    assert 2 <= len(ids) < 50
    assert ids[0] in {result.task for result in RunFolder.open(tmp_path).results()}
    assert (tmp_path / "report.md").read_text()
