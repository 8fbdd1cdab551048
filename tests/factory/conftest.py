import pytest

from compbench.factory.build import make, places
from compbench.factory.drafting import Dials
from compbench.factory.lore import intents


@pytest.fixture(scope="session")
def made():
    """A task of each intent, with its place."""
    return [(place, make(place)) for place in places(len(intents()), 7, "train", Dials())]


@pytest.fixture(scope="session")
def pack(compbench, tmp_path_factory):
    folder = tmp_path_factory.mktemp("packs") / "pack"
    built = compbench("factory", "build", "--count", 3, "--seed", 7, "--workers", 1, "--out", folder)
    assert built.returncode == 0, built.stderr
    return folder
