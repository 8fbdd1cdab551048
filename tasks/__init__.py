"""The built-in tasks. A family is found by its folder in l2/, so adding one needs no change here."""

from importlib import import_module
from importlib.resources import files
from pathlib import Path

from compbench.authoring import Checks, Family, Protocol, Ticket

from . import l1, l4

_CORE_CATEGORIES = "create dashboard filter knowledge menu order sort"
_CORE_FAMILIES = """
    assign-by-category assign-by-priority balance-workload coach-incidents coach-problems create
    duplicate-expenses duplicate-problems filter filter-by-chart investment offboard onboard order restock
    reward-agents same-as-colleague schedule-changes sort warranty
"""
_HERE = Path(__file__).parent


def _family(folder: str) -> Family:
    workflow, check = (import_module(f".l2.{folder}.{part}", __name__) for part in ("workflow", "check"))
    text = f"{workflow.WORKFLOW.name}.md"
    protocol = Protocol.read(files("compbench.knowledge_base") / "protocols" / text, workflow.draw_rules)
    tickets, checks = Ticket.read(_HERE / "l3/tickets" / text), Checks(check.solve, check.examples)
    setting = {name.lower(): getattr(workflow, name) for name in {"DOMAINS", "COMPANIES"} & {*vars(workflow)}}
    return Family(workflow.WORKFLOW, tickets, protocol, checks, **setting)


_FOLDERS = sorted(file.parent.name for file in _HERE.glob("l2/*/workflow.py"))
TASKS = (*l1.TASKS, *(task for folder in _FOLDERS for task in _family(folder).tasks()), *l4.TASKS)
CORE = tuple(t for t in TASKS if t.family in (_CORE_CATEGORIES if t.level == 1 else _CORE_FAMILIES).split())
"""The published suites are dealt from these, and their protocols are in every world. Add nothing to them."""

FRONTIER = _HERE / "frontier.jsonl"
"""The pack of the suite `frontier`. docs/factory.md has the command that built it."""
