"""What an access administrator can do with a case."""

from functools import partial

from compbench.authoring import Action, Query, Table, choice, day, reference, where

from . import effects
from .tables import (
    ACCESS,
    APPLICATION,
    AWAITING,
    CLOSED,
    COMPLETED,
    DECLINED,
    DEFERRED,
    GRANTED,
    GROUP,
    LEAVER,
    SERVICE_ACCOUNT,
    SPONSORSHIP,
    TO_DO,
)

REFUSED, INELIGIBLE, CONFLICT, HELD, UNAVAILABLE, LEFT, WITHDRAWN = DECLINES = (
    "Approval refused",
    "Not eligible",
    "Conflict of duties",
    "Already held",
    "No longer offered",
    "Has left",
    "Withdrawn",
)
NO_LICENCE, UNCLEARED, FROZEN, EARLY, OTHER_CASE = DEFERRALS = (
    "No licence free",
    "Clearance outstanding",
    "Access frozen",
    "Not yet due",
    "Waiting for another case",
)
EXCEPTION = "Exception to a conflict of duties"
"""What an approval is for, if not for a group."""
TRANSFERS = {
    APPLICATION.name: "transfer_application",
    GROUP.name: "transfer_group",
    SERVICE_ACCOUNT.name: "transfer_service_account",
    SPONSORSHIP.name: "transfer_sponsorship",
}
"""The action for each table of things that people own. Its first argument has the table's name."""
PARTS = frozenset({"provision", "revoke", "set_expiry", "disable_service_account", *TRANSFERS.values()})


def _cases(but_type: tuple[str, ...] = (), but_state: tuple[str, ...] = (), **equal: str) -> Query:
    return where("access_request", **equal).without("type", *but_type).without("state", *but_state)


_SET_ASIDE = (AWAITING, DEFERRED, DECLINED, CLOSED)
_GROUP = reference("group", "access_group", label="Access group", mandatory=True)
_EXPIRY = day("expiry", label="Expiry, if any")
_action = partial(Action, subject="case")


def _transfer(table: Table) -> Action:
    return _action(
        TRANSFERS[table.name],
        _cases(but_state=_SET_ASIDE, type=LEAVER),
        partial(effects.transfer, table.name),
        f"Put one of the leaver's {table.plural.lower()} in someone else's name. The case stays as it is.",
        done="handed on",
        arguments=[
            reference(table.name, table.name, mandatory=True),
            reference("to", "user", label="Transfer to", mandatory=True),
        ],
        phrase=f"transfer {{{table.name}}} to {{to}} on {{record}}",
    )


ACTIONS = (
    _action(
        "grant",
        _cases(type=ACCESS, state=TO_DO),
        effects.grant,
        "Make the person a member of a group of the application, and close the request. The expiry is the "
        "last day of access. Without one, the membership is permanent.",
        done="granted",
        arguments=[_GROUP, _EXPIRY],
        phrase="grant {group} on {record}",
    ),
    _action(
        "complete",
        _cases((ACCESS,), state=TO_DO),
        effects.complete,
        "Close the case. It enables a joiner's account, gives a mover their new title, department and "
        "manager, or disables a leaver's account. It changes no membership and no owner.",
        done="completed",
    ),
    _action(
        "seek_approval",
        _cases(type=ACCESS, state=TO_DO),
        effects.seek_approval,
        "Ask one person to approve a request. It comes back to your queue with their answer.",
        done="sent for approval",
        arguments=[reference("approver", "user", mandatory=True)],
        undo="resume",
        phrase="ask {approver} to approve {record}",
    ),
    _action(
        "defer",
        _cases(state=TO_DO),
        effects.defer,
        "Put a case aside until it can go ahead. It does not come back by itself.",
        done="deferred",
        arguments=[choice("reason", DEFERRALS, mandatory=True)],
        undo="resume",
        phrase="defer {record} as “{reason}”",
    ),
    _action(
        "decline",
        _cases(state=TO_DO),
        effects.decline,
        "Turn a case down. It can be resumed only until another request of the same person or for the same "
        "application is granted.",
        done="declined",
        arguments=[choice("reason", DECLINES, mandatory=True)],
        undo="resume",
        phrase="decline {record} as “{reason}”",
    ),
    _action(
        "resume",
        _cases(but_state=(TO_DO, GRANTED, COMPLETED, CLOSED)),
        effects.resume,
        "Return a case to the queue that was deferred, declined or sent for approval.",
        done="resumed",
        undo="defer",
    ),
    _action(
        "provision",
        _cases((ACCESS, LEAVER), _SET_ASIDE),
        effects.provision,
        "Make a joiner or a mover a member of one group. The expiry is the last day of access. The case "
        "stays as it is.",
        done="provisioned",
        arguments=[_GROUP, _EXPIRY],
        phrase="provision {group} on {record}",
    ),
    _action(
        "revoke",
        _cases(but_state=_SET_ASIDE),
        effects.revoke,
        "End the person's membership of one group at once. Their last in an application frees its licence. "
        "The case stays as it is.",
        done="used to revoke access",
        arguments=[_GROUP],
        phrase="revoke {group} on {record}",
    ),
    _action(
        "set_expiry",
        _cases((LEAVER,), _SET_ASIDE),
        effects.set_expiry,
        "Give the person's membership of one group a last day, or an earlier one. The case stays as it is.",
        done="used to set an expiry",
        arguments=[_GROUP, day("expiry", mandatory=True)],
        phrase="end {group} on {expiry}, on {record}",
    ),
    *map(_transfer, (APPLICATION, GROUP, SERVICE_ACCOUNT, SPONSORSHIP)),
    _action(
        "disable_service_account",
        _cases(but_state=_SET_ASIDE, type=LEAVER),
        effects.disable,
        "Switch off one of the leaver's service accounts. Only Security can switch it on again. The "
        "case stays as it is.",
        done="used to disable an account",
        arguments=[reference("service_account", "service_account", mandatory=True)],
        phrase="disable {service_account} on {record}",
    ),
)
