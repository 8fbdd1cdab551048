import os
import signal
import socket
import sys
from pathlib import Path

import httpx
import psutil
import pytest

from compbench.cli import main
from tests.serve.command import started


@pytest.mark.parametrize("chosen", ["", "my-own-token"])
def test_it_serves_on_loopback_until_ctrl_c_and_leaves_no_browser(chosen, tmp_path):
    with started("serve", "--port", 0, cwd=tmp_path, COMPBENCH_TOKEN=chosen) as (server, out, err):
        url, application, printed, folder = (out.readline().split()[-1] for _ in range(4))
        assert {each.rpartition(":")[0] for each in (url, application)} == {"http://127.0.0.1"}
        assert printed != chosen
        wanted = {"task": "l1.knowledge.fact", "seed": 0, "observe": "text"}
        created = httpx.post(
            f"{url}/episodes",
            json=wanted | {"browser": "own" if chosen else "server"},
            headers={"Authorization": f"Bearer {chosen or printed}"},
            trust_env=False,
            timeout=60,
        ).raise_for_status()
        browser = psutil.Process(server.pid).children(recursive=True)
        os.kill(server.pid, signal.SIGTERM if chosen else signal.SIGINT)
        server.join(30)
        cut_short = f"{created.json()['id']}  l1.knowledge.fact seed 0: error, no score\n"
        assert server.exitcode == 0
        assert err.read() == cut_short
        assert "0.0% to 100.0%" in out.read()
    assert list((tmp_path / "runs").iterdir()) == [Path(folder)]
    assert bool(browser) != bool(chosen)
    _, left = psutil.wait_procs(browser, timeout=20)
    assert [process for process in left if process.status() != psutil.STATUS_ZOMBIE] == []


@pytest.mark.parametrize(
    ("arguments", "token", "said"),
    [
        ("--port {taken}", "", "already in use"),
        ("--port {taken} --app-port {taken}", "", "must differ"),
        ("--port {taken} --host=", "", "--host"),
        ("--port {taken}", "two words", "COMPBENCH_TOKEN"),
        ("--port {taken} --mode tools", "", "selector"),
        ("--port {taken} --repeats 2", "", "--suite"),
        ("--port {taken} --suite smoke --mode tools --browser own", "", "has no pages"),
        ("--port {taken} --name people", "", "own players"),
        ("--port {taken} --out /", "", "holds no run"),
    ],
)
def test_a_wrong_call_gets_one_line(monkeypatch, capsys, tmp_path, arguments, token, said):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("COMPBENCH_TOKEN", token)
    with socket.create_server(("127.0.0.1", 0)) as taken:
        arguments = arguments.format(taken=taken.getsockname()[1]).split()
        monkeypatch.setattr(sys, "argv", ["compbench", "serve", *arguments])
        with pytest.raises(SystemExit, match="2"):
            main()
    (line,) = capsys.readouterr().err.splitlines()
    assert said in line
    assert list(tmp_path.glob("runs/*")) == []
