"""The README and the pages of docs/, tried as they are written."""

import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest
import typer

from benchmarks.stock import playwright_browsers
from compbench.cli import application

ROOT = Path(__file__).parents[2]
PAGES = {str(file.relative_to(ROOT)): file for file in [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]}
UNTIL_STOPPED = {"play", "serve", "view"}


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", PAGES[page].read_text("utf-8"), re.DOTALL | re.MULTILINE)


def commands(page):
    """The words after `compbench`, without the shell's variables."""
    script = "".join(blocks(page, "sh")).replace("\\\n", "")
    lines = re.findall(r"^ *compbench (.*?) *&?$", script, re.MULTILINE)
    return [[word for word in shlex.split(line, comments=True) if word[0] != "$"] for line in lines]


def anchors(file):
    headings = re.findall(r"^#+ (.*)", file.read_text("utf-8"), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES)
def test_every_link_leads_somewhere(page):
    text = re.sub(r"```.*?```|`[^`\n]*`", "", PAGES[page].read_text("utf-8"), flags=re.DOTALL)
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", text):
        target = PAGES[page].parent / path if path else PAGES[page]
        assert target.exists()
        assert not anchor or anchor in anchors(target)


@pytest.mark.parametrize("words", [words for page in PAGES for words in commands(page)], ids=" ".join)
def test_every_command_and_option_exists(words):
    command, words = typer.main.get_command(application()), list(words)
    while hasattr(command, "commands"):
        command = command.commands[words.pop(0)]
    options = {name for parameter in command.params for name in parameter.opts}
    assert {word for word in words if word.startswith("--")} <= options


@pytest.mark.parametrize("page", ["README.md", "docs/tools.md"])
def test_the_commands_run(compbench, page, tmp_path):
    (tmp_path / "examples").symlink_to(ROOT / "examples")
    for words in commands(page):
        if words[0] not in UNTIL_STOPPED:
            done = compbench(*words, cwd=tmp_path)
            assert done.returncode == 0, (words, done.stderr)
    assert list(tmp_path.glob("runs/*/results.jsonl"))


@pytest.mark.parametrize("page", ["README.md", "docs/environment.md", "docs/tools.md"])
def test_the_python_runs(page, monkeypatch, tmp_path):
    monkeypatch.setenv("PLAYWRIGHT_BROWSERS_PATH", str(playwright_browsers(tmp_path)))  # for stock BrowserEnv
    (program,) = blocks(page, "python")
    done = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, timeout=300)
    assert done.returncode == 0, done.stderr
