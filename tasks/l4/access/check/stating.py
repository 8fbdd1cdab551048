"""How the check puts a decision."""

from collections.abc import Iterable

from compbench.authoring import Decision


def do(action: str, **arguments: object) -> Decision:
    return Decision(action=action, arguments={name: str(it or "") for name, it in arguments.items()})


def for_each(action: str, reasons: Iterable[str]) -> list[Decision]:
    return [do(action, reason=reason) for reason in reasons]
