"""Full-text indexes. Each is built at its first use, as many episodes have none, and then kept current."""

from dataclasses import dataclass

from compbench.world.store import Store


@dataclass(frozen=True)
class TextIndex:
    """The temporary FTS5 table `<table>_index`, whose rowids are the table's ids."""

    table: str
    columns: tuple[str, ...]
    tokenizer: str = "unicode61"

    def prepare(self, store: Store) -> None:
        table, index, columns = self.table, f"{self.table}_index", ", ".join(self.columns)
        if store.run("SELECT 1 FROM temp.sqlite_master WHERE name = ?", index):
            return
        add, new = f"INSERT INTO {index} (rowid, {columns})", ", ".join(f"new.{it}" for it in self.columns)
        store.run(f"CREATE VIRTUAL TABLE temp.{index} USING fts5({columns}, tokenize={self.tokenizer})")
        store.run(f"{add} SELECT id, {columns} FROM {table}")
        # The store changes a row by replacing it, which counts as an insert alone.
        store.run(
            f"CREATE TEMP TRIGGER {table}_written AFTER INSERT ON {table} BEGIN "
            f"DELETE FROM {index} WHERE rowid = new.id; {add} VALUES (new.id, {new}); END"
        )
        store.run(
            f"CREATE TEMP TRIGGER {table}_removed AFTER DELETE ON {table} BEGIN "
            f"DELETE FROM {index} WHERE rowid = old.id; END"
        )
