"""The data card: where an export comes from, and its counts and lengths."""

import shlex
from bisect import bisect_left
from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import accumulate
from math import ceil
from typing import Literal

from pydantic import BaseModel, Field, computed_field

from compbench.agents.prompt import BYTES_PER_TOKEN
from compbench.runs.format import Job
from compbench.task.registry import get_task
from compbench.task.splits import company_of, is_for_training
from compbench.train.export.selection import View
from compbench.train.export.trainers import Format, Per, most_tokens

Flaw = Literal["slip", "error", "pruned"]

_PARTS = ("prompt", "reply", "row")
_FLAWS: Mapping[Flaw, str] = {
    "slip": "slips that the oracle made on purpose",
    "error": "actions that drew an error",
    "pruned": "steps whose prompt had no room for what they need",
}
_PAGE = """\
# compbench traces

{card.rows:,} rows in the {card.format} format, one for each {card.per}: {card.steps:,} steps of \
{card.episodes:,} successful episodes, played by `{card.player}` on benchmark version \
{card.benchmark_version}. The companies, people and records are generated.

{split}{unrepeated}

A model that is trained on this plays with `compbench run --agent llm {manner} \
--prompt-tokens {card.view.form.budget}`.

The longest row has about {longest:,} tokens of text, besides any screenshots. The settings in \
`{settings}` keep every row whole. In this folder, run:

```sh
{command}
```

{tables}
"""
_COMMANDS: Mapping[Format, str] = {
    "trl": "trl sft --config {} --model_name_or_path MODEL --output_dir OUT",
    "sharegpt": "llamafactory-cli train {} model_name_or_path=MODEL template=TEMPLATE output_dir=OUT",
}
_CLEAN = "There is no test seed, held-out family or held-out company in it."
_TAINTED = "**{:,} episodes are kept for testing. Report no compbench score for a model trained on them.**"
_UNREPEATED = """

The episodes were played in the agent's own browser, and played again in compbench's for their pages. \
Left out, as they went otherwise there: {:,}."""


class Card(BaseModel):
    """It is filled in as the rows go by."""

    format: Format
    per: Per
    think: bool
    view: View
    player: str
    benchmark_version: int
    rows: int = 0
    steps: int = 0
    episodes: int = 0
    test_episodes: int = 0
    unrepeated_episodes: int = 0
    """Those of an own browser that went otherwise in compbench's. They have no rows."""
    left_out: Counter[Flaw] = Counter()
    levels: Counter[str] = Counter()
    families: Counter[str] = Counter()
    companies: Counter[str] = Counter()
    sizes: dict[str, Counter[int]] = Field(default={part: Counter() for part in _PARTS}, exclude=True)
    cutoff_len: int = Field(default=0, exclude=True)

    def count_episode(self, job: Job) -> None:
        task = get_task(job.task)
        self.episodes += 1
        self.test_episodes += not is_for_training(task.family, job.seed)
        self.levels[f"L{task.level}"] += 1
        self.families[task.family] += 1
        self.companies[company_of(task, job.seed).key] += 1

    def is_target(self, flaw: Flaw | None) -> bool:
        """A step that is none is counted."""
        if flaw:
            self.left_out[flaw] += 1
        return not flaw

    def count_row(self, targets: Sequence[tuple[int, int]], size: int, pictures: int = 0) -> None:
        """The sizes are bytes of text: of each target's prompt and reply, and of the whole row."""
        self.rows, self.steps = self.rows + 1, self.steps + len(targets)
        self.sizes["prompt"].update(prompt for prompt, _ in targets)
        self.sizes["reply"].update(reply for _, reply in targets)
        self.sizes["row"][size] += 1
        screens = ceil(pictures * self.view.form.screen.bulk)
        self.cutoff_len = max(self.cutoff_len, most_tokens(size, screens))

    @computed_field  # type: ignore[prop-decorator]
    @property
    def bytes(self) -> dict[str, dict[str, int]]:
        return {part: _quantiles(sizes) for part, sizes in self.sizes.items()}

    def markdown(self, settings: str) -> str:
        tables = [
            _table(["Bytes", "Median", "95%", "Longest"], [[k, *v.values()] for k, v in self.bytes.items()]),
            _table(["No targets", "Steps"], [[words, self.left_out[flaw]] for flaw, words in _FLAWS.items()]),
            _table(["Level", "Episodes"], sorted(self.levels.items())),
            _table(["Family", "Episodes"], sorted(self.families.items())),
            _table(["Company", "Episodes"], sorted(self.companies.items())),
        ]
        observing = f"--observe {self.view.observe}{' --compact' * self.view.form.compact}"
        observing += self.view.form.screen.options
        return _PAGE.format(
            card=self,
            split=_TAINTED.format(self.test_episodes) if self.test_episodes else _CLEAN,
            unrepeated=_UNREPEATED.format(self.unrepeated_episodes) if self.unrepeated_episodes else "",
            manner="--mode tools" if self.view.mode == "tools" else observing,
            longest=ceil(self.bytes["row"]["max"] / BYTES_PER_TOKEN),
            settings=settings,
            command=_COMMANDS[self.format].format(shlex.quote(settings)),
            tables="\n\n".join(tables),
        )


def _quantiles(counts: Counter[int]) -> dict[str, int]:
    sizes, shares = sorted(counts), {"median": 0.5, "p95": 0.95, "max": 1}
    totals = list(accumulate(counts[size] for size in sizes))
    return {name: sizes[bisect_left(totals, share * counts.total())] for name, share in shares.items()}


def _table(headings: Sequence[str], rows: Sequence[Sequence[object]]) -> str:
    lines = [headings, ["---"] * len(headings), *rows]
    return "\n".join(f"| {' | '.join(map(str, line))} |" for line in lines)
