"""Files that survive a stop, a full disk and a second process."""

import fcntl
import json
import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TypeVar

from pydantic import BaseModel, ValidationError

from compbench.errors import UsageError, fault_in, require_known

LOCK = ".lock"

Stored = TypeVar("Stored", bound=BaseModel)


def read_versioned(file: Path, model: type[Stored], newest: int, unreadable: str) -> Stored:
    """A JSON file with a `format_version`, which is looked at before the rest."""
    try:
        stored = json.loads(file.read_bytes())
        require_known(file, stored["format_version"], newest)
        return model.model_validate(stored)
    except (OSError, json.JSONDecodeError, UnicodeError, KeyError, TypeError, ValidationError):
        raise UsageError(unreadable) from None


def read_rows(file: Path, model: type[Stored]) -> Iterator[Stored]:
    with file.open("rb") as lines:
        for number, line in enumerate(lines, 1):
            try:
                if line.strip():
                    yield model.model_validate_json(line)
            except ValidationError as error:
                if not line.endswith(b"\n"):  # it is still being written, or the runner was killed
                    return
                cause = fault_in(error)
                raise UsageError(f"Line {number} of {file} is damaged: {cause} Mend or remove it.") from None


@contextmanager
def writing(path: Path, remedy: str = "Mend that and try again, or choose another folder.") -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise UsageError(f"Cannot write to {path}: {error.strerror}. {remedy}".strip()) from None


def replace_file(file: Path, content: bytes) -> None:
    """The file is left as it was or as it should be, whenever the process or the machine stops."""
    partial = file.with_name(f"{file.name}.partial")
    partial.write_bytes(b"")
    append(partial, content, sync=True)
    partial.replace(file)


def append(file: Path, content: bytes, sync: bool = False) -> None:
    stream = file.open("ab")
    size = stream.tell()
    try:
        with stream:
            stream.write(content)
            stream.flush()
            if sync:
                os.fsync(stream.fileno())
    except OSError:
        os.truncate(file, size)  # a full disk can take half a line
        raise


@contextmanager
def held(path: Path, shared: bool = False) -> Iterator[None]:
    """No other process writes to the folder meanwhile, or only those that share it too."""
    with writing(path):
        lock = (path / LOCK).open("a+")
    with lock:
        try:
            fcntl.flock(lock, (fcntl.LOCK_SH if shared else fcntl.LOCK_EX) | fcntl.LOCK_NB)
        except BlockingIOError:
            remedy = "Wait for it, or name another folder."
            raise UsageError(f"Another run is writing to {path}. {remedy}") from None
        yield


def new_file(out: Path, suffix: str) -> Callable[[bytes], None]:
    """It is refused before the work is done, and appears whole or not at all."""
    if out.suffix.lower() != suffix or out.exists():
        raise UsageError(f"Name a new file that ends in {suffix}, and not {out}.")
    with writing(out):
        out.parent.mkdir(parents=True, exist_ok=True)

    def write(content: bytes) -> None:
        with writing(out):
            replace_file(out, content)

    return write


@contextmanager
def draft_of(out: Path) -> Iterator[Path]:
    """An empty folder to fill, which appears at `out` whole or not at all."""
    with writing(out, "Give --out another folder."):
        if (target := out.resolve()).exists() and any(target.iterdir()):
            raise UsageError(f"{out} is not empty. Give --out a new folder.")
        target.parent.mkdir(parents=True, exist_ok=True)
        with TemporaryDirectory(prefix=f"{target.name}.partial-", dir=target.parent) as partial:
            (draft := Path(partial) / "draft").mkdir()
            yield draft
            draft.rename(target)


def is_held(folder: Path) -> bool:
    """Whether a runner or a study's server has the folder."""
    try:
        with (folder / LOCK).open("rb") as lock:
            fcntl.flock(lock, fcntl.LOCK_SH | fcntl.LOCK_NB)
    except OSError as error:
        return isinstance(error, BlockingIOError)
    return False
