"""Right work passes however it is done. The audit tries the ways to do it wrong."""

from dataclasses import replace

import pytest

from compbench.grading.ending import Ending
from compbench.grading.expectation import Expectation
from compbench.grading.grader import grade
from compbench.grading.outcome import Outcome
from compbench.task.direct_desk import DirectDesk
from compbench.task.instance import solve_directly, stage
from compbench.task.registry import get_task
from compbench.world.query import Condition, Op, Query, where
from compbench.world.records import Record
from compbench.world.selection import select


def solved(task, seed=0):
    instance = stage(get_task(task), seed)
    return instance, solve_directly(instance.world, instance.assignment, instance.ticket)


def test_corrected_slips_and_a_cancelled_order_do_not_matter():
    instance = stage(get_task("l2.onboard.standard"), 0)
    desk = DirectDesk(instance.world)
    stray = desk.world.create("user", {"first_name": "Wrong", "last_name": "Person", "user_id": "wrong"})
    desk.world.delete("user", stray["id"])
    desk.order("Company Phone", 2, {})
    desk.cancel_order(desk.find(Query("request"))[0])
    instance.task.perform(desk, instance.assignment.brief)
    assert grade(instance.expectation, desk.outcome()).success


@pytest.mark.parametrize(("short", "passes"), [(1, True), (2, False)])
def test_an_order_may_be_topped_up(short, passes):
    instances = (stage(get_task("l1.order.developer-laptop"), seed) for seed in range(20))
    instance = next(instance for instance in instances if instance.assignment.brief.quantity > 2)
    desk, brief = DirectDesk(instance.world), instance.assignment.brief
    for quantity in (brief.quantity - short, 1):
        instance.task.perform(desk, replace(brief, quantity=quantity))
    assert grade(instance.expectation, desk.outcome()).success == passes


def test_a_list_that_was_filtered_by_someone_since_deleted_is_still_graded():
    instance, desk = solved("l1.create.incident")
    stray = desk.world.create("user", {"first_name": "Wrong", "last_name": "Person", "user_id": "wrong"})
    desk.show_list(where("incident", caller="Wrong Person"))
    desk.world.delete("user", stray["id"])
    assert grade(instance.expectation, desk.outcome()).success


def test_the_order_of_the_changes_does_not_matter():
    instance, desk = solved("l3.onboard.standard")
    outcome = desk.outcome()
    assert grade(instance.expectation, outcome.model_copy(update={"changes": outcome.changes[::-1]})).success


def test_a_misspelt_name_is_one_mistake_and_not_one_for_each_reference_to_it():
    instance, desk = solved("l2.onboard.standard")
    user = desk.world.named("user", instance.assignment.brief.hire.user_id)
    desk.world.update("user", user["id"], {"last_name": "Misspelt"})
    verdict = grade(instance.expectation, desk.outcome())
    assert {difference.table for difference in verdict.wrong} == {"user"}
    assert verdict.progress == pytest.approx((2 + 7 / 9 / 2) / 3)  # seven of the user's nine values are right


def test_notes_are_harmless_only_on_the_tasks_own_records():
    instance, desk = solved("l3.balance-workload.small")
    own = [(write.table, write.id) for write in instance.expectation.requirements]
    for table, id in own:
        desk.world.annotate(table, id, "Handled.")
    assert grade(instance.expectation, desk.outcome()).success
    desk.world.annotate("incident", select(desk.world, Query("incident"))[0]["id"], "Hello.")
    verdict = grade(instance.expectation, desk.outcome())
    assert ([d.table for d in verdict.extra], verdict.progress) == (["note"], pytest.approx(2 / 3))


def test_closing_the_ticket_is_harmless_at_l2():
    instance, desk = solved("l2.onboard.standard")
    desk.update(instance.ticket, state="Closed complete")
    assert grade(instance.expectation, desk.outcome()).success


def test_an_equivalent_filter_passes():
    instance, desk = solved("l1.filter.incident")
    query = desk.session.lists["incident"]
    other = replace(query, groups=query.groups[::-1]).narrowed(Condition("number", Op.STARTS, "inc"))
    desk.session.lists["incident"] = other
    assert grade(instance.expectation, desk.outcome()).success


