"""From a run folder to a data file, its card and its trainer's settings."""

import json
from collections.abc import Iterable, Iterator
from math import prod
from pathlib import Path

from compbench.agents.prompt import BudgetTooSmall
from compbench.errors import UsageError
from compbench.runs.folder import RunFolder
from compbench.runs.format import Job
from compbench.train.export import browser_rows, files, tool_rows, trainers, transcribed
from compbench.train.export.card import Card
from compbench.train.export.selection import View, require_short
from compbench.train.export.trainers import Format, Per, Row

_REGISTER = "dataset_info.json"


def export(
    run: RunFolder, jobs: Iterable[Job], view: View, format: Format, per: Per, out: Path, think: bool = False
) -> Card:
    if think and (format, view.mode) != ("sharegpt", "tools"):
        raise UsageError("--think is for --format sharegpt in tool mode. Other exports have their reasons.")
    if per == "episode":
        require_short(run)
    player, version = run.manifest.player, run.manifest.benchmark_version
    card = Card(format=format, per=per, think=think, view=view, player=player, benchmark_version=version)
    with files.drafting(out) as draft:
        if format == "sharegpt":
            draft.with_name(_REGISTER).write_text(_registered(out, view), encoding="utf-8")
        files.write(_rows(run, jobs, card), draft, format)
        if not card.episodes:
            fault = "No successful episode can be played again in compbench's browser."
            raise UsageError(f"{fault} `compbench replay` tells where each goes otherwise.")
        if not card.rows:
            raise UsageError("No step has what it needs in its prompt. Raise --prompt-tokens.")
        if format == "trl":
            text = trainers.for_trl(out.name, whole_episodes=per == "episode")
        else:
            more = {"mask_history": per == "step", "image_max_pixels": prod(view.form.screen.size)}
            text = trainers.for_llama_factory(out.stem, card.cutoff_len, **more)
        (settings := files.beside(draft, "yaml")).write_text(text, encoding="utf-8")
        files.beside(draft, "md").write_text(card.markdown(settings.name), encoding="utf-8")
    return card


def _rows(run: RunFolder, jobs: Iterable[Job], card: Card) -> Iterator[Row]:
    rows = tool_rows.rows if card.view.mode == "tools" else browser_rows.rows
    try:
        for episode in transcribed.episodes(run, jobs, card):
            for row in rows(episode, card):
                yield {"task": episode.job.task, "seed": episode.job.seed, **row}
    except BudgetTooSmall as error:
        raise UsageError(f"{error} Raise --prompt-tokens.") from None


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
