"""What the checks of all types of case share."""

from collections.abc import Iterable, Sequence

from compbench.authoring import Decision, Drafted, Finding, Ledger, decision, implied

from ..claims import Stopgap


def for_each(action: str, reasons: Iterable[str]) -> list[Decision]:
    return [decision(action, reason=reason) for reason in reasons]


def outlived(findings: Sequence[Finding], ledger: Ledger) -> list[Drafted]:
    """The groups that were only a stopgap, and that the colleague has now been granted."""
    stopgaps = implied(findings, Stopgap)
    return [
        it.group
        for it in stopgaps
        if ledger.rows("membership", person=it.colleague["id"], group=it.group["id"])
    ]
