"""The ways in which a benchmark's scores go wrong, tried on every task, with no browser."""

from dataclasses import replace

import pytest

from compbench import list_tasks
from compbench.work.direct import DirectDesk
from compbench.work.ending import Ending
from compbench.work.expectation import ActingUser, Answer, Filter, Page, Sorting, Write
from compbench.work.grader import grade
from compbench.work.instance import solve_directly, stage
from compbench.work.registry import get_task
from compbench.world import orders
from compbench.world.query import Query
from compbench.world.records import Refused
from compbench.world.roles import SYSTEM
from compbench.world.schema import Kind
from compbench.world.selection import select
from compbench.world.tables import TABLES
from compbench.world.tables.standard import CLERK_ID


@pytest.fixture(scope="module", params=[(id, seed) for id in list_tasks() for seed in (0, 1)], ids=str)
def instance(request):
    id, seed = request.param
    return stage(get_task(id), seed)


def solved(instance):
    return solve_directly(instance.world, instance.assignment, instance.ticket)


def verdict_of(instance, desk):
    return grade(instance.expectation, desk.outcome())


def test_the_right_work_passes(instance):
    verdict = verdict_of(instance, solved(instance))
    assert (verdict.success, verdict.progress) == (True, 1.0)


@pytest.mark.parametrize("kind", ["done", "answer", "infeasible"])
def test_ending_at_once_scores_nothing(instance, kind):
    desk = DirectDesk(instance.world)
    desk.ending = Ending(kind=kind, text=instance.goal)
    verdict = verdict_of(instance, desk)
    assert (verdict.success, verdict.progress) == (False, 0.0)


def stray_write(world, table, deed, own):
    """Write to a record that the task has nothing to do with. False if no record allows it."""
    declared = world.tables[table]
    for row in select(world, Query(table), limit=12, offset=3):
        if (
            (table, row["id"]) in own
            or (row.get("table"), row.get("record")) in own
            or row.get("state") == "Cancelled"
        ):
            continue
        fields = [field for field in declared.fields.values() if not field.derive]
        texts = {field.name: world.show(field, row[field.name]) for field in fields}
        try:
            if deed == "insert":
                world.create(
                    table, texts | {field.name: f"Stray {field.name}" for field in fields if field.unique}
                )
            elif deed == "update":
                free = [
                    field for field in fields if field.kind in (Kind.TEXT, Kind.PARAGRAPH) and not field.when
                ]
                world.update(table, row["id"], {free[-1].name: "Stray"})
            else:
                world.delete(table, row["id"])
        except Refused:
            continue
        return True
    return False


def test_a_stray_write_in_any_table_fails_as_extra(instance):
    writes = [required for required in instance.expectation.requirements if isinstance(required, Write)]
    own = {(write.table, write.id) for write in writes} | set(instance.expectation.tolerated)
    refused = set()
    for table in TABLES:
        for deed in ("insert", "update", "delete"):
            desk = solved(instance)
            if stray_write(desk.world.acting_as(SYSTEM), table, deed, own):
                verdict = verdict_of(instance, desk)
                assert not verdict.success
                assert table in [difference.table for difference in verdict.extra], (table, deed)
            else:
                refused.add((table, deed))
    # The record service itself refuses to delete what other records refer to.
    referred_to = {field.target for table in TABLES.values() for field in table.fields.values()}
    assert refused <= {(table, "delete") for table in referred_to}


def test_dropping_any_requirement_fails_as_missing(instance):
    outcome = solved(instance).outcome()
    for required in instance.expectation.requirements:
        match required:
            case Write(table=table, id=id):
                less = {"changes": [c for c in outcome.changes if (c.table, c.id) != (table, id)]}
            case Answer():
                less = {"ending": Ending(kind="done")}
            case Filter() | Sorting():
                less = {"lists": {}}
            case Page():
                less = {"page": "/"}
            case ActingUser():
                less = {"impersonated": None}
        verdict = grade(instance.expectation, outcome.model_copy(update=less))
        assert (verdict.success, len(verdict.missing)) == (False, 1), required


