"""How an action is declared. Its button, its tool and its verb on every desk follow from this."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass
from string import Formatter
from typing import TYPE_CHECKING

from compbench.world.query import Condition, Query
from compbench.world.tables import ByName, Field, Row

if TYPE_CHECKING:
    from compbench.world.company import Company
    from compbench.world.records import Record


@dataclass(frozen=True)
class ArgumentGroup:
    """Arguments that depend on the company or the record. A tool takes them as one object."""

    name: str
    possible: Callable[["Company"], Sequence[Field]]
    """All that it may have."""
    offered: Callable[["Company", Row], Sequence[Field]] | None = None
    """Those that one record has, if not all."""

    def fields(self, company: "Company", row: Row | None) -> Sequence[Field]:
        return self.offered(company, row) if row and self.offered else self.possible(company)


@dataclass(frozen=True)
class Action:
    """A business verb on a record."""

    name: str
    on: Query
    """Its table and its precondition: the records that it can be done to."""
    effect: Callable[..., "Record | None"]
    """Given `Records` with the system's rights, the record, and each argument as text. It may return the
    record to show next. If it raises `Refused`, nothing is changed."""
    description: str
    """For its dialog and its tool."""
    _: KW_ONLY
    done: str
    """What a record then was, such as "cancelled"."""
    arguments: Sequence[Field | ArgumentGroup] = ()
    undo: str = ""
    """The action that takes it back. Without one, the player is warned."""
    label: str = ""
    """Its button. By default its name, in words."""
    phrase: str = ""
    """How verdicts, oracles and worked examples put it, as a template over {record} and the arguments."""
    subject: str = "record"
    """What its tool calls the record."""
    hints: Sequence[str] = ()
    """Words by which a report may allude to an unmet precondition."""
    page: str = ""
    """A path below which its domain has a page for each record, in place of a dialog."""

    @property
    def table(self) -> str:
        return self.on.table

    @property
    def precondition(self) -> Sequence[Condition]:
        return self.on.groups[0] if self.on.groups else ()

    @property
    def button(self) -> str:
        return self.label or self.name.replace("_", " ").capitalize()

    @property
    def confirmation(self) -> str:
        return f"Yes, {self.button[0].lower()}{self.button[1:]}"

    @property
    def explanation(self) -> str:
        return self.description if self.undo else f"{self.description} This cannot be undone."

    @property
    def home(self) -> str:
        """The path of the menu entry that leads to it."""
        return self.page or f"/{self.table}"

    @property
    def groups(self) -> list[ArgumentGroup]:
        return [each for each in self.arguments if isinstance(each, ArgumentGroup)]

    def fields(self, company: "Company", row: Row | None = None) -> Mapping[str, Field]:
        """Its arguments for one record, or else all that it may have."""
        groups = ([each] if isinstance(each, Field) else each.fields(company, row) for each in self.arguments)
        return ByName(f"argument of the action {self.name}", ((it.name, it) for its in groups for it in its))

    def in_words(self, record: object, values: Mapping[str, object]) -> str:
        template = self.phrase or f"{self.name.replace('_', ' ')} {{record}}"
        defaults = {each.name: each.default for each in self.arguments if isinstance(each, Field)}
        return template.format_map({**defaults, **values, "record": record})

    @property
    def phrased(self) -> set[str]:
        """The arguments that its phrase mentions."""
        return {name for _, name, _, _ in Formatter().parse(self.phrase) if name} - {"record"}
