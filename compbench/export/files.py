"""Writing rows as they come, so that a large export takes no more memory than a small one."""

import json
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import chain
from pathlib import Path
from tempfile import TemporaryDirectory

import pyarrow as pa
import pyarrow.parquet as pq

from compbench.errors import UsageError
from compbench.export.rows import Row

_GROUP_BYTES = 2_000_000
# By this, `datasets` decodes the column into pictures.
_IMAGES = {"huggingface": json.dumps({"info": {"features": {"images": [{"_type": "Image"}]}}})}


def card_of(out: Path) -> Path:
    return out.with_name(f"{out.name}.md")


def _pictures_of(out: Path) -> Path:
    return out.with_name(f"{out.name}.images")


@contextmanager
def drafting(out: Path) -> Iterator[Path]:
    """Where to write `out` and the files that go with it. They appear whole or not at all."""
    if out.suffix.lower() not in (".jsonl", ".parquet"):
        raise UsageError(f"--out ends in .jsonl or .parquet, and {out.name} does not.")
    try:
        for file in filter(Path.exists, (out, card_of(out), _pictures_of(out))):
            raise UsageError(f"{file} already exists. Give --out a new file.")
        out.parent.mkdir(parents=True, exist_ok=True)
        with TemporaryDirectory(prefix=f"{out.name}.partial-", dir=out.parent) as folder:
            yield Path(folder) / out.name
            for file in sorted(Path(folder).iterdir(), key=lambda file: file.name == out.name):
                file.replace(out.with_name(file.name))
    except OSError as error:
        raise UsageError(f"Cannot write {out}: {error.strerror}. Give --out another file.") from None


def write(rows: Iterable[Row], draft: Path, out: Path) -> None:
    """A row's `images` are PNG bytes."""
    if draft.suffix.lower() == ".parquet":
        _write_parquet(rows, draft)
    else:
        _write_jsonl(rows, draft, out)


def _write_jsonl(rows: Iterable[Row], draft: Path, out: Path) -> None:
    with draft.open("w", encoding="utf-8") as file:
        for number, row in enumerate(rows):
            for index, picture in enumerate(row.get("images", ())):
                _pictures_of(draft).mkdir(exist_ok=True)
                (_pictures_of(draft) / (name := f"{number}-{index}.png")).write_bytes(picture)
                # Trainers differ on what a relative path starts from.
                row["images"][index] = str(_pictures_of(out).absolute() / name)
            file.write(json.dumps(row) + "\n")


def _write_parquet(rows: Iterable[Row], draft: Path) -> None:
    groups = _groups(map(_with_one_type, rows))
    if not (first := next(groups, None)):
        return
    schema = pa.RecordBatch.from_pylist(first).schema.with_metadata(_IMAGES if "images" in first[0] else {})
    typed = pa.schema(
        [f.with_type(pa.list_(pa.json_())) if f.name in _with_calls(first[0]) else f for f in schema],
        schema.metadata,
    )
    with pq.ParquetWriter(draft, typed, compression="zstd", write_statistics=False) as writer:
        for group in chain([first], groups):
            writer.write_batch(pa.RecordBatch.from_pylist(group, schema).cast(typed))


def _with_one_type(row: Row) -> Row:
    """Each tool has other arguments, so messages that may hold calls are stored as JSON."""
    return row | {name: [json.dumps(message) for message in row[name]] for name in _with_calls(row)}


def _with_calls(row: Row) -> list[str]:
    return [name for name in ("prompt", "completion", "messages") if name in row and "tools" in row]


def _groups(rows: Iterable[Row]) -> Iterator[list[Row]]:
    group, size = [], 0
    for row in rows:
        pictures = row.pop("images", [])
        size += len(str(row)) + sum(map(len, pictures))
        group.append(
            row | ({"images": [{"bytes": each, "path": ""} for each in pictures]} if pictures else {})
        )
        if size > _GROUP_BYTES:
            yield group
            group, size = [], 0
    if group:
        yield group
