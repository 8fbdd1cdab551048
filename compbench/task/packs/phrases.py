"""The sentences of a protocol. The writer fills them in, and the probe reads them back."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from string import Formatter
from typing import Any

from compbench.task.packs import nodes as n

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

_ARMS = "the {term} is the {then}. Otherwise it is the {otherwise}."

STEPS = (
    Phrase(n.Find, 'In {menu}, list the records that have the {key} under "{field}".'),
    Phrase(n.Find, 'Go to {menu} and find the records where "{field}" is the {key}.'),
    Phrase(n.Find, 'In {menu}, list the records where "{field}" is {equals}.', {"key": None}),
    Phrase(n.Filter, 'Keep those where "{field}" is {equals}.', {"keep": True}),
    Phrase(n.Filter, 'We want only those with {equals} under "{field}".', {"keep": True}),
    Phrase(n.Filter, 'Leave out any where "{field}" is {equals}.', {"keep": False}),
    Phrase(n.Filter, 'Those with {equals} under "{field}" are exempt.', {"keep": False}),
    *_both(
        n.Threshold,
        'Narrow the list to those where "{field}" is $ the {bound}.',
        "above",
        "date",
        "after",
        "before",
    ),
    *_both(
        n.Threshold,
        'To qualify, the date under "{field}" must be $ than the {bound}.',
        "above",
        "date",
        "later",
        "earlier",
    ),
    *_both(
        n.Threshold,
        'Narrow the list to those where "{field}" is $ than the {bound}.',
        "above",
        "amount",
        "more",
        "less",
    ),
    *_both(
        n.Threshold,
        'To qualify, the amount under "{field}" must be $ the {bound}.',
        "above",
        "amount",
        "above",
        "below",
    ),
    Phrase(n.Aggregate, "Count them to get the {term}.", {"field": ""}),
    Phrase(n.Aggregate, 'Add up their "{field}" to get the {term}.', of="amount"),
    Phrase(n.Aggregate, 'The total of "{field}" across them is the {term}.', of="amount"),
    *_both(n.Rank, 'The one with the $ "{field}" is the {term}.', "highest", "amount", "highest", "lowest"),
    *_both(
        n.Rank,
        'The one with the $ date under "{field}" is the {term}.',
        "highest",
        "date",
        "latest",
        "earliest",
    ),
    Phrase(
        n.Choose, 'For the {term}, choose the most expensive one whose "{field}" does not exceed the {bound}.'
    ),
    *_both(
        n.Peak,
        'The {term} is the one with the $ count in the report "{report}".',
        "highest",
        "",
        "highest",
        "lowest",
    ),
    *_both(
        n.Peak,
        'Check the report "{report}", and take the one with the $ records as the {term}.',
        "highest",
        "",
        "most",
        "fewest",
    ),
    Phrase(n.LookUp, 'Look up the {record} in {menu}. The {term} is shown under "{field}".'),
    Phrase(n.LookUp, 'To find the {term}, look up the {record} in {menu} and check "{field}".'),
    *_both(
        n.Shift,
        "Count $ from the {start} by the {days}, in calendar days, to get the {term}.",
        "later",
        "",
        "forward",
        "back",
    ),
    *_both(
        n.Shift, "The {term} is the {start} $ the {days}, in calendar days.", "later", "", "plus", "minus"
    ),
    Phrase(n.Remainder, "Subtract the {part} from the {whole}. What is left is the {term}."),
    Phrase(n.Remainder, "Work out the {term}, which is the {whole} less the {part}."),
    Phrase(n.Branch, "If the {amount} exceeds the {bound}, " + _ARMS),
    Phrase(
        n.Branch, "For the {term}, use the {otherwise}, or the {then} if the {amount} exceeds the {bound}."
    ),
    Phrase(n.Exemption, 'Check the {record} in {menu}. If "{field}" is {equals}, ' + _ARMS),
    Phrase(n.Update, 'For each of the {target}, enter the {value} under "{field}".', {"each": True}),
    Phrase(n.Update, 'Open the {target} and enter the {value} under "{field}".', {"each": False}),
    Phrase(
        n.Inherit,
        'For each of the {target}, look up the record named under "{via}", and enter its "{source}" '
        'under "{field}".',
    ),
    Phrase(n.Annotate, "Add a work note to each of the {target}, quoting the {value}.", {"each": True}),
    Phrase(n.Annotate, "Add a work note to the {target}, quoting the {value}.", {"each": False}),
    Phrase(
        n.Order,
        "Order the {item} from the service catalog: one only, with its default options. "
        'At checkout, enter the {recipient} under "{for_label}" and the {value} under "{centre_label}".',
    ),
    Phrase(n.Answer, "The requester needs the {value}, to the cent. Give that as your answer."),
)
CLOSING = Phrase(object, 'Close your ticket by setting "{field}" to Closed complete. Change nothing else.')

WHEREABOUTS = (
    Phrase(n.Given, "The request should name {terms}.", {"carrier": "ticket"}),
    Phrase(n.Given, 'Take {terms} from the article "{place}".', {"carrier": "article"}),
    Phrase(n.Given, "Look for {terms} in the work notes of the {on}.", {"carrier": "note"}),
    Phrase(
        n.Given,
        'You will find {terms} in the file "{place}", attached to the {on}.',
        {"carrier": "attachment"},
    ),
    Phrase(n.Given, "Ask the requester for {terms}.", {"carrier": "requester"}),
)
