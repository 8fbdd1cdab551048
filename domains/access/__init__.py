"""Access management: applications, their groups and licences, and the cases that change who has what."""

from dataclasses import replace

from compbench.authoring import Domain, Query, Sort, where

from .actions import ACTIONS
from .tables import ACTIVE, AWAITING, DEFERRED, PENDING, PER_PERSON, STATES, TABLES, TIERS, TO_DO, TYPES


def queue(clerk: str) -> Query:
    return replace(where("access_request", state=TO_DO, assigned_to=clerk), order=(Sort("number"),))


DOMAIN = Domain(
    "Identity and access",
    TABLES,
    actions=ACTIONS,
    grants={"access_request": ("annotate",), "application": ("annotate",)},
    revokes={"user": ("create", "update", "delete"), "ticket": ("update",)},
    menu={
        "access_request": {
            **{state: where("access_request", state=state) for state in STATES},
            **{f"{kind}s": where("access_request", type=kind) for kind in TYPES[1:]},
        },
        "membership": {ACTIVE: where("membership", state=ACTIVE)},
        "clearance": {PENDING: where("clearance", state=PENDING)},
        "application": {"Licensed per person": where("application", licensing=PER_PERSON)},
        "access_group": {tier: where("access_group", tier=tier) for tier in TIERS[1:]},
        "service_account": {ACTIVE: where("service_account", state=ACTIVE)},
    },
    role="Access administrator",
    queues={
        f"{{}} of the whole desk: {it}": where("access_request", state=it)
        for it in (TO_DO, AWAITING, DEFERRED)
    },
    own_lists={"{} in my queue": queue},
)
