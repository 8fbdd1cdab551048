"""The actions that take a call out of the queue, and the one that brings it back."""

from datetime import date

from compbench.authoring import (
    CLERK_ID,
    TODAY,
    Action,
    Condition,
    Invalid,
    Op,
    Record,
    Records,
    choice,
    day,
    reference,
    where,
)

from . import calls as c

BOOKED_WORK, CLEARED, PLANNED, WORKAROUND = RESOLUTIONS = (
    *("Work booked", "Fault cleared", "Planned work", "Workaround given"),
)
WITHDRAWN, UNAUTHORISED, STAYING, HAS_ONE, REFUSED = REASONS = (
    *("Withdrawn", "Not authorised", "Not leaving", "Already has one", "Approval refused"),
)
PURPOSE = "Equipment"
"""What an approval is for."""

IS_TO_DO = where("call", state=c.TO_DO)
HAS_A_LOCKER = Condition("locker", Op.FILLED)
MOVES_EQUIPMENT = IS_TO_DO.narrowed(HAS_A_LOCKER)


def clerk_of(records: Records) -> str:
    return records.world.directory("user").names[CLERK_ID]


def _request(records: Records, call: Record, approver: str) -> None:
    records.update(call, state=c.WAITING, sent_to=approver)
    records.create("approval", subject=call, purpose=PURPOSE, approver=approver)


def _await(records: Records, call: Record, model: str) -> None:
    records.update(call, state=c.ON_HOLD, model=model)


def _book(records: Records, call: Record, day: str) -> None:
    if date.fromisoformat(day) < TODAY:
        raise Invalid({"day": "That day has passed."})
    group = records.read(Record("equipment", call["item"]), "group")["group"]
    about = {"summary": call["summary"], "item": call["item"], "group": group}
    records.create("maintenance", **about, day=day, call=call, booked_by=clerk_of(records))
    records.update(call, state=c.SCHEDULED, outcome=f"Booked for {day}")


def _resolve(records: Records, call: Record, resolution: str) -> None:
    records.update(call, state=c.RESOLVED, outcome=resolution)


def _turn_down(records: Records, call: Record, reason: str) -> None:
    records.update(call, state=c.TURNED_DOWN, outcome=reason)


def _reopen(records: Records, call: Record) -> None:
    if call["state"] == c.RESOLVED and call["problem"]:
        records.update(call, state=c.LINKED, outcome=None)
        return
    for request in records.find(where("approval", subject=call, state="Requested")):
        records.update(request, state="Recalled")
    for change in records.find(where("maintenance", call=call)):
        records.delete(change)
    records.update(call, state=c.TO_DO, group=None, problem=None, model=None, sent_to=None, outcome=None)
    if call["problem"] and not records.find(where("call", problem=call["problem"]), limit=1):
        problem = records.read(Record("trouble", call["problem"]), "opened_by")
        has_been_worked_on = records.world.attached("history", "trouble", records.row(problem)["id"])
        if problem["opened_by"] == clerk_of(records) and not has_been_worked_on:
            records.delete(problem)


ACTIONS = (
    Action(
        "ask_approver",
        where("call", state=c.TO_DO, category=c.REQUEST),
        _request,
        "Ask someone to approve a request. The call comes back to your queue with the answer.",
        done="sent for approval",
        arguments=[reference("approver", "user", mandatory=True)],
        undo="reopen",
        phrase="ask {approver} to approve {record}",
        subject="call",
    ),
    Action(
        "await_stock",
        MOVES_EQUIPMENT,
        _await,
        "Set a call aside until a model can be shipped. It stays there until you reopen it.",
        done="set aside",
        arguments=[reference("model", "product", label="Model to wait for", mandatory=True)],
        undo="reopen",
        phrase="let {record} wait for the {model}",
        subject="call",
    ),
    Action(
        "book_change",
        where("call", state=c.TO_DO, category=c.MAINTENANCE),
        _book,
        "Schedule a change on the call's configuration item.",
        done="scheduled",
        arguments=[day("day", label="Date of the change", mandatory=True)],
        undo="reopen",
        phrase="book the change of {record} for {day}",
        subject="call",
    ),
    Action(
        "resolve",
        where("call").without("state", *(state for state in c.STATES if state not in (c.TO_DO, c.LINKED))),
        _resolve,
        "Tell the caller that the desk has finished with the call, and why.",
        done="resolved",
        arguments=[choice("resolution", RESOLUTIONS, mandatory=True)],
        undo="reopen",
        phrase="resolve {record} as “{resolution}”",
        subject="call",
    ),
    Action(
        "turn_down",
        IS_TO_DO,
        _turn_down,
        "Close a call without doing what it asks. The caller is told the reason.",
        done="turned down",
        arguments=[choice("reason", REASONS, mandatory=True)],
        undo="reopen",
        phrase="turn {record} down as “{reason}”",
        subject="call",
    ),
    Action(
        "reopen",
        where("call").without("state", c.TO_DO, c.CLOSED),
        _reopen,
        "Take back the last decision on a call, with the change that it booked. The call returns to the "
        "queue, or to its problem if it was resolved from there. Work orders stand.",
        done="reopened",
        undo="resolve",
        phrase="reopen {record}",
        subject="call",
    ),
)
