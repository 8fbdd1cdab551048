"""The two ways in which a player writes: by the pages' buttons, and by the tools."""

from collections.abc import Mapping, Sequence
from typing import Protocol

from compbench.audit.tab import Tab
from compbench.env.episode import Episode
from compbench.env.tools import calls
from compbench.world.records import Refused, World
from compbench.world.schema import Row

Texts = Mapping[str, str]


class Writer(Protocol):
    """A write that is turned down raises."""

    @property
    def told(self) -> str:
        """What the player could read of the last write before making it."""

    def create(self, table: str, texts: Texts) -> None: ...
    def update(self, table: str, row: Row, texts: Texts) -> None: ...
    def update_all(self, table: str, rows: Sequence[Row], field: str, text: str) -> None: ...
    def delete(self, table: str, row: Row) -> None: ...
    def delete_all(self, table: str, rows: Sequence[Row]) -> None: ...
    def annotate(self, table: str, row: Row, text: str) -> None: ...
    def delete_note(self, table: str, row: Row) -> None: ...
    def mark(self, problem: Row, original: Row) -> None: ...
    def unmark(self, problem: Row) -> None: ...
    def order(self, item: Row, recipient: str) -> None: ...
    def cancel(self, request: Row) -> None: ...


def _name(world: World, table: str, row: Row) -> str:
    """The record's name at present, which the slip may have changed."""
    return world.name(table, world.get(table, row["id"]))


class ByPages:
    def __init__(self, world: World, tab: Tab) -> None:
        self._world, self._tab = world, tab

    @property
    def told(self) -> str:
        return self._tab.confirmed

    def create(self, table: str, texts: Texts) -> None:
        self._press(f"/{table}/new", "Submit", **texts)

    def update(self, table: str, row: Row, texts: Texts) -> None:
        self._press(f"/{table}/{row['id']}", "Save", **texts)

    def update_all(self, table: str, rows: Sequence[Row], field: str, text: str) -> None:
        names = [_name(self._world, table, row) for row in rows]
        self._press(f"/{table}", "Update selected", selected=names, field=field, value=text)

    def delete(self, table: str, row: Row) -> None:
        self._press(f"/{table}/{row['id']}", "Delete")

    def delete_all(self, table: str, rows: Sequence[Row]) -> None:
        self._press(f"/{table}", "Delete selected", selected=[_name(self._world, table, row) for row in rows])

    def annotate(self, table: str, row: Row, text: str) -> None:
        self.update(table, row, {"work_note": text})

    def delete_note(self, table: str, row: Row) -> None:
        self._press(f"/{table}/{row['id']}", "Delete note")

    def mark(self, problem: Row, original: Row) -> None:
        self._press(f"/problem/{problem['id']}", "Mark as duplicate", original=original["number"])

    def unmark(self, problem: Row) -> None:
        self._press(f"/problem/{problem['id']}", "Unmark as duplicate")

    def order(self, item: Row, recipient: str) -> None:
        self._press(f"/catalog/{item['id']}", "Add to cart")
        self._press("/cart", "Place order", requested_for=recipient)

    def cancel(self, request: Row) -> None:
        self._press(f"/request/{request['id']}", "Cancel order")

    def _press(self, path: str, button: str, /, **typed: str | list[str]) -> None:
        if alert := self._tab.open(path).press(button, **typed).alert:
            raise Refused(alert)


class ByTools:
    def __init__(self, episode: Episode, called: set[str]) -> None:
        self._episode, self._world, self._called = episode, episode.session.world, called
        self.told = ""

    def create(self, table: str, texts: Texts) -> None:
        self._call("create", table=self._world.tables[table].plural, values=self._labelled(table, texts))

    def update(self, table: str, row: Row, texts: Texts) -> None:
        self._call("update", **self._record(table, row), values=self._labelled(table, texts))

    def update_all(self, table: str, rows: Sequence[Row], field: str, text: str) -> None:
        for row in rows:
            self.update(table, row, {field: text})

    def delete(self, table: str, row: Row) -> None:
        self._call("delete", **self._record(table, row))

    def delete_all(self, table: str, rows: Sequence[Row]) -> None:
        for row in rows:
            self.delete(table, row)

    def annotate(self, table: str, row: Row, text: str) -> None:
        self._call("update", **self._record(table, row), work_note=text)

    def delete_note(self, table: str, row: Row) -> None:
        self._call("delete_note", **self._record(table, row))

    def mark(self, problem: Row, original: Row) -> None:
        self._call("mark_duplicate", duplicate=problem["number"], original=original["number"])

    def unmark(self, problem: Row) -> None:
        self._call("unmark_duplicate", duplicate=problem["number"])

    def order(self, item: Row, recipient: str) -> None:
        checkout = self._labelled("request", {"requested_for": recipient})
        self._call("order", item=item["name"], checkout=checkout)

    def cancel(self, request: Row) -> None:
        self._call("cancel_order", request=request["number"])

    def _record(self, table: str, row: Row) -> dict[str, str]:
        return {"table": self._world.tables[table].plural, "record": _name(self._world, table, row)}

    def _labelled(self, table: str, texts: Texts) -> dict[str, str]:
        return {self._world.tables[table][name].label: text for name, text in texts.items()}

    def _call(self, tool: str, /, **arguments: object) -> None:
        calls.parse(calls.spell_call(tool, arguments)).run(self._episode)
        self._called.add(tool)
        declared = (each["function"] for each in calls.DECLARATIONS)
        self.told = next(each["description"] for each in declared if each["name"] == tool)
