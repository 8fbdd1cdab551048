"""What holds of every built-in role."""

import ast
import inspect
import re
from collections import Counter
from pathlib import Path

import pytest

from compbench.task.registry import built_in_roles, get_task
from compbench.task.shifts.phrasebook import spin
from compbench.task.shifts.staging import plan_of
from compbench.task.splits import TRAIN_SEEDS
from compbench.world.dice import Dice

READ_ALIKE = {
    r".*\.text|note\..*": 6,
    r"clause\..*": 3,
    r"rule\..*|memo\..*\.rule|memo\.draft": 3,
    r"asked\.(model|same)|form\.(model|successor)": 3,
    r"contract\..*": 1,
}
"""The meanings that are looked for in one kind of text, and the fewest wordings that each may have."""


@pytest.fixture(params=built_in_roles())
def role(request):
    return get_task(f"l4.{request.param}.4").role


def test_a_role_has_thirty_twists_and_eight_kinds_of_event(role):
    assert len({twist.name for twist in role.twists}) == len(role.twists) >= 30
    assert len({event.name for event in role.events}) == len(role.events) >= 8


def test_a_twist_is_short_and_says_what_its_near_miss_is(role):
    longest = 16 if role.name == "access" else 14
    assert [it.name for it in role.twists if len(inspect.getsourcelines(it.plant)[0]) > longest] == []
    assert [it.name for it in role.twists if "Near miss: " not in it.plant.__doc__] == []


def test_what_a_twist_touches_is_spelt_as_the_others_spell_it(role):
    uses = Counter(word for twist in role.twists for word in twist.touches)
    assert [word for word, count in uses.items() if count == 1] == []


def test_a_quarter_of_the_twists_are_kept_out_of_training(role):
    def dealt(seeds):
        plans = (plan_of(get_task(f"l4.{role.name}.64"), seed) for seed in seeds)
        return {it.name for plan in plans for plot in plan.plots for it in plot.planted}

    held_out = {twist.name for twist in role.twists if twist.held_out}
    assert len(held_out) == round(len(role.twists) / 4)
    assert dealt(range(20)) - dealt(TRAIN_SEEDS[:20]) == held_out


def relative_imports(file):
    nodes = ast.walk(ast.parse(file.read_text("utf-8")))
    return {"." * it.level + (it.module or "") for it in nodes if isinstance(it, ast.ImportFrom) and it.level}


def test_the_clerk_shares_nothing_with_staging_or_the_check_but_the_wordings(role):
    folder = Path(inspect.getfile(role.set_up)).parent
    from_outside = {it for file in folder.glob("clerk/*.py") for it in relative_imports(file) if ".." in it}
    assert from_outside == {"..wording"}
    users = [file for file in folder.rglob("*.py") if ".clerk" in str(relative_imports(file))]
    assert users == [folder / "__init__.py"]
    assert not any("wording" in str(relative_imports(file)) for file in folder.glob("check*/*.py"))


@pytest.mark.parametrize(("kind", "fewest"), READ_ALIKE.items())
def test_a_meaning_has_several_wordings_and_each_is_read_back_as_that_alone(role, kind, fewest):
    words, dice = role.phrasebook, Dice(kind)
    meanings = [name for name in words.wordings if re.fullmatch(kind, name)]
    assert [name for name in meanings if len(words.wordings[name]) < fewest] == []
    for meaning, wording in ((name, it) for name in meanings for it in words.wordings[name]):
        template = spin(wording, dice)
        facts = {slot: f"{slot.title()} 1,234.50 (x2)" for slot in re.findall(r"\{(\w+)\}", template)}
        text = template.format_map(facts)
        assert [name for name in meanings if words.says(name, text)] == [meaning], text
        assert words.read(meaning, [text]) == facts


def test_the_browser_oracle_works_a_whole_shift_in_par(role, play):
    played = play(f"l4.{role.name}.4", 1).solve()
    assert (played.reward, len(played.actions)) == (1, played.instance.par["browser"])
