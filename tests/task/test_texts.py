"""Protocols and tickets, as they are read from Markdown."""

import pytest

from compbench.authoring import Family, Protocol, Ticket, Variant, Workflow, atomic
from compbench.errors import UsageError

FRONT = '+++\ntitle = "Protocol: vans"\ncategory = "IT"\nrequest = "Wash {van}."\n+++\n'
BODY = """\
It applies in {region}.

## Steps

1. Find [[the van|{van}]] in {menu[/$table]}.
2. Set the ticket's {label[ticket.state]} to Closed complete.
3. Answer[[, briefly]] with {rules.codes[van]}[[| alone]].

## Rules

- Use soap.

[[## Good to know

Vans are large.]]
"""


@pytest.fixture
def file(tmp_path):
    def write(text):
        (tmp_path / "vans.md").write_text(text)
        return tmp_path / "vans.md"

    return write


def goal(protocol, **steps):
    workflow = Workflow("vans", {"one": Variant("memory", {"table": "van"})}, print, print, **steps)
    return next(Family(workflow, (), protocol).tasks()).goals[0]


def test_the_article_has_the_first_wording(file):
    body = Protocol.read(file(FRONT + BODY), print).article.body
    assert "1. Find the van in" in body
    assert "3. Answer, briefly with {rules.codes[van]}.\n" in body
    assert body.endswith("- Use soap.\n\n## Good to know\n\nVans are large.")


def test_the_l2_goal_has_the_second_wording_and_does_not_close_the_ticket(file):
    assert goal(Protocol.read(file(FRONT + BODY), print)).splitlines() == [
        "Wash {van}.",
        "1. Find {van} in {menu[/van]}.",
        "2. Answer with {rules.codes[van]} alone.",
        "Rules:",
        "- Use soap.",
    ]


def test_a_workflows_own_steps_come_first(file):
    assert goal(Protocol.read(file(FRONT + BODY), print), steps="Wash a $table.") == "Wash a van."


def test_a_family_without_a_request_or_steps_is_refused(file):
    with pytest.raises(UsageError, match="vans has no L2 goal"):
        goal(Protocol.read(file(FRONT.replace('request = "Wash {van}."\n', "") + BODY), print))


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        (FRONT + "## Steps\n[[a|b", r"each \[\[ needs its \]\]"),
        (FRONT + "## Steps\n[[a|b|c]]", "at most one"),
        (FRONT + "## Steps\n[[a and [[b|c]]", r"each \[\[ needs its \]\]"),
        (FRONT + "1. Wash it.", "under a heading"),
        (BODY, "front matter"),
        (FRONT.replace("request", "reqest") + BODY, "reqest"),
        (FRONT.replace('"IT"', "IT") + BODY, "line 2"),
    ],
)
def test_a_mistake_in_a_protocol_is_reported_with_the_file(file, text, complaint):
    with pytest.raises(UsageError, match=rf"(?s)vans\.md.*{complaint}"):
        Protocol.read(file(text), print)


def test_each_heading_starts_a_ticket(file):
    tickets = Ticket.read(file("# Wash {van}\nHi,\nPlease do.\n\n# Dirty van\n\nIt is #1.\n"))
    assert tickets == (Ticket("Wash {van}", "Hi,\nPlease do."), Ticket("Dirty van", "It is #1."))


@pytest.mark.parametrize("text", ["", "Hi,\n# Wash\nPlease.", "# Wash\n\n# Dry\nPlease."])
def test_a_ticket_needs_a_subject_and_a_description(file, text):
    with pytest.raises(UsageError, match=r"vans\.md must hold tickets"):
        Ticket.read(file(text))


def test_an_atomic_task_may_name_its_domains():
    assert atomic("wash", "van", print, print, ("Wash.",), domains=["fleet"]).domains == ("fleet",)
