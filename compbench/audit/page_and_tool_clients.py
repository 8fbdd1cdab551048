"""The two ways in which a player writes: by the pages' buttons, and by the tools.

A write that is turned down raises. `told` is what the player could read of the last write before making it.
"""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from copy import copy
from typing import Self
from urllib.error import HTTPError
from urllib.parse import urlencode, urljoin
from urllib.request import ProxyHandler, build_opener

from bs4 import BeautifulSoup, Tag

from compbench.app.gateway import root_of
from compbench.app.server import shared_server
from compbench.app.session import Session
from compbench.app.visit import FRAME
from compbench.audit.accepted_writes import Texts
from compbench.env.episode import Episode
from compbench.env.tools import calls
from compbench.world.actions import Action
from compbench.world.tables import Row
from compbench.world.world import Refused, World

_MOST_PAGES = 10
_DIRECT = build_opener(ProxyHandler({}))


class FormClient:
    """An HTTP client in a browser's place. It sends only the forms that its page has, as they were shown."""

    def __init__(self, root: str) -> None:
        """`root` is what precedes the path of each page."""
        self.root = root
        self.confirmed = ""
        """The words of the dialog that the last press went through."""

    def open(self, path: str) -> Self:
        return self._load(self.root + path)

    def press(self, label: str, /, **typed: str | list[str]) -> Self:
        """Type into a button's form and send it. A button that opens a dialog stands for the dialog's."""
        buttons = (each for each in self.page.select("button") if each.get("aria-label", each.text) == label)
        if not (button := next(buttons, None)):
            raise LookupError(f"{self.url.removeprefix(self.root)} has no button “{label}”.")
        owner = button.get("data-dialog") or button.get("form")
        form = self.page.select_one(f"form#{owner}, #{owner} form") if owner else button.find_parent("form")
        assert form
        self.confirmed = form.text if button.has_attr("data-dialog") else ""
        url = urljoin(self.url, str(button.get("formaction") or form.get("action", "")))
        kept = [(name, text) for name, text in _filled(form) if name not in typed]
        return self._load(url, urlencode([*kept, *typed.items()], doseq=True).encode())

    @property
    def alert(self) -> str:
        return " ".join(word for each in self.page.select("[role=alert]") for word in each.text.split())

    @property
    def fields(self) -> dict[str, str]:
        return dict(_filled(self.page))

    def _load(self, url: str, body: bytes | None = None) -> Self:
        try:
            response = _DIRECT.open(url, body)
        except HTTPError as refusal:  # a page like any other
            response = refusal
        with response:
            self.url: str = response.url
            html = response.read().decode()
        # The menu is most of a page, and parsing it most of the time.
        self.page = BeautifulSoup(html[html.index("<main>") :], "html.parser")
        return self


def _filled(form: Tag) -> Iterator[tuple[str, str]]:
    for control in form.select("[name]"):
        name = str(control["name"])
        if control.name == "textarea":
            yield name, control.text
        elif control.name == "select":
            option = control.find(selected=True) or control.find_all("option")[0]
            yield name, str(option.get("value", option.text))
        elif control.get("type") not in ("checkbox", "radio") or control.has_attr("checked"):
            yield name, str(control.get("value", ""))


@contextmanager
def by_pages(world: World) -> Iterator["ByPages"]:
    gateway, server = shared_server()
    key = gateway.admit(Session(world))
    try:
        yield ByPages(world, FormClient(server.url + root_of(key) + FRAME * world.company.look.framed))
    finally:
        gateway.dismiss(key)


def _name(world: World, table: str, row: Row) -> str:
    """The record's name at present, which the slip may have changed."""
    return world.name(table, world.get(table, row["id"]))


class ByPages:
    def __init__(self, world: World, client: FormClient) -> None:
        self._world, self._client, self.told = world, client, ""

    def create(self, table: str, texts: Texts) -> None:
        self._press(f"/{table}/new", "Submit", **texts)

    def update(self, table: str, row: Row, texts: Texts) -> None:
        self._press(f"/{table}/{row['id']}", "Save", **texts)

    def update_all(self, table: str, rows: Sequence[Row], field: str, text: str) -> None:
        names = [_name(self._world, table, row) for row in rows]
        self._press(f"/{table}", "Update selected", selected=names, field=field, value=text)

    def delete(self, table: str, *rows: Row) -> None:
        if len(rows) == 1:
            self._press(f"/{table}/{rows[0]['id']}", "Delete")
        else:
            names = [_name(self._world, table, row) for row in rows]
            self._press(f"/{table}", "Delete selected", selected=names)

    def annotate(self, table: str, row: Row, text: str) -> None:
        self.update(table, row, {"work_note": text})

    def delete_note(self, table: str, row: Row) -> None:
        self._press(f"/{table}/{row['id']}", "Delete note")

    def act(self, action: Action, row: Row, texts: Texts) -> None:
        if not action.page:
            return self._press(f"/{action.table}/{row['id']}", action.button, **texts)
        # Its own pages lead on by their main buttons, until the records change.
        revision, client = self._world.store.revision, self._client.open(f"{action.page}/{row['id']}")
        for _ in range(_MOST_PAGES):
            if not (button := client.page.select_one("button.primary")):
                break
            self.told, typed = client.page.text, {it: texts[it] for it in texts if it in client.fields}
            if alert := client.press(button.text, **typed).alert:
                raise Refused(alert)
            if self._world.store.revision > revision:
                return None
        raise LookupError(f"The buttons of the class primary below {action.page} do not do {action.name}.")

    def _press(self, path: str, button: str, /, **typed: str | list[str]) -> None:
        if alert := self._client.open(path).press(button, **typed).alert:
            raise Refused(alert)
        self.told = self._client.confirmed


class ByTools:
    def __init__(self, episode: Episode, world: World) -> None:
        self._episode, self._world, self.told = copy(episode), world, ""
        self._episode.session = Session(world)

    def create(self, table: str, texts: Texts) -> None:
        self._call("create", table=self._world.tables[table].plural, values=self._labelled(table, texts))

    def update(self, table: str, row: Row, texts: Texts) -> None:
        self._call("update", **self._record(table, row), values=self._labelled(table, texts))

    def update_all(self, table: str, rows: Sequence[Row], field: str, text: str) -> None:
        for row in rows:
            self.update(table, row, {field: text})

    def delete(self, table: str, *rows: Row) -> None:
        for row in rows:
            self._call("delete", **self._record(table, row))

    def annotate(self, table: str, row: Row, text: str) -> None:
        self._call("update", **self._record(table, row), work_note=text)

    def delete_note(self, table: str, row: Row) -> None:
        self._call("delete_note", **self._record(table, row))

    def act(self, action: Action, row: Row, texts: Texts) -> None:
        arguments: dict[str, object] = {action.subject: _name(self._world, action.table, row), **texts}
        for group in action.groups:
            fields = group.fields(self._world.company, row)
            arguments[group.name] = {it.label: arguments.pop(it.name) for it in fields if it.name in texts}
        self._call(action.name, **arguments)

    def _record(self, table: str, row: Row) -> dict[str, str]:
        return {"table": self._world.tables[table].plural, "record": _name(self._world, table, row)}

    def _labelled(self, table: str, texts: Texts) -> dict[str, str]:
        return {self._world.tables[table][name].label: text for name, text in texts.items()}

    def _call(self, tool: str, /, **arguments: object) -> None:
        calls.parse(calls.spell_call(tool, arguments), self._world.company.domains).run(self._episode)
        declared = (each["function"] for each in calls.declarations(self._world.company.domains))
        self.told = next(each["description"] for each in declared if each["name"] == tool)
