"""The oracle with tools. It reads a table's description before it names a field, as a newcomer must."""

import json
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from compbench.oracles.memory import Memory, Observation, Step, Stuck
from compbench.task.desk import Blocked
from compbench.task.move import Move
from compbench.world.company import Company
from compbench.world.tables import Field

Result = Mapping[str, Any]


class ToolCaller:
    def __init__(self, company: Company, observation: Observation, step: Step) -> None:
        self.company, self.tables = company, company.tables
        self.goal, self._step = observation["goal"], step
        self.memory = Memory(self.goal)
        self._thoughts: list[str] = []
        self._values = set[str]()
        """Each whole value of a result, which a record's name is if the record exists."""
        self._descriptions: dict[str, Result] = {}

    def think(self, thought: str) -> None:
        self._thoughts.append(thought)

    def call(self, why: str, tool: str, /, **arguments: object) -> Result:
        given = {name: value for name, value in arguments.items() if value or value == 0}
        move = Move(f"{tool}({json.dumps(given, ensure_ascii=False)})", " ".join([*self._thoughts, why]))
        self._thoughts = []
        observation = self._step(move)
        if observation["last_action_error"]:
            raise Stuck(f"{move.action} failed: {observation['last_action_error']}")
        result: Result = json.loads(observation["result"])
        self._values.update(texts := list(_texts(result)))
        self.memory.add("\n".join(texts))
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
