"""What a command printed, as far as it is kept."""

import os
from collections.abc import Mapping

KEPT = 4_000_000
"""The bytes that are kept of a stream's beginning, and again of its end."""


class Output:
    """Secrets are taken out as it comes, so that a cut never leaves part of one."""

    def __init__(self, secrets: Mapping[str, str], kept: int = KEPT) -> None:
        longest_first = sorted(secrets.items(), key=lambda secret: -len(secret[1]))
        self._masks = {os.fsencode(value): os.fsencode(f"<{name}>") for name, value in longest_first}
        self._kept, self._left_out = kept, 0
        self._text, self._unsure = bytearray(), b""

    def add(self, chunk: bytes) -> None:
        text = self._unsure + chunk
        for secret, mask in self._masks.items():
            text = text.replace(secret, mask)
        # Its last bytes may be the first of a secret.
        sure = max(0, len(text) - max(map(len, self._masks), default=0))
        self._text += text[:sure]
        self._unsure = text[sure:]
        if len(self._text) > 3 * self._kept:
            self._cut()

    def whole(self) -> bytes:
        """Once the stream has ended."""
        self._text += self._unsure
        self._unsure = b""
        self._cut()
        gap = f"\n[compbench left out {self._left_out:,} bytes]\n".encode() if self._left_out else b""
        return bytes(self._text[: self._kept] + gap + self._text[self._kept :])

    def _cut(self) -> None:
        self._left_out += max(0, len(self._text) - 2 * self._kept)
        del self._text[self._kept : -self._kept]
