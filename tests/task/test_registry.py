import os
import subprocess
import sys

import pytest

PACKAGE = """
from compbench.tasks.l1.knowledge import GOALS, perform, stage
from compbench.task.task import atomic

TASKS = [atomic("knowledge", {variant!r}, stage, perform, GOALS)]
"""
CHECK = "; import gymnasium; gymnasium.spec('browsergym/compbench.l1.knowledge.mine')"


@pytest.fixture
def with_package(tmp_path):
    def run(program, variant="mine"):
        (tmp_path / "mine.py").write_text(PACKAGE.format(variant=variant))
        (tmp_path / "mine-1.dist-info").mkdir()
        (tmp_path / "mine-1.dist-info/METADATA").write_text("Name: mine\nVersion: 1\n")
        (tmp_path / "mine-1.dist-info/entry_points.txt").write_text("[compbench.tasks]\nmine = mine:TASKS\n")
        settings = os.environ | {"PYTHONPATH": str(tmp_path)}
        return subprocess.run([sys.executable, "-c", program], env=settings, capture_output=True, text=True)

    return run


@pytest.mark.parametrize("imports", ["import compbench", "import mine, compbench; compbench.list_tasks()"])
def test_another_packages_tasks_are_registered_whichever_is_imported_first(with_package, imports):
    assert with_package(imports + CHECK).stderr == ""


def test_an_id_that_is_taken_is_refused(with_package):
    assert "Two tasks have the id l1.knowledge.fact" in with_package("import compbench", "fact").stderr
