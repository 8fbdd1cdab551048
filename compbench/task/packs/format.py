"""A pack on disk: one file, with a line for its header and a line for each task."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Annotated, Literal, Self, TypeVar

from pydantic import BaseModel, Field, StringConstraints, ValidationError, model_validator

from compbench.errors import UsageError, fault_in, require_known
from compbench.task.packs.domain import type_of_field
from compbench.task.packs.graph import Graph, givens
from compbench.task.packs.nodes import Document, Line
from compbench.task.version import BENCHMARK_VERSION
from compbench.world.core_tables import TOPICS

FORMAT_VERSION = 1
FILE = "pack.jsonl"
MAX_TASKS = 20_000
MAX_LINE = 100_000
MAX_BYTES = 300_000_000
_LIMITS = f"a pack has at most {MAX_TASKS:,} tasks of {MAX_LINE:,} characters."

Text = Annotated[str, StringConstraints(pattern=r"^(\n|[^\p{Cc}\p{Cf}])*$", max_length=3800)]
Slug = Annotated[str, StringConstraints(pattern=r"^[a-z0-9]+(-[a-z0-9]+)*$", max_length=40)]
M = TypeVar("M", bound=BaseModel)


class Header(BaseModel, frozen=True, extra="forbid"):
    format_version: int = Field(default=FORMAT_VERSION, ge=1)
    benchmark_version: int
    """That of the companies which it was built on."""


class Report(BaseModel, frozen=True, extra="forbid"):
    """A chart that counts the records in one state by a reference."""

    title: Line
    table: Line
    state: Line
    by: Line

    @model_validator(mode="after")
    def _has_its_fields(self) -> Self:
        type_of_field(self.table, "state")
        type_of_field(self.table, self.by)
        return self


class Documents(BaseModel, frozen=True, extra="forbid"):
    """All that is put into the company's world for a task."""

    titles: dict[Document, Line]
    """A note's is the subject of the ticket that it is on."""
    texts: dict[Document, Text]
    """An empty line parts one note from the next."""
    category: Literal[TOPICS]  # type: ignore[valid-type]
    other_rules: tuple[Text, Text, Text]
    """What replaces the protocol's bulleted rules in its retired edition, and in the other regions'."""
    retired_article: Text = ""
    reports: tuple[Report, ...] = Field(default=(), max_length=10)

    @model_validator(mode="after")
    def _are_named(self) -> Self:
        for document in {"ticket", "protocol", *self.texts} - {"requester"}:
            if not (self.titles.get(document, "").strip() and document in self.texts):
                raise ValueError(f"the {document} needs a title and a text")
        return self


class Packed(BaseModel, frozen=True, extra="forbid"):
    pack: Slug
    intent: Slug
    variant: Slug
    seed: int = Field(ge=0, lt=2**31)
    graph: Graph
    papers: Documents
    values: dict[str, Line]
    """What the planner took each term for. No solver, oracle or probe is given these."""
    result: tuple[Text, ...]
    """What the planner worked out from them."""

    @property
    def id(self) -> str:
        return f"l3.{self.intent}.{self.variant}"

    @property
    def asked_for(self) -> list[str]:
        return [node.term for node in givens(self.graph) if node.carrier == "requester"]

    def with_texts(self, texts: Mapping[Document, str]) -> Self:
        documents = self.papers.model_copy(update={"texts": {**self.papers.texts, **texts}})
        return self.model_copy(update={"papers": documents})


def lines(header: Header, tasks: Iterable[Packed]) -> bytes:
    return b"".join(map(line_of, [header, *tasks]))


def line_of(entry: BaseModel) -> bytes:
    return f"{entry.model_dump_json()}\n".encode()


def read_pack(path: Path) -> tuple[Header, list[Packed]]:
    """The file, or the folder that has it."""
    file, header, tasks = path / FILE if path.is_dir() else path, None, dict[str, Packed]()
    try:
        if file.stat().st_size > MAX_BYTES:
            raise UsageError(f"{file} is too large. A pack has at most {MAX_BYTES:,} bytes.")
        with file.open(encoding="utf-8-sig") as stream:
            for number, text in enumerate(iter(lambda: stream.readline(MAX_LINE + 1), ""), 1):
                place = f"Line {number} of {file}"
                if len(text) > MAX_LINE or (text.strip() and len(tasks) == MAX_TASKS):
                    raise UsageError(f"{place}: {_LIMITS}")
                if text.strip() and not header:
                    header = _header(text, place)
                elif text.strip() and tasks.setdefault((task := _read(Packed, text, place)).id, task) != task:
                    raise UsageError(f"{place}: another task has the id {task.id}.")
    except OSError as error:
        raise UsageError(f"Cannot read {file}: {error.strerror}. Name a pack's folder.") from None
    except UnicodeError:
        raise UsageError(f"{file} is not UTF-8 text. Save it as that.") from None
    if not (header and tasks):
        raise UsageError(f"{file} has no tasks.")
    return header, list(tasks.values())


class _Versioned(BaseModel):
    format_version: int


def _header(text: str, place: str) -> Header:
    version = _read(_Versioned, text, f"{place}, the header").format_version
    require_known(f"{place}: the pack", version, FORMAT_VERSION)
    header = _read(Header, text, place)
    if (version := header.benchmark_version) > BENCHMARK_VERSION:
        raise UsageError(f"{place}: the pack is of benchmark version {version}. Upgrade compbench.")
    return header


def _read(model: type[M], text: str, place: str) -> M:
    try:
        return model.model_validate_json(text)
    except ValidationError as error:
        raise UsageError(f"{place}: {fault_in(error)}") from None
