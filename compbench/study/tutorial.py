"""The guided tour of the application. Each stage is ticked off when the session shows that it was done."""

import re
from collections.abc import Callable
from dataclasses import dataclass

from compbench.app.session import Session
from compbench.task.brief import word


@dataclass(frozen=True)
class Stage:
    text: str
    done: bool


def _opened(pattern: str) -> Callable[[Session], bool]:
    return lambda session: any(re.fullmatch(pattern, path) for path in session.visited)


_STAGES: dict[str, Callable[[Session], bool]] = {
    "In the application's menu, open {menu[/incident]}. Each company has its own menu and names.": _opened(
        "/incident"
    ),
    'Press "Filter and sort", choose a field and a value, and press "Run". "Columns" shows more fields.': (
        lambda session: any(query.filtered for query in session.lists.values())
    ),
    "Open a record by its number. Some of its fields are on tabs.": _opened(r"/incident/\d+"),
    'Change a field or add a work note, and press "Save". For a person or a place, pick a suggestion.': (
        lambda session: bool(session.world.store.originals)
    ),
    "Open {menu[/knowledge]}, search for “protocol”, and read one. A ticket is handled by the protocol "
    "of its own region, in the version that is published and not retired.": _opened(r"/article/\d+"),
    "Open {menu[/catalog]} and look at an item. Orders are placed from the cart.": _opened(r"/catalog/\d+"),
    "Open {menu[/report]} and look at a chart. The search box at the top also finds any record.": _opened(
        r"/report/\d+"
    ),
}


def stages(session: Session) -> list[Stage]:
    return [
        Stage(word(text, {}, session.world.company).text, done(session)) for text, done in _STAGES.items()
    ]
