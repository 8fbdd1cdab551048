"""Follows a page of the docs as a reader would: its commands and programs, in order, in one folder."""

import ast
import os
import re
import shlex
import shutil
import subprocess
import sys
from concurrent.futures import ProcessPoolExecutor
from contextlib import chdir, contextmanager
from dataclasses import dataclass
from importlib.util import find_spec
from multiprocessing import get_context
from pathlib import Path
from tempfile import TemporaryDirectory

import typer

from benchmarks.stock import playwright_browsers
from compbench.cli import application
from compbench.task.registry import frontier, match_tasks
from compbench.task.suites import suite

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]

# All that the tests change is sizes. `run`, and the slow stock BrowserEnv, play one instance of a short task.
SIZES = {"--episodes": "1", "--repeats": "1", "--count": "1", "--workers": "1"}
SHORT_TASK = "l1.dashboard.single-value"
STOCK_TASK = re.compile(r'(?<=task_class\(")[^"]+')

ONLY_PARSED = {
    "it serves until it is stopped": {"play", "serve", "view", "mcp", "study serve", "harbor sidecar"},
    "it needs an outside program": {"--command", "harbor collect"},
    "it needs a model": {"--model", "--requester-model"},
    "it needs an extra": {"--ray", "judge"},
    "it needs a file of the reader's": {"--instances"},
    "it may download": {"install-browser"},
    "it stages 150 instances at the least, and tests/audit runs it": {"audit"},
}
ONLY_COMPILED = {
    "it is part of a package": r"compbench\.authoring",
    "it needs an extra": r"agentlab|inspect_ai|openenv|\btrl\b|\bverl\b|\btorch\b|transformers",
    "it needs a model or a server": r"openai|https?://",
}

# Stand-ins for the run folders that a page reads but does not make, and for the reader's own agent.
SOME_RUN = f"run --agent oracle --split train --episodes 1 --task {SHORT_TASK} --mode tools --out"
MY_AGENTS = "from examples.idle_agent import IdleAgent as Clerk\n"

# Bash expands a page's loops and variables. It has no PATH, so it starts no program.
_SHELL = r"""
say() { local IFS=$'\t'; printf '%s\n' "${BASH_LINENO[1]}$IFS$*" >&3; };
compbench() { say compbench "$@"; }; pip() { say pip "$@"; };
command_not_found_handle() { :; }; kill() { :; }; PATH=/nowhere; exec 3>&1 >/dev/null;
""".replace("\n", " ")  # on one line, so that the page's lines keep their numbers


@dataclass(frozen=True)
class Block:
    page: Path
    line: int
    text: str

    @contextmanager
    def blamed(self):
        try:
            yield
        except Exception as error:
            error.add_note(f"This is from {self.page.relative_to(ROOT)}:{self.line}\n{self.text}")
            raise


def blocks(page, language):
    text = page.read_text("utf-8")
    found = re.finditer(rf"^```{language}\n(.*?)^```", text, re.DOTALL | re.MULTILINE)
    return [Block(page, text.count("\n", 0, each.start(1)) + 1, each[1]) for each in found]


def commands(page):
    """Each call of `compbench` or `pip` in the page's shell blocks, as a block of its own."""
    script = ""
    for block in blocks(page, "sh"):
        script += "\n" * (block.line - 1 - script.count("\n")) + block.text
    with TemporaryDirectory() as folder:
        shell = ["bash", "-c", _SHELL + script]
        done = subprocess.run(shell, cwd=folder, capture_output=True, text=True, input="", timeout=30)
    calls = [line.split("\t") for line in done.stdout.splitlines()]
    written = len(re.findall(r"^ *compbench ", script, re.MULTILINE))
    assert sum(call[1] == "compbench" for call in calls) >= written, f"{page.name}: {done.stderr}"
    return [Block(page, int(line), shlex.join(words)) for line, *words in calls]


def programs(page):
    """A block without imports is a fragment."""
    return [
        block
        for block in blocks(page, "python")
        if re.search("^(import|from) ", block.text, re.MULTILINE)
        and not re.search("|".join(ONLY_COMPILED.values()), block.text)
    ]


def parse(words):
    """The subcommand's name and its options. A wrong name, option or choice raises."""
    command, name, words = typer.main.get_command(application(words[0])), [], list(words)
    while hasattr(command, "commands") and words[0] != "--help":
        name.append(words.pop(0))
        command = command.commands[name[-1]]
    return " ".join(name), {} if "--help" in words else command.make_context(name[-1], words).params


