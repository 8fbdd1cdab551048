import os
import re
import subprocess
import sys
from collections import Counter, defaultdict
from itertools import permutations

import pytest

from compbench.authoring import Scene
from compbench.domains.office.filler.names import newcomer
from compbench.domains.office.filler.organisation import JOB_TITLES
from compbench.domains.office.tables import CATEGORIES
from compbench.domains.service_desk.actions.orders import configure
from compbench.domains.service_desk.filler.wording import words
from compbench.domains.service_desk.order_forms import options_of
from compbench.domains.service_desk.tables.catalog import DELIVERY
from compbench.world.charts import chart
from compbench.world.clock import NOW, TODAY
from compbench.world.company import Company, companies
from compbench.world.dice import Dice
from compbench.world.filler import company_world
from compbench.world.query import read_query, where
from compbench.world.selection import count, select
from compbench.world.standard_fields import CLERK_ID, REGIONS
from compbench.world.tailoring import Tailoring

ALDERWAY = companies()["alderway"]
TABLES = ALDERWAY.declared.tables
SEEDED = [name for name in TABLES if name != "article"]


@pytest.fixture(scope="module", params=companies())
def world(request):
    return company_world(companies()[request.param])


@pytest.fixture(scope="module")
def records(world):
    """Each table's rows by id, lowest first."""
    return {
        table: {row["id"]: row for row in sorted(select(world, where(table)), key=lambda row: row["id"])}
        for table in SEEDED
    }


def test_every_value_can_be_shown_and_typed_back(world, records):
    for table in SEEDED:
        for name, field in world.tables[table].fields.items():
            for value in {row[name] for row in records[table].values()}:
                shown = world.show(field, value)
                assert world.parse(field, shown) == value, (table, name)
                assert shown.isascii()
                assert not re.search("[{}]|  ", shown)


def test_every_field_is_used(world, records):
    unused = {
        (table, name)
        for table in SEEDED
        for name in world.tables[table].fields
        if not any(row[name] for row in records[table].values())
    }
    assert unused <= {("problem", "duplicate_of")}


def test_nothing_repeats_that_tasks_tell_records_apart_by(world, records):
    unique = [(t, name) for t in SEEDED for name, field in world.tables[t].fields.items() if field.unique]
    for table, name in [*unique, ("problem", "summary"), ("expense", "summary")]:
        values = [row[name].lower() for row in records[table].values() if row[name]]
        assert len(values) == len(set(values)), (table, name)


def test_records_are_created_in_the_order_of_their_ids_and_never_in_the_future(records):
    for table in SEEDED:
        if "created" in TABLES[table].fields:
            created = [row["created"] for row in records[table].values()]
            assert created == sorted(created), table
            assert created[-1] <= str(TODAY)


def test_notes_and_attachments_belong_to_records_that_existed(records):
    for table in ("note", "attachment"):
        for entry in records[table].values():
            assert ALDERWAY.declared.clerk.may("annotate", entry["table"])
            assert entry["record"] in records[entry["table"]]
    for note in records["note"].values():
        assert records[note["table"]][note["record"]]["created"] <= note["written"] <= str(NOW)


def test_the_clerk_is_an_analyst_with_no_group_namesake_or_open_ticket(world, records):
    clerk = records["user"][CLERK_ID]
    assert (clerk["title"], clerk["active"], clerk["group"]) == ("Service desk analyst", True, None)
    assert world.name("user", clerk) == clerk["name"]
    states = [ticket["state"] for ticket in records["ticket"].values() if ticket["assigned_to"] == CLERK_ID]
    assert states
    assert all(state.startswith("Closed") for state in states)


def test_namesakes_work_in_different_departments(records):
    departments = defaultdict(list)
    for user in records["user"].values():
        departments[user["name"]].append(user["department"])
    namesakes = [found for found in departments.values() if len(found) > 1]
    assert len(namesakes) == 20
    assert all(first != second for first, second in namesakes)


def test_people_report_within_their_department(records):
    for user in records["user"].values():
        if user["manager"]:
            assert records["user"][user["manager"]]["department"] == user["department"]
    assert {department["name"] for department in records["department"].values()} == set(JOB_TITLES)


def test_every_region_has_offices_and_staff(world, records):
    for region in REGIONS:
        names = [location["name"] for location in select(world, where("location", region=region))]
        offices = [name for name in names if name.endswith(" Office")]
        assert len(offices) >= 3
        assert all(count(world, where("user", location=office)) for office in offices)
    for ticket in records["ticket"].values():
        location = records["user"][ticket["requester"]]["location"]
        assert ticket["region"] == records["location"][location]["region"]


def test_every_group_has_a_full_team_and_a_backlog(world, records):
    assert {group["category"] for group in records["group"].values()} == set(CATEGORIES)
    for group in records["group"].values():
        members = select(world, where("user", group=group["name"]))
        assert len(members) in (9, 10)
        assert all(member["active"] and member["skill"] for member in members)
        assert {member["seniority"] for member in members} == {"Junior", "Intermediate", "Senior"}
        assert count(world, where("problem", group=group["name"])) >= 55
        assert count(world, where("report", title=f"Open problems by agent: {group['name']}")) == 1


