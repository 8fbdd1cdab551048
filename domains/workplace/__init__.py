"""What a shift in any role has: mail, documents, each record's history, and who may approve what."""

from compbench.authoring import Domain, Table, choice, day, money, number, reference, text, where
from compbench.world.core_tables import WORKPLACE_TABLES
from compbench.world.standard_fields import CREATED, in_order

APPROVAL = Table(
    "approval",
    "Approval",
    "Approvals",
    main=(
        number("APR"),
        text("purpose", label="For", mandatory=True),
        money("amount"),
        reference("approver", "user", mandatory=True),
        choice("state", ("Requested", "Approved", "Rejected", "Recalled"), default="Requested"),
        day("answered"),
        text("subject", label="Record", mandatory=True),
        text("comment"),
        CREATED,
    ),
    details=("subject",),
    about="subject",
    indexed=("subject",),
)

_PERIOD = (day("starts", label="First day", mandatory=True), day("ends", label="Last day", mandatory=True))

DELEGATION = Table(
    "delegation",
    "Delegation",
    "Delegations",
    main=(
        number("DLG"),
        reference("user", "user", label="Given by", mandatory=True),
        reference("deputy", "user", mandatory=True),
        *_PERIOD,
        CREATED,
    ),
    details=("user", "deputy"),
    listed_under=("user",),
    check=in_order("starts", "ends"),
)

ABSENCE = Table(
    "absence",
    "Absence",
    "Absences",
    main=(
        number("ABS"),
        reference("user", "user", label="Person", mandatory=True),
        choice("reason", ("Annual leave", "Business travel", "Parental leave", "Training")),
        *_PERIOD,
        CREATED,
    ),
    details=("user",),
    listed_under=("user",),
    check=in_order("starts", "ends"),
)

DOMAIN = Domain(
    "Workplace",
    (*WORKPLACE_TABLES, APPROVAL, DELEGATION, ABSENCE),
    menu={"approval": {state: where("approval", state=state) for state in ("Requested", "Approved")}},
)
