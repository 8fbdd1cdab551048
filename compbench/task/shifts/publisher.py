"""Publishing a role's policy: its handbook, its standards and its memos."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from importlib.resources.abc import Traversable

from compbench.task.shifts.pen import Pen
from compbench.task.shifts.phrasebook import spin
from compbench.task.shifts.scribe import Drafted
from compbench.task.shifts.working_days import ago, in_full
from compbench.world.clock import TODAY


@dataclass(frozen=True)
class Publisher:
    """Its folder has Markdown files with {slots} and [this|that], each of which begins with its title."""

    folder: Traversable
    category: str
    """Of the knowledge base."""

    def standard(self, pen: Pen, name: str, facts: Mapping[str, object]) -> Drafted:
        title, _, body = spin((self.folder / f"{name}.md").read_text("utf-8"), pen.dice).partition("\n")
        about = {"category": self.category, "version": pen.dice.randint(3, 7)}
        text = {"title": title.removeprefix("# "), "body": lambda: body.strip().format_map(facts)}
        return pen.scribe.add("article", **text, **about, created=ago(pen.dice.randint(130, 250)))

    def retired(self, pen: Pen, name: str, facts: Mapping[str, object]) -> Drafted:
        edition = self.standard(pen, name, facts)
        edition.update(state="Retired", created=ago(500), version=edition["version"] - 2)
        return edition

    def handbook(self, pen: Pen, facts: Mapping[str, object], memos: Sequence[Drafted]) -> Drafted:
        """From `handbook.md`, which ends with {memos}."""
        register = _Register(sorted(memos, key=lambda each: each["created"]))
        return self.standard(pen, "handbook", {**facts, "memos": register})

    def memo(self, pen: Pen, topic: str, issued: int, draft: bool = False, **facts: object) -> Drafted:
        """In the wordings `title`, `why` and `rule` of `memo.<topic>`, so many working days ago."""
        say = pen.voice.say
        paragraphs = [say("memo.draft")] * draft + [
            say(f"memo.{topic}.why"),
            say(f"memo.{topic}.rule", **facts),
        ]
        title = f"{'Draft memo' if draft else 'Memo'}: {say(f'memo.{topic}.title')}"
        body = "\n\n".join([*paragraphs, say("memo.closing")])
        return pen.scribe.add("article", title=title, category=self.category, body=body, created=ago(issued))

    def issue(self, pen: Pen, handbook: Drafted, by: Drafted, topic: str, **facts: object) -> Drafted:
        """A memo that comes during the shift and holds from {day}, which is today. The handbook lists it."""
        memo = self.memo(pen, topic, 0, False, day=in_full(TODAY), **facts)
        body = pen.scribe.world.get("article", handbook["id"])["body"]
        pen.scribe.change(handbook, by, body=lambda: f"{body}\n{_Register([memo])}")
        return memo


@dataclass(frozen=True)
class _Register:
    """It is spelt out once the memos have their numbers."""

    memos: Sequence[Drafted]

    def __str__(self) -> str:
        return "\n".join(f"- {it}, {it['title']} (issued {in_full(it['created'])})" for it in self.memos)
