"""Whose fault it was that a command stopped before its episode did."""

import os
import signal
from dataclasses import dataclass

from compbench.agents.custom_process import OUTSIDE_SIGNALS

_QUOTED, _LAST_WORDS = 2000, 300


@dataclass(frozen=True)
class Exit:
    status: int
    stdout: bytes
    stderr: bytes

    @property
    def blames_a_server(self) -> bool:
        return self.status == os.EX_TEMPFAIL

    @property
    def was_killed(self) -> bool:
        return self._signal in OUTSIDE_SIGNALS

    @property
    def _signal(self) -> int | None:
        """A shell, and bubblewrap, tell of a signal by adding 128 to it."""
        number = -self.status if self.status < 0 else self.status - 128
        return number if number in signal.valid_signals() else None

    def cause(self) -> str:
        if self.blames_a_server:
            return self.quoting(f"The command says by exit status {self.status} that its server failed")
        if number := self._signal:
            return self.quoting(f"The command ended on signal {number} ({signal.strsignal(number)})")
        return self.quoting(f"The command exited with status {self.status} before it had ended the episode")

    def quoting(self, cause: str) -> str:
        """An attempt that is not stored has no files, so its error quotes them. The last line sums it up."""
        ends = [text[-_QUOTED:].decode(errors="replace").strip() for text in (self.stdout, self.stderr)]
        if not (printed := "\n".join(filter(None, ends))):
            return f"{cause}, and printed nothing."
        last = "".join(filter(str.isprintable, printed.splitlines()[-1]))[-_LAST_WORDS:]
        return f"{printed}\n{cause}. It last printed: {last}"
