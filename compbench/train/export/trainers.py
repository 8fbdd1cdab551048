"""What TRL and LLaMA-Factory need to take an export whole. By default, both cut rows."""

import json
import re
from collections.abc import Mapping, Sequence
from typing import Any, Literal

Format = Literal["trl", "sharegpt"]
Per = Literal["step", "episode"]
Row = dict[str, Any]

PICTURE_PIXELS = 1280 * 720
"""LLaMA-Factory would shrink a screenshot, and its coordinates and small print with it."""

_MOST_PICTURE_TOKENS = 4096
"""A little more than a token for each 16 by 16 pixels."""
_MOST_TEMPLATE_TOKENS = 1024


def trl_columns(messages: Sequence[Row], per: Per) -> Row:
    return {"prompt": messages[:-1], "completion": messages[-1:]} if per == "step" else {"messages": messages}


def for_trl(file_name: str, whole_episodes: bool) -> str:
    reader = "parquet" if file_name.lower().endswith(".parquet") else "json"
    datasets = [{"path": reader, "data_files": file_name}]
    return _yaml({"datasets": datasets, "max_length": None, "assistant_only_loss": whole_episodes})


def for_llama_factory(dataset: str, cutoff_len: int, **more: object) -> str:
    """`dataset` is a name in the `dataset_info.json` of the same folder."""
    data = {"dataset_dir": ".", "dataset": dataset, "cutoff_len": cutoff_len}
    return _yaml({"stage": "sft", "do_train": True, **data, **more})


def most_tokens(text_bytes: int, pictures: int) -> int:
    """The tokeniser is not known, but none takes more than a token a byte. Rows are not padded to this."""
    return text_bytes + pictures * _MOST_PICTURE_TOKENS + _MOST_TEMPLATE_TOKENS


def without_placeholders(text: str) -> str:
    """LLaMA-Factory wants a file for each such tag, and has no way to escape one."""
    return re.sub("<(?=(?:image|video|audio)>)", "< ", text)


def _yaml(settings: Mapping[str, object]) -> str:
    return "".join(f"{name}: {json.dumps(value, ensure_ascii=False)}\n" for name, value in settings.items())
