"""Declaring a domain: what follows from it, and the message for each mistake."""

from dataclasses import replace
from datetime import date
from importlib.metadata import EntryPoint, EntryPoints
from itertools import count

import pytest

from compbench.authoring import (
    Action,
    Condition,
    Domain,
    Op,
    Records,
    Refused,
    Table,
    choice,
    day,
    integer,
    reference,
    text,
    where,
)
from compbench.errors import UsageError
from compbench.world import installed
from compbench.world.changes import changes
from compbench.world.company import companies
from compbench.world.do_action import do_action, read_arguments
from compbench.world.filler import company_world
from compbench.world.query import Query
from compbench.world.roles import VIEWER
from compbench.world.world import Forbidden, Invalid

NAME, STATE = text("name", mandatory=True, unique=True), choice("state", ("In", "Out"), default="In")
BOOK = Table("book", "Book", "Books", (NAME, STATE, reference("reader", "user"), day("due")), title="name")


def lend(records, book, reader):
    records.update(book, state="Out", reader=reader)
    if book.name == "Rare":
        raise Refused("It may not leave the room.")


LEND = Action(
    "lend",
    where("book", state="In"),
    lend,
    "Lend a book.",
    done="lent",
    arguments=[reference("reader", "user", mandatory=True)],
)


def books(*drafts):
    return lambda filler: filler.add("book", [dict(draft) for draft in drafts])


LIBRARY = Domain("Library", [BOOK], actions=[LEND], populate=books({"name": "Common"}, {"name": "Rare"}))
NUMBERS = count()


@pytest.fixture
def install(monkeypatch):
    """Gives a domain an entry point of its own, and returns a company's world with it."""

    def world_with(domain, name=None):
        key = f"library_{next(NUMBERS)}"
        monkeypatch.setattr(installed, key, domain, raising=False)
        entry = EntryPoint(key, f"{installed.__name__}:{key}", "compbench.domains")
        known = installed.entry_points(group="compbench.domains")
        monkeypatch.setattr(installed, "entry_points", lambda group: EntryPoints([*known, entry]))
        return company_world(companies((name or key,))["alderway"])

    return world_with


def test_a_world_holds_the_office_and_the_domains_that_are_named(install, original):
    world = install(LIBRARY)
    assert world.company.trails["/book"] == ("Library", "Books", "All")
    assert "/incident" not in world.company.trails
    assert Records(world).find(Query("user"), "email") == Records(original).find(Query("user"), "email")
    with pytest.raises(
        KeyError,
        match=r"'incident' is no table of the domains office and library_",
    ):
        Records(world).find(Query("incident"))
    with pytest.raises(KeyError, match=r"'stat' is no field of the table book. The nearest are: state"):
        Records(world).find(where("book", stat="In"))


def test_an_action_is_done_whole_or_not_at_all(install):
    original = install(LIBRARY)
    world = original.copy().for_player()
    reader = {"reader": world.directory("user").names[2]}
    for error, role, id, texts in [
        (Refused("may not leave"), world.role, 2, reader),
        (Invalid({"reader": "This field is mandatory"}), world.role, 1, {}),
        (Invalid({"reader": "No user is called"}), world.role, 1, {"reader": "Nobody"}),
        (Invalid({"days": "There is no such field"}), world.role, 1, reader | {"days": "3"}),
        (Forbidden("may not use lend on books"), VIEWER, 1, reader),
    ]:
        with pytest.raises(type(error), match=str(error)):
            do_action(world.acting_as(role), LEND, id, texts)
        assert changes(world, original) == []
    do_action(world, LEND, 1, reader)
    (change,) = changes(world, original)
    assert (change.after, change.action) == ({"state": "Out", **reader}, "lend Common")
    with pytest.raises(Refused, match="Common cannot be lent: State is Out"):
        do_action(world, LEND, 1, reader)


def test_an_argument_is_mandatory_only_while_another_reveals_it(world):
    fields = [choice("why", ("Damage", "Other")), text("detail", mandatory=True, when=("why", "Other"))]
    assert read_arguments(world, fields, {"why": "damage", "detail": "x"}) == {"why": "Damage", "detail": ""}
    assert read_arguments(world, fields, {"why": "Other", "detail": "x"})["detail"] == "x"
    with pytest.raises(Invalid, match="detail: This field is mandatory"):
        read_arguments(world, fields, {"why": "Other"})


