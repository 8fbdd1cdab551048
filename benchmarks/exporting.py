"""Whether an export's memory grows with its episodes. Alone: python -m benchmarks.exporting"""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

from compbench.runs.folder import RunFolder
from compbench.runs.format import Settings, Trace
from compbench.runs.jobs import draw_jobs
from compbench.runs.play import play
from compbench.runs.runner import plan

EPISODES = (50, 500)
MOST_GROWTH = 1.05


def copies(trace: Trace, count: int, path: Path) -> Path:
    """A run that holds one episode many times."""
    rows = [trace.result.model_copy(update={"repeat": repeat}) for repeat in range(count)]
    folder = RunFolder.create(path, plan("oracle", Settings(observe="text"), [row.job for row in rows]))
    for row in rows:
        folder.add(Trace(row, trace.grading, trace.steps, {}))
    return path


def peak_megabytes(run: Path, out: Path) -> float:
    command = [str(Path(sys.executable).with_name("compbench")), "export", str(run), "--out", str(out)]
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise RuntimeError(f"{' '.join(command)} failed.")
    out.unlink()
    return usage.ru_maxrss / 1024


def main() -> int:
    (job,) = draw_jobs("train", 1, ["l3.balance-workload.small"], None)
    trace, grown = play("oracle", Settings(observe="text"), job), False
    with tempfile.TemporaryDirectory() as folder:
        runs = [copies(trace, count, Path(folder, str(count))) for count in EPISODES]
        for kind in ("jsonl", "parquet"):
            few, many = (peak_megabytes(run, run.with_suffix(f".{kind}")) for run in runs)
            print(f"{kind}: {few:.0f} MB for {EPISODES[0]:,} episodes, {many:.0f} MB for {EPISODES[1]:,}")
            grown |= many > MOST_GROWTH * few
    return grown


if __name__ == "__main__":
    sys.exit(main())
