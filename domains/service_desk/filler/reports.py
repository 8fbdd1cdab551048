"""Dashboards and reports."""

from collections.abc import Iterator
from datetime import date

from compbench.authoring import TODAY, Company, Condition, Dice, Draft, Op, where
from compbench.domains.office.filler.draws import HISTORY, days
from compbench.domains.office.filler.staff import Staff

from .wording import words

_MONTHS_ON_A_LINE = 9


def dashboards(dice: Dice, staff: Staff) -> list[Draft]:
    return [
        {"title": title, "summary": entry["summary"], "owner": dice.choice(staff.agents), "created": HISTORY}
        for title, entry in words("dashboards").items()
    ]


def reports(dice: Dice, company: Company, staff: Staff, dashboards: list[Draft]) -> list[Draft]:
    drafts = [report for dashboard in dashboards for report in _reports_for(dice, company, dashboard)]
    drafts += [_workload(group) for group in staff.groups]
    dice.shuffle(drafts)
    return [draft | {"created": day} for draft, day in zip(drafts, days(dice, len(drafts)), strict=True)]


def _reports_for(dice: Dice, company: Company, dashboard: Draft) -> Iterator[Draft]:
    """Three or four of a dashboard's charts go on it, and the others stand alone."""
    charts = [it for it in words("dashboards")[dashboard["title"]]["charts"] if _drawable(company, it)]
    dice.shuffle(charts)
    places = dice.randint(3, 4)
    for place, chart in enumerate(charts):
        kinds = ("Bar", "Column") if "series" in chart else ("Bar", "Column", "Pie", "Pie")
        monthly = [Condition(chart["by"], Op.AT_LEAST, str(_first_month()))] if chart.get("monthly") else []
        yield {
            "title": chart["title"],
            "type": "Line" if monthly else dice.choice(kinds),
            "table": chart["table"],
            "group_by": chart["by"],
            "series_by": chart.get("series"),
            "filter": str(where(chart["table"], *monthly, **chart.get("where", {}))) or None,
            "dashboard": dashboard if place < places else None,
            "owner": dashboard["owner"],
        }


def _drawable(company: Company, chart: Draft) -> bool:
    used = (chart["by"], chart.get("series"), *chart.get("where", ()))
    return all(name in company.tables[chart["table"]].fields for name in used if name)


def _first_month() -> date:
    year, month = divmod(12 * TODAY.year + TODAY.month - _MONTHS_ON_A_LINE, 12)
    return date(year, month + 1, 1)


def _workload(group: Draft) -> Draft:
    return {
        "title": f"Open problems by agent: {group['name']}",
        "type": "Bar",
        "table": "problem",
        "group_by": "assigned_to",
        "filter": str(where("problem", group=group["name"], state="Open")),
        "owner": group["manager"],
    }
