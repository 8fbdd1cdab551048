import operator
from functools import cache

import pytest
from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st

from compbench.oracles.browser import lists
from compbench.world.company import companies
from compbench.world.filler import company_world
from compbench.world.query import OPERATORS, BadQuery, Condition, Op, Query, Sort, read_query
from compbench.world.selection import select, select_ids
from compbench.world.tables import Kind

TABLES = ["incident", "change", "user", "hardware", "asset", "catalog_item"]
AWKWARD = st.text("ae %_'\"\\.&=+#/", min_size=1, max_size=3).filter(lambda text: text == text.strip())
COMPARE = {Op.BELOW: operator.lt, Op.ABOVE: operator.gt, Op.AT_MOST: operator.le, Op.AT_LEAST: operator.ge}


def the_world():
    return company_world(companies()["alderway"])


@cache
def rows(table):
    return select(the_world(), Query(table))


def title_of(field, value):
    world = the_world()
    return world.get(field.target, value)[world.tables[field.target].title]


@st.composite
def conditions(draw, table):
    """A condition, with the stored value that its text stands for."""
    field = draw(st.sampled_from(list(the_world().tables[table].fields.values())))
    present = [row[field.name] for row in rows(table) if row[field.name] is not None]
    op = draw(st.sampled_from(list(OPERATORS[field.kind]))) if present else Op.EMPTY
    if op in (Op.EMPTY, Op.FILLED):
        return Condition(field.name, op), None
    value = draw(st.sampled_from(present))
    text = the_world().show(field, value)
    if op in (Op.CONTAINS, Op.LACKS, Op.STARTS):
        start = draw(st.integers(0, 3))
        text = value = draw(st.just(text[start : start + 4].strip().upper() or "a") | AWKWARD)
    elif field.kind is Kind.MOMENT and draw(st.booleans()):
        text = value = text[:10]
    return Condition(field.name, op, text), value


def meets(table, row, condition, wanted):
    field, value = the_world().tables[table][condition.field], row[condition.field]
    if value is None:
        return condition.op in (Op.EMPTY, Op.IS_NOT, Op.LACKS)
    if condition.op in (Op.EMPTY, Op.FILLED):
        return condition.op is Op.FILLED
    if condition.op in (Op.CONTAINS, Op.LACKS, Op.STARTS):
        text, part = (title_of(field, value) if field.target else value).lower(), wanted.lower()
        return (
            text.startswith(part)
            if condition.op is Op.STARTS
            else (part in text) == (condition.op is Op.CONTAINS)
        )
    if field.kind is Kind.MOMENT:
        value = value[: len(wanted)]
    if condition.op in COMPARE:
        return COMPARE[condition.op](value, wanted)
    return (str(value).lower() == str(wanted).lower()) == (condition.op is Op.IS)


@st.composite
def filters(draw, most=3):
    table = draw(st.sampled_from(TABLES))
    return table, draw(
        st.lists(st.lists(conditions(table), min_size=1, max_size=most), min_size=1, max_size=most)
    )


def query_of(table, groups):
    return Query(table, tuple(tuple(condition for condition, _ in group) for group in groups))


def plainly(table, groups):
    return sorted(
        r["id"] for r in rows(table) if any(all(meets(table, r, *c) for c in group) for group in groups)
    )


@given(filters())
def test_a_filter_selects_what_plain_python_selects(drawn):
    assert select_ids(the_world(), query_of(*drawn)) == plainly(*drawn)


@pytest.fixture
def typist(play, seed_in):
    clerk = play("l1.knowledge.fact", seed_in("l1.knowledge.fact", "alderway"), max_steps=1000).clerk()
    clerk._pick_suggestion = lambda name: None  # a part of a name has none to pick
    return clerk


@settings(
    max_examples=8, phases=[Phase.generate], suppress_health_check=[HealthCheck.function_scoped_fixture]
)
@given(filters(most=2))
def test_the_builder_in_the_browser_shows_what_plain_python_selects(typist, drawn):
    table, world = drawn[0], the_world()
    lists.show(typist, query_of(*drawn))
    wanted = set(plainly(*drawn))
    names = [world.name(table, row) for row in rows(table) if row["id"] in wanted]
    assert [link.name for link in typist.main.one("table").all("link")] == names[:20]
    assert (f" of {len(names):,} " if names else "No records match") in typist.main.text


@given(filters())
def test_a_filter_survives_its_url(drawn):
    query = query_of(*drawn)
    assert read_query(the_world().tables[query.table], str(query)) == query


def test_references_sort_by_name_and_later_fields_break_ties(world):
    found = select(world, Query("incident", order=(Sort("group", descending=True), Sort("created"))))
    keys = [(world.show(world.tables["incident"]["group"], row["group"]), row["created"]) for row in found]
    assert keys == sorted(sorted(keys, key=lambda key: key[1]), key=lambda key: key[0].lower(), reverse=True)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("where=colour.is.Red", "no field called “colour”"),
        ("where=state.lt.New", "no operator called “lt”"),
        ("where=state.is.Lost", "Choose one of"),
        ("where=summary.has.", "Enter a value"),
        ("sort=id", "no field called “id”"),
        ("sort=state&" * 4, "at most 3"),
        ("where=state.is.New&" * 21, "at most 20"),
        ("limit=5", "no setting called “limit”"),
    ],
)
def test_a_bad_query_names_its_fault(world, text, cause):
    with pytest.raises(BadQuery, match=cause):
        select(world, read_query(world.tables["incident"], text))
