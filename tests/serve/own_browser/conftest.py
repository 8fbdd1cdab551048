from contextlib import ExitStack, closing
from importlib.resources import files

import pytest
from playwright.sync_api import expect, sync_playwright

from compbench.env.actions import parse
from compbench.env.browser.install import find_browser
from compbench.runs.folder import RunFolder

expect.set_options(timeout=30_000)
_SOURCES = [
    (files("compbench.env.browser") / "scripts" / f"{it}.js").read_text() for it in ("readiness", "marks")
]
_MARKS = f"(() => {{ const api = (window.bids = {{}}); {''.join(_SOURCES)} }})()"


class Visitor:
    """An agent with a plain Playwright browser, at the first page of its episode."""

    def __init__(self, served, context, **wanted):
        self.served, self.context = served, context
        self.state, self.api = served.start(browser="own", **wanted)
        self.site = "/".join(self.state["application_url"].split("/")[:5])
        self.page = context.new_page()
        self.page.goto(self.state["application_url"])

    def content(self, page=None):
        """Where the page itself is, in any company."""
        page = page or self.page
        return page.frame_locator("iframe") if page.locator("iframe").count() else page

    def repeat(self, actions):
        """Do what was done by bids in compbench's browser."""
        self.context.add_init_script(_MARKS)
        self.page.evaluate(_MARKS)
        for text in actions:
            action = parse(text)
            if "bid" not in action.arguments:
                self.api.post("/action", content=text).raise_for_status()
                continue
            self.page.evaluate("bids.idle(true).then(bids.mark)")
            bid, given, *_ = action.arguments.values()
            target = (self.page if bid.isdigit() else self.content()).locator(f"[bid='{bid}']")
            getattr(target, action.name)(*[given] * (action.name != "click"))

    def end(self):
        self.api.post("/action", content="send_msg_to_user('DONE')")
        return list(self.result.actions[:-1])

    @property
    def folder(self):
        return RunFolder.open(self.served.out)

    @property
    def result(self):
        return list(self.folder.results())[-1]


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=find_browser())


@pytest.fixture
def visit(serve, browser):
    served = serve()
    with ExitStack() as stack:
        yield lambda **wanted: Visitor(served, stack.enter_context(closing(browser.new_context())), **wanted)
