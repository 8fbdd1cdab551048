import json

import gymnasium as gym
import pytest
from gymnasium.utils.env_checker import check_env
from hypothesis import given
from hypothesis import strategies as st

from compbench.env.tools.calls import declarations, spell_call
from compbench.env.tools.environment import MAX_ERROR, ToolEnvironment
from compbench.errors import UsageError
from compbench.world.changes import changes

TASK = "l3.onboard.standard"
TOOLS = declarations(("service_desk",))


@pytest.fixture
def desk(tools, seed_in):
    return tools(TASK, seed_in(TASK, "alderway"))


def changed(desk):
    return changes(desk.env.episode.session.world, desk.instance.world)


def first(desk, table, **arguments):
    return desk.call("query", table=table, **arguments)["records"][0]["record"]


def test_gymnasium_makes_it_and_the_reward_is_the_verdict():
    env = gym.make(f"browsergym/compbench.{TASK}", mode="tools", max_steps=2)
    observation, _ = env.reset(seed=7)
    assert "send_msg_to_user" not in observation["goal"]
    assert env.unwrapped.tools == list(observation["tools"]) == TOOLS
    assert env.step("describe()")[1:4] == (0.0, False, False)
    observation, reward, terminated, truncated, info = env.step("describe()")
    assert (reward, terminated, truncated, info["task_info"]["verdict"]["success"]) == (
        0.0,
        False,
        True,
        False,
    )
    check_env(env.unwrapped, skip_render_check=True)
    env.close()


@pytest.mark.parametrize(
    ("task", "arguments", "cause"),
    [
        ("l1.menu.module", {"mode": "tools"}, "only in the browser"),
        (TASK, {"mode": "tools", "observe": "full"}, "takes no observe"),
        (TASK, {"mode": "tool"}, "'browser' or 'tools'"),
    ],
)
def test_what_cannot_be_played_is_refused(task, arguments, cause):
    with pytest.raises(UsageError, match=cause):
        gym.make(f"browsergym/compbench.{task}", **arguments)


def test_the_schemas_stand_alone():
    assert "$ref" not in json.dumps(TOOLS)
    assert all(tool["function"]["description"] for tool in TOOLS)
    (report,) = (tool["function"] for tool in TOOLS if tool["function"]["name"] == "read_report")
    assert list(report["parameters"]["properties"]) == ["title"]


def bad(name, **arguments):
    return spell_call(name, arguments)


WRONG = {
    bad("search"): "The tools are describe, query",
    "query": "one JSON object",
    "query({'table': 'Users'})": "one JSON object",
    "query([1])": "one JSON object",
    'query({"table": "\\ud800"})': "one JSON object",
    "describe(" + "[" * 5000 + ")": "one JSON object",
    bad("query"): "table: Field required. query takes table, where",
    bad("query", table="Users", limit=5): "limit: Extra inputs",
    bad("query", table="sys_user"): "The tables are Locations",
    bad("query", table="Work notes"): "The tables are",
    bad("query", table="Users", page=900): "The last is",
    bad("query", table="Users", page=0): "page: Input should be greater",
    bad("query", table="Users", any_of=[[]]): "any_of is empty",
    bad("query", table="Users", fields=["Height"]): "The fields are: ",
    bad("query", table="Users", where=[{"field": "Active", "operator": "="}]): "'is', 'is not'",
    bad("query", table="Users", where=[{"field": "Active", "operator": "<"}]): "these operators: is.",
    bad("query", table="Users", where=[{"field": "Start date", "value": "May"}]): "YYYY-MM-DD",
    bad("query", table="Users", where=[{"field": "Active"}] * 21): "at most 20",
    bad(
        "query", table="Users", where=[{"field": "Active"}] * 11, any_of=[[{"field": "VIP"}]] * 2
    ): "at most 20",
    'query({"table": "Users", "page": 1e999})': "one JSON object",
    bad("get", table="Users", record="Nobody"): "Search for the exact name",
    bad("get", table="Users", record=""): "no such user",
    bad("create", table="Users", values={"First name": "Ada"}): "Last name: This field is mandatory",
    bad(
        "create", table="Users", values={"First name": ["Ada"]}
    ): "values.First name: Input should be a valid s",
    bad("create", table="Users", values={"First name": "A", "first_name": "B"}): "given twice",
    bad("create", table="Departments", values={"Name": "Mine"}): "may not create departments",
    bad("update", table="Departments", record="Finance", values={"Name": "X"}): "may not update",
    bad("update", table="Departments", record="Finance", work_note="X"): "may not annotate",
    bad("update", table="Departments", record="Finance"): "Give values",
    bad("delete", table="Departments", record="Finance"): "may not delete",
    bad("order", item="Standard Laptop", quantity=0): "quantity: Order between 1 and 99",
    bad("order", item="Standard Laptop", options={"Memory": "1 GB"}): "Memory: Choose one of: 16 GB",
    bad("order", item="Standard Laptop", checkout={"Requested for": "Nobody"}): "Requested for: No user",
    bad("search_articles", text="a" * 600): "at most 500",
    bad("read_article", number="KB1"): "No article",
    bad("read_report", title="x" * 5000): "at most 1,000",
    bad("describe", table="x" * 5000): "The tables are",
    bad("describe", table="x" * 30_000): "at most 20,000 characters",
    bad("finish", outcome="answer"): "needs a text",
    bad("finish", outcome="ok"): "'done', 'answer' or 'infeasible'",
    None: "A call is a string",
}


