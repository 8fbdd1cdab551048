import os
import pickle
import subprocess
import sys
from pathlib import Path

import pytest
from browsergym.utils.obs import IGNORED_AXTREE_ROLES, flatten_axtree_to_str, flatten_dom_to_str

from benchmarks.stock import playwright_browsers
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
def test_observations_are_those_of_a_stock_environment(path, visit, site, tmp_path):
    visitor = visit(path, "full")
    ours, actions = [visitor.observation], []
    for action in TOURS[path]:
        actions.append(visitor.spell_out(action))
        ours.append(visitor.do(action).observation)

    origin, output = f"http://127.0.0.1:{site.server_port}", tmp_path / "observations"
    subprocess.run(
        [sys.executable, Path(__file__).with_name("stock.py"), origin + path, output, *actions],
        env={**os.environ, "PLAYWRIGHT_BROWSERS_PATH": str(playwright_browsers(tmp_path))},
        check=True,
    )

    for action, mine, stock in zip(["reset", *actions], ours, pickle.loads(output.read_bytes()), strict=True):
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


def test_text_mode_reads_the_same_as_full_mode(visit):
    text, full = visit("/list", "text"), visit("/list", "full")
    for action in TOURS["/list"]:
        assert text.do(action).text == full.do(action).text
    assert "InlineTextBox" not in text.text
