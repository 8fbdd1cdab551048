import pytest

from compbench.factory.build import make, slots
from compbench.factory.drafting import Difficulty
from compbench.harnesses.harbor.format import EPISODE, ExportedEpisode
from compbench.task.packs.format import Header, lines
from compbench.task.version import BENCHMARK_VERSION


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


@pytest.fixture(scope="session")
def from_a_pack(export, tmp_path_factory):
    """A task of a pack that is gone, and its folder."""
    mine = make(slots(1, 7, "train", Difficulty())[0]).task
    pack = tmp_path_factory.mktemp("pack") / "pack.jsonl"
    pack.write_bytes(lines(Header(benchmark_version=BENCHMARK_VERSION), [mine]))
    (task,) = export("--pack", pack, "--mode", "tools").values()
    pack.unlink()
    return mine, task
