"""Which jobs work in which category of application, and the kinds of group that it has."""

import tomllib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from compbench.authoring import Dice

from .names import catalogue
from .wording import FOLDER


class Duty(NamedTuple):
    """A kind of group."""

    members: str
    entitlement: str
    allows: str


@dataclass(frozen=True)
class Trade:
    category: str
    product: str
    """The end of an application's name."""
    duties: Sequence[Duty]
    """The everyday ones."""
    department: str = ""
    """There is none for what the whole company uses."""
    jobs: Sequence[str] = ()
    rivals: Sequence[Duty] = ()
    """Two duties that a company may keep apart. Each department has two trades with such a pair."""


def _duties(rows: Sequence[Sequence[str]]) -> list[Duty]:
    return [Duty(*row) for row in rows]


def _trade(category: str, it: Mapping[str, Any]) -> Trade:
    duties, rivals = _duties(it["groups"]), _duties(it.get("rivals", ()))
    return Trade(category, it["product"], duties, it["department"], it["jobs"], rivals)


LEAST, MOST, COVER = _duties([catalogue()[it] for it in ("least", "most", "cover")])
BASIC = _duties(catalogue()["basic"])
"""Those that other groups are nested in."""
GENERAL = [Trade(category, product, [Duty(*duty)]) for category, product, duty in catalogue()["general"]]
TRADES = [_trade(*it) for it in tomllib.loads((FOLDER / "trades.toml").read_text("utf-8")).items()]
_OF_TRADES = [duty for it in (*GENERAL, *TRADES) for duty in (*it.duties, *it.rivals)]
DUTIES = [LEAST, MOST, COVER, *BASIC, *_OF_TRADES]


def trades_of(department: object) -> list[Trade]:
    return [it for it in TRADES if it.department == str(department)]


def next_job(title: str, dice: Dice) -> tuple[str, Trade]:
    job = dice.choice(catalogue()["moves"][title])
    return job, dice.choice([it for it in TRADES if job in it.jobs])


def trade_with(rival: Duty) -> Trade:
    return next(it for it in TRADES if rival in it.rivals)
