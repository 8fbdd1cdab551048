"""When a study was served. Only that time counts against a participant's limit."""

import time
from pathlib import Path

from pydantic import TypeAdapter, ValidationError

from compbench.errors import UsageError
from compbench.runs.files import replace_file, writing

_SPANS = TypeAdapter(list[tuple[float, float]])
_OUTAGE = 30
"""While a task is timed, the server looks at the clock far more often, unless its machine sleeps."""


class Uptime:
    def __init__(self, folder: Path) -> None:
        self._file = folder / "uptime.json"
        try:
            self._earlier = _SPANS.validate_json(self._file.read_bytes()) if self._file.exists() else []
        except (OSError, ValidationError):
            raise UsageError(
                f"{self._file} cannot be read. Remove it, and tasks under way get their whole time again."
            ) from None
        self._start = self._end = time.time()

    def since(self, moment: float) -> float:
        """For how many seconds the study has been served since then."""
        return sum(max(end - max(start, moment), 0) for start, end in self._spans())

    def save(self) -> None:
        with writing(self._file):
            replace_file(self._file, _SPANS.dump_json(self._spans()))

    def _spans(self) -> list[tuple[float, float]]:
        if (now := time.time()) - self._end > _OUTAGE:
            self._earlier.append((self._start, self._end))
            self._start = now
        self._end = now
        return [*self._earlier, (self._start, self._end)]