@pytest.mark.parametrize("action", WRONG, ids=lambda action: str(action)[:60])
def test_a_wrong_call_gets_a_remedy_and_changes_nothing(desk, action):
    observation, reward, terminated, *_ = desk.env.step(action)
    assert WRONG[action] in observation["last_action_error"]
    assert len(observation["last_action_error"]) <= MAX_ERROR
    assert json.loads(observation["result"]) == {"error": observation["last_action_error"]}
    assert (reward, terminated, changed(desk), desk.env.episode.session.lists) == (0, False, [], {})


_WORDS = st.sampled_from(
    ["Users", "Incidents", "Catalog items", "Name", "Active", "State", "is", "<", "Finance", ""]
)
_VALUES = st.recursive(
    _WORDS | st.text(max_size=8) | st.none() | st.booleans() | st.integers() | st.floats(),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(_WORDS | st.just("field"), inner, max_size=2),
    max_leaves=4,
)


@pytest.mark.parametrize("tool", [tool["function"] for tool in TOOLS[:-1]], ids=lambda tool: tool["name"])
def test_no_arguments_make_a_tool_raise(desk, tool):
    desk.env.episode.step_limit = 1000

    @given(
        st.fixed_dictionaries({}, optional=dict.fromkeys(tool["parameters"]["properties"], _WORDS | _VALUES))
    )
    def call(arguments):
        before = changed(desk)
        assert "error" not in desk.call(tool["name"], **arguments) or changed(desk) == before

    call()


def test_a_note_is_not_added_when_the_values_beside_it_are_refused(desk):
    incident = first(desk, "Incidents")
    assert (
        "Choose one"
        in desk.call("update", table="Incidents", record=incident, values={"State": "?"}, work_note="A")[
            "error"
        ]
    )
    assert changed(desk) == []


def test_labels_and_values_may_be_spelt_as_models_spell_them(desk):
    values = {"first_name": "Ada", "LAST NAME": "Byron", "User ID": 1815, "Active": False, "Manager": None}
    assert desk.call("create", table="user", values=values) == {"created": "Ada Byron"}
    record = desk.call("get", table="Users", record="ada byron", page=None)
    assert (record["User ID"], record["Active"], record["Manager"]) == ("1815", "No", "")


def test_pages_cover_a_query_once(desk):
    asked = {
        "table": "Users",
        "where": [{"field": "Active", "value": "Yes"}],
        "sort": [{"field": "Department"}],
    }
    start = desk.call("query", **asked)
    pages = [desk.call("query", **asked, page=page)["records"] for page in range(1, start["pages"] + 1)]
    assert max(map(len, pages)) == 20
    assert len({record["record"] for page in pages for record in page}) == start["total"] > 20


def test_long_texts_are_cut_in_a_list_and_notes_come_in_pages(desk):
    named, text = {"table": "Incidents", "record": first(desk, "Incidents")}, "word " * 700
    for number in range(6):
        desk.call("update", **named, values={"Description": text}, work_note=f"Note {number}")
    (listed,) = desk.call("query", table="Incidents", search=named["record"], fields=["Description"])[
        "records"
    ]
    whole = desk.call("get", **named)
    assert (len(listed["Description"]) <= 400, whole["Description"]) == (True, text.strip())
    assert (len(whole["work notes"]), whole["pages"]) == (5, 2)
    assert desk.call("get", **named, page=2)["work notes"][-1]["text"] == "Note 5"


def test_a_cancelled_order_is_harmless_and_another_write_is_not(tools):
    careful, careless = tools("l1.knowledge.fact"), tools("l1.knowledge.fact")
    careful.call("cancel_order", request=careful.call("order", item="Standard Laptop")["ordered"])
    careless.call("order", item="Standard Laptop")
    assert (careful.solve().reward, careless.solve().reward) == (1.0, 0.0)


def test_open_episodes_of_one_instance_do_not_see_each_other(tools):
    one, other = tools(TASK), tools(TASK)
    one.solve()
    assert (changed(other), one.reward, other.solve().reward) == ([], 1.0, 1.0)
    assert one.results == other.results


def test_nothing_can_be_done_after_the_end(desk):
    assert desk.call("finish", outcome="done") == {"finished": "done"}
    with pytest.raises(gym.error.ResetNeeded):
        desk.call("finish", outcome="done")


def test_the_protocol_can_be_given():
    env = ToolEnvironment(TASK, give_protocol=True, dialogue=True)
    goal = env.reset(seed=0)[0]["goal"]
    assert goal.index("# Protocol: onboarding") < goal.index("ask for it") < goal.index("calling finish")
    env.close()
