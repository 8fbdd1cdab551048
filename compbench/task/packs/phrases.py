"""The sentences of a protocol. The writer fills them in, and the probe reads them back."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cache, cached_property
from string import Formatter
from typing import Any

from compbench.task.packs import nodes as n
from compbench.task.packs.domain import ordering

_TERM = r"[a-z][a-z0-9 -]*?"
_WORDS = r"menu|field|via|source|equals|report|place|terms|\w+_label"
"""The slots that take any text, and not only a term."""


@dataclass(frozen=True)
class Phrase:
    """In the text, {menu} is where the table is, {field} and its like are labels, and the rest are terms."""

    kind: type[Any]
    text: str
    settles: Mapping[str, object] = field(default_factory=dict)
    """What the wording itself says of the node."""
    of: str = ""
    """The type of field that it suits, if only one."""

    def suits(self, node: n.Node, of: str) -> bool:
        """For a node whose field is of that type. No slot may be left empty."""
        filled = all(vars(node).get(slot, True) for _, slot, _, _ in Formatter().parse(self.text) if slot)
        fits = isinstance(node, self.kind) and self.of in ("", of)
        return fits and filled and self.settles.items() <= vars(node).items()

    @cached_property
    def pattern(self) -> re.Pattern[str]:
        pattern = ""
        for text, slot, _, _ in Formatter().parse(self.text):
            pattern += re.escape(text)
            if slot:
                pattern += f"(?P<{slot}>{'.+?' if re.fullmatch(_WORDS, slot) else _TERM})"
        return re.compile(pattern)


def _pair(kind: type[Any], text: str, of: str = "") -> list[Phrase]:
    """From a text with [one|other] in it. The one sets the node's only flag, and the other clears it."""
    (flag,) = (name for name, declared in kind.model_fields.items() if declared.annotation is bool)
    before, one, other, after = re.split(r"[\[|\]]", text)
    return [Phrase(kind, before + word + after, {flag: word == one}, of) for word in (one, other)]


NAMING = Phrase(object, "These are the {term}.")
"""It names the list in hand."""

_NARROW = 'Narrow the list to those where "{field}" is '
_MUST = 'under "{field}" must be '
_ARMS = "the {term} is the {then}. Otherwise it is the {otherwise}."

_STEPS = (
    Phrase(n.Find, 'In {menu}, list the records that have the {key} under "{field}".'),
    Phrase(n.Find, 'Go to {menu} and find the records where "{field}" is the {key}.'),
    Phrase(n.Find, 'In {menu}, list the records where "{field}" is {equals}.', {"key": None}),
    Phrase(n.Filter, 'Keep those where "{field}" is {equals}.', {"keep": True}),
    Phrase(n.Filter, 'We want only those with {equals} under "{field}".', {"keep": True}),
    Phrase(n.Filter, 'Leave out any where "{field}" is {equals}.', {"keep": False}),
    Phrase(n.Filter, 'Those with {equals} under "{field}" are exempt.', {"keep": False}),
    *_pair(n.Threshold, _NARROW + "[after|before] the {bound}.", "date"),
    *_pair(n.Threshold, "To qualify, the date " + _MUST + "[later|earlier] than the {bound}.", "date"),
    *_pair(n.Threshold, _NARROW + "[more|less] than the {bound}.", "amount"),
    *_pair(n.Threshold, "To qualify, the amount " + _MUST + "[above|below] the {bound}.", "amount"),
    Phrase(n.Aggregate, "Count them to get the {term}.", {"field": ""}),
    Phrase(n.Aggregate, 'Add up their "{field}" to get the {term}.', of="amount"),
    Phrase(n.Aggregate, 'The total of "{field}" across them is the {term}.', of="amount"),
    *_pair(n.Rank, 'The one with the [highest|lowest] "{field}" is the {term}.', "amount"),
    *_pair(n.Rank, 'The one with the [latest|earliest] date under "{field}" is the {term}.', "date"),
    Phrase(
        n.Choose, 'For the {term}, choose the most expensive one whose "{field}" does not exceed the {bound}.'
    ),
    *_pair(n.Peak, 'The {term} is the one with the [highest|lowest] count in the report "{report}".'),
    *_pair(
        n.Peak, 'Check the report "{report}", and take the one with the [most|fewest] records as the {term}.'
    ),
    Phrase(n.LookUp, 'Look up the {record} in {menu}. The {term} is shown under "{field}".'),
    Phrase(n.LookUp, 'To find the {term}, look up the {record} in {menu} and check "{field}".'),
    *_pair(
        n.Shift, "Count [forward|back] from the {start} by the {days}, in calendar days, to get the {term}."
    ),
    *_pair(n.Shift, "The {term} is the {start} [plus|minus] the {days}, in calendar days."),
    Phrase(n.Remainder, "Subtract the {part} from the {whole}. What is left is the {term}."),
    Phrase(n.Remainder, "Work out the {term}, which is the {whole} less the {part}."),
    Phrase(n.Branch, "If the {amount} exceeds the {bound}, " + _ARMS),
    Phrase(
        n.Branch, "For the {term}, use the {otherwise}, or the {then} if the {amount} exceeds the {bound}."
    ),
    Phrase(n.Exemption, 'Check the {record} in {menu}. If "{field}" is {equals}, ' + _ARMS),
    *_pair(n.Update, '[For each of the {target},|Open the {target} and] enter the {value} under "{field}".'),
    Phrase(
        n.Inherit,
        'For each of the {target}, look up the record named under "{via}", and enter its "{source}" '
        'under "{field}".',
    ),
    *_pair(n.Annotate, "Add a work note to [each of the|the] {target}, quoting the {value}."),
    Phrase(n.Answer, "The requester needs the {value}, to the cent. Give that as your answer."),
)
CLOSING = Phrase(object, 'Close your ticket by setting "{field}" to Closed complete. Change nothing else.')

LOCATIONS = {
    "ticket": Phrase(n.Given, "The request should name {terms}."),
    "article": Phrase(n.Given, 'Take {terms} from the article "{place}".'),
    "note": Phrase(n.Given, "Look for {terms} in the work notes of the {on}."),
    "attachment": Phrase(n.Given, 'You will find {terms} in the file "{place}", attached to the {on}.'),
    "requester": Phrase(n.Given, "Ask the requester for {terms}."),
}
"""Where the givens are, by their carrier."""


@cache
def steps() -> tuple[Phrase, ...]:
    return *_STEPS, Phrase(n.Order, ordering().phrase)
