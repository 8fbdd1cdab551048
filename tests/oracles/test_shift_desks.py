"""Every desk of a shift reads the same, and par is what the oracles take."""

from contextlib import closing

import pytest

from compbench.agents.memory import split_notes
from compbench.app.gateway import COOKIE
from compbench.domains.payables import queue
from compbench.env.actions import parse
from compbench.env.browser.window import Window
from compbench.oracles.browser.driver import Driver
from compbench.oracles.browser.input_methods import ByBid, ByCoordinates
from compbench.oracles.browser.player import BrowserPlayer
from compbench.oracles.browser.shift_desk import BrowserShiftDesk
from compbench.oracles.tools.caller import ToolCaller
from compbench.oracles.tools.shift_desk import ToolShiftDesk
from compbench.task.shifts.direct_desk import DirectShiftDesk
from compbench.task.shifts.par import CountingDesk
from compbench.world import mail
from compbench.world.dice import Dice
from compbench.world.records import Record
from compbench.world.world import TimedOut
from tests.small_shift import TIME_OUT, SmallTools, served, small_session

SUPPLIER, ORDER = Record("supplier", "Harbour & Sons"), Record("purchase_order", "PO0000001")


def whole(*records):
    return [(record.name, dict(record.fields)) for record in records]


def every_verb(desk):
    yield desk.find_article("zymurgy")
    yield desk.read_article("KB0000001")
    desk.conclude("The tolerance is 2%.", lasting=True)
    yield desk.read_new_mail()
    yield desk.read_new_mail()
    yield whole(desk.read(Record("invoice", "AP0000002"), "state"))
    yield (cases := desk.queue(queue(desk.clerk)))
    yield whole(desk.read(invoice := cases[0], "supplier", "order", "amount", "reason"))
    yield desk.read_document(invoice)
    yield whole(*desk.related(invoice, "approval", "state", "approver", "answered"))
    yield desk.related(invoice, "payment", "amount")
    yield whole(order := desk.read(ORDER, "holder", "tax"))
    yield whole(*desk.related(ORDER, "order_line", "item", "price"))
    yield desk.read_notes(ORDER)
    yield whole(*desk.related(holder := Record("user", order["holder"]), "absence", "starts", "ends"))
    yield whole(user := desk.read(holder, "manager", "department", "email"))
    yield whole(desk.read(Record("department", user["department"]), "name"))
    yield desk.read_document(Record("contract", "CON0000001"))
    yield desk.read_history(SUPPLIER)
    yield whole(*desk.related(SUPPLIER, "invoice", "reference"))
    yield desk.search_mail("harb lifted")
    yield desk.search_mail("nowhere")
    desk.conclude("It is all in order.")
    desk.act(invoice, "pay", amount="$1,420.00", credit="CRN0000001")
    with pytest.raises(TimedOut, match=TIME_OUT):
        desk.act(invoice, "recover", amount="$5.00")
    yield whole(*desk.related(invoice, "payment", "type", "amount"))
    desk.act(cases[1], "hold", reason="Payment stopped")
    yield desk.wait(), desk.read_new_mail(), desk.wait()


def every_layout(desk):
    return [desk.read_document(Record("invoice", f"AP{id:07}")) for id in range(1, 7)]


def many_threads(desk):
    yield desk.search_mail("newsletter")


def counted(key, tour):
    with closing(small_session(key)) as session:
        desk = CountingDesk(session)
        return list(tour(desk)), desk.steps, desk.clerk


def by_tools(key, tour, clerk):
    moves, session = [], small_session(key)

    def step(move):
        moves.append(move)
        return env.step(move.action)[0]

    with closing(SmallTools(session)) as env:
        return list(tour(ToolShiftDesk(ToolCaller(session.world.company, {"goal": ""}, step), clerk))), moves


def in_browser(key, tour, clerk, input_method=ByBid):
    moves, session = [], small_session(key)

    def look():
        seen = window.observe("text" if input_method is ByBid else "full")
        return seen | {"goal": "", "last_action_error": ""}

    def step(move):
        moves.append(move)
        window.act(parse(move.action))
        return look()

    with served(session) as (server, secret):
        window = Window(server.port, "/", cookies={COOKIE: secret}, viewport=(1280, 720), headless=True)
        with closing(window):
            driver = Driver(session.world.company, input_method(BrowserPlayer(look(), step)), 0, Dice())
            return list(tour(BrowserShiftDesk(driver, clerk))), moves


@pytest.mark.parametrize(
    ("mode", "play", "key", "tour"),
    [
        ("tools", by_tools, "ironvale", every_verb),
        ("tools", by_tools, "alderway", many_threads),
        ("browser", in_browser, "dunmarrow", every_verb),
        ("browser", in_browser, "alderway", every_layout),
        ("browser", in_browser, "hollinmere", many_threads),
    ],
)
def test_an_oracle_reads_what_the_direct_desk_does_in_as_many_steps_as_were_counted(mode, play, key, tour):
    expected, steps, clerk = counted(key, tour)
    read, moves = play(key, tour, clerk)
    assert read == expected
    assert len(moves) + 1 == steps[mode]
    if tour is every_verb:
        assert [kept for move in moves if (kept := split_notes(move.notes)[0])] == ["The tolerance is 2%."]
        assert sum("It is all in order." in move.reasoning + move.notes for move in moves) == 1


def test_by_coordinates_the_oracle_reads_the_same_within_the_step_limit():
    expected, steps, clerk = counted("brackenholt", every_verb)
    read, moves = in_browser("brackenholt", every_verb, clerk, ByCoordinates)
    assert read == expected
    assert len(moves) < 2 * steps["browser"]


def test_the_direct_desk_marks_as_read_only_the_new_mail_that_it_is_asked_for():
    with closing(small_session("alderway")) as session:
        desk, revision = DirectShiftDesk(session), session.world.store.revision
        assert [it.subject for it in desk.search_mail("harb")] == ["Stop Harbour", "Re: Stop Harbour"]
        assert session.world.store.revision == revision
        assert [it.subject for it in desk.read_new_mail()] == ["Stop Harbour", "Re: Stop Harbour", "Lunch"]
        assert mail.unread_count(session.world) == 0


@pytest.mark.parametrize("seed", range(2))
def test_the_tool_oracle_passes_a_whole_shift_in_par(tools, seed):
    calls = tools("l4.payables.16", seed).solve()
    assert (calls.reward, len(calls.moves)) == (1, calls.instance.par["tools"])
