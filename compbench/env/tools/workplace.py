"""The tools that only the world of a shift has."""

import pydantic

from compbench.env.actions import ActionError
from compbench.env.episode import Episode
from compbench.env.tools.reads import Page, paged, read_thread
from compbench.env.tools.tool import Label, Name, Result, Text, Tool, find_table
from compbench.world import mail, values
from compbench.world.core_tables import DOCUMENT, MAIL, PAGE_BREAK
from compbench.world.paging import ROWS
from compbench.world.world import World


class SearchMail(Tool, frozen=True):
    """List threads of your mail, 20 to a page: all of them, with the unread first, or those in which a
    message has all the words of a text in its sender, subject or body. A word's beginning is enough."""

    effect = "reads"
    text: Text = pydantic.Field("", description="Words to find.")
    unread: bool = pydantic.Field(False, description="Only unread threads.")
    page: Page = 1

    def run(self, episode: Episode) -> Result:
        world, text = episode.session.world, values.clean(self.text)
        episode.session.see(f"/{MAIL.name}")
        if text or self.unread:
            found = mail.search(world, text) if text else mail.unread_threads(world)
            if text and self.unread:
                unread = set(mail.unread_threads(world))
                found = [thread for thread in found if thread in unread]
            offset, place = paged(len(found), self.page, ROWS)
            threads = found[offset:][:ROWS]
        else:
            offset, place = paged(mail.thread_count(world), self.page, ROWS)
            threads = mail.inbox(world, offset, ROWS)
        return {**place, "threads": [_summary(world, thread) for thread in threads]}


def _summary(world: World, thread: int) -> Result:
    messages = mail.messages(world, thread)
    return {
        "number": messages[0]["number"],
        "subject": messages[0]["subject"],
        "last from": messages[-1]["sender"],
        "last sent": messages[-1]["sent"],
        "messages": len(messages),
        "unread": any(message["unread"] for message in messages),
    }


class ReadMail(Tool, frozen=True):
    """Read the whole thread of a message, oldest first. It then counts as read."""

    effect = "adds"
    number: str = pydantic.Field(description="From `search_mail`.")

    def run(self, episode: Episode) -> Result:
        return read_thread(episode, episode.session.world.named(MAIL.name, self.number))


class ReadDocument(Tool, frozen=True):
    """Read every page of the documents that a record has, oldest first."""

    effect = "reads"
    table: Label
    record: Name

    def run(self, episode: Episode) -> Result:
        world, table = episode.session.world, find_table(episode, self.table)
        row = world.named(table.name, self.record)
        if not (documents := world.attached(DOCUMENT.name, table.name, row["id"])):
            raise ActionError(f"{world.name(table.name, row)} has no document.")
        for place in range(1, len(documents) + 1):
            episode.session.see(f"/{table.name}/{row['id']}/document/{place}")
        return {
            "record": world.name(table.name, row),
            "documents": [
                {"name": it["name"], "added": it["created"], "pages": it["content"].split(PAGE_BREAK)}
                for it in documents
            ],
        }


class Wait(Tool, frozen=True):
    """When your queue is empty, wait until there is news: an answer, mail or more work."""

    effect = "adds"

    def run(self, episode: Episode) -> Result:
        came = episode.session.wait()
        return {"news": came, "message": mail.NEWS if came else mail.NO_NEWS}
