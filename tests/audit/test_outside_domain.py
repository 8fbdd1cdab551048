"""The audit and both oracles, in a domain that is as unlike the service desk as may be.

It has no free text, unique fields of several kinds, rules that refuse most values, and an empty table.
"""

from dataclasses import dataclass, replace
from datetime import date, timedelta
from importlib.metadata import EntryPoint, EntryPoints

import pytest

import compbench.authoring as cb
from compbench.audit import recovery, stray_writes
from compbench.audit.auditor import audit
from compbench.audit.checks import CHECKS
from compbench.audit.plan import Plan
from compbench.oracles.player import Stuck
from compbench.task.registry import tasks
from compbench.world import installed

SIZE = cb.choice("size", ("Small", "Medium", "Large"), mandatory=True)
STATE = cb.choice("state", ("Free", "Let", "Scrapped"), default="Free", locked=True)
KEYS = (
    cb.integer("pin", unique=True),
    cb.reference("keeper", "user", unique=True),
    cb.day("fitted", unique=True),
)
LOCKER = cb.Table(
    "locker",
    "Locker",
    "Lockers",
    (cb.number("LKR"), STATE, SIZE, *KEYS),
    check=lambda row: {} if 1000 <= (row["pin"] or 0) <= 9999 else {"pin": "Use four digits."},
)
TERMS = (
    cb.reference("tenant", "user", mandatory=True),
    cb.day("until", mandatory=True),
    cb.boolean("insured"),
    cb.money("deposit", when=("insured", True)),
)
STANDING = cb.choice("state", ("Running", "Called off"), default="Running")
LEASE = cb.Table(
    "lease",
    "Lease",
    "Leases",
    (cb.number("LSE"), STANDING, cb.reference("locker", "locker"), *TERMS),
    void=("state", "Called off"),
)


def let(records, locker, **terms):
    if date.fromisoformat(terms["until"]).weekday() != 4:
        raise cb.Invalid({"until": "A lease ends on a Friday."})
    records.update(locker, state="Let")
    return records.create("lease", locker=locker, **terms)


def call_off(records, lease):
    records.update(lease, state="Called off")
    records.update(cb.Record("locker", lease["locker"]), state="Free")


def updating(**fixed):
    return lambda records, record, **given: records.update(record, **fixed, **given)


FREE = cb.where("locker", state="Free")
LET = cb.Action("let", FREE, let, "Let it.", done="let", arguments=TERMS, undo="call_off")
CALL_OFF = cb.Action("call_off", cb.where("lease", state="Running"), call_off, "End it.", done="called off")
RESIZE = cb.Action("order", FREE, updating(), "Swap it.", done="resized", arguments=[SIZE], undo="order")
SCRAP = cb.Action("scrap", FREE, updating(state="Scrapped"), "Scrap it.", done="scrapped")


def populate(filler):
    drafts = (
        {"size": SIZE.choices[at % 3], "pin": 4000 + 7 * at, "keeper": filler["user"][at]} for at in range(9)
    )
    filler.add("locker", drafts)


DOMAIN = cb.Domain(
    "Lockers",
    [LOCKER, LEASE],
    actions=[LET, CALL_OFF, RESIZE, SCRAP],
    grants={"locker": ["create", "update", "delete"], "lease": ["annotate"]},
    populate=populate,
)


@dataclass(frozen=True)
class Brief:
    locker: str
    other: str
    tenant: str
    until: date


def stage(scene):
    locker, other = scene.sample(cb.where("locker", size="Small"), 2)
    friday = cb.TODAY + timedelta(4 + 7 * scene.dice.randrange(9))
    return Brief(locker.name, other.name, scene.pick(cb.where("user", active=True)).name, friday)


def perform(desk, brief):
    desk.order(brief.other, size="Large")
    desk.let(brief.locker, tenant=brief.tenant, until=brief.until, deposit=20, insured=True)
    (lease,) = desk.find(cb.where("lease", locker=brief.locker))
    desk.annotate(lease, "Key sent")


GOAL = (
    "Make {other} Large. Let {locker} to {tenant} until {until}, insured for 20. Note Key sent on the lease."
)
TASK = replace(
    cb.atomic("lockers", "let", stage, perform, (GOAL,), domains="lockers"), companies=("alderway",)
)


@pytest.fixture(autouse=True)
def lockers(monkeypatch):
    monkeypatch.setattr(installed, "LOCKERS", DOMAIN, raising=False)
    entry = EntryPoint("lockers", f"{installed.__name__}:LOCKERS", "compbench.domains")
    known = installed.entry_points(group="compbench.domains")
    monkeypatch.setattr(installed, "entry_points", lambda group: EntryPoints([*known, entry]))
    monkeypatch.setitem(tasks(), TASK.id, TASK)


def found(*checks, **more):
    report = audit(Plan([TASK], [0], checks=checks, sample=5, **more))
    return [f"{row.name}: {failure.expected}" for row in report.rows for failure in row.failures]


def test_it_passes_the_audit():
    assert found(*CHECKS.keys() - {"determinism"}) == []  # a new process would not have the domain


def test_both_oracles_do_its_actions(tools):
    assert tools(TASK.id).solve().reward == 1
    assert found("oracle", "oracle-knowledge", browser=True) == []


def test_strays_are_made_in_empty_tables_and_past_its_rules(case):
    tried = " ".join(what for what, _ in stray_writes.stray_writes(case(TASK.id)))
    wanted = [
        f"insert in {table}" for table in ("locker", "lease", "report", "dashboard", "attachment", "note")
    ]
    assert [
        it for it in (*wanted, "update in locker", "delete in locker", " on LKR") if it not in tried
    ] == []


def test_slips_are_made_with_the_arguments_of_the_work(case):
    tried = " ".join(what for what, _ in recovery.slips_put_right(case(TASK.id)))
    wanted = ["action let", "action let with a new user", "action order", "action scrap", "record in locker"]
    assert [it for it in (*wanted, "field in locker") if f"{it} by the pages" not in tried] == []


def test_an_undo_that_does_not_restore_the_record_fails(case, failures, monkeypatch):
    monkeypatch.setitem(vars(CALL_OFF), "effect", updating(state="Called off"))
    staged = case(TASK.id)
    locker = staged.instance.assignment.brief.locker
    assert failures(recovery.undos_restore(staged)) == [
        f"call_off should restore, delete or void {locker}, to take let back"
    ]
    assert "the action let by the tools should be undone" in " ".join(
        failures(recovery.slips_put_right(staged))
    )


def test_the_browser_oracle_says_so_when_it_does_not_know_an_actions_pages(play, monkeypatch):
    monkeypatch.setitem(vars(RESIZE), "page", "/workshop")
    with pytest.raises(Stuck, match="order has pages of its own at /workshop"):
        play(TASK.id).solve()
