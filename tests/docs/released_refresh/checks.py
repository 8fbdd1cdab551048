"""A second opinion, from the words of protocol.md."""

from collections.abc import Iterator

from compbench.authoring import Checks, Claim, Either, Example, Ledger

from .workflow import Brief, Rules


def solve(ledger: Ledger, brief: Brief) -> Iterator[Either]:
    devices = ledger.rows("hardware", assigned_to=ledger.named("user", brief.person), state="In use")
    costs = sorted(device["cost"] for device in devices)
    cost = {"lowest": costs[0], "highest": costs[-1]}[brief.rules.extreme]
    yield Either(
        [
            [Claim("update", device, state="Retired"), Claim("note", device, text=brief.rules.code)]
            for device in devices
            if device["cost"] == cost
        ]
    )


HARDWARE = """
    tag | assigned_to | state     | cost
    H1  | Ann         | In use    | $900.00
    H2  | Ann         | In use    | $1,200.00
    H3  | Ann         | In use    | $900.00
    H4  | Ann         | In repair | $2,000.00
    H5  | Bo          | In use    | $50.00
"""


def examples() -> list[Example]:
    return [
        Example(
            Brief("Ann", Rules("highest", "R1")),
            "update H2: state=Retired + note H2: R1",
            {"hardware": HARDWARE},
        ),
        Example(
            Brief("Ann", Rules("lowest", "R1")),
            "update H1: state=Retired + note H1: R1 OR update H3: state=Retired + note H3: R1",
            {"hardware": HARDWARE},
        ),
    ]


CHECKS = Checks(solve, examples)
