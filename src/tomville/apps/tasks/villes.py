"""Other villes on the same board. Their agents are `NAME@TAG`, or `NAME@MACHINE` once that is known."""

from tomville.base.names import is_name
from tomville.store.database import Store

TAG_DIGITS = 6

# Wherever an agent's name is kept: the table, the name in it, and how that is replaced.
_NAMES = [
    ("tasks", "agent", "agent = {}"),
    ("tasks", "worker", "worker = {}"),
    ("task_notes", "author", "author = {}"),
    *(
        ("task_links", f"json_extract({name}, '$.agent')", f"{name} = json_set({name}, '$.agent', {{}})")
        for name in ("base", "sent")
    ),
]


def is_elsewhere(holder: str | None) -> bool:
    return "@" in (holder or "")


def is_known(store: Store, holder: str) -> bool:
    """Whether it can be an agent of another ville on the board."""
    name, _, place = holder.partition("@")
    return is_name(name) and place in others(store)


def others(store: Store) -> list[str]:
    return [
        row[0] for row in store.rows("SELECT coalesce(machine, tag) FROM villes WHERE is_on_board ORDER BY 1")
    ]


def by_machine(store: Store, holder: str) -> str:
    return _readdressed(store, holder, "SELECT machine FROM villes WHERE tag = ?")


def by_tag(store: Store, holder: str) -> str:
    """A machine's name is this ville's own business, and never goes to the mirror."""
    return _readdressed(store, holder, "SELECT tag FROM villes WHERE machine = ?")


def set_others(store: Store, tags: set[str]) -> None:
    store.run("UPDATE villes SET is_on_board = 0")
    for tag in tags:
        _save(store, tag, is_on_board=True)


def name_machine(store: Store, machine: str, said: object) -> None:
    """Takes a machine's word for its ville's tag. Anything but a tag means that it has none."""
    is_tag = isinstance(said, str) and len(said) == TAG_DIGITS and not said.strip("0123456789abcdef")
    tag = str(said) if is_tag else None
    if (before := store.value("SELECT tag FROM villes WHERE machine = ?", machine)) == tag:
        return
    with store.transaction():
        if before:
            _save(store, before, machine=None)
            _rename(store, machine, before)
        if tag and not store.row("SELECT 1 FROM villes WHERE tag = ? AND machine IS NOT NULL", tag):
            _save(store, tag, machine=machine)
            _rename(store, tag, machine)


def _save(store: Store, tag: str, **columns: object) -> None:
    store.run("INSERT OR IGNORE INTO villes (tag) VALUES (?)", tag)
    store.update("villes", "tag", tag, **columns)


def _readdressed(store: Store, holder: str, query: str) -> str:
    name, _, place = holder.partition("@")
    return f"{name}@{store.value(query, place) or place}" if place else holder


def _rename(store: Store, old: str, new: str) -> None:
    for table, name, setting in _NAMES:
        at = f"instr({name}, '@')"
        renamed = setting.format(f"substr({name}, 1, {at}) || ?")
        store.run(f"UPDATE {table} SET {renamed} WHERE {at} > 1 AND substr({name}, {at} + 1) = ?", new, old)
