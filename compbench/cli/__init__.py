"""The `compbench` command. Each subcommand parses, calls the library and prints."""

import sys
import traceback
from importlib import import_module

import typer

from compbench.cli.options.groups import with_groups
from compbench.cli.output import guarded
from compbench.errors import UsageError

# Each is a function, or a group of them, in the module of its name, unless it shares one.
_COMMANDS = """
    tasks run report view regrade replay export pool play serve mcp harbor audit install-browser study factory
    judge
"""
_SHARED = {"play": "view", "rechecking": "regrade replay", "training": "export pool"}
_MODULES = {name: module for module, names in _SHARED.items() for name in names.split()}


def application(asked: str = "") -> typer.Typer:
    """If a command is asked for, its module alone is imported."""
    app = typer.Typer(
        help="A browser benchmark and training ground for agents that do enterprise work.",
        epilog="Example: compbench run --agent oracle --suite smoke --out runs/first",
        callback=lambda: None,  # or a single command would lose its name
        add_completion=False,
        pretty_exceptions_enable=False,
        rich_markup_mode=None,
    )
    for name in [asked] if asked in _COMMANDS.split() else _COMMANDS.split():
        function = name.replace("-", "_")
        command = getattr(import_module(f"{__name__}.{_MODULES.get(name, function)}"), function)
        if isinstance(command, typer.Typer):
            app.add_typer(command, name=name)
        else:
            app.command()(with_groups(command))
    return app


@guarded()
def main() -> None:
    words = sys.argv[1:] or ["--help"]
    try:
        sys.exit(application(words[0])(words, prog_name="compbench", standalone_mode=False))
    except UsageError as error:
        message = str(error)
    except typer.TyperException as error:
        message = " ".join(error.format_message().split())
    finally:
        sys.excepthook = guarded()(traceback.print_exception)  # Typer has put in a hook of its own
    print(f"compbench: {message}", file=sys.stderr)
    sys.exit(2)
