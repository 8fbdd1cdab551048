"""The actions that book work on a call. Field staff set out at once, so none can be taken back."""

from functools import partial

from compbench.authoring import Action, Invalid, Record, Records, integer, reference, where

from . import kit
from .calls import CLOSED
from .decisions import HAS_A_LOCKER, MOVES_EQUIPMENT, clerk_of

TAKING_AWAY = {
    kit.REPAIR: "send_for_repair",
    kit.WIPE: "wipe",
    kit.RETURN: "return_to_lessor",
    kit.PRESERVE: "preserve",
    kit.COLLECT: "collect",
}
"""By the type of work order, the action that books it for a device."""
_DEVICE = reference("device", "device", mandatory=True)
_MODEL = reference("model", "product", mandatory=True)


def _book(records: Records, call: Record, type: str, **values: object) -> None:
    records.create("job", type=type, call=call, booked_by=clerk_of(records), **values)


def _lines(records: Records, call: Record, model: str) -> list[Record]:
    """The locker's stock line for a model, if it has one."""
    return records.find(where("stock", locker=call["locker"], model=model), "on_hand", "on_order")


def _line(records: Records, call: Record, model: str) -> Record:
    if not (lines := _lines(records, call, model)):
        raise Invalid({"model": f"{call['locker']} does not stock the {model}."})
    return lines[0]


def _take_away(type: str, records: Records, call: Record, device: str) -> None:
    found = records.read(Record("device", device), "batch", "model")
    _book(records, call, type, device=device, batch=found["batch"])
    for line in _lines(records, call, found["model"]) if type == kit.COLLECT else ():
        records.update(line, on_hand=line.number("on_hand") + 1)


def _ship(records: Records, call: Record, model: str) -> None:
    line = _line(records, call, model)
    if (left := line.number("on_hand") - 1) < 0:
        raise Invalid({"model": f"{call['locker']} has no {model} on hand."})
    records.update(line, on_hand=left)
    _book(records, call, kit.SHIPMENT, model=model)


def _reorder(records: Records, call: Record, model: str, quantity: str) -> None:
    line, count = _line(records, call, model), int(quantity.replace(",", ""))
    if not count:
        raise Invalid({"quantity": "Enter a quantity above zero."})
    records.update(line, on_order=line.number("on_order") + count)
    _book(records, call, kit.RESTOCK, model=model, quantity=count)


def _recall(records: Records, call: Record, model: str) -> None:
    if not records.find(where("job", call=call, type=kit.SHIPMENT, model=model), limit=1):
        raise Invalid({"model": f"No {model} was shipped on {call}."})
    _book(records, call, kit.RECALL, model=model)


def _cancel(records: Records, call: Record, work_order: str) -> None:
    job = records.read(Record("job", work_order), "call", "state", "booked_by")
    if job["call"] != call.name:
        raise Invalid({"work_order": f"{job} is not a work order of {call}."})
    if job["state"] != kit.BOOKED:
        raise Invalid({"work_order": f"{job} is {job['state'].lower()} already."})
    if job["booked_by"] == clerk_of(records):
        raise Invalid({"work_order": f"{job} was booked today, and field staff have set out on it."})
    records.update(job, state=kit.CANCELLED)


def _on_a_device(type: str, description: str, phrase: str) -> Action:
    return Action(
        TAKING_AWAY[type],
        MOVES_EQUIPMENT,
        partial(_take_away, type),
        f"{description} The call stays in your queue.",
        done="given a work order",
        arguments=[_DEVICE],
        phrase=f"{phrase} on {{record}}",
        subject="call",
    )


ACTIONS = (
    _on_a_device(kit.REPAIR, "Send one device to its vendor for repair.", "send {device} for repair"),
    _on_a_device(kit.WIPE, "Have one device erased and taken out of use.", "wipe {device}"),
    _on_a_device(kit.RETURN, "Send one device back to its lessor.", "return {device} to its lessor"),
    _on_a_device(kit.PRESERVE, "Have one device sealed as evidence.", "preserve {device}"),
    _on_a_device(kit.COLLECT, "Have one accessory brought to the call's locker.", "collect {device}"),
    Action(
        "ship",
        MOVES_EQUIPMENT,
        _ship,
        "Send the caller one unit from the call's locker. The call stays in your queue.",
        done="given a shipment",
        arguments=[_MODEL],
        phrase="ship the {model} on {record}",
        subject="call",
    ),
    Action(
        "reorder",
        MOVES_EQUIPMENT,
        _reorder,
        "Order more of a model for the call's locker. The call stays in your queue.",
        done="given a restock",
        arguments=[_MODEL, integer("quantity", mandatory=True)],
        phrase="reorder {quantity} of the {model} on {record}",
        subject="call",
    ),
    Action(
        "recall_shipment",
        where("call").without("state", CLOSED).narrowed(HAS_A_LOCKER),
        _recall,
        "Have a unit that was shipped on this call exchanged. The call's state does not change.",
        done="given a recall",
        arguments=[_MODEL],
        phrase="recall the {model} that was shipped on {record}",
        subject="call",
    ),
    Action(
        "cancel_work_order",
        MOVES_EQUIPMENT,
        _cancel,
        "Call off a work order that a colleague booked on this call. The call stays in your queue.",
        done="relieved of a work order",
        arguments=[reference("work_order", "job", mandatory=True)],
        phrase="cancel {work_order} on {record}",
        subject="call",
    ),
)
