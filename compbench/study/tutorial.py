"""The guided tour of the application. It uses only what the worlds of all domains have."""

import re

from compbench.app.session import Session
from compbench.task.brief import word


def stages(session: Session) -> dict[str, bool]:
    """Each thing to try, and whether the session shows that it was done."""

    def opened(pattern: str) -> bool:
        return any(re.fullmatch(pattern, path) for path in session.visited)

    filtered = any(query.filtered for query in session.lists.values())
    saved = bool(session.world.store.originals)
    tour = {
        "In the menu, open {menu[/user]}. Each company has its own menu and names.": opened("/user"),
        'Press "Filter and sort", choose a field and a value, and "Run". "Columns" adds fields.': filtered,
        "Open a record by its name. Some of its fields are on tabs.": opened(r"/user/\d+"),
        'Change a field, and press "Save". For a person or a place, pick a suggestion.': saved,
        "Open {menu[/ticket]} and read one. A colleague asks for work in this way.": opened(r"/ticket/\d+"),
        "Open {menu[/knowledge]}, search for “protocol”, and read one. A ticket is handled by the protocol "
        "of its own region, in the version that is published and not retired.": opened(r"/article/\d+"),
        "Open {menu[/report]} and look at a chart. The search box at the top also finds any record.": opened(
            r"/report/\d+"
        ),
    }
    return {word(text, {}, session.world.company).text: done for text, done in tour.items()}
