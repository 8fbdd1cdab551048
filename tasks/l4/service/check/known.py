"""All that the check knows of one call."""

from collections.abc import Sequence
from typing import TypeVar

from compbench.authoring import Finding, Implication, Ledger, implied

from ..call import Call
from ..implications import Standing

T = TypeVar("T", bound=Implication)
S = TypeVar("S", bound=Standing)


class Known:
    def __init__(self, call: Call, findings: Sequence[Finding], ledger: Ledger) -> None:
        self._findings = [*(it.shown_by() for it in call.given), *findings]
        self.ledger, self.row = ledger, ledger.row("call", call.record["id"])

    def of(self, kind: type[T]) -> list[T]:
        return implied(self._findings, kind)

    def standing(self, kind: type[S]) -> dict[str, S]:
        """The instructions of a kind that hold now, by subject."""
        latest = {it.subject: it for it in self.of(kind)}
        return {subject: it for subject, it in latest.items() if it.holds}
