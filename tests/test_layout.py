import ast
import tomllib
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
LAYERS = [
    "errors",
    "world",
    "app",
    "work",
    "env",
    "agents",
    "runs",
    "export",
    "train",
    "report",
    "serve",
    "play",
    "view",
    "study",
    "factory",
    "audit",
    "judge",
    "cli",
]


def engine_imports(folder):
    for file in (ROOT / folder).rglob("*.py"):
        for node in ast.walk(ast.parse(file.read_text())):
            if isinstance(node, ast.ImportFrom) and (node.module or "").startswith("compbench."):
                yield node.module
            elif isinstance(node, ast.Import):
                yield from (alias.name for alias in node.names if alias.name.startswith("compbench."))


def test_every_package_has_its_place_in_the_order():
    assert {path.parent.name for path in ROOT.glob("compbench/*/__init__.py")} == set(LAYERS[1:])


@pytest.mark.parametrize("package", LAYERS[1:])
def test_a_package_imports_only_from_those_above_it(package):
    imported = {module.split(".")[1] for module in engine_imports(f"compbench/{package}")}
    assert imported <= set(LAYERS[: LAYERS.index(package) + 1])


def test_the_oracles_have_no_way_to_the_database_or_the_browser():
    forbidden = {"records", "store", "selection", "seeding", "scene", "app", "env"}
    assert not [module for module in engine_imports("oracles") if forbidden & set(module.split("."))]


def test_the_wheel_is_given_every_package():
    settings = tomllib.loads((ROOT / "pyproject.toml").read_text())["tool"]["setuptools"]
    found = {
        ".".join([name, *file.parent.relative_to(ROOT / folder).parts])
        for name, folder in settings["package-dir"].items()
        for file in (ROOT / folder).rglob("*.py")
    }
    assert found == set(settings["packages"])
