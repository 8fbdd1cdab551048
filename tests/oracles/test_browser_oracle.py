import ast
import json
import re
from contextlib import closing
from itertools import pairwise

import pytest
from browsergym.utils.obs import flatten_axtree_to_str

from compbench.oracles.browser.desk import BrowserDesk
from compbench.oracles.player import Stuck
from compbench.task.brief import Untold, guard
from compbench.task.instance import stage
from compbench.task.registry import built_in, get_task
from compbench.task.solved_instance import SolvedInstance


def rewriting(pattern, replacement):
    """Alters what the oracle is shown, in the goal and in every page."""

    def tamper(observation):
        shown = json.dumps({key: observation[key] for key in ("goal", "axtree_object")}, ensure_ascii=False)
        return observation | json.loads(re.sub(pattern, replacement, shown))

    return tamper


FEASIBLE = [task for task in built_in() if task.skill != "infeasible"]
FAMILIES = {task.family: task.id for task in FEASIBLE if task.level == 3}
# The tool oracle plays every procedure. Here it is enough to play each verb with each kind of field.
IN_FULL = (
    *(
        "onboard",
        "offboard",
        "assign-by-category",
        "balance-workload",
        "duplicate-expenses",
        "duplicate-problems",
    ),
    *("same-as-colleague", "schedule-changes", "warranty"),
)
ATOMIC = {(it.family, it.browser_only and it.variant): it.id for it in FEASIBLE if it.level == 1}
OBSTACLES = {
    (it.family, it.variant.rpartition("-")[2]): it.id
    for it in built_in()
    if it.level == 2 and it.skill == "infeasible"
}
AT_THE_OTHER_LEVEL = ("l2.order.dock", "l3.order.dock-blocked")
PLAYED = [*map(FAMILIES.get, IN_FULL), *ATOMIC.values(), *OBSTACLES.values(), *AT_THE_OTHER_LEVEL]


def verbs_and_kinds(ids):
    for id in ids:
        with closing(SolvedInstance(stage(get_task(id), 3))) as solved:
            for step in solved.steps:
                yield step.action or step.verb
                if step.verb in ("find", "read", "update"):
                    table = solved.instance.world.tables[step.arguments[0].table]
                    yield from ((step.verb, table[name].kind) for name in (*step.arguments[1:], *step.values))


def test_the_tasks_that_are_played_use_every_verb_and_kind_of_field_that_any_family_does():
    assert set(verbs_and_kinds(FAMILIES.values())) - set(verbs_and_kinds(PLAYED)) == set()


@pytest.mark.parametrize("family", sorted(FAMILIES.keys() - set(IN_FULL)))
def test_it_finds_the_protocol_of_each_other_family_and_is_shown_the_whole_brief(play, family):
    played = play(FAMILIES[family], seed=3)
    desk, assignment = BrowserDesk(played.clerk()), played.instance.assignment
    assert desk.take_up(assignment.protocol) == played.instance.ticket
    guard(assignment.brief, assignment.briefing, desk.has_seen)


@pytest.mark.parametrize("id", PLAYED)
def test_the_oracle_passes_in_two_thirds_of_the_limit_typing_only_what_its_prompt_holds(play, id):
    played = play(id, seed=3).solve()
    assert (played.reward, played.terminated) == (1.0, True)
    assert len(played.actions) <= played.env.max_steps * 2 / 3
    notes = ""
    for move, observation in zip(played.moves, played.observations, strict=False):
        assert move.reasoning
        call = ast.parse(move.action).body[0].value
        assert call.func.id in ("click", "fill", "select_option", "send_msg_to_user", "report_infeasible")
        typed = call.args[-1].value if call.func.id != "click" else ""
        typed = typed.partition(":")[0] if call.func.id == "report_infeasible" else typed
        seen, notes = played.instance.goal + notes, notes + move.notes
        seen += flatten_axtree_to_str(observation["axtree_object"]) if typed else ""
        # Bare numbers, dates and times may be worked out.
        assert [word for word in re.findall(r"\w+", typed) if not word.isdigit() and word not in seen] == []


