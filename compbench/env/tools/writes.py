"""The tools that change records. A call that fails changes nothing."""

import pydantic

from compbench.env.actions import ActionError
from compbench.env.episode import Episode
from compbench.env.tools.tool import Label, Name, Result, Tool, Values, by_name, find_table, labelling, shown
from compbench.world import values


class Create(Tool, frozen=True):
    """Create a record. Fields that are not given keep their defaults."""

    effect = "adds"
    table: Label
    values: Values

    def run(self, episode: Episode) -> Result:
        world, table = episode.session.world, find_table(episode, self.table)
        with labelling(table.fields):
            row = world.create(table.name, by_name(table.fields, self.values))
        return {"created": world.name(table.name, row)}


class Update(Tool, frozen=True):
    """Change fields of a record, add a work note to it, or both."""

    table: Label
    record: Name
    values: Values = {}  # noqa: RUF012
    work_note: str = pydantic.Field("", description="A note to add.")

    def run(self, episode: Episode) -> Result:
        world, table = episode.session.world, find_table(episode, self.table)
        row, texts = world.named(table.name, self.record), by_name(table.fields, self.values)
        if note := values.clean(self.work_note, values.MAX_PARAGRAPH):
            world.require("annotate", table.name)
        elif not texts:
            raise ActionError("Give values, a work_note or both.")
        with labelling(table.fields):
            row = world.update(table.name, row["id"], texts) if texts else row
        if note:
            world.annotate(table.name, row["id"], note)
        saved = shown(world, table, row, (table[name] for name in texts))
        return {"saved": saved} | ({"work note": "added"} if note else {})


class Delete(Tool, frozen=True):
    """Delete a record that no other refers to, but for records that you made and cancelled. This cannot
    be undone."""

    table: Label
    record: Name

    def run(self, episode: Episode) -> Result:
        world, table = episode.session.world, find_table(episode, self.table)
        row = world.named(table.name, self.record)
        name = world.name(table.name, row)
        world.delete(table.name, row["id"])
        return {"deleted": name}


class DeleteNote(Tool, frozen=True):
    """Delete a work note that you added to a record."""

    table: Label
    record: Name
    text: str = pydantic.Field("", description="The note's whole text. By default your last note there.")

    def run(self, episode: Episode) -> Result:
        world, table = episode.session.world, find_table(episode, self.table)
        row = world.named(table.name, self.record)
        if not (own := world.own_notes(table.name, row["id"])):
            raise ActionError(f"{world.name(table.name, row)} has no work note that you have added.")
        if not (meant := [note for note in own if self.text.split() in ([], note["text"].split())]):
            texts = ", ".join(f"“{note['text']}”" for note in own)
            raise ActionError(f"No note that you have added there has that text. Yours are {texts}.")
        world.delete_note(meant[-1]["id"])
        return {"deleted work note": meant[-1]["text"]}
