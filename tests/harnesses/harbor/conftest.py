import pytest

from compbench.harnesses.harbor.format import EPISODE, ExportedEpisode


@pytest.fixture(scope="session")
def export(compbench, tmp_path_factory):
    """Exports with these options, and gives each task's folder by its id."""

    def run(*options):
        out = tmp_path_factory.mktemp("harbor") / "export"
        finished = compbench("harbor", "export", *options, "--workers", 1, "--out", out)
        assert finished.returncode == 0, finished.stderr
        return {ExportedEpisode.read(task / EPISODE, "").job.task: task for task in out.iterdir()}

    return run


@pytest.fixture(scope="session")
def exported(export):
    ids = ("l1.filter.incident", "l3.onboard.standard", "l4.payables.4")
    return export(*(f"--task={id}" for id in ids), "--seeds", 7, "--mode", "tools")