def check(page):
    """Every command parses, and every name that a block imports from compbench is there."""
    for block in commands(page):
        with block.blamed():
            if block.text.startswith("compbench "):
                parse(shlex.split(block.text)[1:])
    for block in blocks(page, "python"):
        with block.blamed():
            for node in ast.walk(ast.parse(block.text)):
                if isinstance(node, ast.ImportFrom) and (node.module or "").startswith("compbench"):
                    source = Path(find_spec(node.module).origin).read_text("utf-8")  # it may need an extra
                    assert [it.name for it in node.names if not re.search(rf"\b{it.name}\b", source)] == []


def shrunk(name, options, words):
    sizes = {flag: size for flag, size in SIZES.items() if options.get(flag[2:]) is not None}
    if "workers" in options:
        sizes["--workers"] = SIZES["--workers"]
    if str(options.get("pack")) == "frontier" and name == "run":
        sizes["--task"] = next(iter(frontier()))
    elif name == "run" and options and not (options["pool"] or options["pack"]):
        sizes |= {"--suite": None, "--seeds": None, "--task": SHORT_TASK}
    kept = [word for before, word in zip(["", *words], words, strict=False) if not {before, word} & {*sizes}]
    return [*kept, *(word for pair in sizes.items() if pair[1] for word in pair)]


class Reader:
    """Runs what pages show. A program or a run that several of them show alike is run once."""

    def __init__(self, compbench):
        self._compbench, self._runs, self._programs = compbench, {}, set()

    def follow(self, page, folder):
        for name in ("benchmarks", "examples"):
            (folder / name).symlink_to(ROOT / name)
        (folder / "my_agents.py").write_text(MY_AGENTS)
        python, unmade = programs(page), set()
        for block in sorted([*commands(page), *python], key=lambda block: block.line):
            with block.blamed(), chdir(folder):
                if block in python:
                    self._execute(block, unmade)
                elif block.text.startswith("compbench "):
                    self._command(shlex.split(block.text)[1:], unmade)
                elif "examples/" in block.text:
                    break  # the rest needs that package, whose own tests install it

    def _command(self, words, unmade):
        """`unmade` has what the commands that were only parsed would have written."""
        name, options = parse(words)
        if not options.get("pack") and not name.startswith("judge"):
            named = [*(options.get("task") or ()), *filter(None, [options.get("id")])]
            assert all(map(match_tasks, named))
            assert not options.get("suite") or suite(options["suite"])
        out, marks = str(options.get("out")), {name, *name.split()[:1], *words}
        if any(marks & each for each in (*ONLY_PARSED.values(), unmade)):
            unmade.add(out)
            return
        self._provide(word for word in words if word != out and not name.startswith("study"))
        words = shrunk(name, options, words)
        if name == "report":  # in this process, which imports pandas and SciPy only once
            assert not application(name)(words, standalone_mode=False)
        elif name in ("run", "factory build") and not {"--pack", "--pool"} & marks:
            self._make(words, out)
        else:
            self._call(words)

    def _provide(self, paths):
        for path in paths:
            if re.fullmatch(r"runs/[\w-]+", path) and not Path(path).exists():
                self._make([*SOME_RUN.split(), path], path)

    def _make(self, words, out):
        key = repr(sorted({**parse(words)[1], "out": None}.items()))
        if key in self._runs and not Path(out).exists():
            shutil.copytree(self._runs[key], out)
        else:
            self._call(words)
            self._runs[key] = Path(out).resolve()

    def _call(self, words):
        done = self._compbench(*words, cwd=Path.cwd())
        assert done.returncode == 0, f"compbench {shlex.join(words)}\n{done.stdout}{done.stderr}"

    def _execute(self, block, unmade):
        if block.text not in self._programs and not any(f'"{path}"' in block.text for path in unmade):
            self._provide(re.findall(r"runs/[\w-]+", block.text))
            with ProcessPoolExecutor(1, get_context("spawn")) as process:
                process.submit(_execute, block).result(timeout=300)
            self._programs.add(block.text)


def _execute(block):
    os.environ["PLAYWRIGHT_BROWSERS_PATH"] = str(playwright_browsers(Path.cwd()))  # for a stock BrowserEnv
    sys.path.insert(0, "")
    assert all(map(match_tasks, STOCK_TASK.findall(block.text)))
    source = "\n" * (block.line - 1) + STOCK_TASK.sub(SHORT_TASK, block.text)
    exec(compile(source, block.page, "exec"), {"__name__": "__main__"})
