"""The decisions that only a fault can get."""

from compbench.authoring import Action, Condition, Invalid, Op, Record, Records, reference, text

from . import calls as c
from .decisions import IS_TO_DO, clerk_of

_IS_A_FAULT = IS_TO_DO.narrowed(Condition("item", Op.FILLED), Condition("category", Op.IS_NOT, c.MAINTENANCE))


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
)
