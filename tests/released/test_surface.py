"""What programs may rely on, a line for each promise. `python tests/released/test_surface.py` prints it."""

import ast
import inspect
import re
from dataclasses import is_dataclass
from pathlib import Path
from typing import get_args, get_type_hints

import typer

import compbench
from compbench import authoring
from compbench.cli import application
from compbench.env.environment import Environment
from compbench.env.modes import make
from compbench.env.tools.calls import declarations
from compbench.grading.verdict import Grading, Verdict
from compbench.report.format import Figure
from compbench.runs.format import Manifest, Result, Settings, Step
from compbench.serve import api
from compbench.serve.openenv import Reset
from compbench.serve.schemas import NewEpisode, State, View
from compbench.task.suites import SUITES
from compbench.world.domains import DEFAULT_DOMAINS

PROMISED = Path(__file__).with_name("surface.txt")
HANDED_TO_AUTHORS = (authoring.Ledger, authoring.Record, authoring.Scene)
PRIVATE = {"Protocol.settled", "Protocol.cited", "Query.column_search", "Query.search"}
VALUES = {
    "run folder: result.status": Result.model_fields["status"].annotation,
    "run folder: result.ending": Result.model_fields["ending"].annotation,
    "serve: state.status": State.model_fields["status"].annotation,
    "serve: reset.reward": Reset.model_fields["reward"].annotation,
    "report: figure.measure": Figure.model_fields["measure"].annotation,
    "report: figure.by": Figure.model_fields["by"].annotation,
}


def is_documented(name, page):
    return re.search(rf"[`.]{name}\b", (Path(__file__).parents[2] / "docs" / page).read_text("utf-8"))


def choices(hint):
    return (
        [hint] if isinstance(hint, str) else [choice for part in get_args(hint) for choice in choices(part)]
    )


def commands(command, name):
    yield name
    for parameter in command.params:
        spelt = [f"{name} {it}" for it in parameter.opts + parameter.secondary_opts]
        yield from (f"{it}, required" if parameter.required else it for it in spelt)
        yield from (f"{spelt[0]} {it}" for it in choices(get_type_hints(command.callback)[parameter.name]))
    for word, inner in getattr(command, "commands", {}).items():
        yield from commands(inner, f"{name} {word}")


def names(thing, name):
    yield name
    if inspect.isfunction(thing) or (is_dataclass(thing) and thing not in HANDED_TO_AUTHORS):
        for at, it in enumerate(inspect.signature(thing).parameters.values()):
            place = "keyword" if it.kind is it.KEYWORD_ONLY else f"argument {at}"
            if f"{thing.__name__}.{it.name}" not in PRIVATE:
                yield f"{name}: {place} {it.name}{', required' * (it.default is it.empty)}"
    if inspect.isclass(thing):
        for word, member in vars(thing).items():
            if not word.startswith("_") and is_documented(word, "writing-tasks.md"):
                yield from names(member, f"{name}.{word}")


def names_in_source(module):
    """For the modules that need an extra."""
    tree = ast.parse((Path(compbench.__file__).parent / f"{module.replace('.', '/')}.py").read_text())
    (public,) = (ast.literal_eval(it.value) for it in tree.body if ast.unparse(it).startswith("__all__"))
    for node in tree.body:
        if getattr(node, "name", None) in public:
            yield (name := f"compbench.{module}.{node.name}")
            if isinstance(node, ast.FunctionDef):
                yield from (f"{name}: argument {at} {it.arg}" for at, it in enumerate(node.args.args))
                yield from (f"{name}: keyword {it.arg}" for it in node.args.kwonlyargs)


def surface():
    yield from commands(typer.main.get_command(application()), "compbench")
    for module in (compbench, authoring):
        for name in module.__all__:
            yield from names(getattr(module, name), f"{module.__name__}.{name}")
    for name in {**inspect.signature(make).parameters, **inspect.signature(Environment).parameters}:
        if is_documented(name, "environment.md"):
            yield f"gym.make: {name}"
    for module in ("agentlab", "train.trl", "train.verl"):
        yield from names_in_source(module)
    for router in (api._operator_routes(None, "", 0), api._agent_routes(None)):
        yield from (f"serve {' '.join(getattr(it, 'methods', ['WS']))} {it.path}" for it in router.routes)
    for tool in (declared["function"] for declared in declarations(DEFAULT_DOMAINS)):
        yield f"tool {tool['name']}"
        yield from (f"tool {tool['name']}: {name}" for name in tool["parameters"]["properties"])
    for model in (Manifest, Settings, Result, Step, Grading, Verdict):
        yield from (f"run folder: {model.__name__.lower()}.{name}" for name in model.model_fields)
    for model in (NewEpisode, State, View, Reset):
        yield from (f"serve: {model.__name__.lower()}.{name}" for name in model.model_fields)
    for where, hint in VALUES.items():
        yield from (f"{where} {value}" for value in choices(hint))
    yield from (f"report: figure.{name}" for name in Figure.model_fields)
    yield from (f"suite {name}" for name in SUITES)


def test_no_promise_is_taken_back():
    assert set(PROMISED.read_text().splitlines()) - set(surface()) == set()


def test_nothing_becomes_public_unless_it_is_promised():
    assert set(surface()) - set(PROMISED.read_text().splitlines()) == set()


if __name__ == "__main__":
    print(*surface(), sep="\n")