def with_table(**edits):
    return {"tables": [replace(BOOK, **edits)]}


def with_field(field):
    return with_table(main=(*BOOK.main, field))


def with_action(**edits):
    return {"actions": [replace(LEND, **edits)]}


MISTAKES = {
    "The same table is declared twice: user": {"tables": [BOOK, replace(BOOK, name="user")]},
    "small letters, digits and _, unlike: Book": with_table(name="Book"),
    "no table can have them: search": with_table(name="search"),
    "table book: It has no field number": with_table(title="number"),
    "table book: Records go by their label, so that field must be unique": with_table(
        main=[text("label")], title="label", columns=()
    ),
    "table book: Its title and qualifier must be text, unlike: due": with_table(
        title="due", qualifier="name"
    ),
    "table book: Fields do not exist: auther": with_table(columns=("name", "auther")),
    "table book: It is listed under no reference: due": with_table(listed_under=("due",)),
    "Tables share a name: users": with_table(plural="Users"),
    "table book: The same field is declared twice: due": with_field(day("due", label="Other")),
    "table book: Two fields share a label: due": with_field(day("back", label="Due")),
    "no field can have them: id": with_field(integer("id")),
    "The field shelf: 'shelf' is no table of the domains": with_field(reference("shelf", "shelf")),
    "The field size: Its default 'L' is none of its choices": with_field(choice("size", ["S"], default="L")),
    "Fields do not exist: kind": with_field(text("note", when=("kind", "Rare"))),
    "action lend: 'books' is no table": with_action(on=where("books")),
    "action lend: There is no field called “status”": with_action(on=where("book", status="In")),
    "action lend: The choices of state do not include: Here": with_action(on=where("book", state="Here")),
    "action lend: Its precondition must give due as the pages show it: '2026-01-05'": with_action(
        on=where("book", due="2026-1-5")
    ),
    "action lend: Its precondition can ask only whether the reference reader is empty": with_action(
        on=where("book", reader="aruiz")
    ),
    "action lend: No earlier argument reveals: why": with_action(
        arguments=[text("why", when=("reader", None))]
    ),
    "action lend: A precondition joins": with_action(
        on=where("book", Condition("due", Op.ABOVE, "2026-01-01"))
    ),
    "action lend: 'give_back' is no action": with_action(undo="give_back"),
    "action lend: Its effect must take (records, record, reader)": with_action(
        effect=lambda records, book: None
    ),
    "action lend: Its phrase may use {record} and its arguments, and not: who": with_action(
        phrase="lend {record} to {who}"
    ),
    "no action can have them: update": with_action(name="update"),
    "its grants: 'boook' is no table": {"grants": {"boook": ["update"]}},
    "its grants: book can have create, update, delete, annotate, and not: edit": {
        "grants": {"book": ["edit"]}
    },
    "its menu or its queues: These are none of its tables: boook": {"menu": {"boook": {}}},
    "its menu or its queues: There is no field called “late”": {
        "menu": {"book": {"Late": where("book", late=True)}}
    },
    "in populate: 'boook' is no table": {"populate": lambda filler: filler.add("boook", [])},
    "adds to book: 'title' is no field of the table book": {"populate": books({"title": "A"})},
    "adds to book: name: This field is mandatory": {"populate": books({"state": "In"})},
    "adds to book: name is unique, yet two have: a": {"populate": books({"name": "A"}, {"name": "a"})},
    "adds to book: The choices of state do not include: Lost": {
        "populate": books({"name": "A", "state": "Lost"})
    },
    "adds to book: due takes the type date, not: 'soon'": {"populate": books({"name": "A", "due": "soon"})},
    "adds to book: reader takes one of the drafts in filler['user']": {
        "populate": books({"name": "A", "due": date(2026, 1, 1), "reader": "Ann"})
    },
}


@pytest.mark.parametrize("message", MISTAKES)
def test_a_mistake_in_a_declaration_is_named(install, message):
    with pytest.raises(UsageError) as error:
        install(replace(LIBRARY, **MISTAKES[message]))
    assert message in str(error.value)


def test_an_entry_point_must_give_a_domain_of_that_name(install):
    with pytest.raises(UsageError, match="gives a Table, and not a Domain"):
        install(BOOK)
    with pytest.raises(UsageError, match=r"no domain 'service-desk'. Did you mean service_desk"):
        install(LIBRARY, "service-desk")
