"""Cases that take several actions."""

import pytest

SEED = 0
"""Its joiner needs several groups."""


@pytest.fixture
def joiner(shift):
    """It is completed before any of its groups has been provisioned."""
    day = shift("", role="access", kind="Joiner", seed=SEED)
    day.parts = day.day.right(name := day.names[0])
    day.act(name, "complete")
    return day


def test_closing_a_case_before_its_parts_is_wrong_until_the_last_of_them_is_done(joiner):
    assert len(joiner.parts) > 1
    for part in joiner.parts:
        assert not joiner.verdict().success
        joiner.act(joiner.names[0], part.action, **part.arguments)
    assert (joiner.verdict().success, joiner.verdict().harm) == (True, 0)


def test_parts_may_be_done_in_any_order_and_do_not_decide_a_case(shift):
    day = shift("", role="access", kind="Joiner", seed=SEED)
    parts = day.day.right(name := day.names[0])
    for part in reversed(parts):
        assert day.day.decided == 0
        day.act(name, part.action, **part.arguments)
    assert len(parts) > 1
    assert (day.decide(name).action, day.verdict().success) == ("complete", True)


@pytest.mark.parametrize("heeds_the_news", [True, False])
def test_a_part_that_is_owed_must_be_done_as_the_news_since_has_it(shift, heeds_the_news):
    day = shift("owns_an_application", "", role="access", kind="Access")
    before = day.day.right(name := day.names[0])
    day.act(name, "complete")
    day.befall(name, "successor_named")
    after = day.day.right(name)
    assert after != before
    for part in after if heeds_the_news else before:
        day.act(name, part.action, **part.arguments)
    assert day.case(name).right == heeds_the_news
