"""A stock BrowserEnv on compbench's browser."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest
from browsergym.core.env import BrowserEnv
from playwright.sync_api import sync_playwright

from benchmarks.stock import playwright_browsers
from compbench.env.episode import Chat
from compbench.env.stock_browsergym import settle


class Patient(BrowserEnv):
    def _wait_dom_loaded(self):  # in place of a delay, which a busy machine could outlast
        settle(self.page.main_frame)


class WindowlessChat(Chat):
    def __init__(self, **window):
        self.messages = []

    def close(self):
        pass


@pytest.fixture(scope="module")
def playwright_thread(tmp_path_factory):
    """Sync Playwright breaks a later `asyncio.run` on its thread, so it gets a thread of its own."""
    browsers = playwright_browsers(tmp_path_factory.mktemp("playwright"))
    with ThreadPoolExecutor(1) as thread, pytest.MonkeyPatch.context() as patch:
        with pytest.MonkeyPatch.context() as starting:
            starting.setenv("PLAYWRIGHT_BROWSERS_PATH", str(browsers))
            playwright = thread.submit(lambda: sync_playwright().start()).result()
        patch.setattr("browsergym.core._PLAYWRIGHT", playwright)
        yield thread
        thread.submit(playwright.stop).result()


@pytest.fixture
def in_stock(playwright_thread, monkeypatch):
    """Calls `use` with a stock environment. Its chat window is a second browser, which few tests need."""

    def run(use, *task, patient=False, chat_window=False, **arguments):
        if not chat_window:
            monkeypatch.setattr("browsergym.core.env.Chat", WindowlessChat)

        def work():
            with closing(
                (Patient if patient else BrowserEnv)(*task, pre_observation_delay=0, **arguments)
            ) as env:
                return use(env)

        return playwright_thread.submit(work).result()

    return run
