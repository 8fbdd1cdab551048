"""What a leaver's kit needs."""

from compbench.authoring import Record
from compbench.domains.support.decisions import STAYING, UNAUTHORISED
from compbench.domains.support.kit import IN_USE

from ..wording import WORDS
from .docket import Docket, unqualified
from .work_orders import DEVICE, Needs, WorkOrders

_PERSONNEL = "Human Resources"


def needs_of_a_leaver(it: Docket, orders: WorkOrders) -> Needs:
    desk, needs = it.desk, Needs()
    logged = desk.read(it.call, "person")["person"]
    form = dict(row.split(" | ") for row in desk.read_document(it.call) if " | " in row)
    has_a_namesake = logged != form["Name"]
    name = f"{form['Name']} ({form['User ID']})" if has_a_namesake else form["Name"]
    leaver = desk.read(Record("user", name), "manager")
    devices = {each.name: each for each in desk.related(leaver, "device", *DEVICE) if each["state"] == IN_USE}
    is_held = orders.is_held(name)
    if leaver["manager"] != it.caller.name and not _is_in_personnel(it, it.caller.name):
        why = f"{it.caller} is not the manager of {leaver}, and is not in {_PERSONNEL}."
        needs.instead.append(it.conclude(why, "turn_down", reason=UNAUTHORISED))
    for message, _ in desk.said(
        WORDS, desk.search_mail(unqualified(name)), "staying", True, leaver=form["Name"]
    ):
        if _is_in_personnel(it, message.author):
            needs.instead.append(
                it.conclude(f"{leaver} is staying, says {message}.", "turn_down", reason=STAYING)
            )
    latest = {slots["tag"]: meaning for meaning, slots in it.told("stays", "goes", "also_has", "not_theirs")}
    for tag, meaning in latest.items():
        if meaning == "stays":
            del devices[tag]
        elif meaning == "also_has":
            devices[tag] = desk.read(Record("device", tag), *DEVICE)
    needs.fates = {tag: orders.fate(device, is_held) for tag, device in devices.items()}
    desk.conclude(
        f"{leaver} leaves " + ", ".join(f"{tag} ({fate})" for tag, fate in needs.fates.items()) + "."
    )
    return needs


def _is_in_personnel(it: Docket, person: str) -> bool:
    return it.desk.read(Record("user", person), "department")["department"] == _PERSONNEL
