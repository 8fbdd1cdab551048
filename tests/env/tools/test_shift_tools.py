"""The tools that only the world of a shift has, and what the others add there."""

import json
from contextlib import closing

import pytest

from compbench.env.tools.calls import declarations, spell_call
from compbench.world.domains import DEFAULT_DOMAINS
from tests.small_shift import DOMAINS, TIME_OUT, SmallTools, small_session

NEW = {"search_mail", "read_mail", "read_document", "wait"}


@pytest.fixture
def call():
    with closing(SmallTools(small_session("alderway"))) as env:
        yield lambda tool, /, **arguments: json.loads(env.step(spell_call(tool, arguments))[0]["result"])


def test_only_a_world_with_mail_has_these_tools():
    offered = [{it["function"]["name"] for it in declarations(each)} for each in (DOMAINS, DEFAULT_DOMAINS)]
    assert [names & NEW for names in offered] == [NEW, set()]


def test_every_result_has_the_count_of_unread_mail(call):
    results = [call("describe"), call("get", table="Invoices", record="AP9"), call("no_such_tool")]
    assert [result["unread mail"] for result in results] == [2, 2, 2]


@pytest.mark.parametrize(
    ("arguments", "first", "total"),
    [
        ({}, "Lunch", 27),
        ({"unread": True}, "Lunch", 2),
        ({"text": "newsl"}, "Newsletter 17", 25),
        ({"text": "newsl", "page": 2}, "Newsletter 19", 25),
        ({"text": "ruiz", "unread": True}, "Lunch", 2),
    ],
)
def test_searching_lists_threads_and_marks_none_read(call, arguments, first, total):
    result = call("search_mail", **arguments)
    assert (result["threads"][0]["subject"], result["total"], result["unread mail"]) == (first, total, 2)


@pytest.mark.parametrize(
    ("tool", "arguments"),
    [("read_mail", {"number": "MSG0000026"}), ("get", {"table": "Mail", "record": "MSG0000027"})],
)
def test_reading_any_message_gives_its_whole_thread_and_marks_it_read(call, tool, arguments):
    result = call(tool, **arguments)
    assert [it["Subject"] for it in result["messages"]] == ["Stop Harbour", "Re: Stop Harbour"]
    assert result["unread mail"] == 1


def test_get_tells_what_the_form_shows_beside_the_fields(call):
    invoice, supplier = (
        call("get", table=table, record=name)
        for table, name in (("Invoices", "AP0000001"), ("Suppliers", "Harbour & Sons"))
    )
    assert invoice["documents"] == ["Scan.pdf"]
    assert invoice["related"] == {"Approvals": 1, "Payments (Invoice)": 0}
    assert not {"notices", "history"} & invoice.keys()
    assert [it["after"] for it in supplier["history"]] == ["Jo Marsh", "jo@harbour.example", "GB11"]
    assert [it.partition(": ")[2] for it in supplier["notices"]] == ["Bank account was GB9, is GB11"]


def test_read_document_gives_every_page_of_every_document(call):
    documents = call("read_document", table="Contracts", record="CON0000001")["documents"]
    assert [(it["name"], len(it["pages"])) for it in documents] == [("Draft.pdf", 1), ("Signed.pdf", 3)]
    assert call("read_document", table="Credit notes", record="CRN0000001")["error"].endswith("no document.")


def test_a_time_out_is_an_error_although_the_action_went_through(call):
    call("pay", invoice="AP0000001", amount="10")
    assert call("recover", invoice="AP0000001", amount="4") == {
        "error": TIME_OUT,
        "status": 504,
        "unread mail": 2,
    }
    assert call("query", table="Payments")["total"] == 2


def test_waiting_is_refused_while_there_is_work_and_then_tells_whether_anything_came(call):
    assert call("wait")["error"] == "There is work in your queue."
    call("hold", invoice="AP0000001", reason="Payment stopped")
    assert [(it["news"], it["unread mail"]) for it in (call("wait"), call("wait"))] == [(True, 3), (False, 3)]
