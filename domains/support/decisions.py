"""The actions that take a call out of the queue, and the one that brings it back."""

from datetime import date

from compbench.authoring import (
    CLERK_ID,
    TODAY,
    Action,
    Condition,
    Invalid,
    Op,
    Query,
    Record,
    Records,
    choice,
    day,
    reference,
    text,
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

_IS_TO_DO = where("call", state=c.TO_DO)
_IS_A_FAULT = _IS_TO_DO.narrowed(
    Condition("item", Op.FILLED), Condition("category", Op.IS_NOT, c.MAINTENANCE)
)
HAS_A_LOCKER = Condition("locker", Op.FILLED)
MOVES_EQUIPMENT = _IS_TO_DO.narrowed(HAS_A_LOCKER)


def in_no_state(*states: str) -> Query:
    return where("call", *(Condition("state", Op.IS_NOT, state) for state in states))


def clerk_of(records: Records) -> str:
    return records.world.directory("user").names[CLERK_ID]


def _assign(records: Records, call: Record, group: str) -> None:
    records.update(call, state=c.ASSIGNED, group=group)


def _raise(records: Records, call: Record, item: str) -> None:
    group = records.read(Record("equipment", item), "group")["group"]
    about = {"summary": f"Outage of {item}", "item": item, "group": group, "opened_by": clerk_of(records)}
    records.update(call, state=c.LINKED, problem=records.create("trouble", **about))


def _link(records: Records, call: Record, problem: str) -> None:
    records.update(call, state=c.LINKED, problem=problem)


def _repeat(records: Records, call: Record, original: str) -> None:
    if original == call.name:
        raise Invalid({"original": "A call cannot be a repeat of itself."})
    records.update(call, state=c.REPEAT, outcome=f"Repeat of {original}")


def _ask(records: Records, call: Record, question: str) -> None:
    records.update(call, state=c.WAITING, sent_to=call["caller"], outcome=question)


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
        problem = records.read(Record("trouble", call["problem"]), "state", "opened_by")
        if (problem["state"], problem["opened_by"]) == (c.OPEN, clerk_of(records)):
            records.delete(problem)


ACTIONS = (
    Action(
        "assign_to_group",
        _IS_A_FAULT,
        _assign,
        "Pass a call to a support group, which takes it from there.",
        done="assigned",
        arguments=[reference("group", "group", label="Group to take it", mandatory=True)],
        undo="reopen",
        phrase="assign {record} to {group}",
        subject="call",
    ),
    Action(
        "raise_problem",
        _IS_A_FAULT,
        _raise,
        "Open a new problem on the item that has failed, and link this call to it.",
        done="made a problem",
        arguments=[reference("item", "equipment", label="Failed item", mandatory=True)],
        undo="reopen",
        phrase="raise a problem on {item} from {record}",
        subject="call",
    ),
    Action(
        "link_to_problem",
        _IS_A_FAULT,
        _link,
        "Link a call to a problem that is already on record.",
        done="linked",
        arguments=[reference("problem", "trouble", label="Problem to join", mandatory=True)],
        undo="reopen",
        phrase="link {record} to {problem}",
        subject="call",
    ),
    Action(
        "mark_as_repeat",
        _IS_A_FAULT,
        _repeat,
        "Close a call as a repeat of an earlier one.",
        done="marked as a repeat",
        arguments=[reference("original", "call", label="Earlier call", mandatory=True)],
        undo="reopen",
        phrase="mark {record} as a repeat of {original}",
        subject="call",
    ),
    Action(
        "ask_caller",
        _IS_A_FAULT,
        _ask,
        "Ask the caller for more. The call comes back to your queue when they answer.",
        done="queried",
        arguments=[text("question")],
        undo="reopen",
        phrase="ask the caller of {record}",
        subject="call",
    ),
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
        phrase="let {record} wait for a {model}",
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
        in_no_state(*(state for state in c.STATES if state not in (c.TO_DO, c.LINKED))),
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
        _IS_TO_DO,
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
        in_no_state(c.TO_DO, c.CLOSED),
        _reopen,
        "Take back the last decision on a call, with the change that it booked. The call returns to the "
        "queue, or to its problem if it was resolved from there. Work orders stand.",
        done="reopened",
        undo="resolve",
        phrase="reopen {record}",
        subject="call",
    ),
)
