"""A file with a JSON line for each finished piece of work, from which a stopped command goes on."""

from pathlib import Path
from typing import Generic, TypeVar

from pydantic import BaseModel, ValidationError

from compbench.errors import UsageError
from compbench.runs.files import append, replace_file, writing

Entry = TypeVar("Entry", bound=BaseModel)


class Checkpoint(Generic[Entry]):
    def __init__(self, file: Path, kind: type[Entry]) -> None:
        self._file = file
        with writing(file):
            file.parent.mkdir(parents=True, exist_ok=True)
            *lines, torn = (file.read_bytes() if file.exists() else b"").split(b"\n")
            try:
                # Only a line of ours that was cut short is dropped, and never another program's file.
                self.entries = [kind.model_validate_json(line) for line in lines or filter(None, [torn])]
            except ValidationError:
                message = f"{file} is damaged, or is another program's. Give --out a new name."
                raise UsageError(message) from None
            replace_file(file, "".join(f"{each.model_dump_json()}\n" for each in self.entries).encode())

    def add(self, entry: Entry) -> None:
        with writing(self._file):
            append(self._file, f"{entry.model_dump_json()}\n".encode())
        self.entries.append(entry)
