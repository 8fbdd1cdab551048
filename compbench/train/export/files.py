"""Writing rows as they come, so that a large export takes no more memory than a small one."""

import base64
import json
import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import chain
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Literal

import pyarrow as pa
import pyarrow.parquet as pq

from compbench.errors import UsageError
from compbench.runs.files import writing
from compbench.train.export.trainers import Format, Row

_GROUP_BYTES = 2_000_000
# By this, `datasets` decodes the column into pictures.
_IMAGES = {"huggingface": json.dumps({"info": {"features": {"images": [{"_type": "Image"}]}}})}


def beside(out: Path, kind: Literal["md", "yaml", "images"]) -> Path:
    """Where the card, the trainer's settings or the pictures go."""
    return out.with_name(f"{out.name}.{kind}")


@contextmanager
def drafting(out: Path) -> Iterator[Path]:
    """Where to write `out` and the files that go with it. They appear whole or not at all."""
    if out.suffix.lower() not in (".jsonl", ".parquet"):
        raise UsageError(f"--out ends in .jsonl or .parquet, and {out.name} does not.")
    with writing(out, "Give --out another file."):
        for file in filter(Path.exists, (out, beside(out, "md"), beside(out, "yaml"), beside(out, "images"))):
            raise UsageError(f"{file} already exists. Give --out a new file.")
        out.parent.mkdir(parents=True, exist_ok=True)
        with TemporaryDirectory(prefix=f"{out.name}.partial-", dir=out.parent) as folder:
            yield Path(folder) / out.name
            for file in sorted(Path(folder).iterdir(), key=lambda file: file.name == out.name):
                file.replace(out.with_name(file.name))


def write(rows: Iterable[Row], draft: Path, format: Format) -> None:
    """A row's `images` are PNG bytes."""
    if draft.suffix.lower() == ".parquet":
        _write_parquet(rows, draft)
        return
    with draft.open("w", encoding="utf-8") as file:
        for number, row in enumerate(rows):
            # LLaMA-Factory follows a path from the data's folder, and `datasets` from the working directory.
            for index, picture in enumerate(pictures := row.get("images", [])):
                if format == "trl":
                    pictures[index] = _data_url(picture)
                else:
                    (folder := beside(draft, "images")).mkdir(exist_ok=True)
                    pictures[index] = f"{folder.name}/{number}-{index}.png"
                    (draft.parent / pictures[index]).write_bytes(picture)
            file.write(json.dumps(row) + "\n")


def _data_url(picture: bytes) -> str:
    # `datasets` tidies a URL as if it were a path, and would make one slash of two. Decoders skip spaces.
    return "data:image/png;base64," + re.sub("/(?=/)", "/ ", base64.b64encode(picture).decode())


def _write_parquet(rows: Iterable[Row], draft: Path) -> None:
    groups = _groups(rows)
    if not (first := next(groups, None)):
        return
    schema = pa.RecordBatch.from_pylist(first).schema.with_metadata(_IMAGES if "images" in first[0] else {})
    fields = [f.with_type(pa.list_(pa.json_())) if f.name in _with_calls(first[0]) else f for f in schema]
    typed = pa.schema(fields, schema.metadata)
    with pq.ParquetWriter(draft, typed, compression="zstd", write_statistics=False) as writer:
        for group in chain([first], groups):
            writer.write_batch(pa.RecordBatch.from_pylist(group, schema).cast(typed))


def _with_calls(row: Row) -> list[str]:
    """Each tool has other arguments, so messages that may hold calls are stored as JSON."""
    return [name for name in ("prompt", "completion", "messages") if name in row and "tools" in row]


def _groups(rows: Iterable[Row]) -> Iterator[list[Row]]:
    group, size = [], 0
    for row in rows:
        row |= {name: [json.dumps(message) for message in row[name]] for name in _with_calls(row)}
        pictures = [{"bytes": each, "path": ""} for each in row.pop("images", [])]
        size += len(str(row)) + sum(len(each["bytes"]) for each in pictures)
        group.append(row | ({"images": pictures} if pictures else {}))
        if size > _GROUP_BYTES:
            yield group
            group, size = [], 0
    if group:
        yield group
