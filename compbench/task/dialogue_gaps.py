"""What a request leaves out when it is played as a dialogue, and only the requester knows."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from compbench.task.brief import Passage, word
from compbench.world.company import Company

IN_REQUEST = "[{} to be confirmed]"
IN_PROTOCOL = "[{}: ask the requester]"
INVITATION = "If a detail that you need is missing, send me a message and ask for it."


@dataclass(frozen=True)
class Secret:
    """A gap of one instance."""

    topic: str
    cues: tuple[str, ...]
    fact: Passage


@dataclass(frozen=True)
class Gap:
    topic: str
    """What the fact is called where it is left out."""
    field: str
    """Its dotted name in the brief."""
    cues: tuple[str, ...] = ()
    """Other words by which someone may ask for it. They may use the company's labels, as a goal does."""

    def secret(self, facts: Mapping[str, object], company: Company) -> Secret:
        cues = (word(cue, {}, company).text for cue in self.cues)
        return Secret(self.topic, (self.topic, *cues), word(f"{{{self.field}}}", facts, company))


def blanked(template: str, gaps: Sequence[Gap], stand_in: str = IN_REQUEST) -> str:
    for gap in gaps:
        template = re.sub(rf"\{{{re.escape(gap.field)}(:[^}}]*)?\}}", stand_in.format(gap.topic), template)
    return template
