import json
import shutil
from pathlib import Path

import pytest

from compbench.env.browser.install import find_browser
from compbench.runs.folder import RunFolder

ACT = """#!/bin/sh
exec curl -s "$COMPBENCH_URL/action" -H "Authorization: Bearer $COMPBENCH_EPISODE_TOKEN" --data-binary "$1"
"""
SCRIPTS = {
    "act": ACT,
    "look": "#!/bin/sh\n./act 'describe({})' >/dev/null",
    "finish": f"#!/bin/sh\n./act 'finish({json.dumps({'outcome': 'done'})})' >/dev/null",
}


class Ran:
    def __init__(self, finished, out):
        self.status, self.said = finished.returncode, finished.stderr
        assert out.exists() or self.status == 2, self.said
        self.folder = RunFolder.open(out) if out.exists() else None
        self.rows = sorted(self.folder.results(), key=lambda row: (row.task, row.seed)) if self.folder else []

    def printed(self, name="stdout.txt"):
        return [(self.folder.episode(row) / name).read_text() for row in self.rows]


@pytest.fixture
def home(tmp_path, monkeypatch):
    monkeypatch.setenv("COMPBENCH_BROWSER", str(find_browser()))  # which may lie in the real home
    monkeypatch.setenv("HOME", str(home := tmp_path / "home"))
    home.mkdir()
    return home


@pytest.fixture
def project(home, monkeypatch):
    """The current folder, with three small programs that act by tools and one that replays a run."""
    (folder := home / "project").mkdir()
    monkeypatch.chdir(folder)
    for name, text in SCRIPTS.items():
        (folder / name).write_text(text)
        (folder / name).chmod(0o755)
    shutil.copy(Path(__file__).with_name("replaying.py"), folder)
    return folder


@pytest.fixture
def run(compbench, project):
    def run(command, *more, task="l1.sort.user", mode="tools", out="out", **options):
        usual = ("--task", task, "--mode", mode, "--workers", 1, "--out", out)
        return Ran(compbench("run", "--command", command, *usual, *more, **options), Path(out))

    return run
