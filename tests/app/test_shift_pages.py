"""The pages that only the world of a shift has."""

import html
import re
from contextlib import ExitStack

import httpx
import pytest

from compbench.app import prose
from compbench.app.gateway import root_of
from compbench.world import mail
from compbench.world.company import companies
from tests.app.test_accessibility import AXE, CONTRAST, EVERYTHING, Audit
from tests.small_shift import TIME_OUT, letter, served, small_session


@pytest.fixture
def serve_shift():
    with ExitStack() as stack:

        def start(company):
            server, key = stack.enter_context(served(session := small_session(company)))
            return session, server.url + root_of(key)

        yield start


@pytest.fixture
def shift(serve_shift):
    session, url = serve_shift("alderway")
    with httpx.Client(base_url=url, follow_redirects=True, trust_env=False) as client:
        yield session, client


def words(response):
    return " ".join(html.unescape(re.sub("<[^>]*>", " ", response.text)).split())


def subjects(response):
    return re.findall(r'<span class="subject">(.*?)</span>', response.text)


def test_the_mailbox_has_unread_threads_first_and_then_the_newest(shift):
    _, client = shift
    first, second = (subjects(client.get("/mail", params={"page": page})) for page in (1, 2))
    assert first[:4] == ["Lunch", "Stop Harbour (2)", "Newsletter 17", "Newsletter 8"]
    assert (len(first), len({*first, *second})) == (20, 27)


def test_opening_a_thread_marks_it_read_as_no_work_of_the_players(shift):
    session, client = shift
    revision = session.world.store.revision
    assert "Mail 2 unread" in words(client.get("/"))
    page = words(client.get("/mail/26"))
    assert "Mail 1 unread" in page
    assert page.index("Pay nothing") < page.index("Lifted <b>now</b>")
    assert [(it.table, it.author.actor) for it in session.world.store.history[revision:]] == [
        ("mail", "world")
    ]


def test_mail_stays_unread_when_the_page_is_refused_or_another_user_looks(shift):
    session, client = shift
    assert client.get("/mail/26?page=x").status_code == 400
    session.impersonate(2)
    assert "Mail 2 unread" in words(client.get("/mail/26"))


def test_numbers_become_links_only_where_the_record_exists(shift):
    _, client = shift

    def linked(path):
        return re.findall(r'<a href="/s/[^/]+([^"]+)">[A-Z]+\d{7}</a>', client.get(path).text)

    assert linked("/mail/27") == ["/purchase_order/1", "/invoice/2"]
    assert linked("/article/2") == ["/article/1"]


@pytest.mark.parametrize(
    ("text", "found"),
    [("harb", 1), ("RUIZ sandw", 1), ("harbour sandwiches", 0), ("po0000001", 1), ('" OR *', 0), ("new", 20)],
)
def test_a_search_of_the_mail_needs_the_beginning_of_every_word(shift, text, found):
    assert len(subjects(shift[1].get("/mail", params={"q": text}))) == found


def test_searches_find_what_is_written_after_the_first_search(shift):
    session, client = shift

    def found():
        return subjects(client.get("/mail?q=quince")), "Jam" in words(client.get("/knowledge?q=quince"))

    assert found() == ([], False)
    revision = session.world.store.revision
    session.world.put("mail", letter("Fruit", "Quinces.", "2026-03-16 10:00"))
    session.world.put("article", {"id": 1, "title": "Jam", "body": "Of quinces."})
    assert found() == (["Fruit"], True)
    session.world.rewind(revision)
    assert found() == ([], False)


def test_the_global_search_finds_a_number_with_its_approvals_and_its_mail(shift):
    _, client = shift
    assert "APR0000001" in words(client.get("/search?q=ap0000001"))
    assert "Re: Stop Harbour" in words(client.get("/search?q=AP0000002"))
    assert "APR0000001" in words(client.get("/search?q=AP0000001&all=yes"))


def test_the_global_search_shows_the_record_of_that_name_before_those_that_have_its_words(shift):
    session, client = shift
    for letters in "ABCDEF":
        session.world.put("supplier", {"name": f"{letters} Harbour & Sons", "account": "GB1"})
    assert '/supplier/1"' in client.get("/search", params={"q": "Harbour & Sons"}).text


