"""The facts that the tasks leave out in a dialogue.

None can be worked out from the records, as a team can from the chart that was planted for it. An infeasible
twin leaves out whatever could be its obstacle.
"""

from compbench.work.gaps import Gap

CODE = Gap("code", "rules.code", ("reference", "work note", "{label[problem.handover_code]}"))
COST_CENTRE = Gap(
    "cost centre",
    "rules.cost_centre",
    ("cost center", "code", "charge", "bill", "budget", "account", "{label[request.cost_centre]}"),
)
SUMMARY = Gap(
    "summary",
    "rules.summary",
    ("title", "subject", "description", "text", "{label[incident.summary]}", "{label[problem.summary]}"),
)
SINCE = Gap(
    "start date", "rules.since", ("date", "since", "how far back", "period", "cut-off", "cutoff", "when")
)
SERIAL_NUMBER = Gap("serial number", "serial", ("serial", "s/n", "{label[hardware.serial_number]}"))

VALUES = Gap("values", "entry", ("value", "field", "details", "data", "fill", "enter"))
CONDITIONS = Gap("conditions", "listing", ("condition", "criteri", "filter", "which records"))
SCOPE = Gap("conditions", "scope", CONDITIONS.cues)
ORDERING = Gap("sort order", "ordering", ("sort", "order", "ascending", "descending"))

ITEM = Gap("item", "item", ("product", "to order", "I order"))
OPTIONS = Gap("options", "options", ("option", "configur", "spec", "setting"))
RECIPIENT = Gap("recipient", "recipient", ("who", "person", "colleague", "{label[request.requested_for]}"))

PLACE = Gap("report", "place", ("chart", "dashboard", "graph", "where"))
QUESTION = Gap("question", "question", ("to know", "look up", "find out", "ask"))
MODULE = Gap("menu entry", "module", ("menu", "entry", "module", "page", "where"))
COLLEAGUE = Gap("colleague", "colleague", ("who", "person", "user", "name", "impersonate"))
