"""Problems, changes and incidents."""

from datetime import date, datetime, time, timedelta

from compbench.authoring import TODAY, Dice, Draft
from compbench.domains.office.filler.draws import age, days, dollars, earlier, existing, later, sometimes
from compbench.domains.office.filler.staff import Staff
from compbench.domains.office.filler.wording import HANDOVER_CODE, VENDOR_CASE, phrase
from compbench.domains.office.tables import CATEGORIES

from ..tables.service import HOLD_REASONS, LEVELS
from .wording import words

_INCIDENTS = 1100
_CHANGES = 350

_ENVIRONMENTS = {"Production": 45, "Staging": 22, "Test": 18, "Development": 15}
_CHANNELS = {"Self-service": 28, "Email": 24, "Phone": 20, "Chat": 17, "Walk-in": 11}
_RESOLUTIONS = {"Fixed": 45, "Workaround": 22, "User guidance": 20, "Not reproducible": 13}


def problems(dice: Dice, staff: Staff) -> list[Draft]:
    """No two have the same statement, so that only planted problems are twins."""
    groups = [group for group in staff.groups for _ in range(dice.randint(56, 68))]
    dice.shuffle(groups)
    by_summary: dict[str, Draft] = {}
    for group, day in zip(groups, days(dice, len(groups)), strict=True):
        location = dice.choice(staff.locations)
        while (subject := _subject(dice, "problems", group["category"], location))["summary"] in by_summary:
            location = dice.choice(staff.locations)
        by_summary[subject["summary"]] = subject | _problem(dice, staff, group, day)
    return list(by_summary.values())


def _problem(dice: Dice, staff: Staff, group: Draft, day: date) -> Draft:
    text = words("problems")
    state = dice.weighted({"Open": 50, "Fix in progress": 16, "Resolved": 15, "Closed": 19})
    understood = state != "Open" or dice.chance(0.35)
    cause = dice.choice(list(text["findings"]))
    return {
        "state": state,
        "impact": _level(dice),
        "urgency": _level(dice),
        "group": group,
        "assigned_to": sometimes(dice, 0.93 if state == "Open" else 1, staff.member(dice, group)),
        "environment": sometimes(dice, 0.9, dice.weighted(_ENVIRONMENTS)),
        "first_seen": sometimes(dice, 0.85, earlier(dice, day, 1, 45)),
        "description": sometimes(dice, 0.85, phrase(dice, text["descriptions"])),
        "known_error": understood and dice.chance(0.5),
        "cause": cause if understood else None,
        "findings": phrase(dice, text["findings"][cause]) if understood else None,
        "workaround": phrase(dice, text["workarounds"][group["category"]]),
        "vendor_case": sometimes(dice, 0.9 if cause == "Supplier" else 0.15, dice.code(VENDOR_CASE)),
        "due": sometimes(dice, 0.7, later(dice, day, 20, 120)),
        "handover_code": sometimes(dice, 0.2, dice.code(HANDOVER_CODE)),
        "estimated_cost": sometimes(dice, 0.55, dollars(dice, 200, 18_000, 50)),
        "opened_by": dice.choice(staff.agents),
        "created": day,
    }


def changes(dice: Dice, staff: Staff, problems: list[Draft]) -> list[Draft]:
    drafts = [_change(dice, staff, day) for day in days(dice, _CHANGES)]
    for change in drafts:
        change["problem"] = _related(dice, 0.35, problems, change)
    return drafts


def _change(dice: Dice, staff: Staff, day: date) -> Draft:
    text, category = words("changes"), dice.choice(CATEGORIES)
    recent = {"New": 4, "Assess": 3, "Scheduled": 3}
    older = {"New": 7, "Assess": 9, "Scheduled": 14, "Implement": 8, "Closed": 52, "Cancelled": 10}
    state = dice.weighted(recent if age(day) < 30 else older)
    group, risk = staff.group_for(dice, category), dice.weighted({"Low": 42, "Moderate": 35, "High": 23})
    unassessed, reviewed = state in ("New", "Assess"), risk == "High" or dice.chance(0.2)
    return {
        **_subject(dice, "changes", category, dice.choice(staff.locations)),
        **_schedule(dice, state, day),
        "state": state,
        "requested_by": sometimes(dice, 0.92, staff.colleague(dice, day)),
        "type": dice.weighted({"Normal": 48, "Standard": 34, "Emergency": 18}),
        "risk": sometimes(dice, 0.7 if state == "New" else 1, risk),
        "impact": _level(dice),
        "group": group,
        "assigned_to": sometimes(dice, 0.5 if state == "New" else 1, staff.member(dice, group)),
        "environment": sometimes(dice, 0.92, dice.weighted(_ENVIRONMENTS)),
        "estimated_cost": sometimes(dice, 0.7, dollars(dice, 100, 24_000, 50)),
        "justification": sometimes(dice, 0.85, phrase(dice, text["justifications"])),
        "backout_plan": sometimes(dice, 0.8, phrase(dice, text["backout_plans"][category])),
        "outage": dice.chance(0.35),
        "outage_minutes": dice.randrange(5, 61, 5),
        "approver": None if unassessed else group["manager"],
        "board_review": reviewed,
        "review_date": later(dice, TODAY if unassessed else day, 1, 5) if reviewed else None,
        "release": sometimes(dice, 0.55, dice.code("REL-@###")),
        "opened_by": dice.choice(staff.agents),
        "created": day,
    }