@pytest.mark.parametrize("id", ["l3.order.dock", "l2.sort.incident"])
def test_it_notices_each_slip_and_puts_it_right(play, id):
    played = play(id).solve(mistakes=1)
    admissions = [after.reasoning for move, after in pairwise(played.moves) if move.slip]
    assert {re.match("I (opened|mistyped)", each)[1] for each in admissions} == {"opened", "mistyped"}
    assert not [move for move in played.moves if move.slip and move.notes]
    assert played.reward == 1.0


def test_by_coordinates_it_scrolls_to_what_it_reads_and_clicks(play):
    arguments = {"observe": "full", "viewport": {"width": 1280, "height": 400}}
    played = play("l3.warranty.standard", **arguments).solve(coordinates=True)
    verbs = {action.partition("(")[0] for action in played.actions}
    assert (played.reward, verbs & {"click", "fill", "select_option", "scroll_at"}) == (1.0, {"scroll_at"})
    assert "Scroll to read on." in [move.reasoning for move in played.moves]


@pytest.mark.parametrize("level", ["l2", "l3"])
@pytest.mark.parametrize("altered", ["", "HO-ZZ000"])
def test_it_fails_when_a_rule_is_hidden_or_altered(play, level, altered):
    id = f"{level}.balance-workload.small"
    code = stage(get_task(id), 0).assignment.brief.rules.code
    with pytest.raises(Untold, match=code):
        play(id, tamper=rewriting(code, altered)).solve()


def test_it_fails_when_a_fact_of_the_ticket_is_hidden(play):
    serial = stage(get_task("l3.onboard.standard"), 0).assignment.brief.serial
    with pytest.raises(Untold, match=serial):
        play("l3.onboard.standard", tamper=rewriting(serial, "")).solve()


def test_it_fails_when_a_step_that_no_seed_varies_is_hidden(play):
    with pytest.raises(Untold, match="On order"):
        play("l3.onboard.standard", tamper=rewriting("On order", "")).solve()


def test_it_fails_when_no_protocol_is_in_force(play):
    with pytest.raises(Stuck, match="does not find"):
        play("l3.onboard.standard", tamper=rewriting("Published", "Retired")).solve()


def test_it_follows_an_altered_chart(play):
    played = play(
        "l1.dashboard.single-value", tamper=rewriting(r": \d+ \([\d.]+%\)", ": 777 (777.0%)")
    ).solve()
    assert "777" in played.actions[-1]
    assert played.reward == 0.0


def test_it_follows_an_altered_article(play):
    instances = (stage(get_task("l1.knowledge.fact"), seed) for seed in range(50))
    instance = next(instance for instance in instances if instance.assignment.brief.kind == "code")
    (answer,) = instance.expectation.requirements
    played = play("l1.knowledge.fact", instance.seed, tamper=rewriting(f" {answer.value}", " ZZ-9")).solve()
    assert played.actions[-1] == "send_msg_to_user('ANSWER: ZZ-9')"


def test_it_follows_an_altered_load(play):
    right = stage(get_task("l2.balance-workload.small"), 0).expectation.requirements[0]
    # The least busy agent is made to look the busiest.
    tamper = rewriting(
        re.escape(right.values["assigned_to"]) + r": \d+ ", f"{right.values['assigned_to']}: 99 "
    )
    played = play("l2.balance-workload.small", tamper=tamper).solve()
    assert played.info["task_info"]["verdict"]["missing"][0]["subject"] == right.name


def test_a_part_of_the_brief_that_no_text_mentions_is_refused():
    brief = stage(get_task("l3.onboard.standard"), 0).assignment
    with pytest.raises(Untold, match=r"mentions hire\.email"):
        _ = guard(brief.brief, brief.briefing, lambda text: True).hire.email
