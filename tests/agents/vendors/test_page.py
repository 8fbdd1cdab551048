"""Reading a page and filling a form through Anthropic's browser toolset."""

import re

import pytest

from compbench.agents.vendors.page import Page
from compbench.env.actions import ActionError
from tests.agents.vendors.replays import browser, ref

TASK, FORM = "l3.onboard.standard", "/incident/new"


@pytest.fixture
def page_at(play):
    episode = play(TASK, observe="full")
    return lambda path: Page(episode.step(f"goto({path!r})"))


def bid_of(page, query):
    return re.search(r"\[ref_(\w+)\]", page.find(query))[1]


def test_a_page_is_read_as_far_as_it_is_in_view_unless_more_is_asked_for(page_at):
    page = page_at("/incident")
    seen, whole = page.read(None, None, None), page.read("all", None, None)
    rows = re.findall(r'link "(INC\d+)" \[ref_\w+\]', whole)
    assert (rows[0] in seen, rows[-1] in seen) == (True, False)
    assert seen.endswith('more are out of view. The filter "all" shows them.)')
    assert {line.split()[0] for line in page.read("interactive", None, None).splitlines()[:-1]} <= {
        *("link", "button", "searchbox", "checkbox", "combobox", "option", "textbox")
    }
    last = bid_of(page, f"the link {rows[-1]}")
    assert page.read(None, f"ref_{last}", None).startswith(f'link "{rows[-1]}" [ref_{last}]')
    assert max(len(line) - len(line.lstrip()) for line in page.read(None, None, 1).splitlines()) == 1
    assert [line.count(" | ") > 5 for line in page.text().splitlines() if "INC" in line] == [True] * len(rows)
    assert "Filter menu" not in page.text()
    assert page.find("zebra").startswith("No element")
    with pytest.raises(ActionError, match="There is no element ref_z9"):
        page.read(None, "ref_z9", None)


def test_the_text_of_a_page_names_a_field_that_cannot_be_edited(play):
    episode = play("l4.payables.4", observe="full")
    bid = re.search(r'link "AP\d+" \[ref_(\w+)', Page(episode.observations[0]).read("all", None, None))[1]
    assert re.search(r"\nNumber: AP\d+\nSupplier:\n\w", Page(episode.step(f"click('{bid}')")).text())


def test_form_input_sets_each_kind_of_field_and_errors_are_in_the_toolsets_words(page_at, plays):
    page = page_at(FORM)
    names = ("Short description textbox", "Major incident checkbox", "Category combobox", "Hardware option")
    box, tick, choice, option = (bid_of(page, name) for name in names)
    values = [(box, 1250.5), (tick, True), (tick, True), (choice, "Email")]
    filling = [browser("form_input", target=ref(bid), value=value) for bid, value in values]
    script = [[browser("navigate", url=FORM), *filling, browser("get_page_text")]]
    script += [
        [browser("left_click", target=ref(option))],
        [browser("form_input", target=ref(tick), value="on")],
    ]
    trace, server = plays("anthropic-browser", [*script, ["DONE"]], task=TASK)
    taken = [f"fill('{box}', '1250.5')", f"click('{tick}')", f"select_option('{choice}', 'Email')"]
    assert list(trace.result.actions[1:4]) == taken
    assert {"Short description: 1250.5", "Major incident: Yes", "Category: Email"} <= {
        *server.told(1).split("\n")
    }
    assert server.told(2) == f"The <option> ref_{option} is not visible. Use form_input on its <select>."
    assert server.told(3).startswith("A checkbox takes true or false")
