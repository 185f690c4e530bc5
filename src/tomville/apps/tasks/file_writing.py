"""Puts the store's changes into a Markdown board's rows."""

from tomville.apps.tasks import board, changes, merging
from tomville.apps.tasks.file_reading import Reading, key_of
from tomville.store.database import Row


def bring_up_to_date(reading: Reading, *, is_new_file: bool) -> None:
    """Changes the document, and records that it has been. Undo that if it cannot be saved."""
    document, store = reading.document, reading.ctx.store
    if document.near_miss and not document.has_table:
        line, heading = document.near_miss
        reading.problems.append(f"{reading.shown}, line {line + 1}: the table has no `{heading}` column.")
        return
    for row, number, base, fields in reading.outdated:
        document.change(row, fields)
        # A column takes the place of the word `blocked`.
        unblocked = {"blocked": False} if "column" in fields else {}
        reading.link(number, key_of(row.id), base | fields | unblocked)
    for row in reading.restored.values():
        document.change(row, {"id": row.id})
    _number_strays(reading)
    query = "SELECT * FROM tasks WHERE number NOT IN (SELECT task FROM task_links WHERE mirror = ?)"
    new = store.rows(query, reading.mirror)
    # A row that was deleted comes back when its card changes, and all do with the table.
    returning = [task for task in reading.missing if task["unsent"]]
    if not document.has_table and (is_new_file or new or returning):
        document.add_table()
        returning = reading.missing
    else:
        _report_missing(reading)
    for task in sorted(new + returning, key=lambda task: task["number"]):
        if (key := key_of(_id_of(task))) not in reading.keys:
            written = document.add(merging.fields_of(task) | {"id": _id_of(task)})
            reading.link(task["number"], key, written | {"blocked": False})
    store.run("UPDATE tasks SET unsent = 0 WHERE unsent > 0")


def _number_strays(reading: Reading) -> None:
    ctx = reading.ctx
    for row in reading.strays:
        reading.keys.discard(key_of(row.id))
        task = merging.bring_in(ctx, row.fields, quietly=reading.is_first)
        reading.document.change(row, {"id": task["id"]})
        reading.link(task["number"], task["id"], row.fields)
        if row.id:
            changes.announce(ctx, "task.clash", task, {"field": "id", "kept": task["id"], "lost": row.id})
            reading.news.append(
                f"{reading.shown}: {row.id} is another task, so that row is {task['id']} now."
            )


def _report_missing(reading: Reading) -> None:
    if reading.document.has_table:
        reading.problems += [
            f"{reading.shown} has no row for {_id_of(task)}, which stays on the board. "
            f"To close it: tmv task move {board.as_typed(_id_of(task))} done"
            for task in reading.missing
            if not task["unsent"]
        ]
    elif reading.missing:
        reading.problems.append(f"{reading.shown} has lost its table. The board keeps its cards.")


def _id_of(task: Row) -> str:
    return str(task["name"] or f"T{task['number']}")
