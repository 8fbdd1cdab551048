"""The tests run on an editable install, which would not show that a wheel lacks a file."""

import shutil
from pathlib import Path
from zipfile import ZipFile

from build import ProjectBuilder

ROOT = Path(__file__).parent.parent
FOLDERS = ("compbench", "domains", "knowledge_base", "oracles", "tasks")


def test_the_wheel_has_every_file_of_the_source(tmp_path):
    source, expected = tmp_path / "source", set()  # a build litters its source, so that is a copy
    for folder in FOLDERS:
        copy = shutil.copytree(ROOT / folder, source / folder, ignore=shutil.ignore_patterns(".*", "*.pyc"))
        home = Path("compbench", "" if folder == "compbench" else folder)
        expected |= {str(home / file.relative_to(copy)) for file in copy.rglob("*") if file.is_file()}
    for name in ("pyproject.toml", "README.md", "LICENSE"):
        shutil.copy(ROOT / name, source)
    with ZipFile(ProjectBuilder(source).build("wheel", tmp_path)) as wheel:
        assert {name for name in wheel.namelist() if name.startswith("compbench/")} == expected