def test_a_document_is_read_page_by_page(shift):
    _, client = shift
    assert '/contract/1/document/2">Signed.pdf' in client.get("/contract/1").text
    page = words(client.get("/contract/1/document/2?page=2"))
    assert re.findall(r"Page \d of \d|Back to \w+|Part \d", page) == [
        "Page 2 of 3",
        "Back to CON0000001",
        "Part 2",
    ]
    assert [client.get(f"/contract/1/document/{n}").status_code for n in (0, 3)] == [404, 404]


@pytest.mark.parametrize("line", ["{}", "# {}", "- {}", "| {} |", "**{}**", "*{}*"])
def test_a_document_brings_no_markup_of_its_own(line):
    made = prose.marked_up(line.format("<img src=x> [a](javascript:b) &amp;"))
    assert "&lt;img src=x&gt; [a](javascript:b) &amp;amp;" in made


def test_only_a_colleagues_change_during_the_shift_brings_a_warning(shift):
    page = words(shift[1].get("/supplier/1"))
    assert re.findall(r"Changed during your shift by [^:]+: (.*?, is \w+)", page) == [
        "Bank account was GB9, is GB11"
    ]
    assert page.index("jo@harbour.example") < page.index("Jo Marsh")


def test_approvals_are_listed_only_on_a_record_that_has_some(shift):
    assert ['<table aria-label="Approvals"' in shift[1].get(f"/invoice/{id}").text for id in (1, 2)] == [
        True,
        False,
    ]


def test_an_action_that_times_out_says_so_and_has_gone_through(shift):
    session, client = shift
    client.post("/invoice/1/pay", data={"amount": "10"})
    response = client.post("/invoice/1/recover", data={"amount": "4"})
    assert response.status_code == 504
    assert f'role="alert">{TIME_OUT}' in response.text
    assert "My Work" in response.text
    assert [it["amount"] for it in session.world.store.having("payment", invoice=1)] == [1000, 400]


def test_waiting_is_refused_while_there_is_work_and_then_tells_whether_anything_came(shift):
    session, client = shift
    assert client.post("/wait").status_code == 409
    client.post("/invoice/1/hold", data={"reason": "Payment stopped"})
    assert mail.NEWS in words(client.post("/wait"))
    assert mail.NO_NEWS in words(client.post("/wait"))
    session.shift = None
    assert mail.NO_NEWS in words(client.post("/wait"))


def test_a_world_without_mail_has_none_of_this(client):
    assert [client.get("/mail").status_code, client.post("/wait").status_code] == [404, 404]
    assert not re.search("unread|shift|Wait for", client.get("/").text)


def test_the_database_does_no_more_for_a_page_late_in_a_long_shift(shift):
    """The measure is the instructions that SQLite runs, which is the same on any machine."""
    session, client = shift
    paths = ("/invoice/1", "/invoice/1/document/1", "/mail?q=harbour", "/mail/26", "/search?q=AP0000001")

    def instructions():
        hundreds = []
        for counting in (None, lambda: hundreds.append(1)):  # The first round builds the indexes.
            session.world.store._sqlite.set_progress_handler(counting, 100)
            assert {client.get(path).status_code for path in paths} == {200}
        return len(hundreds)

    early, put = instructions(), session.world.put
    supplier = put("supplier", {"name": "Other", "account": "GB2"})["id"]
    for n in range(1000):
        invoice = put("invoice", {"supplier": supplier, "reference": str(n)})
        put("approval", {"subject": invoice["number"], "purpose": "Payment", "approver": 2})
        put("note", {"table": "invoice", "record": invoice["id"], "text": "Seen."})
        put("mail", letter("Old", "Dealt with.", "2026-01-01 09:00"))
    assert instructions() < early + 40  # The pager still counts the threads, by an index.


@pytest.fixture
def faults(serve_shift, browse):
    def find(keys, paths, options):
        async def use(page):
            await page.add_init_script(AXE)
            audits = {key: Audit(page, *serve_shift(key), options) for key in keys}
            for audit in audits.values():
                for path in paths:
                    await audit.open(path)
                    await audit.check(path)
            return {key: audit.faults for key, audit in audits.items() if audit.faults}

        return browse(use)

    return find


def test_every_page_of_a_shift_is_accessible(faults):
    layouts = [f"/invoice/{id}/document/1" for id in range(1, 7)]
    paths = ["/", "/mail/26", "/invoice/1", "/supplier/1", "/contract/1/document/2", "/article/2", *layouts]
    assert faults(["brackenholt"], paths, EVERYTHING) == {}


def test_the_mail_has_enough_contrast_in_every_look(faults):
    assert faults(companies(), ["/mail/28"], CONTRAST) == {}
