"""The facts that the tasks leave out in a dialogue.

Each is one that the records do not give away, as a planted chart gives away its team. An infeasible
variant leaves out whatever could be its obstacle.
"""

from compbench.authoring import Gap

_WHO = ("who", "whom", "person", "colleague")

CODE = Gap("code", "rules.code", ("reference", "note", "{label[problem.handover_code]}"))
_CHARGING = ("cost center", "code", "charge", "bill", "budget", "account")
COST_CENTRE = Gap("cost centre", "rules.cost_centre", (*_CHARGING, "{label[request.cost_centre]}"))
_TITLE = ("title", "subject", "description", "text", "{label[incident.summary]}", "{label[problem.summary]}")
SUMMARY = Gap("summary", "rules.summary", _TITLE)
_PERIOD = ("date", "since", "how far back", "period", "cut-off", "cutoff", "when")
SINCE = Gap("start date", "rules.since", _PERIOD)
SERIAL_NUMBER = Gap("serial number", "serial", ("serial", "s/n", "{label[hardware.serial_number]}"))

VALUES = Gap("values", "entry", ("value", "field", "detail", "data", "information", "fill", "enter"))
_FILTER = ("condition", "criteria", "criterion", "filter", "include", "which records", "which ones")
CONDITIONS = Gap("conditions", "listing", (*_FILTER, "want in", "to see"))
SCOPE = Gap("conditions", "scope", CONDITIONS.cues)
ORDERING = Gap("sort order", "ordering", ("sort", "order", "ascending", "descending", "column", "direction"))

ITEM = Gap("item", "item", ("product", "to order", "I order", "be ordered", "do you want", "do they need"))
_SETTINGS = ("option", "configure", "configuration", "spec", "specification", "setting")
OPTIONS = Gap("options", "options", _SETTINGS)
RECIPIENT = Gap("recipient", "recipient", (*_WHO, "{label[request.requested_for]}"))

PLACE = Gap("report", "place", ("chart", "dashboard", "graph", "where"))
QUESTION = Gap("question", "question", ("to know", "look up", "find out", "ask"))
MODULE = Gap("menu entry", "module", ("menu", "entry", "module", "page", "where"))
COLLEAGUE = Gap("colleague", "colleague", (*_WHO, "user", "name", "impersonate"))
