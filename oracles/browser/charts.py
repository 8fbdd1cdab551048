"""Reading a chart's marks from their accessible names."""

import re
from decimal import Decimal

from compbench.oracles.browser.driver import Driver
from compbench.oracles.browser.navigation import open_record
from compbench.world.charts import Mark

_MARK = re.compile(r"^(.+?)(?: / (.+))?: (\d+) \(([\d.]+)%\)$", re.MULTILINE)


def read_chart(driver: Driver, title: str, dashboard: str | None) -> list[Mark]:
    open_record(driver, "dashboard" if dashboard else "report", dashboard or title)
    chart = driver.main.one("region", title)
    names = "\n".join(node.name for node in chart.all("image"))
    driver.read(chart, f'"{title}" shows {"; ".join(mark[0] for mark in _MARK.finditer(names))}.')
    return [
        Mark(label, series, int(count), Decimal(percent))
        for label, series, count, percent in _MARK.findall(names)
    ]
