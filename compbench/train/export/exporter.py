"""From a run folder to a data file, its card and its trainer's settings."""

import json
from collections.abc import Iterable, Iterator
from pathlib import Path

from compbench.errors import UsageError
from compbench.runs.folder import RunFolder
from compbench.runs.format import Job
from compbench.runs.stored import StoredEpisode
from compbench.train.export import files, rows, trainers
from compbench.train.export.calls import calls
from compbench.train.export.card import Card
from compbench.train.export.lessons import View, lessons

_REGISTER = "dataset_info.json"


def export(
    folder: RunFolder,
    jobs: Iterable[Job],
    view: View,
    format: rows.Format,
    per: rows.Per,
    out: Path,
    think: bool = False,
) -> Card:
    if think and (format, view.mode) != ("sharegpt", "tools"):
        raise UsageError("--think is for --format sharegpt in tool mode. Other exports have their reasons.")
    about = {"player": folder.manifest.player, "benchmark_version": folder.manifest.benchmark_version}
    card = Card.model_validate({"format": format, "per": per, "think": think, "view": view, **about})
    with files.drafting(out) as draft:
        if format == "sharegpt":
            draft.with_name(_REGISTER).write_text(_registered(out, view), encoding="utf-8")
        files.write((row for job in jobs for row in _rows(StoredEpisode(folder, job), card)), draft, format)
        if not card.rows:
            raise UsageError("No step has what it needs in its prompt. Raise --prompt-tokens.")
        (settings := files.settings_of(draft)).write_text(_settings(out, card), encoding="utf-8")
        files.card_of(draft).write_text(card.markdown(settings.name), encoding="utf-8")
    return card


def _settings(out: Path, card: Card) -> str:
    if card.format == "trl":
        return trainers.for_trl(out.name, whole_episodes=card.per == "episode")
    return trainers.for_llama_factory(
        out.stem, card.cutoff_len, mask_history=card.per == "step", image_max_pixels=trainers.PICTURE_PIXELS
    )


def _rows(episode: StoredEpisode, card: Card) -> Iterator[rows.Row]:
    for row, sizes in (_of_calls if card.view.mode == "tools" else _of_pages)(episode, card):
        card.count_row(sizes)
        yield {"task": episode.job.task, "seed": episode.job.seed, **row}


def _of_pages(episode: StoredEpisode, card: Card) -> Iterator[tuple[rows.Row, rows.Sizes]]:
    steps = list(lessons(episode, card.view))
    card.count_episode(episode.job, (lesson.flaw for lesson in steps))
    targets = [lesson for lesson in steps if not lesson.flaw]
    for group in filter(None, [targets] if card.per == "episode" else [[each] for each in targets]):
        yield rows.of(group, card.format, card.per), rows.sizes(group)


def _of_calls(episode: StoredEpisode, card: Card) -> Iterator[tuple[rows.Row, rows.Sizes]]:
    steps = list(calls(episode, card.view, card.per))
    card.count_episode(episode.job, (call.flaw for call in steps))
    for call in steps[-1:] if card.per == "episode" else (call for call in steps if not call.flaw):
        yield call.row(card.format, card.per, card.think), call.sizes(card.per)


def _registered(out: Path, view: View) -> str:
    """LLaMA-Factory's register of the folder's data sets, with this one added."""
    if "," in out.stem:
        raise UsageError("LLaMA-Factory takes a name with a comma for two. Give --out another name.")
    file, columns = out.with_name(_REGISTER), {"messages": "conversations", "system": "system"}
    try:
        register = dict(json.loads(file.read_bytes())) if file.exists() else {}
    except (ValueError, TypeError):
        raise UsageError(f"{file} is not a JSON object. Mend it, or give --out another folder.") from None
    if view.observe != "text":
        columns["images"] = "images"
    if view.mode == "tools":
        columns["tools"] = "tools"
    entry = {"file_name": out.name, "formatting": "sharegpt", "columns": columns}
    if register.get(out.stem, entry).get("file_name") != out.name:
        raise UsageError(f"{file} has another data set called {out.stem}. Give --out another name.")
    return json.dumps(register | {out.stem: entry}, indent=2, ensure_ascii=False) + "\n"
