"""Reports and dashboards."""

from starlette.responses import Response

from compbench.app.visit import Visit
from compbench.world.charts import chart
from compbench.world.query import where
from compbench.world.selection import select


def report(visit: Visit, id: int) -> Response:
    row = visit.world.get("report", id)
    return visit.show("charts.html", row["title"], summary="", charts=[chart(visit.world, row)])


def dashboard(visit: Visit, id: int) -> Response:
    row = visit.world.get("dashboard", id)
    charts = [chart(visit.world, it) for it in select(visit.world, where("report", dashboard=row["title"]))]
    return visit.show("charts.html", row["title"], summary=row["summary"], charts=charts)
