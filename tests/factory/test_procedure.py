"""A protocol and records that were worked through by hand, with every operation."""

import pytest

from compbench.task.direct_desk import DirectDesk
from compbench.task.packs import nodes as n
from compbench.task.packs.graph import inferences, shape, skeleton
from compbench.task.packs.procedure import Defect, Solver
from compbench.task.packs.reader import read_protocol
from compbench.task.packs.statements import statements

TICKET = """Last time the sponsor was Bo Vale. Please take Ada Vale as the sponsor.
The review date is 1 March 2020."""
PROTOCOL = """\
The request should name the sponsor and the review date.

The notice period is 30 days. The allowance is $1,000. The level is $599.50.
The high code is HI-1. The low code is LO-1.

1. Count back from the review date by the notice period, in calendar days, to get the cut-off date.
2. In {expense}, list the records that have the sponsor under "Claimed by". \
Leave out any where "State" is Rejected. Narrow the list to those where "Date" is after the cut-off date. \
These are the claims. Add up their "Amount" to get the spend.
3. If the spend exceeds the level, the code is the high code. Otherwise it is the low code.
4. Subtract the spend from the allowance. What is left is the rest.
5. In {catalog_item}, list the records where "Short description" is Test. \
For the gift, choose the most expensive one whose "Price" does not exceed the rest.
6. Look up the sponsor in {user}. The boss is shown under "Manager".
7. In {expense}, list the records that have the sponsor under "Claimed by". \
The one with the earliest date under "Date" is the first claim.
8. Check the boss in {user}. If "Employment type" is Intern, the mark is the high code. \
Otherwise it is the low code.
9. Add a work note to the first claim, quoting the mark.
10. For each of the claims, look up the record named under "Claimed by", and enter its "Manager" \
under "Approver".
11. Order the gift from the service catalog: one only, with its default options. \
At checkout, enter the boss under "Requested for" and the code under "Cost centre".
12. The requester needs the rest, to the cent. Give that as your answer.
"""


@pytest.fixture
def solve(original):
    world = original.copy()
    person = {"last_name": "Vale", "employment_type": "Employee"}
    world.create("user", {"first_name": "Cy", "user_id": "cyv", **person})
    world.create("user", {"first_name": "Ada", "user_id": "adav", "manager": "Cy Vale", **person})
    claims = [
        ("2020-01-31", "50", "Paid"),
        ("2020-02-01", "200", "Paid"),
        ("2020-02-05", "400", "Paid"),
        ("2020-02-09", "999", "Rejected"),
    ]
    rows = [
        world.create("expense", {"summary": "A", "user": "Ada Vale", "date": d, "amount": a, "state": s})
        for d, a, s in claims
    ]
    for name, price in {"Cheap": "100", "Exact": "400", "Dear": "400.01"}.items():
        world.create(
            "catalog_item",
            {
                "name": name,
                "price": price,
                "summary": "Test",
                "category": "Mobile",
                "availability": "Available",
            },
        )
    desk = DirectDesk(world)
    menus = {
        table: " > ".join(world.company.trails[f"/{table}"]) for table in ("expense", "user", "catalog_item")
    }

    def work(*edits):
        protocol = PROTOCOL.format(**menus)
        for old, new in edits:
            protocol = protocol.replace(old, new)
        calls = Solver(
            read_protocol(protocol, world.company), desk, {"ticket": TICKET, "protocol": protocol}
        ).calls()
        text = "\n".join(map(str, calls))
        for number, row in enumerate(rows):
            text = text.replace(row["number"], f"claim {number}")
        return sorted(text.splitlines())

    yield work
    desk.world.close()
    world.close()


def test_the_steps_give_the_result_that_was_worked_out_by_hand(solve):
    assert solve() == [
        "annotate claim 0: text=LO-1",
        "answer 400.00",
        "order Exact: cost_centre=HI-1, requested_for=Cy Vale",
        "update claim 1: approver=Cy Vale",
        "update claim 2: approver=Cy Vale",
    ]


def test_a_bound_is_not_more_than_itself(solve):
    assert "order Exact: cost_centre=LO-1, requested_for=Cy Vale" in solve(("$599.50", "$600"))


def test_an_exemption_that_applies_takes_the_other_value(solve):
    assert "annotate claim 0: text=HI-1" in solve(("is Intern", "is Employee"))


@pytest.mark.parametrize(
    ("edit", "evidence"),
    [
        (("The allowance is $1,000.", ""), "Nothing says what the allowance is"),
        (("$1,000", "$650"), "Nothing qualifies as the gift"),
        (("30 days", "a few days"), "which is no one value"),
        (('where "Date"', 'where "Day"'), "no field “Day”"),
    ],
)
def test_a_step_that_cannot_be_followed_says_why(solve, edit, evidence):
    with pytest.raises(Defect, match=evidence):
        solve(edit)


def test_a_near_miss_or_a_question_states_nothing():
    text = "Last time the limit was $5. Is it true that the limit is $6? Limit: $7\nThe upper limit is $8."
    assert list(statements(text, "limit").values()) == ["$7"]


def test_shape_and_depth_ignore_names_and_count_a_list_once():
    def graph(name):
        about = {"table": "user", "field": "manager"}
        return [
            n.Given(term=name, type="user", carrier="ticket"),
            n.LookUp(term="boss", record=name, **about),
            n.Find(term="staff", key="boss", **about),
            n.Filter(
                term="active staff", table="user", field="active", records="staff", equals="Yes", keep=True
            ),
            n.Update(term="move", target="active staff", each=True, value=name, **about),
        ]

    assert shape(graph("sponsor")) == shape(graph("lead")) == "update(filter(find(look_up(given))),given)"
    assert skeleton(graph("lead")[::-1]) == "update(find(look_up(given)),given)"
    assert inferences(graph("sponsor")) == 2
