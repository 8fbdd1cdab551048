"""What the tools share. They call tables and fields by the company's own labels, as its pages do."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from typing import Annotated, Any, ClassVar, Literal

import pydantic
from pydantic import BaseModel, BeforeValidator

from compbench.env.actions import ActionError
from compbench.env.episode import Episode
from compbench.world.core_tables import ATTACHED
from compbench.world.tables import Field, Kind, Row, Table
from compbench.world.values import spell
from compbench.world.world import Invalid, World

Result = dict[str, Any]
Effect = Literal["reads", "adds", "destroys"]
"""The most that a call may do: change nothing, lose nothing, or overwrite, delete or do what is final."""

_KINDS: Mapping[Kind, str] = {
    Kind.BOOLEAN: "Yes or No",
    Kind.DATE: "YYYY-MM-DD",
    Kind.MOMENT: "YYYY-MM-DD HH:MM",
    Kind.REFERENCE: "Its number or name, as `query` gives it.",
}


def _spelt(value: object) -> object:
    """Models send numbers, booleans and null as such, whatever the schema says."""
    return spell(value) if isinstance(value, int | float | None) else value


Text = Annotated[str, BeforeValidator(_spelt)]
Label = Annotated[str, pydantic.Field(description="Its label.")]
Name = Annotated[str, pydantic.Field(description=_KINDS[Kind.REFERENCE])]
Values = Annotated[dict[str, Text], pydantic.Field(description='By field. "" empties a field.')]


class Tool(BaseModel, ABC, frozen=True, extra="forbid"):
    """One call. A tool's fields are its arguments, and its docstring is what a model is told of it."""

    effect: ClassVar[Effect] = "destroys"

    @abstractmethod
    def run(self, episode: Episode) -> Result: ...


def find_table(episode: Episode, label: str) -> Table:
    """Naming a table counts as a look at its list, which an obstacle may require."""
    tables = [table for table in episode.session.world.tables.values() if table.name not in ATTACHED]
    for table in tables:
        if _key(label) in (_key(table.plural), _key(table.label)):
            episode.session.see(f"/{table.name}")
            return table
    raise ActionError(f"There is no table “{label}”. The tables are {', '.join(t.plural for t in tables)}.")


def find_field(fields: Mapping[str, Field], label: str) -> Field:
    by_key = {_key(field.label): field for field in fields.values()}
    if _key(label) not in by_key:
        known = ", ".join(field.label for field in by_key.values()) or "none"
        raise ActionError(f"There is no field “{label}” here. The fields are: {known}.")
    return by_key[_key(label)]


def by_name(fields: Mapping[str, Field], values: Mapping[str, str]) -> dict[str, str]:
    texts = {find_field(fields, label).name: text for label, text in values.items()}
    if len(texts) < len(values):
        raise ActionError("A field is given twice, in two spellings.")
    return texts


@contextmanager
def labelling(fields: Mapping[str, Field]) -> Iterator[None]:
    """A complaint about one of the fields names it by its label."""
    try:
        yield
    except Invalid as error:
        labelled = {fields[n].label if n in fields else n: why for n, why in error.complaints.items()}
        raise Invalid(labelled) from None


def kind_in_words(field: Field) -> str:
    return " | ".join(field.choices) or _KINDS.get(field.kind, field.kind)


def shown(world: World, table: Table, row: Row, fields: Iterable[Field]) -> dict[str, str]:
    texts = {field.label: world.show(field, row[field.name]) for field in fields}
    return {"record": world.name(table.name, row), **texts}


def _key(label: str) -> str:
    return " ".join(label.replace("_", " ").split()).casefold()
