"""Reading a chart's marks from their accessible names."""

import re
from decimal import Decimal

from compbench.world.charts import Mark

from .clerk import Clerk
from .navigation import open_record

_MARK = re.compile(r"^(.+?)(?: / (.+))?: (\d+) \(([\d.]+)%\)$", re.MULTILINE)


def read_chart(clerk: Clerk, title: str, dashboard: str | None) -> list[Mark]:
    open_record(clerk, "dashboard" if dashboard else "report", dashboard or title)
    names = "\n".join(node.name for node in clerk.main.one("region", title).all("image"))
    return [
        Mark(label, series, int(count), Decimal(percent))
        for label, series, count, percent in _MARK.findall(names)
    ]
