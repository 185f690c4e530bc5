"""What is going wrong in the background, kept where `status` and `doctor` can show it."""

from tomville.store import journal
from tomville.store.database import Store


def report(store: Store, source: str, message: str) -> None:
    """Replaces what `source` reported last. An empty message says that all is well again."""
    if message == (store.value("SELECT message FROM troubles WHERE source = ?", source) or ""):
        return
    with store.transaction():
        store.run("DELETE FROM troubles WHERE source = ?", source)
        if message:
            store.insert("troubles", source=source, message=message)
        journal.record(store, "keeper.trouble", {"job": source, "text": message})


def current(store: Store) -> list[str]:
    return [row["message"] for row in store.rows("SELECT DISTINCT message FROM troubles")]


def forget_all(store: Store) -> None:
    """For a keeper that is leaving: nobody would take its reports back."""
    for row in store.rows("SELECT source FROM troubles"):
        report(store, row["source"], "")
