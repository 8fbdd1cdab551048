import pytest
from browsergym.core.task import OpenEndedTask
from browsergym.utils.obs import IGNORED_AXTREE_ROLES, flatten_axtree_to_str, flatten_dom_to_str

from compbench.env.actions import ACTION_SET
from compbench.env.browser import ORIGIN

TAB_KEYS = {"open_pages_urls", "open_pages_titles", "active_page_index", "url"}
TOURS = {
    "/list": [
        "click({Group 1})",
        "click({Row 3})",
        "fill({Caller}, 'Ada', True)",
        "press({Name}, 'Shift+KeyB')",
        "select_option({State}, 'Closed')",
        "click({Urgent})",
        "click({Widgets})",
        "click({Clone})",
        "click({Open dialog})",
        "click({Dismiss})",
        "scroll(0, 150)",
    ],
    "/framed": ["fill({Notes}, 'Two\\nlines')", "click({Records})", "new_tab()"],
}


def readable(observation, origin):
    tree = flatten_axtree_to_str(
        observation["axtree_object"], ignored_roles=[*IGNORED_AXTREE_ROLES, "InlineTextBox"]
    )
    return {
        "tree": tree.replace(origin, "").splitlines(),
        "dom": flatten_dom_to_str(observation["dom_object"]).splitlines(),
        "properties": observation["extra_element_properties"],
        "focus": observation["focused_element_bid"],
        "urls": [url.replace(origin, "") for url in observation["open_pages_urls"]],
        "titles": observation["open_pages_titles"],
        "active": observation["active_page_index"].tolist(),
        "screenshot": (observation["screenshot"].shape, observation["screenshot"].dtype),
    }


@pytest.mark.parametrize("path", TOURS)
def test_text_mode_full_mode_and_a_stock_environment_see_the_same(path, visit, site, in_stock):
    visitor = visit(path, "full")
    ours, actions, reader = [visitor.observation], [], visit(path, "text")
    for action in TOURS[path]:
        actions.append(visitor.spell_out(action))
        ours.append(visitor.do(action).observation)
        assert reader.do(action).text == visitor.text
        assert "InlineTextBox" not in reader.text

    def replay(env):
        observations = [env.reset()[0]]
        for action in actions:
            # Stock has no other way to wait for a scroll or a framed page.
            env.pre_observation_delay = 0.4 if path == "/framed" or action.startswith("scroll") else 0
            observations.append(env.step(action)[0])
        return observations

    origin = f"http://127.0.0.1:{site.server_port}"
    settings = {"patient": True, "slow_mo": 0, "action_mapping": ACTION_SET.to_python_code}
    theirs = in_stock(replay, OpenEndedTask, {"start_url": origin + path}, **settings)
    for action, mine, stock in zip(["reset", *actions], ours, theirs, strict=True):
        expected = readable(stock, origin)
        for part, found in readable(mine, ORIGIN).items():
            assert found == expected[part], f"{part} after {action}"


def test_each_mode_returns_only_its_keys(open_window):
    window = open_window("/list")
    text = {"axtree_object", "focused_element_bid"}
    assert set(window.observe("text")) == TAB_KEYS | text
    assert set(window.observe("screenshot")) == TAB_KEYS | {"screenshot"}
    assert set(window.observe("full")) == TAB_KEYS | text | {
        "screenshot",
        "dom_object",
        "extra_element_properties",
    }
