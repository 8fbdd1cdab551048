"""Calling tools. The oracle reads a table's description before it names a field, as a newcomer must."""

import json
from collections.abc import Iterable, Iterator, Mapping
from http import HTTPStatus
from typing import Any

from compbench.oracles.player import Observation, Player, Step, Stuck
from compbench.task.desk import Blocked
from compbench.world.company import Company
from compbench.world.tables import Field
from compbench.world.world import TimedOut

Result = Mapping[str, Any]


class ToolCaller(Player):
    def __init__(self, company: Company, observation: Observation, step: Step) -> None:
        super().__init__(observation, step)
        self.company, self.tables = company, company.tables
        self.result: Result = {}
        """That of the last call."""
        self.notes = ""
        """They go with the next call."""
        self._values = set[str]()
        """Each whole value of a result, which a record's name is if the record exists."""
        self._descriptions: dict[str, Result] = {}

    def call(self, why: str, tool: str, /, **arguments: object) -> Result:
        self.think(why)
        notes, self.notes = self.notes, ""
        try:
            self._move(f"{tool}({json.dumps(arguments, ensure_ascii=False)})", notes)
        except Stuck:
            self.result = json.loads(self.observation["result"])
            if self.result.get("status") == HTTPStatus.GATEWAY_TIMEOUT:
                raise TimedOut(self.result["error"]) from None
            raise
        result: Result = json.loads(self.observation["result"])
        self.result = result
        if self._shown.maxlen != 0:
            self._values.update(texts := list(_texts(result)))
            self._shown.append("\n".join(texts))
        return result

    def pages(self, why: str, tool: str, /, **arguments: object) -> Iterator[Result]:
        """The next page is fetched only when it is asked for."""
        yield (first := self.call(why, tool, **arguments))
        for page in range(2, first.get("pages", 1) + 1):
            yield self.call("There are more on the next page.", tool, **arguments, page=page)

    def title(self, table: str) -> str:
        """What the tools call a table."""
        if "" not in self._descriptions:
            self._descriptions[""] = self.call("See which tables there are.", "describe")
        return self.tables[table].plural

    def field(self, table: str, name: str) -> Field:
        title = self.title(table)
        if table not in self._descriptions:
            self._descriptions[table] = self.call(f"See the fields of {title}.", "describe", table=title)
        field = self.company.field(table, name)
        if field.label not in self._descriptions[table]["fields"]:
            raise Blocked(f"{field.label}: the table has no such field.")
        return field

    def labelled(self, values: Iterable[tuple[Field, str]]) -> dict[str, str]:
        """A record that only the request has named is looked up first."""
        values = list(values)
        for field, text in values:
            if field.target and text and text not in self._values:
                title = self.title(field.target)
                pages = self.pages(f'Check that there is a "{text}".', "query", table=title, search=text)
                if not any(row["record"] == text for page in pages for row in page["records"]):
                    raise Blocked(f"{text}: there is no such record.")
        return {field.label: text for field, text in values}


def _texts(data: object) -> Iterator[str]:
    if isinstance(data, dict | list):
        for part in data.values() if isinstance(data, dict) else data:
            yield from _texts(part)
    else:
        yield str(data)
