"""The engine's order of imports, and that it knows no business."""

import ast
import re
from pathlib import Path

import pytest

from compbench.world.core_tables import CORE_TABLES, WORKPLACE_TABLES
from compbench.world.installed import built_in_domains, schema_of

ROOT = Path(__file__).parent.parent
LAYERS = [
    {"errors"},
    {"world"},
    {"app"},
    {"grading"},
    {"task"},
    {"env"},
    {"agents"},
    {"runs"},
    {"train", "report", "serve"},
    {"play", "harnesses"},
    {"view", "study"},
    {"factory", "audit", "judge"},
    {"cli"},
]
"""Each package imports from the layers before its own, and not from its neighbours."""

SCHEMA = schema_of(built_in_domains())
BUSINESS = SCHEMA.tables.keys() - {"user", *(table.name for table in (*CORE_TABLES, *WORKPLACE_TABLES))}


def imports(file):
    for node in ast.walk(ast.parse(file.read_text("utf-8"))):
        if isinstance(node, ast.ImportFrom) and not node.level:
            yield from (f"{node.module}.{alias.name}" for alias in node.names)
        elif isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)


def engine_imports(folder):
    found = (module for file in (ROOT / folder).rglob("*.py") for module in imports(file))
    return [module.split(".")[1:] for module in found if module.startswith("compbench.")]


def test_every_package_has_its_layer():
    assert {path.parent.name for path in ROOT.glob("compbench/*/__init__.py")} == set().union(*LAYERS[1:])


@pytest.mark.parametrize(
    ("at", "package"), [(at, it) for at, its in enumerate(LAYERS) if at for it in sorted(its)]
)
def test_a_package_imports_only_from_the_layers_before_it(at, package):
    assert {parts[0] for parts in engine_imports(f"compbench/{package}")} <= {package}.union(*LAYERS[:at])


def test_the_oracles_have_no_way_to_the_database_or_the_browser():
    forbidden = {
        "Records",
        "World",
        "acting",
        "store",
        "selection",
        "filler",
        "scene",
        "direct_desk",
        "app",
        "env",
    }
    assert [parts for parts in engine_imports("oracles") if forbidden & set(parts)] == []


ORDINARY = {"alert", "batch", "call", "change", "device", "group", "model", "request", "trouble"}
"""These also name events, roles, columns and keys of JSON, so they count only where a table is meant."""
_AS_A_TABLE = (
    r"(?:where|Query|Record|named|create|directory|rows?|world\.\w+)\(|tables\[|table(?:\.name)? ?==? ?"
)
NAMING = re.compile(
    "|".join(
        [
            rf"\b(?i:incident|hardware|{'|'.join(it for it in (*BUSINESS, *SCHEMA.actions) if '_' in it)})",
            rf"""["']({"|".join(BUSINESS - ORDINARY)})["']""",
            rf"""(?:{_AS_A_TABLE})["']({"|".join(ORDINARY)})["']""",
            rf"""(?:["'\[]/|\{{\w+\[)({"|".join(BUSINESS)})\b""",
        ]
    )
)


def test_the_engine_names_no_table_of_a_domain():
    """A task's id may stand as an example, and DevTools calls the side of a keyboard its location."""
    allowed = re.compile(r'\bl[1-4?*]\.[\w*-]+\.[\w*-]+|"location": key\.location')
    files = [file for file in (ROOT / "compbench").rglob("*.*") if "__pycache__" not in file.parts]
    texts = {file: allowed.sub("", file.read_text("utf-8")) for file in files}
    named = [f"{file}: {found[0]}" for file, text in texts.items() for found in NAMING.finditer(text)]
    assert "\n".join(named) == ""


@pytest.mark.parametrize(
    "text",
    [
        *('where("change")', 'table == "request"', "'problem'", '"/model/new"', "An Incident"),
        *("{menu[/asset/new]}", "{label[expense.amount]}", "desk.cancel_order()"),
    ],
)
def test_that_check_finds_a_name(text):
    assert NAMING.search(text)
