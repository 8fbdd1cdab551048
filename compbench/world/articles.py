"""The knowledge base: Markdown templates, whose facts and rules are drawn anew for each instance."""

import tomllib
from datetime import date, timedelta
from importlib.resources.abc import Traversable
from typing import Literal, Self

from pydantic import BaseModel

from compbench.world.clock import MONTHS, TODAY
from compbench.world.dice import Dice
from compbench.world.tables import Value

Edition = dict[str, Value]


class Fact(BaseModel, frozen=True, extra="forbid"):
    """A value in an article: one way to draw it, and the ways to ask for it."""

    asks: tuple[str, ...]
    number: tuple[int, ...] | None = None
    money: tuple[int, ...] | None = None
    date: tuple[str, str] | None = None
    code: str | None = None

    @property
    def kind(self) -> Literal["number", "amount", "date", "code"]:
        return "number" if self.number else "amount" if self.money else "date" if self.date else "code"

    def draw(self, dice: Dice) -> str:
        if bounds := self.number or self.money:
            low, high, *step = bounds
            return f"{'$' if self.money else ''}{dice.randrange(low, high + 1, *step):,}"
        if self.date:
            day = dice.day(*map(date.fromisoformat, self.date))
            return f"{day.day} {MONTHS[day.month - 1]} {day.year}"
        return dice.code(str(self.code))


class Article(BaseModel, frozen=True, extra="forbid"):
    title: str
    category: str
    body: str
    facts: dict[str, Fact] = {}

    @classmethod
    def read(cls, file: Traversable, **front: str) -> Self:
        """Read Markdown with TOML front matter between two lines of +++."""
        _, matter, body = file.read_text("utf-8").split("+++\n", 2)
        return cls.model_validate({**front, **tomllib.loads(matter), "body": body.strip()})

    def edition(self, company: str, dice: Dice) -> Edition:
        body = self.body.format(company=company, **{name: it.draw(dice) for name, it in self.facts.items()})
        version, created = dice.randint(1, 6), publication_date(dice).isoformat()
        return Edition(title=self.title, category=self.category, body=body, version=version, created=created)


def publication_date(dice: Dice) -> date:
    return TODAY - timedelta(dice.randint(10, 700))
