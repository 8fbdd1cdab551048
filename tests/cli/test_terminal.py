"""Nobody's text steers the terminal."""

import os
import pty
from contextlib import suppress
from pathlib import Path

import pytest

from tests import forking

CODES = "\x1b]0;title\x07\x1b[31m\x9b2J"
SPELT = r"\x1b]0;title\x07\x1b[31m\x9b2J"
AGENTS = f"""
class Midway:
    def get_action(self, obs):
        if obs["last_action"]:
            raise ValueError({CODES!r})
        return "describe({{}})", {{}}

class AtOnce:
    def __init__(self):
        raise ValueError({CODES!r})
"""


def on_a_terminal(program, *arguments):
    screen, terminal = pty.openpty()
    environment = os.environ | {"TERM": "xterm", "COLUMNS": "500"}
    process = forking.start(arguments, (terminal, terminal), env=environment, program=program)
    os.close(terminal)
    shown = b""
    with suppress(OSError), os.fdopen(screen, "rb", buffering=0) as output:
        while chunk := output.read(4096):
            shown += chunk
    process.join()
    return shown.decode()


@pytest.mark.parametrize("agent", ["mine:Midway", "mine:AtOnce", "unloadable:Agent"])
def test_an_agents_exception_is_shown_with_its_codes_spelt_out(tmp_path, monkeypatch, agent):
    monkeypatch.chdir(tmp_path)
    Path("mine.py").write_text(AGENTS)
    Path("unloadable.py").write_text(f"raise ValueError({CODES!r})")
    arguments = ("--agent", agent, "--task", "l1.sort.user", "--mode", "tools", "--out", "out")
    shown = on_a_terminal(forking.MAIN, "run", *arguments)
    assert SPELT in shown
    assert "\x1b]0;" not in shown


def test_whatever_a_command_prints_logs_tabulates_or_raises_is_spelt_out():
    program = f"""
import logging
from compbench import cli
from compbench.cli.output import print_table

app = cli.application()
cli.application = lambda _: app

@app.command()
def tell():
    print({CODES!r})
    logging.getLogger().error({CODES!r})
    print_table([{CODES!r}], [[{CODES!r}]])
    raise RuntimeError(eval({repr(CODES)!r}))

cli.main()
"""
    shown = on_a_terminal(program, "tell")
    assert shown.count(SPELT) == 5
    assert "\x1b]0;" not in shown
    assert "\x1b[1m" in shown  # the headings are still bold
