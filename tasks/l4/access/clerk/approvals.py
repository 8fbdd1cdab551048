"""Which approvals of a request count, and whom to ask for those that are missing."""

from collections.abc import Iterator

from compbench.authoring import TODAY, Record, as_day, decision
from compbench.domains.access.actions import EXCEPTION, REFUSED
from compbench.domains.workplace.cover import deputy_of, is_away

from .evidence import Evidence, Ground, decline


class Approvals:
    def __init__(self, it: Evidence) -> None:
        self._it, self._desk, self._officer = it, it.desk, it.policy.officer
        found = it.desk.related(it.case, "approval", "purpose", "approver", "state", "answered")
        self._answers = [each for each in found if each["answered"] and self._is_in_order(each)]

    @property
    def has_exception(self) -> bool:
        wanted = (EXCEPTION, self._officer, "Approved")
        return any((it["purpose"], it["approver"], it["state"]) == wanted for it in self._answers)

    def answers_for(self, holder: str, among: list[str]) -> dict[str, str]:
        """By each person who could answer for the holder of a post, their latest word."""
        theirs = [it for it in self._answers if it["purpose"] == self._it.case["group"]]
        return {it["approver"]: it["state"] for it in theirs if self._speaks_for(it, holder, among)}

    def grounds(self, holders: list[str]) -> Iterator[Ground]:
        for holder in holders:
            answers = self.answers_for(holder, holders)
            for name in (name for name, state in answers.items() if state == "Rejected"):
                yield decline(REFUSED, f"{name} has refused it.")
            if not answers:
                asked = self._acting_for(holder)
                why = f"No approval for {holder} counts" + f", and {asked} answers for them" * (
                    asked != holder
                )
                yield Ground(decision("seek_approval", approver=asked), f"{why}.")

    def _is_in_order(self, answer: Record) -> bool:
        if (age := (TODAY - as_day(answer["answered"])).days) > self._it.policy.validity:
            self._desk.conclude(f"{answer} is {age} days old, and has lapsed.")
            return False
        return answer["approver"] != self._it.case["person"]

    def _speaks_for(self, answer: Record, holder: str, among: list[str]) -> bool:
        """Delegations are looked up only for someone who holds none of the posts."""
        if answer["approver"] == self._officer != holder:
            return self._acting_for(holder) == self._officer
        if answer["approver"] in among:
            return answer["approver"] == holder
        return answer["approver"] == deputy_of(self._desk, holder, as_day(answer["answered"]))

    def _acting_for(self, holder: str) -> str:
        desk = self._desk
        if desk.read(Record("user", holder), "active")["active"] == "No":
            return self._officer
        acting = deputy_of(desk, holder) if is_away(desk, holder) else holder
        return self._officer if acting in ("", self._it.case["person"]) else acting
