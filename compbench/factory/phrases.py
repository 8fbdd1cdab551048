"""The sentences of a protocol. The writer fills them in, and the probe reads them back."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from string import Formatter
from typing import Any

from compbench.work.packs import nodes as n

_TERM = r"[a-z][a-z0-9 -]*?"
_WORDS = ("menu", "field", "via", "source", "equals", "report", "place", "for_label", "centre_label", "terms")


@dataclass(frozen=True)
class Phrase:
    """In the text, {menu} is where the table is, {field} and its like are labels, and the rest are terms."""

    kind: type[Any]
    text: str
    settles: Mapping[str, object] = field(default_factory=dict)
    """What the wording itself says of the node."""
    of: str = ""
    """The type of field that it suits, if only one."""

    @cached_property
    def slots(self) -> list[str]:
        return [slot for _, slot, _, _ in Formatter().parse(self.text) if slot]

    @cached_property
    def pattern(self) -> re.Pattern[str]:
        return re.compile(
            "".join(
                re.escape(text) + (f"(?P<{slot}>{'.+?' if slot in _WORDS else _TERM})" if slot else "")
                for text, slot, _, _ in Formatter().parse(self.text)
            )
        )


def _both(kind: type[Any], text: str, part: str, of: str, yes: str, no: str) -> list[Phrase]:
    return [Phrase(kind, text.replace("$", word), {part: word == yes}, of) for word in (yes, no)]


NAMING = Phrase(object, "These are the {term}.")
"""It names the list in hand."""

STEPS = (
    Phrase(n.Find, "In {menu}, list the records whose {field} is the {key}."),
    Phrase(n.Find, "Go to {menu} and find the records whose {field} is the {key}."),
    Phrase(n.Find, "In {menu}, list the records whose {field} is {equals}.", {"key": None}),
    Phrase(n.Filter, "Keep only those whose {field} is {equals}.", {"keep": True}),
    Phrase(n.Filter, "Only those whose {field} is {equals} count.", {"keep": True}),
    Phrase(n.Filter, "Leave out any whose {field} is {equals}.", {"keep": False}),
    Phrase(n.Filter, "Disregard those whose {field} is {equals}.", {"keep": False}),
    *_both(
        n.Threshold,
        "Narrow them to those whose {field} is $ the {bound}.",
        "above",
        "date",
        "after",
        "before",
    ),
    *_both(
        n.Threshold,
        "To qualify, their {field} must be $ the {bound}.",
        "above",
        "date",
        "later than",
        "earlier than",
    ),
    *_both(
        n.Threshold,
        "Narrow them to those whose {field} is $ the {bound}.",
        "above",
        "amount",
        "more than",
        "less than",
    ),
    *_both(
        n.Threshold, "To qualify, their {field} must be $ the {bound}.", "above", "amount", "above", "below"
    ),
    Phrase(n.Aggregate, "Count them, which gives the {term}.", {"field": ""}),
    Phrase(n.Aggregate, "Add up their {field} to get the {term}.", of="amount"),
    Phrase(n.Aggregate, "Their total {field} is the {term}.", of="amount"),
    *_both(n.Rank, "The one with the $ {field} is the {term}.", "highest", "amount", "highest", "lowest"),
    *_both(
        n.Rank, "The one with the $ date in {field} is the {term}.", "highest", "date", "latest", "earliest"
    ),
    Phrase(n.Choose, "The {term} is the dearest of them whose {field} does not exceed the {bound}."),
    *_both(
        n.Peak,
        'Open the report "{report}". Whichever has the $ count there is the {term}.',
        "highest",
        "",
        "highest",
        "lowest",
    ),
    *_both(
        n.Peak,
        'The {term} is the one with the $ bar in the report "{report}".',
        "highest",
        "",
        "longest",
        "shortest",
    ),
    Phrase(n.LookUp, "Look up the {record} in {menu}. The {field} on that record is the {term}."),
    Phrase(n.LookUp, "To find the {term}, open the record of the {record} in {menu} and read its {field}."),
    *_both(
        n.Shift,
        "Count $ from the {start} by the {days}, in calendar days, to get the {term}.",
        "later",
        "",
        "forward",
        "back",
    ),
    Phrase(n.Shift, "The {term} is the {start} plus the {days}, in calendar days.", {"later": True}),
    Phrase(n.Shift, "The {term} is the {start} minus the {days}, in calendar days.", {"later": False}),
    Phrase(n.Remainder, "Subtract the {part} from the {whole}. What is left is the {term}."),
    Phrase(n.Remainder, "Work out the {term}, which is the {whole} less the {part}."),
    Phrase(
        n.Branch,
        "If the {amount} is more than the {bound}, use the {then} as the {term}; "
        "otherwise use the {otherwise}.",
    ),
    Phrase(
        n.Branch,
        "For the {term}, use the {otherwise}, unless the {amount} exceeds the {bound}. "
        "In that case use the {then}.",
    ),
    Phrase(
        n.Exemption,
        "Check the {record} in {menu}. If the {field} there is {equals}, use the {then} as the {term}; "
        "otherwise use the {otherwise}.",
    ),
    Phrase(n.Update, "On each of the {target}, set {field} to the {value}.", {"each": True}),
    Phrase(n.Update, "On the {target}, set {field} to the {value}.", {"each": False}),
    Phrase(
        n.Inherit,
        "For each of the {target}, look up its {via}, and copy the {source} from that record into {field}.",
    ),
    Phrase(n.Annotate, "Add a work note that contains the {value} to each of the {target}.", {"each": True}),
    Phrase(n.Annotate, "Add a work note that contains the {value} to the {target}.", {"each": False}),
    Phrase(
        n.Order,
        "Order the {item} from the service catalog, just one and with its default options. "
        "At checkout, set {for_label} to the {recipient} and {centre_label} to the {value}.",
    ),
    Phrase(n.Answer, "When you hand the work in, answer with the {value}, in dollars and cents."),
)
CLOSING = Phrase(object, "Change nothing else, and set the ticket's {field} to Closed complete.")

WHEREABOUTS = (
    Phrase(n.Given, "Your ticket should give {terms}.", {"carrier": "ticket"}),
    Phrase(n.Given, 'Take {terms} from the article "{place}".', {"carrier": "article"}),
    Phrase(n.Given, "Look for {terms} in the work notes of the {on}.", {"carrier": "note"}),
    Phrase(
        n.Given,
        'You will find {terms} in the file "{place}", attached to the {on}.',
        {"carrier": "attachment"},
    ),
    Phrase(n.Given, "Tickets leave out {terms}, so ask the requester.", {"carrier": "requester"}),
)
