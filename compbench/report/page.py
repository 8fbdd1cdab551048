"""A report as one HTML file that needs no other."""

from importlib.resources import files

from jinja2 import Environment, StrictUndefined

from compbench.report.format import Report
from compbench.report.plots import plots
from compbench.report.tables import sections


def html(report: Report) -> str:
    source, style = ((files(__package__) / name).read_text("utf-8") for name in ("page.html", "page.css"))
    jinja = Environment(autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True)
    return jinja.from_string(source).render(
        report=report, sections=sections(report), plots=plots(report), style=style
    )
