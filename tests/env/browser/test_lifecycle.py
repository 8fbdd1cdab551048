import asyncio
import multiprocessing
import socket
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from itertools import chain, repeat
from types import SimpleNamespace

import psutil
import pytest

from compbench.env.actions import parse
from compbench.env.browser import BrowserError
from compbench.env.browser.window import Window


def browser_processes(port, parent=None):
    """The shell that launched the browser for a port, and everything under it."""
    for child in psutil.Process(parent).children():
        with suppress(psutil.NoSuchProcess):
            if f"127.0.0.1:{port}," in " ".join(child.cmdline()):
                return [child, *child.children(recursive=True)]
    return []


def kill_browser(port):
    for process in browser_processes(port):
        with suppress(psutil.NoSuchProcess):  # a child may have ended with its parent
            process.kill()


def restart_browser(site, visit):
    """So that it has the environment as it is."""
    kill_browser(site.server_port)
    with suppress(BrowserError):
        visit("/echo")


def test_nothing_passes_from_one_window_to_the_next(visit):
    untouched = visit("/echo")
    first = visit("/widgets", cookies={"episode": "one"})
    first.do("click({Store})", "fill({Title}, 'secret')", "press({Title}, 'ControlOrMeta+a')")
    first.do("keyboard_press('ControlOrMeta+c')", "goto('/echo')")
    assert "Stored: kept kept, readable cookie: [left=behind]" in first.text
    assert "episode=one" in first.text
    first.do("new_tab()", "keyboard_down('Shift')", "mouse_down(5, 5)").window.close()

    second = visit("/echo").do("go_back()", "keyboard_press('ControlOrMeta+v')")
    assert second.text == untouched.text
    assert "Stored: undefined undefined, readable cookie: []" in second.text
    assert len(second.observation["open_pages_urls"]) == 1
    assert second.do("keyboard_press('KeyA')").value("Search") == "a"


def test_the_machine_does_not_show_through(site, visit, monkeypatch):
    monkeypatch.setenv("TZ", "Asia/Tokyo")
    monkeypatch.setenv("LC_ALL", "de_DE.UTF-8")
    restart_browser(site, visit)
    page = visit("/echo", "full", viewport=(900, 500))
    assert "en-US UTC 1,234.5 900x500" in page.text
    assert page.observation["screenshot"].shape == (500, 900, 3)


@pytest.mark.parametrize("variable", ["http_proxy", "HTTP_PROXY", "all_proxy"])
def test_the_machine_s_proxy_is_not_used(site, visit, monkeypatch, variable):
    # The site would answer as a proxy too, and be asked for a whole address.
    monkeypatch.setenv(variable, f"http://127.0.0.1:{site.server_port}")
    restart_browser(site, visit)
    assert "by: direct" in visit("/echo?by=direct").text
    assert site.requests[-1] == "/echo?by=direct"


def test_a_closed_window_stays_closed(open_window):
    window = open_window("/echo")
    window.close()
    window.close()
    with pytest.raises(BrowserError, match="closed"):
        window.observe("text")


def test_a_killed_browser_is_reported_and_replaced(site, open_window):
    window = open_window("/echo")
    kill_browser(site.server_port)
    with pytest.raises(BrowserError):
        window.observe("text")
    assert open_window("/echo").observe("text")["open_pages_titles"] == ("Echo",)


def test_a_crashed_page_is_reported(site, open_window):
    window = open_window("/echo")
    for process in browser_processes(site.server_port):
        with suppress(psutil.NoSuchProcess):
            if "--type=renderer" in " ".join(process.cmdline()):
                process.kill()
    with pytest.raises(BrowserError, match="crashed"):
        window.act(parse("noop(0)"))
    assert open_window("/echo").observe("text")["open_pages_titles"] == ("Echo",)


def test_a_missed_deadline_ends_one_window_and_spares_the_others(visit, monkeypatch):
    bystander, stuck = visit("/echo"), visit("/widgets", deadline=10)
    # Once the action's clock has started, it skips most of the wait.
    skips = chain([0], repeat(9.5))
    clock = SimpleNamespace(monotonic=lambda: time.monotonic() + next(skips))
    monkeypatch.setattr("compbench.env.browser.protocol.time", clock)
    with pytest.raises(BrowserError, match="deadline of 10 s"):
        stuck.window.act(parse(stuck.spell_out("click({Stay busy})")))
    assert "Row 19" in bystander.do("goto('/list')").text
    assert "Row 19" in visit("/list").text


def test_an_application_that_does_not_answer_is_reported():
    with socket.socket() as silent:
        silent.bind(("127.0.0.1", 0))
        with pytest.raises(BrowserError, match="did not serve /home"):
            Window(silent.getsockname()[1], "/home", cookies={})


def test_a_browser_that_does_not_start_says_why(tmp_path, monkeypatch):
    broken = tmp_path / "chrome"
    broken.write_text("#!/bin/sh\necho 'libnss3.so: cannot open' >&2\n")
    broken.chmod(0o755)
    monkeypatch.setenv("COMPBENCH_BROWSER", str(broken))
    with pytest.raises(BrowserError, match=r"did not start: libnss3\.so: cannot open$"):
        Window(0, "/", cookies={})


def test_windows_work_in_several_threads_at_once(visit):
    def episode(name):
        return visit("/form", cookies={"episode": name}).do(f"fill({{Name}}, '{name}')", "click({Save})").text

    with ThreadPoolExecutor(4) as pool:
        for name, text in zip("abcd", pool.map(episode, "abcd"), strict=True):
            assert f"'name: {name}'" in text
            assert f"'Cookie: episode={name}'" in text


def test_a_window_works_inside_an_event_loop(visit):
    async def episode():
        return visit("/echo").do("keyboard_type('hi')").value("Search")

    assert asyncio.run(episode()) == "hi"


@pytest.mark.filterwarnings("ignore:.*use of fork:DeprecationWarning")
def test_a_forked_child_has_a_browser_of_its_own(site, visit):
    parent = visit("/echo")

    def episode():
        parent.window.close()
        assert "Row 19" in visit("/list").text
        assert browser_processes(site.server_port)

    child = multiprocessing.get_context("fork").Process(target=episode)
    child.start()
    child.join()
    assert child.exitcode == 0
    assert parent.do("keyboard_type('hi')").value("Search") == "hi"


def test_the_browser_goes_when_its_process_is_killed(site):
    program = (
        "from compbench.env.browser.window import Window;"
        f"Window({site.server_port}, '/echo', cookies={{}}); print(flush=True); input()"
    )
    with subprocess.Popen(
        [sys.executable, "-c", program], stdin=subprocess.PIPE, stdout=subprocess.PIPE
    ) as owner:
        owner.stdout.readline()
        processes = browser_processes(site.server_port, owner.pid)
        owner.kill()
    assert len(processes) > 2
    _, left = psutil.wait_procs(processes, timeout=5)
    assert [process for process in left if process.status() != psutil.STATUS_ZOMBIE] == []
