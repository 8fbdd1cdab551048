"""Where each of a shift's cases stands, and what mail has come, kept up to date from the world's writes."""

from compbench.task.shifts.script import Script
from compbench.world import mail
from compbench.world.core_tables import MAIL
from compbench.world.query import Query
from compbench.world.tables import Row
from compbench.world.world import World


class Worklist:
    def __init__(self, script: Script, world: World, queue: Query) -> None:
        self._files, self._world, self._queue = script.files, world, queue
        self._seen = world.store.revision
        self._unheard = mail.messages(world, *mail.unread_threads(world))
        self.late = list(script.late)
        """The cases that have yet to arrive."""
        self.to_do = dict.fromkeys(name for name in script.files if name not in self.late)
        self.decided: dict[str, None] = {}
        """In the order of their first decisions, including those that were taken back."""

    def new_mail(self) -> list[Row]:
        """What was unread when the shift began or has come since, each message once."""
        came, self._unheard = self._unheard, []
        return came

    def catch_up(self) -> None:
        """An action or an event may move any case in or out of the queue."""
        store, table = self._world.store, self._queue.table
        written, self._seen = store.history[self._seen :], store.revision
        letters = (it.id for it in written if it.table == MAIL.name and it.before is None)
        self._unheard += (self._world.get(MAIL.name, id) for id in letters)
        for id in dict.fromkeys(it.id for it in written if it.table == table):
            if (row := store.get(table, id)) and (name := self._world.name(table, row)) in self._files:
                self._place(name, row)

    def _place(self, name: str, row: Row) -> None:
        (conditions,) = self._queue.groups
        texts = self._world.texts(self._queue.table, row, (it.field for it in conditions))
        if all(condition.holds_for(texts[condition.field]) for condition in conditions):
            self.to_do.setdefault(name)
        else:
            self.to_do.pop(name, None)