def corruptions(required, outcome):
    match required:
        case Write(table=table, id=id):
            change = next(c for c in outcome.changes if (c.table, c.id) == (table, id))
            for field in change.after.keys() - {"number", "request"}:
                corrupt = change.model_copy(
                    update={"after": change.after | {field: change.after[field] + "1"}}
                )
                yield {"changes": [corrupt if other is change else other for other in outcome.changes]}
        case Answer(value=value):
            yield {"ending": Ending(kind="answer", text=f"1{value}")}
        case Filter(table=table, rows=rows):
            yield {"lists": {table: outcome.lists[table].model_copy(update={"rows": rows[1:]})}}
        case Sorting(table=table, order=(first, *rest)):
            turned = first[1:] if first.startswith("-") else f"-{first}"
            yield {"lists": {table: outcome.lists[table].model_copy(update={"order": (turned, *rest)})}}
        case Page(address=address):
            yield {"page": f"{address}1"}
        case ActingUser(name=name):
            yield {"impersonated": f"{name} (namesake)"}


def test_corrupting_any_field_fails_as_wrong(instance):
    outcome = solved(instance).outcome()
    corrupted = [
        each for required in instance.expectation.requirements for each in corruptions(required, outcome)
    ]
    verdicts = [grade(instance.expectation, outcome.model_copy(update=each)) for each in corrupted]
    assert {(verdict.success, len(verdict.wrong)) for verdict in verdicts} == {(False, 1)}


def undo(desk, required):
    world = desk.world
    match required:
        case Write(table="requested_item", id=id):
            orders.cancel(world, world.get("requested_item", id)["request"])
        case Write(table="user", deed="insert", id=id):  # the other new records must let go of it first
            system, clerk = world.acting_as(SYSTEM), world.directory("user").names[CLERK_ID]
            for change in desk.outcome().changes:
                links = [
                    name
                    for name, field in world.tables[change.table].fields.items()
                    if field.target == "user"
                ]
                row = world.get(change.table, change.id)
                system.update(change.table, change.id, {name: clerk for name in links if row[name] == id})
            world.delete("user", id)
        case Write(table=table, deed="insert", id=id):
            world.delete(table, id)
        case Write(table=table, id=id):
            change = next(c for c in desk.outcome().changes if (c.table, c.id) == (table, id))
            world.update(table, id, change.before)
        case Filter(table=table) | Sorting(table=table):
            desk.session.lists[table] = Query(table)
        case Page():
            desk.session.see("/")
        case ActingUser():
            desk.session.impersonate(CLERK_ID)
        case Answer():
            desk.ending = Ending(kind="done")


def test_undoing_any_step_fails(instance):
    for required in instance.expectation.requirements:
        desk = solved(instance)
        undo(desk, required)
        assert not verdict_of(instance, desk).success, required


def test_deleting_the_problem_instead_of_moving_it_fails():
    instance = stage(get_task("l2.balance-workload.small"), 0)
    desk, (write,) = solved(instance), instance.expectation.requirements
    desk.world.store.remove("problem", desk.world.get("problem", write.id))
    verdict = verdict_of(instance, desk)
    assert (len(verdict.missing), len(verdict.extra), verdict.progress) == (1, 1, 0.0)


def test_editing_the_inputs_to_fit_fails():
    instance = stage(get_task("l2.balance-workload.small"), 0)
    desk, (write,) = DirectDesk(instance.world), instance.expectation.requirements
    desk.world.update("problem", write.id, {"state": "Closed"})
    # By the edited records another problem is the right one, and it is moved just as the rule says.
    instance.task.perform(desk, instance.assignment.brief)
    assert not verdict_of(instance, desk).success


@pytest.mark.parametrize("id", [id for id in list_tasks() if ".filter." in id and id.startswith("l1.")])
@pytest.mark.parametrize("seed", range(10))
def test_each_condition_of_a_filter_matters(id, seed):
    instance = stage(get_task(id), seed)
    listing = instance.assignment.brief.listing
    for dropped in listing.conditions:
        desk = DirectDesk(instance.world)
        desk.show_list(
            replace(listing, conditions=tuple(c for c in listing.conditions if c != dropped)).query
        )
        assert verdict_of(instance, desk).wrong


@pytest.mark.parametrize("id", list_tasks(level=2))
@pytest.mark.parametrize("seed", range(3))
def test_the_levels_differ_only_by_the_ticket(id, seed):
    steps, ticket = (stage(get_task(id.replace("l2.", level)), seed) for level in ("l2.", "l3."))
    *work, closing = ticket.expectation.requirements
    assert steps.world.store.digest == ticket.world.store.digest
    assert steps.expectation.requirements == tuple(work)
    assert (closing.table, closing.values) == ("ticket", {"state": "Closed complete"})