def _schedule(dice: Dice, state: str, created: date) -> Draft:
    if state in ("New", "Assess", "Cancelled") and dice.chance(0.5):
        return {}
    if state in ("Closed", "Cancelled"):
        day = later(dice, created, 6, 25)
    else:
        day = earlier(dice, TODAY, 1, 3) if state == "Implement" else later(dice, TODAY, 6, 60)
    start = datetime.combine(day, time(dice.randint(6, 22), dice.choice((0, 30))))
    hours = dice.randint(96, 144) if state == "Implement" else dice.randint(1, 8)
    return {"start": start, "end": start + timedelta(hours=hours)}


def incidents(
    dice: Dice, staff: Staff, problems: list[Draft], changes: list[Draft], hardware: list[Draft]
) -> list[Draft]:
    culprits = [change for change in changes if change["state"] == "Closed"]
    laptops = {it["assigned_to"]["user_id"]: it for it in hardware if it["function"] == "Primary"}
    # Uneven shares, so that each company's charts have their own shape.
    shares = {category: dice.uniform(1, 1.8) for category in CATEGORIES}
    drafts = [_incident(dice, staff, dice.weighted(shares), day) for day in days(dice, _INCIDENTS)]
    for incident in drafts:
        incident["problem"] = _related(dice, 0.25, problems, incident)
        change, laptop = _related(dice, 0.2, culprits, incident), laptops.get(incident["caller"]["user_id"])
        if change and change["start"].date() <= incident["created"]:
            incident["change"] = change
        if laptop and laptop["created"] <= incident["created"] and "laptop" in incident["summary"].lower():
            incident["hardware"] = laptop
    return drafts


def _incident(dice: Dice, staff: Staff, category: str, day: date) -> Draft:
    text, caller = words("incidents"), staff.colleague(dice, day)
    recent = {"New": 32, "In progress": 33, "On hold": 15, "Resolved": 20}
    older = {"New": 4, "In progress": 8, "On hold": 7, "Resolved": 21, "Closed": 60}
    state = dice.weighted(recent if age(day) < 50 else older)
    group = sometimes(dice, 0.75 if state == "New" else 1, staff.group_for(dice, category))
    impact, urgency, channel = _level(dice), _level(dice), dice.weighted(_CHANNELS)
    resolution = dice.weighted(_RESOLUTIONS) if state in ("Resolved", "Closed") else None
    reach = {"1 - High": 400, "2 - Medium": 40, "3 - Low": 4}[impact]
    return {
        **_subject(dice, "incidents", category, caller["location"]),
        "state": state,
        "caller": caller,
        "hold_reason": dice.choice(HOLD_REASONS),
        "impact": impact,
        "urgency": urgency,
        "group": group,
        "assigned_to": group and sometimes(dice, 0.35 if state == "New" else 1, staff.member(dice, group)),
        "channel": sometimes(dice, 0.95, channel),
        "callback": sometimes(dice, 0.6, caller["mobile"] or caller["phone"]),
        "description": sometimes(
            dice, 0.85, f"{phrase(dice, text['onsets'])} {phrase(dice, text['effects'])}"
        ),
        "people_affected": sometimes(dice, 0.75, dice.randint(1 + reach // 10, reach)),
        "estimated_loss": sometimes(dice, 0.4, dollars(dice, 50, 100 * reach, 25)),
        "due": sometimes(dice, 0.7, later(dice, day, 1, 21)),
        "major": impact == urgency == LEVELS[0] or (impact == LEVELS[0] and dice.chance(0.2)),
        "customer_facing": dice.chance(0.22),
        "vendor_case": sometimes(dice, 0.18, dice.code(VENDOR_CASE)),
        "resolution": resolution,
        "resolution_notes": resolution and phrase(dice, text["resolutions"][resolution]),
        "knowledge_candidate": resolution is not None and dice.chance(0.25),
        "opened_by": caller if channel == "Self-service" else dice.choice(staff.agents),
        "created": day,
    }


def _level(dice: Dice) -> str:
    return dice.choices(LEVELS, (22, 36, 42))[0]


def _subject(dice: Dice, word_list: str, category: str, location: Draft) -> Draft:
    """A summary, with the category, service and place that go with it."""
    by_service = words(word_list)["summaries"][category]
    service = dice.choices(list(by_service), [len(templates) for templates in by_service.values()])[0]
    return {
        "summary": phrase(dice, by_service[service], city=location["city"]),
        "category": category,
        "service": service,
        "location": sometimes(dice, 0.85, location),
    }


def _related(dice: Dice, probability: float, others: list[Draft], draft: Draft) -> Draft | None:
    """Now and then, an earlier record about the same category and service."""
    if not dice.chance(probability):
        return None
    alike = [it for it in others if it["service"] == draft["service"] and it["category"] == draft["category"]]
    return existing(dice, alike, draft["created"])
