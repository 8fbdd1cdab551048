"""What every world has: people and places, tickets, the knowledge base and reports."""

from compbench.authoring import Condition, Domain, Op, where
from compbench.knowledge_base import ARTICLES
from compbench.world.core_tables import CORE_TABLES, TOPICS
from compbench.world.menu import by_category
from compbench.world.standard_fields import REGIONS

from .filler import populate
from .filler.names import CAN_BE_MISSING, Person, missing_name, newcomer
from .filler.organisation import JOB_TITLES
from .filler.wording import ASSET_TAG, BADGE, COST_CENTRE, EMPLOYEE_NUMBER, HANDOVER_CODE, SERIAL_NUMBER
from .tables import CATEGORIES, DEPARTMENT, GROUP, LOCATION, USER

# What tasks use.
__all__ = [
    "ASSET_TAG", "BADGE", "CAN_BE_MISSING", "CATEGORIES", "COST_CENTRE", "EMPLOYEE_NUMBER", "HANDOVER_CODE",
    "JOB_TITLES", "SERIAL_NUMBER", "USER", "Person", "missing_name", "newcomer",
]  # fmt: skip


_ACTIVE = where("ticket").without("state", "Closed complete", "Closed skipped")

DOMAIN = Domain(
    "Office",
    (LOCATION, DEPARTMENT, GROUP, USER, *CORE_TABLES),
    grants={"user": ("create", "update", "delete"), "ticket": ("update", "annotate")},
    menu={
        "Knowledge base": {"Search": "/knowledge", **by_category("/knowledge", TOPICS)},
        "ticket": {
            "Active": _ACTIVE,
            "Completed": where("ticket", state="Closed complete"),
            "Skipped": where("ticket", state="Closed skipped"),
        },
        "user": {
            "Active": where("user", active=True),
            "Inactive": where("user", active=False),
            "Contractors": where("user", employment_type="Contractor"),
            "Support agents": where("user", Condition("group", Op.FILLED)),
        },
        "group": {"Round the clock": where("group", hours="Round the clock")},
        "location": {region: where("location", region=region) for region in REGIONS},
        "article": {state: where("article", state=state) for state in ("Published", "Retired")},
        "report": {f"{kind} charts": where("report", type=kind) for kind in ("Bar", "Column", "Line", "Pie")},
    },
    populate=populate,
    articles=ARTICLES,
    role="Clerk",
    own_lists={"{} assigned to me": lambda me: _ACTIVE.narrowed(Condition("assigned_to", Op.IS, me))},
)
