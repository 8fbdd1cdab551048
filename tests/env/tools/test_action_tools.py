import pytest

from compbench.env.tools.calls import declarations

NAMED = {"type": "string", "description": "Its number or name, as `query` gives it."}


@pytest.fixture
def desk(tools, fleet):
    desk = tools(fleet, max_steps=50)
    labels = (desk.instance.world.tables[name].plural for name in ("van", "user"))
    van, user = (desk.call("query", table=label)["records"][0]["record"] for label in labels)
    desk.least = {"van": van, "title": "Yearly", "result": "Passed", "miles": 12, "inspector": user}
    return desk


def declared(tools):
    return {tool["function"]["name"]: tool["function"] for tool in tools}


def test_a_task_has_the_tools_of_its_own_domains(desk):
    own, others = declared(desk.observation["tools"]), declared(declarations(("service_desk",)))
    assert own.keys() - others.keys() == {"book_service", "cancel_booking", "inspect_2"}
    assert others.keys() - own.keys() == {"mark_duplicate", "unmark_duplicate", "order", "cancel_order"}
    error = desk.call("order", item="A van")["error"]
    assert "delete_note, book_service, cancel_booking, inspect_2, search" in error


def test_each_kind_of_argument_has_its_schema(desk):
    tool = declared(desk.observation["tools"])["inspect_2"]
    assert tool["description"] == "Inspect a van. This cannot be undone."
    assert tool["parameters"]["required"] == list(desk.least)
    assert tool["parameters"]["properties"] == {
        "van": NAMED,
        "title": {"type": "string", "description": "Title (text)."},
        "description": {"type": "string", "description": "Description (paragraph)."},
        "result": {"type": "string", "description": "Result.", "enum": ["Passed", "Failed"]},
        "depth": {
            "type": "string",
            "description": "Thoroughness.",
            "enum": ["Brief", "Full"],
            "default": "Brief",
        },
        "copy": {"type": "boolean", "description": "Copy.", "default": False},
        "due": {"type": "string", "description": "Due (YYYY-MM-DD)."},
        "began": {"type": "string", "description": "Began (YYYY-MM-DD HH:MM)."},
        "fee": {"type": "string", "description": "Fee (money).", "default": "$45.00"},
        "miles": {"type": "integer", "description": "Miles."},
        "faults": {"type": "integer", "description": "Faults."},
        "inspector": NAMED,
        "depot": NAMED,
    }


def test_an_argument_that_is_left_out_or_null_keeps_its_default(desk):
    empty = dict.fromkeys(("description", "due", "began", "faults", "depot"), "")
    expected = desk.least | empty | {"depth": "Brief", "copy": "No", "fee": "$45.00"}
    expected["inspected"] = expected.pop("van")
    assert desk.call("inspect_2", **desk.least) == expected
    assert desk.call("inspect_2", **desk.least, depth=None, fee=None, faults="") == expected


@pytest.mark.parametrize(
    ("name", "given", "read"),
    [
        ("title", 1815, "1815"),
        ("result", "failed", "Failed"),
        ("copy", True, "Yes"),
        ("copy", "yes", "Yes"),
        ("due", "2031-02-03", "2031-02-03"),
        ("began", "2031-02-03 04:05", "2031-02-03 04:05"),
        ("fee", 1250.5, "$1,250.50"),
        ("fee", "", ""),
        ("miles", "1,200", 1200),
        ("miles", 2.0, 2),
    ],
)
def test_a_value_may_be_spelt_as_models_spell_it(desk, name, given, read):
    assert desk.call("inspect_2", **desk.least | {name: given})[name] == read


@pytest.mark.parametrize(
    ("name", "given", "said"),
    [
        ("title", None, "Field required. inspect_2 takes van, title, description"),
        ("title", "", "This field is mandatory."),
        ("title", ["A"], "Input should be a valid string."),
        ("depth", "Deep", "Choose one of: Brief, Full."),
        ("copy", "Perhaps", "Enter Yes or No."),
        ("due", "May", "Enter a date as YYYY-MM-DD."),
        ("fee", "-1", "Enter an amount"),
        ("miles", 1.5, "Enter a whole number"),
        ("depot", "Atlantis", "No "),
        ("argument_due", "2031-02-03", "Extra inputs"),
    ],
)
def test_an_error_names_the_argument_as_the_call_does(desk, name, given, said):
    assert desk.call("inspect_2", **desk.least | {name: given})["error"].startswith(f"{name}: {said}")


def test_the_service_desks_tools_keep_their_arguments_and_results(tools, seed_in):
    desk = tools("l1.knowledge.fact", seed_in("l1.knowledge.fact", "alderway"))
    taken = {name: list(it["parameters"]["properties"]) for name, it in declared(desk.env.tools).items()}
    assert taken["order"] == ["item", "quantity", "options", "checkout"]
    ordered = desk.call("order", item="Standard Laptop", quantity=2)
    assert (list(ordered), ordered["quantity"]) == (["ordered", "quantity", "options", "total"], 2)
    assert desk.call("cancel_order", request=ordered["ordered"]) == {"cancelled": ordered["ordered"]}
    found = desk.call("query", table="Problems", where=[{"field": "State", "value": "Open"}])
    one, two = (each["record"] for each in found["records"][:2])
    assert desk.call("mark_duplicate", duplicate=one, original=one)["error"].startswith("original: ")
    assert desk.call("mark_duplicate", duplicate=one, original=two) == {"closed as a duplicate": one}
