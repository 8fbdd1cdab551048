import ast
import json
import re
from itertools import pairwise

import pytest
from browsergym.utils.obs import flatten_axtree_to_str

from compbench.oracles.player import Stuck
from compbench.task.brief import Untold, guard
from compbench.task.instance import stage
from compbench.task.registry import built_in, get_task


def rewriting(pattern, replacement):
    """Alters what the oracle is shown, in the goal and in every page."""

    def tamper(observation):
        shown = json.dumps({key: observation[key] for key in ("goal", "axtree_object")}, ensure_ascii=False)
        return observation | json.loads(re.sub(pattern, replacement, shown))

    return tamper


def one_of_each():
    """A task of each family at L3, of each L1 category that is no family, and of each kind of obstacle.

    The lower levels of a family run the same procedure, and the tool oracle plays them all.
    """
    chosen, families = {}, {task.family for task in built_in() if task.level == 3}
    for task in built_in():
        if task.skill == "infeasible":
            chosen[task.family, task.variant.rpartition("-")[2]] = f"l2.{task.family}.{task.variant}"
        elif task.level == 3 or task.family not in families:
            chosen[task.family, task.browser_only and task.variant] = task.id
    return [*chosen.values(), "l3.order.dock-blocked"]


@pytest.mark.parametrize("id", one_of_each())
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


@pytest.mark.parametrize("id", ["l1.order.dock", "l2.sort.incident", "l3.balance-workload.small"])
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
