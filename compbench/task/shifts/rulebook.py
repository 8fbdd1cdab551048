"""Reading a role's policy. Drafts and retired editions do not bind."""

from collections.abc import Iterable
from datetime import date

from compbench.task.shifts.desk import Publication
from compbench.task.shifts.phrasebook import Phrasebook
from compbench.task.shifts.working_days import as_day
from compbench.world.clock import TODAY


class Rulebook:
    """A standard's rule is worded as `rule.<name>`, and a memo's as `memo.<topic>.rule`."""

    def __init__(self, words: Phrasebook, articles: Iterable[Publication]) -> None:
        texts = [it.passages for it in sorted(articles, key=lambda it: it.name) if not it.retired]
        self._words, self._binding = words, [text for text in texts if not words.says("memo.draft", *text)]

    def has(self, rule: str) -> bool:
        return bool(self._each(f"rule.{rule}"))

    def slot(self, rule: str, slot: str) -> str:
        """As the standards have it."""
        return self._each(f"rule.{rule}")[0][slot]

    def memos(self, topic: str) -> list[dict[str, str]]:
        """The slots of each, in the order in which they were issued."""
        return self._each(f"memo.{topic}.rule") if f"memo.{topic}.rule" in self._words.wordings else []

    def today(self, rule: str, slot: str) -> str:
        """As the memos leave it. Of two with one date, the later issued binds.

        One whose topic is the rule holds from its {day}, and one on `<rule>_for_a_time` until its {end}."""
        running = [it for it in self.memos(f"{rule}_for_a_time") if as_day(it["end"]) >= TODAY]
        dated = [(as_day(it["day"]), it[slot]) for it in (*self.memos(rule), *running)]
        begun = [(date.min, self.slot(rule, slot)), *(it for it in dated if it[0] <= TODAY)]
        return sorted(begun, key=lambda it: it[0])[-1][1]

    def _each(self, meaning: str) -> list[dict[str, str]]:
        return [found for text in self._binding if (found := self._words.read(meaning, text)) is not None]
