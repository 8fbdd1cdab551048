"""Where in the company a plot is set, and what its systems and its locker are called."""

from collections.abc import Sequence

from compbench.authoring import Dice, Drafted

_FLOORS, _WINGS = 6, ("north", "east", "south", "west")
_PER_CORNER = 3
"""The most servers, and the most services, that a plot has."""


class Corner:
    """One wing of one floor. Its names follow from its place in line, so no other plot can change them."""

    def __init__(self, at: int, offices: Sequence[Drafted], applications: Sequence[str], dice: Dice) -> None:
        turn, which = divmod(at, len(offices))
        self.location = offices[which]
        building, place = divmod(turn, _FLOORS * len(_WINGS))
        # These strides share no factor with the counts, so they scatter and never meet.
        floor, wing = divmod((7 * place + 5 * which) % (_FLOORS * len(_WINGS)), len(_WINGS))
        self._city, self._floor, self._wing = self.location["city"], floor + 1, _WINGS[wing]
        self._annex = str(building + 1) if building else ""
        slots = range(turn * _PER_CORNER, (turn + 1) * _PER_CORNER)
        self._hosts, self._ports = dice.sample(slots, _PER_CORNER), dice.sample(range(1, 10), 9)
        self._applications = [
            (applications[(slot + 17 * which) % len(applications)], slot // len(applications))
            for slot in slots
        ]

    @property
    def locker(self) -> str:
        building = f" building {self._annex}" if self._annex else ""
        return f"{self._city}{building} locker, floor {self._floor} {self._wing}"

    def network_device(self, prefix: str) -> str:
        wing = f"{self._floor}{self._wing[0]}"
        return f"{self._city[:3]}{self._annex}-{wing}-{prefix}{self._ports.pop():02}".upper()

    def server(self, purpose: str) -> str:
        return f"{self._city[:3].lower()}-{purpose}{self._hosts.pop() + 1:02}"

    def service(self) -> tuple[str, str]:
        """An application, and the name of this office's installation of it."""
        application, earlier = self._applications.pop()
        return application, f"{application} ({self._city}{f' {earlier + 1}' if earlier else ''})"
