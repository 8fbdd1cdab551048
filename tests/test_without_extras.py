import sys
from importlib import import_module

import pytest


def test_importing_the_agentlab_module_without_agentlab_says_how_to_install_it(monkeypatch):
    monkeypatch.setitem(sys.modules, "agentlab", None)
    with pytest.raises(ModuleNotFoundError, match=r"Python 3\.12, run `pip install '\.\[agentlab\]'`"):
        import_module("compbench.agentlab")
