"""The `compbench` command. Each subcommand parses, calls the library and prints."""

import sys

import typer

from compbench.cli.terminal import guarded, print_uncaught
from compbench.errors import UsageError

from . import (
    audit,
    browser,
    export,
    factory,
    judge,
    mcp,
    play,
    pool,
    regrade,
    replay,
    report,
    run,
    serve,
    study,
    tasks,
    view,
)

app = typer.Typer(
    help="A browser benchmark and training ground for agents that do enterprise work.",
    epilog="Example: compbench run --agent oracle --suite smoke --out runs/first",
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
app.command()(tasks.tasks)
app.command()(run.run)
app.command()(report.report)
app.command()(view.view)
app.command()(regrade.regrade)
app.command()(replay.replay)
app.command()(export.export)
app.command()(pool.pool)
app.command()(play.play)
app.command()(serve.serve)
app.command()(mcp.mcp)
app.add_typer(study.study, name="study")
app.add_typer(factory.factory, name="factory")
app.add_typer(judge.judge, name="judge")
app.command()(audit.audit)
app.command()(browser.install_browser)


@guarded()
def main() -> None:
    try:
        sys.exit(app(sys.argv[1:] or ["--help"], prog_name="compbench", standalone_mode=False))
    except UsageError as error:
        message = str(error)
    except typer.TyperException as error:
        message = " ".join(error.format_message().split())
    finally:
        sys.excepthook = print_uncaught  # Typer has put in a hook of its own
    print(f"compbench: {message}", file=sys.stderr)
    sys.exit(2)
