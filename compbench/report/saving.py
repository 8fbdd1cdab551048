"""Writing a report's files, and harming no other."""

import os
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from compbench.errors import UsageError


def check_targets(files: Sequence[Path], runs: Sequence[Path]) -> None:
    taken = {os.path.realpath(run / name) for run in runs for name in ("manifest.json", "results.jsonl")}
    for file in files:
        if (target := os.path.realpath(file)) in taken:
            raise UsageError(f"{file} is a run's own file, or is named twice. Name another file.")
        taken.add(target)


def save(texts: Mapping[Path, str]) -> Iterator[Path]:
    """Yields each file as it is written. One that cannot be does not hold back the rest."""
    failures = []
    for file, text in texts.items():
        try:
            _write(file, text.encode())
        except OSError as error:
            failures.append(f"{file} ({error.strerror})")
        else:
            yield file
    if failures:
        raise UsageError(f"Cannot write {' or '.join(failures)}. Name another file.")


def _write(file: Path, content: bytes) -> None:
    """Whole or not at all, so that a full disk leaves the earlier report."""
    if file.exists() and not file.is_file():
        file.write_bytes(content)  # a pipe or a device must not be replaced
        return
    target = Path(os.path.realpath(file))
    target.parent.mkdir(parents=True, exist_ok=True)
    partial = target.with_name(f"{target.name}.{os.getpid()}.partial")
    try:
        partial.write_bytes(content)
        partial.replace(target)
    finally:
        partial.unlink(missing_ok=True)
