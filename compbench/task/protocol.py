"""A protocol: the article that tells a workflow's rules, in the editions that a company has of it."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import timedelta
from importlib.resources.abc import Traversable
from typing import Any, Self

from compbench.task.brief import Passage, word
from compbench.task.dialogue_gaps import IN_PROTOCOL, Gap, blanked
from compbench.world.articles import Article, Edition, publication_date
from compbench.world.company import Company
from compbench.world.dice import Dice
from compbench.world.standard_fields import REGIONS
from compbench.world.validation import blaming

TRIES = 1000

_TWO_WORDINGS = re.compile(r"\[\[([^|]*?)(?:\|([^|]*?))?\]\]")
"""[[in the article|in the L2 goal]], or [[in the article alone]]."""
_CLOSING_STEP = re.compile(r".*\{label\[ticket\.state\]\} to Closed complete\.$")


class _File(Article, frozen=True):
    request: str = ""
    """The line that opens the L2 goal."""


@dataclass(frozen=True)
class Protocol:
    article: Article
    """Its body is a template over {rules} and {region}."""
    draw: Callable[..., Any]
    """Makes the rules, which are a dataclass, from dice, a company and what a variant fixes."""
    settled: tuple[Any, ...] = ()
    """A packed task's rules, and then its decoys. They are not drawn."""
    cited: tuple[Edition, ...] = ()
    """Other articles that it refers to."""
    steps: str = ""
    """The same text as an L2 goal: a template over the whole brief."""

    @classmethod
    def read(cls, file: Traversable, draw: Callable[..., Any]) -> Self:
        """Read the one text that gives both the article and the L2 goal. See docs/writing-tasks.md."""
        with blaming(str(file)):
            if not file.read_text("utf-8").startswith("+++\n"):
                raise ValueError("It must start with front matter, between two lines of +++.")
            source = _File.read(file)
            body, explicit = (_TWO_WORDINGS.sub(side, source.body) for side in (r"\1", r"\2"))
            if "[[" in body + explicit:
                raise ValueError("In the text, each [[ needs its ]], with at most one | between them.")
            if not (steps := "\n".join(_steps(explicit))) and source.request:
                raise ValueError("Its steps must stand under a heading, such as ## Steps.")
        article = Article(title=source.title, category=source.category, body=body.strip())
        return cls(article, draw, steps=source.request and f"{source.request}\n{steps}")

    def title(self, region: str) -> str:
        return f"{self.article.title} ({region})"

    def without(self, gaps: Sequence[Gap]) -> "Protocol":
        body = blanked(self.article.body, gaps, IN_PROTOCOL)
        return replace(self, article=self.article.model_copy(update={"body": body}))

    def word(self, rules: object, region: str, company: Company) -> Passage:
        return word(self.article.body, {"rules": rules, "region": region}, company)

    def decoy(self, rules: object, company: Company, dice: Dice) -> Any:
        """Other rules, which agree with these in nothing."""
        for _ in range(TRIES):
            other = self.draw(dice, company)
            if _differ(vars(rules), vars(other)):
                return other
        raise ValueError(f"Each rule of “{self.article.title}” needs more than one possible value.")

    def editions(
        self, rules: object, decoys: Sequence[object], region: str, company: Company, dice: Dice
    ) -> Iterator[Edition]:
        """The version in force in the region, the one that it replaced, and the other regions' own."""
        retired, *elsewhere = decoys
        yield from self.cited
        for place in REGIONS:
            version, created = dice.randint(2, 6), publication_date(dice)
            body = self.word(rules if place == region else elsewhere.pop(), place, company).text
            edition = Edition(title=self.title(place), category=self.article.category, region=place)
            yield edition | {"body": body, "version": version, "created": created.isoformat()}
            if place == region:
                body = self.word(retired, place, company).text
                earlier = (created - timedelta(dice.randint(90, 400))).isoformat()
                yield edition | {"body": body, "version": version - 1, "created": earlier, "state": "Retired"}


def _steps(body: str) -> Iterator[str]:
    """The lines from the first heading on, without the step that closes the ticket, and numbered anew."""
    _, *sections = re.split(r"^#+ ", body, flags=re.MULTILINE)
    for heading, *lines in map(str.splitlines, sections):
        lines = [line.rstrip() for line in lines if line.strip() and not _CLOSING_STEP.match(line)]
        if lines and heading != "Steps":
            yield f"{heading}:"
        number = 0
        for line in lines:
            if step := re.match(r"\d+(\. .*)", line):
                number += 1
            yield f"{number}{step[1]}" if step else line


def _differ(ours: object, theirs: object) -> bool:
    if isinstance(ours, Mapping) and isinstance(theirs, Mapping):
        return all(_differ(value, theirs.get(key)) for key, value in ours.items())
    return ours != theirs
