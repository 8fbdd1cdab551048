from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from compbench.errors import UsageError
from compbench.runs.files import writing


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
