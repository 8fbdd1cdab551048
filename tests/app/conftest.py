from contextlib import ExitStack, closing

import pytest
from anyio.from_thread import start_blocking_portal
from playwright.async_api import async_playwright

from benchmarks.stock import playwright_browsers
from compbench.app.gateway import root_of
from compbench.env.episode import ServedEpisode
from compbench.task.registry import get_task

TASK = "l1.knowledge.fact"
LAYOUTS = {"side": "hollinmere", "top": "fennimark", "framed": "brackenholt"}


@pytest.fixture(params=LAYOUTS)
def layout(request):
    """The key of a company with that layout."""
    return LAYOUTS[request.param]


@pytest.fixture
def play_in(play, seed_in):
    return lambda company, **arguments: play(TASK, seed_in(TASK, company), max_steps=200, **arguments)


@pytest.fixture
def serve(seed_in):
    """Serves a company, and gives the session and the URL that its paths follow."""
    with ExitStack() as stack:

        def start(company):
            episode = stack.enter_context(closing(ServedEpisode(get_task(TASK), seed_in(TASK, company))))
            return episode.session, episode.server.url + root_of(episode.key)

        yield start


@pytest.fixture(scope="module")
def browse(tmp_path_factory):
    """Runs a coroutine function on a new page of Playwright's, as someone who brings their own browser."""

    async def run(use):
        async with await browser.new_page() as page:
            return await use(page)

    with start_blocking_portal() as thread, ExitStack() as stack:
        with pytest.MonkeyPatch.context() as patch:
            patch.setenv("PLAYWRIGHT_BROWSERS_PATH", str(playwright_browsers(tmp_path_factory.mktemp("pw"))))
            playwright = stack.enter_context(thread.wrap_async_context_manager(async_playwright()))
        browser = thread.call(playwright.chromium.launch)
        yield lambda use: thread.call(run, use)
