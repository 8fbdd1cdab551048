"""The prompt for one step of a long episode in the browser. The LLM agent and the exports share it."""

from compbench.agents.memory import CUT, Window, lasting_limit, shortened, split_notes
from compbench.agents.outline import outline
from compbench.agents.prompt import (
    BYTES_PER_TOKEN,
    MAX_NOTE,
    Form,
    Turn,
    cut,
    echo,
    instructions_for,
    request_of,
    room_in,
)
from compbench.grading.ending import CLOSING

_MEMORY = """\
This job is long, and old steps are dropped with their <notes>. You are warned first. Put what you need for \
longer between <lasting> and </lasting>. That replaces all your lasting notes, which hold {limit:,} bytes."""
_WARNING = "Steps up to {last} go after this turn. Save what you still need from them in <lasting>."
_WARNING_BYTES = 180
"""With the headings that a short prompt lacks."""


class LongPrompt:
    """It is told each turn, and its size does not depend on how many there were."""

    def __init__(self, goal: str, tree: bool, picture: bool, form: Form) -> None:
        self._goal, self._form = goal, form
        self._limit = lasting_limit(form.budget * BYTES_PER_TOKEN)
        usual = instructions_for(tree, picture, form)
        self._instructions = f"{usual}\n\n{_MEMORY.format(limit=self._limit)}"
        self._room = room_in(form, picture, self._instructions, goal, kept=self._limit + _WARNING_BYTES)
        # The steps' share ignores the page, or a long page would drop them with no warning.
        self._share = self._room // 3
        self._window = Window[str](self._share, lambda entry: len(entry.encode()) + 1)
        self._latest_note = ""
        self._lasting = ""
        self._written_at = 0
        """The step that came with the lasting notes."""

    def add(self, turn: Turn) -> None:
        written, passing = split_notes(turn.move.notes)
        number = self._window.dropped + len(self._window.entries) + 1
        if (lasting := shortened(written, self._limit, f"\n{CUT}")) not in ("", self._lasting):
            self._lasting, self._written_at = lasting, number
        self._latest_note = passing[:MAX_NOTE] or self._latest_note
        action = echo(number, turn.on(self._form.screen))
        entry = f"{action}\nNotes: {passing[:MAX_NOTE]}" if passing else action
        self._window.add(shortened(entry, self._share // 4 - 1, "…"))

    def prompt(self, tree: str | None) -> tuple[str, str]:
        """The instructions and the request.

        The lasting notes follow the step that wrote them, so that new ones leave older steps in the cache.
        """
        window = self._window
        used = sum(len(each.encode()) + 1 for each in (self._lasting, *window.entries))
        room = self._room + self._limit - used
        if self._form.compact and tree:
            page = outline(tree, f"{self._goal.partition(CLOSING)[0]} {self._latest_note}", room)
        else:
            page = cut(tree.split("\n") if tree else ["See the screenshot."], room)
        earlier = window.entries[: max(0, self._written_at - window.dropped)]
        sections = {"Goal": [self._goal]} | ({"Earlier steps": earlier} if earlier else {})
        sections |= {"Lasting notes": [self._lasting], "Latest steps": window.entries[len(earlier) :]}
        if window.due:
            sections["Warning"] = [_WARNING.format(last=window.dropped + window.due)]
        return self._instructions, request_of(sections | {"Page": page})

    def holds_its_notes(self, request: str) -> bool:
        """Passing notes are meant to go, so only the lasting ones count."""
        return CUT not in request
