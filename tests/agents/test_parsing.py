import pytest

from compbench.agents.parsing import read_move
from compbench.agents.prompt import completion
from compbench.env.tools.calls import parse, spell_call
from compbench.task.move import Move
from compbench.world.domains import DEFAULT_DOMAINS

CLICK = "<action>click('4')</action>"


@pytest.mark.parametrize(
    ("reply", "move"),
    [
        (f"<think>So.</think><notes>CC-1</notes>{CLICK}", Move("click('4')", "So.", "CC-1")),
        (
            f"<think>So. <notes>CC-1</notes></think>{CLICK}",
            Move("click('4')", "So. <notes>CC-1</notes>", "CC-1"),
        ),
        (f"{CLICK}<think>So.</think><notes>CC-1</notes>", Move("click('4')", "So.", "CC-1")),
        ("Not <action>a()</action></think> <action> b() </action>", Move("b()", "Not <action>a()</action>")),
        ("I will click.\n<action>```python\nclick('4')\n```</action>", Move("click('4')", "I will click.")),
        ("`click('4')`", Move("click('4')")),
        ("<action>a()</action><action>b()</action>", Move("a()\nb()")),
        ("<action>Save</action>", Move("Save")),
        ("I am not sure.", Move("I am not sure.")),
    ],
)
def test_a_reply_is_read(reply, move):
    assert read_move(reply) == move


@pytest.mark.parametrize(
    "reply",
    [
        f"I'll use the <action> tag.\n{CLICK}",
        f"It goes between <action> and </action>, as in <action>...</action>: {CLICK}",
        f"No <notes> this time. {CLICK}<notes>None.</notes>",
        f"I will answer {CLICK}.\n{CLICK}",
        f"{CLICK}\n<think>Or <action>click('5')</action>.</think>",
        f"{CLICK}\n<think>Or <action>click('5')</action>",
        f"The format is <action>name(args)</action>.\n{CLICK}",
        f"<thinking>Or <action>click('5')</action></thinking>{CLICK}",
        f"<think>A.</think>{CLICK}<think>B.</think>",
        f"<think>Between <think> and </think>, <action>click('5')</action> is a thought.</think>{CLICK}",
        f"<think>I forget to close this. {CLICK}",
        "click('4')<think>So.</think>",
        "<action>```python \nclick('4')\n``` </action>",
        "<action>\r\n```python\r\nclick('4')\r\n```\r\n</action>",
        "<action>```click('4')```</action>",
        f"```xml\n{CLICK}\n```",
        "I will click.\n``` python\nclick('4')\n```",
    ],
)
def test_a_sound_action_is_found_whatever_surrounds_it(reply):
    assert read_move(reply).action == "click('4')"


@pytest.mark.parametrize(
    ("reply", "action"),
    [
        (f"{CLICK} And then I", "click('4')"),
        (f"<think>Perhaps {CLICK}, or", ""),
        ("<action>click('4')", ""),
        ("click('4')", ""),
    ],
)
def test_of_a_reply_that_was_cut_off_only_a_whole_action_stands(reply, action):
    assert read_move(reply, whole=False).action == action


@pytest.mark.parametrize("text", ["a", "<action>", "</action>", "</think>", "<notes>b</notes>", "it's ```"])
def test_a_completion_is_read_as_the_move_that_it_was_made_from(text):
    move = Move(f"fill('4', {text!r})", "Because.", "The code is a.")
    assert read_move(completion(move)) == move


WHERE = [{"field": "Name", "value": "[1]"}]


@pytest.mark.parametrize(
    ("tool", "sent", "meant"),
    [
        ("describe", "null", {}),
        ("describe", '"{\\"table\\": \\"Users\\"}"', {"table": "Users"}),
        ("query", {"table": "T", "fields": '["Name"]', "sort": "null"}, {"table": "T", "fields": ["Name"]}),
        (
            "query",
            {"table": "T", "where": '[{"field": "Name", "value": "[1]"}]'},
            {"table": "T", "where": WHERE},
        ),
        (
            "query",
            {"table": "T", "any_of": [['{"field": "Name", "operator": null, "value": "[1]"}']]},
            {"table": "T", "any_of": [WHERE]},
        ),
        (
            "create",
            {"table": "T", "values": '{"Name": "{}", "Manager": null}'},
            {"table": "T", "values": {"Name": "{}", "Manager": ""}},
        ),
        ("message_requester", {"text": "null"}, {"text": "null"}),
    ],
)
def test_a_list_or_an_object_may_come_as_json_text_and_text_stays_text(tool, sent, meant):
    assert parse(spell_call(tool, sent), DEFAULT_DOMAINS).model_dump(exclude_unset=True) == meant
