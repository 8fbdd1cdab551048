import sys
from concurrent.futures import ProcessPoolExecutor
from importlib import import_module
from multiprocessing import get_context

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


@pytest.mark.parametrize(
    ("module", "needed"),
    [("video", "av"), ("local", "torch"), ("small.judge", "rapidfuzz"), ("small.fitting", "torch")],
)
def test_a_judge_without_its_packages_says_how_to_install_them(module, needed):
    program = f"import sys; sys.modules[{needed!r}] = None; import compbench.judge.{module}"
    with ProcessPoolExecutor(1, get_context("spawn")) as process:  # this one may have imported them
        assert "run `pip install '.[video]'`" in str(process.submit(exec, program).exception())
