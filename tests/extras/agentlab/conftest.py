"""AgentLab downloads and writes as it is imported, so its surroundings are set before any test module is."""

import os
import runpy
from importlib.metadata import distribution
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest

OFFLINE = Path(__file__).with_name("offline")
scratch = TemporaryDirectory(prefix="compbench-agentlab-")
HOME = Path(scratch.name)

# WebArena, which Study imports, downloads this unless the folder exists. Nothing here reads it.
(HOME / "nltk/tokenizers/punkt_tab").mkdir(parents=True)
(HOME / "hosts").touch()
os.environ.update(
    AGENTLAB_EXP_ROOT=str(HOME / "studies"),
    NLTK_DATA=str(HOME / "nltk"),
    # LiteLLM ships OpenAI's vocabularies and a price list.
    TIKTOKEN_CACHE_DIR=str(distribution("litellm").locate_file("litellm/litellm_core_utils/tokenizers")),
    LITELLM_LOCAL_MODEL_COST_MAP="True",
    no_proxy="*",
    HOSTS_LOG=str(HOME / "hosts"),
    PYTHONPATH=str(OFFLINE),
)
runpy.run_path(str(OFFLINE / "sitecustomize.py"))


def pytest_unconfigure():
    scratch.cleanup()


@pytest.fixture(autouse=True)
def contacts():
    """Reads the process ids and hosts of all connections so far, and fails a test that leaves loopback."""

    def read():
        return {tuple(line.split()) for line in (HOME / "hosts").read_text().splitlines()}

    yield read
    assert {host for _, host in read()} <= {"127.0.0.1"}


@pytest.fixture(autouse=True)
def outside_a_clone(monkeypatch):
    """AgentLab takes the clone around its environment for its own, and may ask GitHub who owns it."""
    from git import InvalidGitRepositoryError

    def no_repository(module):
        raise InvalidGitRepositoryError

    monkeypatch.setattr("agentlab.experiments.reproducibility_util._get_repo", no_repository)
