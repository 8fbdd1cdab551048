from typer import Typer

harbor = Typer(help="Export episodes as Harbor tasks, and collect a job's results.")
