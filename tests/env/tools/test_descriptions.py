import json

import pytest

from compbench.env.tools.calls import declarations
from compbench.task.registry import get_task
from compbench.world.domains import DEFAULT_DOMAINS
from compbench.world.installed import built_in_domains


def undescribed(schema, path=""):
    """The parameters that lack a description, however deep they lie."""
    for name, parameter in schema.get("properties", {}).items():
        if not parameter.get("description", "").strip():
            yield f"{path}.{name}"
        yield from undescribed(parameter, f"{path}.{name}")
    if "items" in schema:
        yield from undescribed(schema["items"], path)


def test_every_tool_and_parameter_of_every_domain_has_a_description(fleet):
    tools = [
        each["function"] for each in declarations(built_in_domains()) + declarations(get_task(fleet).domains)
    ]
    assert {"pay", "order", "read_mail", "inspect_2"} <= {tool["name"] for tool in tools}
    assert [tool["name"] for tool in tools if not tool["description"]] == []
    assert [path for tool in tools for path in undescribed(tool["parameters"], tool["name"])] == []


def test_that_check_looks_inside_lists():
    row = {"properties": {"field": {"type": "string"}}}
    schema = {"properties": {"groups": {"description": "Some.", "items": {"items": row}}}}
    assert list(undescribed(schema)) == [".groups.field"]


@pytest.mark.parametrize(
    ("domains", "most"), [(DEFAULT_DOMAINS, 8300), (get_task("l4.payables.4").domains, 10_900)]
)
def test_the_declarations_fit_the_budgets_that_the_manual_gives(domains, most):
    assert len(json.dumps(declarations(domains))) <= most
