import pytest

from compbench.runs.folder import RunFolder
from compbench.runs.format import Job, Manifest, Result, Settings


def _result(task, seed, success, **fields):
    level, family, _ = task.split(".")
    usual = {
        "fingerprint": f"{task} {seed}",
        "level": int(level[1]),
        "skill": "memory",
        "family": family,
        "company": "alderway",
        "status": "error" if success is None else "finished",
        "progress": None if success is None else float(success),
        "steps": 10,
    }
    return Result(task=task, seed=seed, success=success, **usual | fields)


@pytest.fixture
def row():
    """A row of results.jsonl. A success of None makes it an `error`."""
    return _result


@pytest.fixture
def write_run(tmp_path):
    def write(name, rows, agent="clerk", version=1, unplayed=0, versions=None, **settings):
        jobs = {Job(task=row.task, seed=row.seed, repeat=row.repeat) for row in rows}
        manifest = Manifest(
            benchmark_version=version,
            agent=agent,
            settings=Settings(**settings),
            jobs=(*jobs, *(Job(task="l1.menu.module", seed=seed) for seed in range(unplayed))),
            started="",
            versions=versions or {},
        )
        folder = RunFolder.create(tmp_path / name, manifest)
        for row in rows:
            folder.add(row)
        return folder.path

    return write
