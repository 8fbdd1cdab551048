"""What the checks of all types of case share."""

from collections.abc import Iterable

from compbench.authoring import Decision, Drafted, Ledger, decision

from ..dossier import Dossier


def for_each(action: str, reasons: Iterable[str]) -> list[Decision]:
    return [decision(action, reason=reason) for reason in reasons]


def outlived(file: Dossier, ledger: Ledger) -> list[Drafted]:
    """The groups that were only a stopgap, and that the colleague has now been granted."""
    return [
        it.group
        for it in file.stopgaps
        if ledger.rows("membership", person=it.colleague["id"], group=it.group["id"])
    ]
