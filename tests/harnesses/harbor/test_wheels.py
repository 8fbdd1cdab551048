import os
import subprocess
import sys
import sysconfig
from importlib.metadata import version
from io import BytesIO
from zipfile import ZipFile

import pytest

from compbench.harnesses.harbor.wheels import CONSTRAINTS, installables
from compbench.task.registry import get_task

OURS = f"compbench-{version('compbench')}-py3-none-any.whl"
STAGE = """
import compbench.oracles
from compbench.env.tools.environment import ToolEnvironment
print(compbench.oracles.__file__, ToolEnvironment("l4.payables.4").reset(seed=0)[0]["goal"])
"""


def test_pip_installs_a_wheel_that_needs_no_checkout(tmp_path, tools):
    (wheel := tmp_path / OURS).write_bytes(installables([])[OURS])
    pip = [sys.executable, "-m", "pip", "install", "--quiet", "--disable-pip-version-check", "--no-index"]
    subprocess.run([*pip, "--no-deps", "--no-compile", "--target", tmp_path / "site", wheel], check=True)
    # Without `site`, Python does not find the editable install.
    env = {"PYTHONPATH": os.pathsep.join([str(tmp_path / "site"), sysconfig.get_path("purelib")])}
    shown = subprocess.check_output([sys.executable, "-S", "-c", STAGE], cwd=tmp_path, env=env, text=True)
    assert shown == f"{tmp_path}/site/compbench/oracles/__init__.py {tools('l4.payables.4').goal}\n"
    assert (tmp_path / "site/bin/compbench").exists()


def test_the_constraints_are_the_installed_versions_of_what_compbench_needs():
    pins = dict(line.split("==") for line in installables([])[CONSTRAINTS].decode().split())
    assert {name: pins[name] for name in ("fastapi", "greenlet")} == {
        name: version(name) for name in ("fastapi", "greenlet")
    }
    assert not {"compbench", "pytest"} & pins.keys()


@pytest.fixture
def outsiders_task(tmp_path, monkeypatch):
    (about := tmp_path / "my_tasks-2.dist-info").mkdir()
    (about / "METADATA").write_text("Name: my-tasks\nVersion: 2\nRequires-Dist: pytest\n")
    (about / "entry_points.txt").write_text("[compbench.tasks]\nmine = my_tasks:TASKS\n")
    (tmp_path / "my_tasks").mkdir()
    (tmp_path / "my_tasks/.env").write_text("KEY=secret")
    (tmp_path / "my_tasks/protocol.md").write_text("Do it.")
    (tmp_path / "my_tasks/__init__.py").write_text(
        "from types import SimpleNamespace\nTASKS = [SimpleNamespace(id='l2.mine.small', domains=())]"
    )
    monkeypatch.syspath_prepend(tmp_path)
    yield __import__("my_tasks").TASKS[0]
    del sys.modules["my_tasks"]


def test_a_package_of_tasks_comes_along_only_if_one_is_chosen(request):
    built_in = get_task("l1.filter.incident")
    files = installables([request.getfixturevalue("outsiders_task")])
    with ZipFile(BytesIO(files["my_tasks-2-py3-none-any.whl"])) as wheel:
        names = [name for name in wheel.namelist() if "dist-info" not in name]
    assert names == ["my_tasks/__init__.py", "my_tasks/protocol.md"]
    assert f"pytest=={version('pytest')}" in files[CONSTRAINTS].decode().split()
    assert set(installables([built_in])) == {OURS, CONSTRAINTS}
