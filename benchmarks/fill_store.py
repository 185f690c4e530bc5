"""Gives a ville's store the sample history COPIES times. Run with the Python of the Tomville under test.

The sample goes through the real actions. The other copies are made by SQLite, which takes seconds where the
actions would take many minutes.
"""

import sys
from pathlib import Path

from benchmarks.history import LEAD, MESSAGES, TASKS, WORKER
from tomville.actions.context import Context
from tomville.actions.perform import perform
from tomville.base.paths import Ville
from tomville.store import journal
from tomville.store.database import Store


def act_out_sample(ctx: Context) -> None:
    lead, worker = ctx.acting_as(LEAD), ctx.acting_as(WORKER)
    for title, column, holder in TASKS:
        task_id = perform(lead, "task new", title=title)["id"]
        if holder:
            perform(worker, "task take", id=task_id)
            perform(lead, "task move", id=task_id, column=column)
    for sender, recipient, text in MESSAGES:
        perform(ctx.acting_as(sender), "send", target=recipient, text=text)
        perform(ctx.acting_as(recipient), "inbox")


def repeat_rows(store: Store, table: str, copies: int) -> None:
    columns = ", ".join(
        f'"{row["name"]}"' for row in store.rows(f"PRAGMA table_info({table})") if not row["pk"]
    )
    sample_end = store.value(f"SELECT max(rowid) FROM {table}")
    for _ in range(copies - 1):
        store.run(
            f"INSERT INTO {table} ({columns}) SELECT {columns} FROM {table} WHERE rowid <= ?", sample_end
        )


def fill(project: Path, copies: int) -> None:
    ctx = Context(Ville(project))
    act_out_sample(ctx)
    copy = ctx.ville.folder / "messages.jsonl"
    with ctx.store.transaction():
        for table in ("tasks", "messages", "journal"):
            repeat_rows(ctx.store, table, copies)
        copy.write_bytes(copy.read_bytes() * copies)
        journal.move_cursor(ctx.store, copy.name, journal.last_seq(ctx.store))
    ctx.close()


if __name__ == "__main__":
    fill(Path(sys.argv[1]), int(sys.argv[2]))
