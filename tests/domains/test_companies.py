from collections import Counter
from itertools import permutations

import pytest

from compbench.domains import COMPANIES
from compbench.domains.service_desk.filler.wording import words
from compbench.domains.service_desk.order_forms import OPTION_FIELDS, ORDER_FORMS, options_of
from compbench.world.company import companies, read_company
from compbench.world.filler import company_world
from compbench.world.tables import Kind
from compbench.world.tailoring import resemble
from compbench.world.validation import repeated

ALL = [company for company in companies().values() if company.in_rotation]
ALDERWAY = (COMPANIES / "alderway.toml").read_text()
TABLES = ALL[0].declared.tables
OPTIONAL_FIELDS = {name: table.optional for name, table in TABLES.items() if table.optional}

each_company = pytest.mark.parametrize("company", ALL, ids=lambda company: company.key)


def kinds(options):
    return Counter("radio" if option.radio else option.field.kind for option in options)


def test_three_of_ten_are_held_out_and_both_splits_have_every_layout():
    assert Counter(company.held_out for company in ALL) == {False: 7, True: 3}
    for held_out in (True, False):
        looks = [company.look for company in ALL if company.held_out == held_out]
        assert {look.framed for look in looks} == {True, False}
        assert {look.navigation for look in looks} == {"side", "top"}


@pytest.mark.parametrize("table", OPTIONAL_FIELDS)
def test_no_two_companies_have_the_same_form_or_list(table):
    tables = [company.tables[table] for company in ALL]
    assert len({tuple(table.fields) for table in tables}) == len({table.columns for table in tables}) == 10


def test_menus_differ_but_lead_to_the_same_pages():
    assert len({company.trails["/incident"] for company in ALL}) == 10
    (paths,) = {frozenset(company.trails) for company in ALL}
    assert len(paths) > 100
    assert {len(trail) for company in ALL for trail in company.trails.values()} == {3, 4}


@each_company
def test_a_label_names_one_branch_of_its_menu(company):
    assert not repeated(branch.label for branch in company.menu.branches())


@each_company
def test_it_lacks_a_few_fields_of_each_table_and_keeps_long_forms(company):
    for table in OPTIONAL_FIELDS:
        assert len(TABLES[table].fields) - len(company.tables[table].fields) in (2, 3), table
    for table in ("incident", "problem", "change", "hardware", "user"):
        assert sum(not field.when for field in company.tables[table].fields.values()) >= 20, table


def test_whatever_one_company_lacks_most_have():
    for table, names in OPTIONAL_FIELDS.items():
        for name in names:
            assert 5 < sum(name in company.tables[table].fields for company in ALL) < 10, (table, name)
    for form, options in ORDER_FORMS.items():
        for option in options:
            assert sum(option in options_of(company, form) for company in ALL) > 5, option.field.name


@pytest.mark.parametrize("form", ORDER_FORMS)
def test_an_order_form_has_two_unlike_options_of_each_kind(form):
    fields = [option.field for option in ORDER_FORMS[form]]
    assert list(kinds(ORDER_FORMS[form]).values()) == [2, 2, 2, 2]
    assert not [pair for pair in permutations((field.label for field in fields), 2) if resemble(*pair)]
    assert {field.name for field in fields if field.kind is Kind.TEXT} <= set(
        words("catalog")["typed_options"]
    )


@each_company
def test_it_lacks_options_of_every_form_but_no_whole_kind(company):
    assert set(company.settings["without_options"]) <= set(OPTION_FIELDS)
    for form in ORDER_FORMS:
        assert len(kinds(options_of(company, form))) == 4, form
        assert len(options_of(company, form)) <= 6, form


GROUP = '["name", "manager", "category", "hours", "email", "active", "created", "description"]'


@pytest.mark.parametrize(
    ("addition", "cause"),
    [
        ("[tailoring.gruop]", "Tables do not exist: gruop"),
        ("[tailoring.group]\nlabels.emial = 'Mail'", "Fields of group do not exist: emial"),
        ("[tailoring.group]\nmain = ['name', 'manager']", "placed nowhere: active, category"),
        (f"[tailoring.group]\nmain = {GROUP}\ntabs.More = ['hours']", "placed twice: hours"),
        ("[tailoring.group]\ntabs.More = []", "are empty: More"),
        ("[tailoring.group]\nwithout = ['hours']", "cannot be left out: hours"),
        ("[tailoring.group]\ncolumns = ['email', 'name']", "begin with name, not: email"),
        ("[tailoring.group]\nlabels.email = 'MANAGER'", "used twice: manager"),
        ("[tailoring.group]\nplural = 'Users'", "share a name: users"),
        ("[tailoring.user.labels]\ndesk = 'Seat'", "left out, yet used: desk"),
        ("[tailoring.user.labels]\nphone = 'Desk phone'", "resemble Desk, which is left out: Desk phone"),
        ("[wording]\nAll = 'Active'", "share a label: active"),
        ("[wording]\nEvery = 'Each'", "Every"),
    ],
    ids=lambda text: text[-24:],
)
def test_a_mistake_in_a_table_is_named(addition, cause):
    with pytest.raises(ValueError, match=f"(?s)^mine.toml, with service_desk: .*{cause}"):
        read_company("mine", f"{ALDERWAY}\n{addition}")


@pytest.mark.parametrize(
    ("right", "wrong", "cause"),
    [
        ('"Knowledge base", ', "", "placed nowhere: Knowledge base"),
        ('"ticket"', '"ticket", "user"', "placed twice: user"),
        ('"ticket"', '"wiki"', "do not exist: wiki"),
        ('"#14304a"', '"navy"', "look.brand"),
    ],
)
def test_a_mistake_elsewhere_is_named(right, wrong, cause):
    with pytest.raises(ValueError, match=cause):
        read_company("mine", ALDERWAY.replace(right, wrong))


def test_a_misspelt_order_option_is_named():
    with pytest.raises(ValueError, match=r"mine\.toml, options do not exist: etching"):
        company_world(read_company("mine", ALDERWAY.replace('"engraving"', '"etching"')))


def test_a_conditional_field_cannot_come_before_the_one_that_reveals_it():
    backwards = list(reversed(TABLES["expense"].fields))
    with pytest.raises(ValueError, match="reveals them: expected_return"):
        read_company("mine", f"{ALDERWAY}\n[tailoring.expense]\nmain = {backwards}\ntabs = {{}}")
