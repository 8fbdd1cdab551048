"""What comes before the scored tasks: the tutorial and the practice."""

import re
from collections.abc import Sequence
from functools import partial

from compbench.app.session import Session
from compbench.runs.format import Job
from compbench.runs.study_format import Event, Requested
from compbench.study.episode import StudyEpisode
from compbench.task.brief import word
from compbench.task.shifts.day import Day
from compbench.task.shifts.role import SIZES
from compbench.task.splits import TRAIN_SEEDS
from compbench.task.task import Task

# They teach the application, which works alike in every domain, and so give away no outside task.
_TUTORIAL = Job(task="l1.menu.module", seed=TRAIN_SEEDS.start + 1)
_PRACTICE = tuple(Job(task=id, seed=TRAIN_SEEDS.start) for id in ("l1.order.dock", "l3.warranty.standard"))


def training_for(tasks: Sequence[Task]) -> tuple[Job, tuple[Job, ...]]:
    """The tutorial and the practice tasks. Only a shift has mail, news and actions that are final."""
    if not (shifts := [task for task in tasks if task.role]):
        return _TUTORIAL, _PRACTICE
    shift = Job(task=f"l4.{shifts[0].family}.{SIZES[0]}", seed=TRAIN_SEEDS.start)
    if len(shifts) < len(tasks):
        return _TUTORIAL, (*_PRACTICE, shift)
    return Job(task=shift.task, seed=_TUTORIAL.seed), (shift,)


def tutorial_stages(episode: StudyEpisode, events: Sequence[Event] = ()) -> dict[str, bool]:
    """Each thing to try, and whether it was done."""
    session = episode.session
    tour = _shift_tour(session, episode.day, events) if episode.day else _tour(session)
    return {word(text, {}, session.world.company).text: done for text, done in tour.items()}


def _opened(session: Session, pattern: str) -> bool:
    return any(re.fullmatch(pattern, path) for path in session.visited)


def _tour(session: Session) -> dict[str, bool]:
    """It uses only what the worlds of all domains have."""
    opened = partial(_opened, session)
    filtered = any(query.filtered for query in session.lists.values())
    saved = bool(session.world.store.originals)
    charted = opened(r"/report/\d+")
    return {
        "In the menu, open {menu[/user]}. Each company has its own menu and names.": opened("/user"),
        'Press "Filter and sort", choose a field and a value, and "Run". "Columns" adds fields.': filtered,
        "Open a record by its name. Some of its fields are on tabs.": opened(r"/user/\d+"),
        'Change a field, and press "Save". For a person or a place, pick a suggestion.': saved,
        "Open {menu[/ticket]} and read one. A colleague asks for work in this way.": opened(r"/ticket/\d+"),
        "Open {menu[/knowledge]}, search for “protocol”, and read one. A ticket is handled by the protocol "
        "of its own region, in the version that is published and not retired.": opened(r"/article/\d+"),
        "Open {menu[/report]} and look at a chart. The search box at the top also finds any record.": charted,
    }


def _shift_tour(session: Session, day: Day, events: Sequence[Event]) -> dict[str, bool]:
    """It uses only what all roles have."""
    opened, role = partial(_opened, session), day.script.role
    cases = role.queue("").table
    linked = opened(rf"/(?!(?:{cases}|article|mail)/)\w+/\d+")
    waited = any(isinstance(event, Requested) and event.path.endswith("/wait") for event in events)
    return {
        "The home page lists your queue of cases. Open one by its number.": opened(rf"/{cases}/\d+"),
        "Follow a link from it to another record. A record may have documents, work notes, a history and "
        "lists of related records, some of them on tabs.": linked,
        f"Open {{menu[/knowledge]}}, search for “{role.handbook}”, and open it. It leads to all the policy "
        "that binds you. Other articles may be drafts, or out of date.": opened(r"/article/\d+"),
        'Open "Mail" at the top, and read a message. The number beside it tells you of new mail. The search '
        "box finds mail too.": opened(r"/mail/\d+"),
        "Open a case, and decide it in any way with one of its buttons. The dialog says so if that cannot be "
        "undone.": bool(day.decisions()),
        'On the home page, press "Wait for news". It is refused while your queue has work. After that, it '
        "brings the next answer that you have asked for.": waited,
    }
