"""The clerk's mailbox. A thread is known by the id of its first message."""

import re
from collections.abc import Iterable
from dataclasses import replace

from compbench.world.core_tables import MAIL
from compbench.world.store import Author
from compbench.world.tables import Row
from compbench.world.text_index import TextIndex
from compbench.world.world import World

NEWS = "Something has come. Look at your mail and your queue."
NO_NEWS = "Nothing more is expected today. See to any unread mail before you hand over."
"""What waiting ends in."""

_INDEX = TextIndex(MAIL.name, ("number", "sender", "subject", "body"))

_THREAD = "coalesce(mail.thread, mail.id)"
_IS_LATEST = (
    f"NOT EXISTS (SELECT 1 FROM mail AS other WHERE (other.thread = {_THREAD} OR other.id = mail.thread) "
    "AND (other.sent, other.id) > (mail.sent, mail.id))"
)
_NEWEST_FIRST = "ORDER BY mail.sent DESC, mail.id DESC"
_UNREAD = f"SELECT {_THREAD} FROM mail WHERE unread = 1"
_MATCHING = f"SELECT {_THREAD} FROM mail WHERE id IN (SELECT rowid FROM mail_index WHERE mail_index MATCH ?)"


def has_mail(world: World) -> bool:
    """Only the world of a shift does."""
    return MAIL.name in world.tables


def unread_count(world: World) -> int:
    return int(world.store.run("SELECT count(*) FROM mail WHERE unread = 1")[0][0])


def thread_of(message: Row) -> int:
    return int(message["thread"] or message["id"])


def messages(world: World, *threads: int) -> list[Row]:
    """Oldest first."""
    found = [world.get(MAIL.name, thread) for thread in threads]
    found += [reply for thread in threads for reply in world.store.having(MAIL.name, thread=thread)]
    return sorted(found, key=lambda message: (message["sent"], message["id"]))


def mark_read(world: World, opened: Iterable[Row]) -> None:
    """It is none of the player's work, so it is not recorded as theirs."""
    for message in opened:
        if message["unread"]:
            replace(world, author=Author()).put(MAIL.name, {"id": message["id"], "unread": False})


def unread_threads(world: World) -> list[int]:
    """Newest first."""
    return _among(world, _UNREAD)


def search(world: World, text: str) -> list[int]:
    """The threads in which one message has every word, or a word that starts so, newest first."""
    if not (words := re.findall(r"[^\W_]+", text)):
        return []
    _INDEX.prepare(world.store)
    return _among(world, _MATCHING, " ".join(f'"{word}"*' for word in words))


def thread_count(world: World) -> int:
    return int(world.store.run("SELECT count(*) FROM mail WHERE thread IS NULL")[0][0])


def inbox(world: World, offset: int, limit: int) -> list[int]:
    """Some of all the threads: those with an unread message, and then the others, each newest first."""
    unread = unread_threads(world)
    shown = unread[offset:][:limit]
    world.store.run("CREATE INDEX IF NOT EXISTS mail_by_time ON mail (sent)")
    others = f"SELECT {_THREAD} FROM mail WHERE {_IS_LATEST} AND {_THREAD} NOT IN ({_UNREAD}) {_NEWEST_FIRST}"
    rest = world.store.run(f"{others} LIMIT ? OFFSET ?", limit - len(shown), max(0, offset - len(unread)))
    return shown + [thread for (thread,) in rest]


def _among(world: World, threads: str, *parameters: str) -> list[int]:
    theirs = f"WITH these AS ({threads}) SELECT {_THREAD} FROM mail WHERE (id IN these OR thread IN these)"
    return list(dict.fromkeys(it for (it,) in world.store.run(f"{theirs} {_NEWEST_FIRST}", *parameters)))