def test_work_goes_to_a_member_of_a_group_for_its_category(records):
    for table in ("incident", "problem", "change"):
        for row in records[table].values():
            if row["assigned_to"]:
                assert records["user"][row["assigned_to"]]["group"] == row["group"]
            if row["group"]:
                assert records["group"][row["group"]]["category"] == row["category"]


def test_only_finished_incidents_have_a_resolution(world, records):
    for name in world.tables["incident"].fields.keys() & {"resolution", "resolution_notes"}:
        for incident in records["incident"].values():
            assert bool(incident[name]) == (incident["state"] in ("Resolved", "Closed"))


def test_closed_changes_are_past_and_scheduled_ones_to_come(world):
    assert all(change["end"] < str(NOW) for change in select(world, where("change", state="Closed")))
    assert all(change["start"] > str(NOW) for change in select(world, where("change", state="Scheduled")))


def test_hardware_in_use_is_where_its_user_is(world, records):
    primaries = Counter()
    for device in records["hardware"].values():
        assert bool(device["assigned_to"]) == (device["state"] == "In use")
        if user := records["user"].get(device["assigned_to"]):
            for name in world.tables["hardware"].fields.keys() & {"location", "department"}:
                assert device[name] == user[name]
            primaries[user["id"]] += records["model"][device["model"]]["type"] == "Laptop"
    assert max(primaries.values()) == 1


def test_the_items_that_tasks_order_are_available_with_models_of_their_own(world, records):
    staples = [select(world, where("catalog_item", name=name))[0] for name in words("catalog")["staples"]]
    assert all(item["availability"] == "Available" and item["order_form"] for item in staples)
    devices = [item for item in staples if item["order_form"] not in ("Furniture", "Licence")]
    assert all(records["model"][item["model"]]["type"] == item["order_form"] for item in devices)
    assert len({item["model"] for item in devices}) == len(devices)


def test_requests_agree_with_their_items(records):
    totals = Counter()
    for item in records["requested_item"].values():
        request = records["request"][item["request"]]
        totals[request["id"]] += item["price"] * item["quantity"]
        assert all(item[name] == request[name] for name in ("state", *(field.name for field in DELIVERY)))
    assert totals == {id: request["total"] for id, request in records["request"].items()}


def test_past_orders_can_be_repeated_exactly(world, records):
    for ordered in records["requested_item"].values():
        item = records["catalog_item"][ordered["item"]]
        names = {
            option.field.label: option.field.name for option in options_of(world.company, item["order_form"])
        }
        chosen = {
            names[label]: text for label, text in re.findall(r"(\w[^:]*): ([^;]+)", ordered["options"] or "")
        }
        line = configure(world.company, item, {"quantity": "1", **chosen})
        assert (line.options or None, line.price) == (ordered["options"], ordered["price"])


def test_every_report_draws_and_dashboard_charts_are_readable(world, records):
    for report in records["report"].values():
        drawn = chart(world, report)
        assert drawn.marks
        if report["dashboard"]:
            assert 4 <= len(drawn.labels) <= 9, report["title"]
            assert 2 <= len(drawn.series) <= 4 if report["series_by"] else drawn.series == [""]
            assert not (report["series_by"] and report["type"] == "Pie")
            assert sum(mark.count >= 15 for mark in drawn.marks) >= len(drawn.marks) / 2, report["title"]
    placed = Counter(report["dashboard"] for report in records["report"].values())
    assert all(placed[id] in (3, 4) for id in records["dashboard"])


def test_no_report_title_contains_another(records):
    titles = [report["title"].lower() for report in records["report"].values()]
    assert not [(part, whole) for part, whole in permutations(titles, 2) if part in whole]


def test_every_list_in_the_menu_has_rows(world):
    for path in world.company.trails:
        table, _, parameters = path.removeprefix("/").partition("?")
        if table in SEEDED:
            assert count(world, read_query(world.tables[table], parameters)), path


def test_a_newcomer_is_nobody_we_know(world):
    for seed in range(5):
        person = newcomer(Scene(world, Dice(seed), "", training=False))
        assert not count(world, where("user", name=f"{person.first_name} {person.last_name}"))
        assert not count(world, where("user", user_id=person.user_id))
        assert person.email.endswith(f"@{world.company.mail_domain}")


def test_fields_that_a_company_leaves_out_are_in_no_table_and_no_report():
    lean = Company(
        key="lean",
        name="Lean",
        domains=ALDERWAY.domains,
        mail_domain="lean.example",
        look=ALDERWAY.look,
        applications={},
        tailoring={"incident": Tailoring(without=("channel", "major"))},
    )
    world = company_world(lean)
    assert not {"channel", "major"} & world.tables["incident"].fields.keys()
    assert not count(world, where("report", group_by="channel"))


def test_the_records_do_not_depend_on_the_process():
    key = next(iter(companies()))
    script = (
        "from compbench.world.company import companies; from compbench.world.filler import company_world;"
        f"print(company_world(companies()[{key!r}]).store.digest)"
    )
    elsewhere = os.environ | {"PYTHONHASHSEED": "1", "TZ": "Pacific/Auckland"}
    digest = subprocess.check_output([sys.executable, "-c", script], env=elsewhere, text=True)
    assert digest.strip() == company_world(companies()[key]).store.digest
