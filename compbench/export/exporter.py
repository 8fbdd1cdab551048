"""From a run folder to a data file and its card."""

import json
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Literal

from compbench.errors import UsageError
from compbench.export import files, rows
from compbench.export.card import Card
from compbench.export.lessons import View, lessons
from compbench.runs.folder import RunFolder
from compbench.runs.format import Job
from compbench.runs.stored import StoredEpisode

Per = Literal["step", "episode"]

_REGISTER = "dataset_info.json"


def export(
    folder: RunFolder, jobs: Iterable[Job], view: View, format: rows.Format, per: Per, out: Path
) -> Card:
    about = {"player": folder.manifest.player, "benchmark_version": folder.manifest.benchmark_version}
    card = Card.model_validate({"format": format, "per": per, "view": view, **about})
    with files.drafting(out) as draft:
        if format == "sharegpt":
            draft.with_name(_REGISTER).write_text(_registered(out, view), encoding="utf-8")
        files.write((row for job in jobs for row in _rows(StoredEpisode(folder, job), card)), draft, out)
        if not card.rows:
            raise UsageError("No step has what it needs in its prompt. Raise --prompt-tokens.")
        files.card_of(draft).write_text(card.markdown(), encoding="utf-8")
    return card


def _rows(episode: StoredEpisode, card: Card) -> Iterator[rows.Row]:
    job, steps = episode.job, list(lessons(episode, card.view))
    card.count_episode(job, steps)
    targets = [lesson for lesson in steps if not lesson.flaw]
    shape = (
        {"step": rows.trl_step, "episode": rows.trl_episode}[card.per]
        if card.format == "trl"
        else rows.sharegpt
    )
    for group in filter(None, [targets] if card.per == "episode" else [[each] for each in targets]):
        card.count_row(group)
        pictures = [lesson.picture for lesson in group if lesson.picture]
        yield {
            "task": job.task,
            "seed": job.seed,
            **shape(group),
            **({"images": pictures} if pictures else {}),
        }


def _registered(out: Path, view: View) -> str:
    """LLaMA-Factory's register of the folder's data sets, with this one added."""
    file, columns = out.with_name(_REGISTER), {"messages": "conversations", "system": "system"}
    try:
        register = dict(json.loads(file.read_bytes())) if file.exists() else {}
    except (ValueError, TypeError):
        raise UsageError(f"{file} is not a JSON object. Mend it, or give --out another folder.") from None
    if view.observe != "text":
        columns["images"] = "images"
    entry = {"file_name": out.name, "formatting": "sharegpt", "columns": columns}
    if register.get(out.stem, entry).get("file_name") != out.name:
        raise UsageError(f"{file} has another data set called {out.stem}. Give --out another name.")
    return json.dumps(register | {out.stem: entry}, indent=2, ensure_ascii=False) + "\n"
