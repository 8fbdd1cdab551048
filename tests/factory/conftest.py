import pytest

from compbench.factory.build import make, slots
from compbench.factory.drafting import Difficulty
from compbench.factory.knowledge import intents


@pytest.fixture(scope="session")
def made():
    """A task of each intent, with its slot."""
    return [(slot, make(slot)) for slot in slots(len(intents()), 7, "train", Difficulty())]


@pytest.fixture(scope="session")
def pack(compbench, tmp_path_factory):
    folder = tmp_path_factory.mktemp("packs") / "pack"
    built = compbench("factory", "build", "--count", 3, "--seed", 7, "--workers", 1, "--out", folder)
    assert built.returncode == 0, built.stderr
    return folder