def test_an_episode_that_hits_a_limit_fails_and_keeps_its_progress():
    instance, desk = solved("l2.onboard.standard")
    verdict = grade(instance.expectation, Outcome.of(desk.session, instance.world, None))
    assert (verdict.success, verdict.progress) == (False, 1.0)


def test_doing_the_work_and_calling_it_infeasible_fails():
    instance, desk = solved("l1.create.incident")
    desk.ending = Ending(kind="infeasible", text="Caller: unknown")
    assert [d.subject for d in grade(instance.expectation, desk.outcome()).extra] == ["the ending"]


def test_a_verdict_needs_only_the_stored_data():
    instance, desk = solved("l3.onboard.standard")
    expectation = Expectation.model_validate_json(instance.expectation.model_dump_json())
    assert expectation == instance.expectation
    assert grade(expectation, Outcome.model_validate_json(desk.outcome().model_dump_json())).success


def test_a_task_that_asks_for_nothing_cannot_be_staged():
    idle = replace(get_task("l3.onboard.standard"), perform=lambda desk, brief: None)
    with pytest.raises(ValueError, match="changes nothing"):
        stage(idle, 0)


@pytest.mark.parametrize(
    ("notes", "passes"),
    [
        (["Logged as {}, for HW-123456."], True),
        (["WTY-ZZ000", "Sorry, I meant {}", "Thanks."], True),
        (["{} or WTY-ZZ000"], False),
        (["{}", "WTY-ZZ000"], False),
        (["{}0"], False),
    ],
)
def test_a_note_needs_the_code_and_no_rival_to_it(notes, passes):
    instance = stage(get_task("l2.warranty.standard"), 0)
    (note, answer), desk = instance.expectation.requirements, DirectDesk(instance.world)
    for text in notes:
        desk.world.annotate(note.table, note.id, text.format(note.text))
    desk.ending = Ending(kind="answer", text=answer.value)
    assert grade(instance.expectation, desk.outcome()).success == passes


def test_a_note_on_the_original_of_a_duplicate_is_harmless():
    instance, desk = solved("l2.duplicate-problems.priority-small")
    (write,) = instance.expectation.requirements
    desk.annotate(Record("problem", write.values["duplicate_of"]), "Merged.")
    assert grade(instance.expectation, desk.outcome()).success


def test_the_code_on_an_original_that_is_not_critical_is_extra():
    instance, desk = solved("l2.duplicate-problems.critical-large")
    writes = [each for each in instance.expectation.requirements if each.kind == "write"]
    originals = [desk.read(Record("problem", write.values["duplicate_of"]), "priority") for write in writes]
    for record in [*(Record("problem", write.name) for write in writes), instance.ticket]:
        desk.annotate(record, code := instance.assignment.brief.rules.code)
    assert grade(instance.expectation, desk.outcome()).success
    for original in originals:
        desk.annotate(original, code)
    passed_over = {f"on {original}" for original in originals if original["priority"] != "1 - Critical"}
    assert {it.subject for it in grade(instance.expectation, desk.outcome()).extra} == passed_over != set()


def test_the_code_on_a_tied_project_that_was_not_chosen_is_extra():
    instance, desk = solved("l2.investment.total-even-small")
    funded, tied, *_ = instance.expectation.requirements[0].options
    note = next(part for part in tied if part not in funded)
    desk.annotate(project := Record(note.table, note.name), "Not chosen.")
    assert grade(instance.expectation, desk.outcome()).success
    desk.annotate(project, note.text)
    assert [each.table for each in grade(instance.expectation, desk.outcome()).extra] == ["note"]


def test_a_verdict_names_the_action_that_is_missing_or_extra():
    instance, right = solved("l2.duplicate-problems.priority-small")
    (write,) = right.requirements()
    duplicate, original = Record("problem", write.name), write.values["duplicate_of"]
    desk = DirectDesk(instance.world)
    desk.update(duplicate, handover_code=write.values["handover_code"])
    desk.order("Company Phone", 2)
    other, third = desk.find(where("problem", state="Resolved"))[:2]
    desk.mark_duplicate(other, third)
    desk.unmark_duplicate(other)
    desk.update(other, summary="Changed")
    verdict = grade(instance.expectation, desk.outcome())
    assert {each.action for each in verdict.wrong} == {f"mark {duplicate} as a duplicate of {original}"}
    assert [each.action for each in verdict.extra] == ["order 2 Company Phone", ""]
