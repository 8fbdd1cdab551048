"""Faults whose cause lies on something that the caller never mentions."""

from compbench.authoring import Clue, Drafted, Finding, ago, clue, in_full, twist
from compbench.domains.support.calls import ACCESS_POINT, CLOSED, WARNING
from compbench.domains.support.kit import RETIRED

from ..fault import Fault
from ..implications import Outage, WhichComputer

CAUSE = "cause closing"
_UNREACHABLE = "Host not responding"
_EITHER_WAY = f"{CAUSE} precedent network"
"""Its near miss is no ordinary call either."""


def _crowd(call: Fault) -> list[Drafted]:
    """Others on the caller's access point, just enough to make it worth a problem."""
    return [call.laptop(call.bystander(), call.access_point) for _ in range(call.rules.crowd - 1)]


@twist(CAUSE, kind="fault")
def switch_down(call: Fault, applies: bool) -> Finding:
    """The switch behind the caller's access point is down. Near miss: it was back before they called."""
    return Outage(call.switch).shown_by(call.alert(call.switch, cleared="" if applies else "before"))


@twist(CAUSE, kind="fault")
def server_down(call: Fault, applies: bool) -> Finding:
    """The service's server is down. Near miss: it has only a warning."""
    alert = call.alert(call.server) if applies else call.alert(call.server, WARNING)
    return Outage(call.server).shown_by(alert)


@twist(_EITHER_WAY, kind="fault", companions=2)
def one_switch_three_calls(call: Fault, applies: bool) -> Finding:
    """Three people blame three services, and share a failed switch. Near miss: an unused item failed."""
    others = [call.companion("switch") for _ in range(2)]
    spare = call.site.item(call.dice, ACCESS_POINT, call.switch)
    finding = Outage(call.switch).shown_by(call.alert(call.switch if applies else spare))
    for other in others if applies else ():
        other.findings["one_switch_three_calls"] = finding
    return finding


@twist(_EITHER_WAY, kind="fault", companions=1, held_out=True)
def one_server_two_services(call: Fault, applies: bool) -> Finding:
    """Two services share a failed server. Near miss: its alert cleared before either call."""
    other = call.companion("server")
    finding = Outage(call.server).shown_by(call.alert(call.server, cleared="" if applies else "before"))
    if applies:
        other.findings["one_server_two_services"] = finding
    return finding


@twist(CAUSE, kind="fault")
def problem_already_open(call: Fault, applies: bool) -> Finding:
    """The outage has a problem already. Near miss: that is closed, and the outage was over by then."""
    item = call.dice.choice((call.server, call.switch))
    problem = call.problem(item) if applies else call.problem(item, CLOSED)
    return Outage(item).shown_by(
        call.alert(item, cleared="" if applies else "before"), clue(problem, "state")
    )


@twist(CAUSE, kind="fault", held_out=True)
def outage_over(call: Fault, applies: bool) -> Finding:
    """The outage ended after the call was opened. Near miss: it ended just before."""
    item = call.dice.choice((call.server, call.switch, call.access_point))
    return Outage(item).shown_by(call.alert(item, cleared="after" if applies else "before"))


@twist(_EITHER_WAY, kind="fault")
def colleague_blames_the_symptom(call: Fault, applies: bool) -> Finding:
    """A colleague points to the access point's problem, and its switch is down too. Near miss: it is not."""
    _crowd(call)
    call.alert(call.access_point)
    call.given.append(Outage(call.access_point))
    call.remark("hunch", problem=call.problem(call.access_point))
    alert = call.alert(call.switch) if applies else call.alert(call.switch, WARNING)
    return Outage(call.switch).shown_by(alert)


@twist(_EITHER_WAY, kind="fault", source="limit")
def crowded_access_point(call: Fault, applies: bool) -> Finding:
    """The failed access point has just enough devices for a problem. Near miss: one of them is retired."""
    others = _crowd(call)
    if not applies:
        others[0]["state"] = RETIRED
        call.given.append(Outage(call.access_point, is_small=True))
    return Outage(call.access_point).shown_by(call.alert(call.access_point), clue(others[0], "state"))


@twist(_EITHER_WAY, kind="fault", source="mail")
def planned_outage(call: Fault, applies: bool) -> Finding:
    """The server's owners announced the outage. Near miss: they put it off, or it has overrun."""
    owner, overran = call.office.head_of(call.server["group"]), not applies and call.dice.chance(0.5)
    first, last = ago(max(1, call.waited)), ago(1 if overran else -call.dice.randint(0, 2))
    days = {"starts": in_full(first), "day": in_full(last)}
    notice = call.reply(None, "planned", owner, call.dice.randint(5, 9), item=call.server, **days)
    if not (applies or overran):
        call.reply(notice, "put_off", owner, 3, item=call.server)
    call.given += [] if applies else [Outage(call.server)]
    return Outage(call.server, is_planned=True).shown_by(
        notice, call.alert(call.server, summary=_UNREACHABLE)
    )


@twist(f"{CAUSE} network", kind="fault", source="mail")
def on_another_computer(call: Fault, applies: bool) -> Finding:
    """The caller is on a borrowed laptop, behind a failed switch. Near miss: they then name their own."""
    borrowed = call.laptop(None, access_point := call.elsewhere())
    told = call.follow_up("using", tag=borrowed, why=call.say("why.borrowed"))
    if not applies:
        call.follow_up("using", told, tag=call.computer, why=call.say("why.misread"))
    return Outage(access_point["depends_on"]).shown_by(told, call.alert(access_point["depends_on"]))


@twist(_EITHER_WAY, kind="fault")
def which_computer(call: Fault, applies: bool) -> Finding:
    """No computer was logged and the caller has two, one behind an outage. Near miss: that one is retired."""
    second = call.laptop(call.caller, call.elsewhere(), **({} if applies else {"state": RETIRED}))
    call.record["device"] = None
    call.alert(switch := second["access_point"]["depends_on"])
    answer = (
        WhichComputer(second, Outage(switch)) if call.dice.chance(0.6) else WhichComputer(call.computer, None)
    )
    return answer.shown_by(Clue(second, second["state"]))
