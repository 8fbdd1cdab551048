import pytest

from compbench.report.tables import sections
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
    def write(name, rows, agent="clerk", version=1, unplayed=(), versions=None, **settings):
        """`unplayed` has the task and seed of each job that has no row."""
        jobs = {row.job for row in rows}
        manifest = Manifest(
            benchmark_version=version,
            agent=agent,
            settings=Settings(**settings),
            jobs=(*jobs, *(Job(task=task, seed=seed) for task, seed in unplayed)),
            started="",
            versions=versions or {},
        )
        folder = RunFolder.create(tmp_path / name, manifest)
        for row in rows:
            folder.add(row)
        return folder.path

    return write


@pytest.fixture
def table():
    """The rows of the report's one table of that title, without their intervals."""

    def rows(report, title):
        (found,) = (each for tables in sections(report).values() for each in tables if each.title == title)
        return [(row.name, *(cell.text for cell in row.cells)) for row in found.rows]

    return rows
