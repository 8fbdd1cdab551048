"""Finding out, at a desk, who is away and who stands in for them."""

from datetime import date

from compbench.authoring import TODAY, Record, ShiftDesk, as_day


def is_away(desk: ShiftDesk, person: str) -> bool:
    return any(_covers(it, TODAY) for it in desk.related(Record("user", person), "absence", "starts", "ends"))


def deputy_of(desk: ShiftDesk, person: str, on: date = TODAY) -> str:
    """Who stood in for them on that day, if anyone did."""
    delegations = desk.related(Record("user", person), "delegation", "deputy", "starts", "ends")
    return next((it["deputy"] for it in delegations if _covers(it, on)), "")


def _covers(period: Record, day: date) -> bool:
    return as_day(period["starts"]) <= day <= as_day(period["ends"])
