"""The operations of a task's graph. A node holds no value: those are in the documents and the records."""

from typing import Annotated, Literal

from pydantic import BaseModel, Field, StringConstraints

Term = Annotated[str, StringConstraints(pattern=r"^[a-z]+([ -][a-z0-9]+)*$", max_length=60)]
"""What the documents call a node, such as "cut-off date". Other nodes refer to it by this."""
Line = Annotated[str, StringConstraints(pattern=r"^[^\p{Cc}\p{Cf}]*$", max_length=180)]

Document = Literal["ticket", "protocol", "article", "note", "attachment", "requester"]
Carrier = Document | Literal["record", "chart"]

_READ_FROM: dict[str, Carrier] = {"peak": "chart", "look_up": "record", "find": "record"}
_INPUTS = (
    *("on", "record", "key", "records", "bound", "start", "days", "whole", "part", "amount"),
    *("then", "otherwise", "target", "item", "recipient", "value"),
)


class _Node(BaseModel, frozen=True, extra="forbid"):
    term: Term

    @property
    def inputs(self) -> dict[str, str]:
        """The terms that it needs, by the part that each plays."""
        return {part: term for part in _INPUTS if (term := self.__dict__.get(part))}


class OfField(_Node, frozen=True):
    table: Line
    field: Line


class Given(_Node, frozen=True):
    """A fact or a rule that a document states."""

    op: Literal["given"] = "given"
    type: Line = Field(default="", description="amount, date, days, count, code, or the table of a record")
    carrier: Document
    place: Line = Field(default="", description="The article's title, or the attachment's name")
    on: Term | None = Field(default=None, description="The ticket that has the note or the attachment")


class Peak(_Node, frozen=True):
    """The record whose bar is the highest or the lowest in a chart."""

    op: Literal["peak"] = "peak"
    report: Line
    table: Line = ""
    highest: bool


class LookUp(OfField, frozen=True):
    """A field of one record. If it is a reference, this follows it."""

    op: Literal["look_up"] = "look_up"
    record: Term


class Find(OfField, frozen=True):
    """The records whose field refers to the key, or else equals a text."""

    op: Literal["find"] = "find"
    key: Term | None = None
    equals: Line = ""


class Filter(OfField, frozen=True):
    """The records whose field equals a text, or those whose field does not."""

    op: Literal["filter"] = "filter"
    records: Term
    equals: Line
    keep: bool


class Threshold(OfField, frozen=True):
    """The records whose amount or date is above a bound, or those below it."""

    op: Literal["threshold"] = "threshold"
    records: Term
    bound: Term
    above: bool


class Aggregate(OfField, frozen=True):
    """The sum of an amount over records, or with no field their count."""

    op: Literal["aggregate"] = "aggregate"
    records: Term
    field: Line = ""


class Rank(OfField, frozen=True):
    """The record with the highest or the lowest amount or date."""

    op: Literal["rank"] = "rank"
    records: Term
    highest: bool


class Choose(OfField, frozen=True):
    """The record with the highest amount that does not exceed a bound."""

    op: Literal["choose"] = "choose"
    records: Term
    bound: Term


class Shift(_Node, frozen=True):
    """A date some days from another."""

    op: Literal["shift"] = "shift"
    start: Term
    days: Term
    later: bool


class Remainder(_Node, frozen=True):
    """One amount less another."""

    op: Literal["remainder"] = "remainder"
    whole: Term
    part: Term


class Branch(_Node, frozen=True):
    """One value if an amount or a count is more than a bound, and otherwise another."""

    op: Literal["branch"] = "branch"
    amount: Term
    bound: Term
    then: Term
    otherwise: Term


class Exemption(OfField, frozen=True):
    """One value if a record's field equals a text, and otherwise another."""

    op: Literal["exemption"] = "exemption"
    record: Term
    equals: Line
    then: Term
    otherwise: Term


class Update(OfField, frozen=True):
    """Set a field of a record, or of each in a list."""

    op: Literal["update"] = "update"
    target: Term
    each: bool
    value: Term


class Inherit(OfField, frozen=True):
    """For each record, follow its reference `via`, and copy that record's `source` into the field."""

    op: Literal["inherit"] = "inherit"
    target: Term
    via: Line
    source: Line


class Annotate(_Node, frozen=True):
    """Add a work note with a code to a record, or to each in a list."""

    op: Literal["annotate"] = "annotate"
    table: Line
    target: Term
    each: bool
    value: Term


class Order(_Node, frozen=True):
    """Order one of an item for a user. The value is the code that it is charged to."""

    op: Literal["order"] = "order"
    item: Term
    recipient: Term
    value: Term


class Answer(_Node, frozen=True):
    """Answer with an amount."""

    op: Literal["answer"] = "answer"
    value: Term


Listing = Find | Filter | Threshold
Fork = Branch | Exemption
Deliverable = Update | Inherit | Annotate | Order | Answer
Node = Annotated[
    Given | Peak | LookUp | Listing | Aggregate | Rank | Choose | Shift | Remainder | Fork | Deliverable,
    Field(discriminator="op"),
]


def carrier_of(node: Node) -> Carrier | None:
    """Where its value is read. None for a node that is derived."""
    return node.carrier if isinstance(node, Given) else _READ_FROM.get(node.op)
