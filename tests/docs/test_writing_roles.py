import re
from contextlib import closing
from pathlib import Path

import pytest

from compbench.task.registry import get_task
from compbench.task.shifts.plan import Plan, Plot
from compbench.task.shifts.staging import stage_shift
from compbench.tasks.l4.payables.twists import billing

PAGE = (Path(__file__).parents[2] / "docs/writing-roles.md").read_text("utf-8")


@pytest.mark.parametrize(("applies", "action"), [(True, "hold"), (False, "pay")])
def test_the_pages_twist_works_where_the_page_says_to_put_it(applies, action):
    module = dict(vars(billing))
    exec(re.search(r"```python\n(.*?)```", PAGE, re.DOTALL)[1], module)
    (twist,) = (module[name] for name in module.keys() - vars(billing).keys())
    plot = Plot((twist,), frozenset([twist.name] * applies), twist.kind)
    staged = stage_shift(get_task("l4.payables.4"), 0, Plan((plot,), ()))
    (session, day), ((name,),) = staged.begin(), staged.plots
    with closing(staged.world), closing(session):
        assert day.right(name) == day.stated(name)
        assert [each.action for each in day.right(name)] == [action]
