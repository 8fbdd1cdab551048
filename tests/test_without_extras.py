import sys
from importlib import import_module

import pytest

from compbench.errors import UsageError


def test_importing_the_agentlab_module_without_agentlab_says_how_to_install_it(monkeypatch):
    monkeypatch.setitem(sys.modules, "agentlab", None)
    with pytest.raises(ModuleNotFoundError, match=r"Python 3\.12, run `pip install '\.\[agentlab\]'`"):
        import_module("compbench.agentlab")


@pytest.mark.parametrize(
    ("adapter", "needed", "extra"), [("trl", "datasets", "train"), ("verl", "verl", "verl")]
)
def test_importing_a_trainers_adapter_without_it_says_how_to_install_it(monkeypatch, adapter, needed, extra):
    monkeypatch.setitem(sys.modules, needed, None)
    with pytest.raises(UsageError, match=rf"run `pip install '\.\[{extra}\]'`"):
        import_module(f"compbench.train.{adapter}")
