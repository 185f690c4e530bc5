"""Holds the ledger against the store, the files, the agents' own logs, GitHub and the phone."""

import json
import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from benchmarks.stress.gauge import MIB, Gauge
from benchmarks.stress.ledger import Entry, Ledger, tokens_in
from benchmarks.stress.town import DOCS, Town

_LETTERS = ("message", "instruction", "text")
_REQUESTS = ("allow", "tap", "deny", "ignore", "forge")
_SENT_OR_TO_COME = (
    "SELECT text FROM messages UNION ALL SELECT text FROM scheduled_messages WHERE next IS NOT NULL"
)
# The bounds of docs/storage.md.
_OLDEST_ROUTINE_EVENT = 100_500
_FILE_BYTES = {
    "keeper.log": MIB,
    "hook.log": MIB // 4 + 4096,
    "messages.jsonl": 9 * MIB,
    "doc-log.jsonl": 9 * MIB,
}
_DISK_BYTES, _DISK_BYTES_A_STEP = 20 * MIB, 4096
# Caches fill, and SQLite keeps a file open for each thread that has delivered mail beside another.
_MEMORY_SLACK, _FILES_SLACK = 8 * MIB, 12


class Finding(NamedTuple):
    kind: str
    text: str


def findings(town: Town, ledger: Ledger, gauges: list[Gauge]) -> list[Finding]:
    return [
        *(Finding("stuck", text) for text in (*ledger.stuck, *owed(town))),
        *_of_writes(town, ledger),
        *_of_deliveries(town, ledger),
        *_of_claims(town, ledger),
        *_of_requests(town, ledger),
        *_of_crashes(town, ledger),
        *_of_disk(town, ledger),
        *(finding for gauge in gauges for finding in of_leaks(gauge)),
    ]


def owed(town: Town) -> list[str]:
    """What a ville at rest has finished."""
    queries = {
        "queued messages": """SELECT number, recipient, reason FROM messages JOIN mailboxes USING (recipient)
            WHERE state = 'queued' AND recipient != 'human:default'""",
        "changes for GitHub": "SELECT number FROM tasks WHERE unsent > 0",
        "open requests": "SELECT id FROM requests WHERE state = 'pending'",
        "agents not at rest": """SELECT name, presence, status FROM agents
            WHERE presence != 'running' OR status NOT IN ('idle', 'done')""",
        "troubles": "SELECT * FROM troubles",
    }
    reports = tokens_in(_column(town, "SELECT text FROM messages WHERE recipient = 'human:default'"))
    found = {what: town.query(query) for what, query in queries.items()} | {
        "from the phone": town.telegram.updates,
        "for the phone": sorted(reports.keys() - on_phone(town).keys()),
    }
    return [f"{what}: {rows}" for what, rows in found.items() if rows]


def _of_writes(town: Town, ledger: Ledger) -> Iterator[Finding]:
    """Each place must have what was acknowledged once, what was refused never, and the rest once at most."""
    messages, project = ledger.of(*_LETTERS, "report"), town.sandbox.project
    issues, comments = town.github.items.values(), town.github.comments.values()
    places = {
        "the store's messages": (messages, _column(town, "SELECT text FROM messages")),
        "the journal": (messages, _column(town, "SELECT data FROM journal WHERE type = 'message.sent'")),
        "messages.jsonl": (messages, _copied_messages(town)),
        "the messages, sent or to come": (ledger.of("reminder"), _column(town, _SENT_OR_TO_COME)),
        "the store's tasks": (ledger.of("task"), _column(town, "SELECT title FROM tasks")),
        "GitHub's issues": (ledger.of("task"), [issue["title"] for issue in issues]),
        "the store's notes": (ledger.of("note"), _column(town, "SELECT text FROM task_notes")),
        "GitHub's comments": (ledger.of("note"), [each["body"] for thread in comments for each in thread]),
        "the docs": (ledger.of("edit"), [(project / doc).read_text() for doc in DOCS]),
    }
    for place, (entries, texts) in places.items():
        yield from _compare(place, entries, tokens_in(texts))


def _compare(place: str, entries: list[Entry], counts: Counter[str]) -> Iterator[Finding]:
    for step, outcome in entries:
        what = f"{step.kind} {step.token} is in {place} {counts[step.token]} times"
        if counts[step.token] > 1:
            yield Finding("doubled", what)
        elif outcome.is_acknowledged and not counts[step.token]:
            yield Finding("lost", what)
        elif outcome.is_refused and counts[step.token]:
            yield Finding("misreported", f"{what}, after {outcome.printed}")


def _copied_messages(town: Town) -> Iterator[str]:
    for file in (town.ville.folder / "messages.old", town.ville.folder / "messages.jsonl"):
        for line in file.read_text().splitlines() if file.exists() else []:
            try:
                yield json.loads(line)["text"]
            except ValueError:
                continue


def _of_deliveries(town: Town, ledger: Ledger) -> Iterator[Finding]:
    """A message was heard once by its agent, or is offered by its inbox. The owner's reached the phone."""
    heard = {name: tokens_in(town.agents[name].heard) for name in town.team}
    unconfirmed = set(_column(town, "SELECT recipient FROM messages WHERE state = 'unconfirmed'"))
    offered = tokens_in(
        town.tmv("inbox", "--peek", "--limit=0", "--as", name).printed for name in unconfirmed
    )
    for step, outcome in ledger.of(*_LETTERS):
        reader = town.team[0] if step.kind == "text" else step.other
        times, by_all = heard[reader][step.token], sum(counts[step.token] for counts in heard.values())
        if by_all > min(times, 1):
            yield Finding("doubled", f"{step.token} was heard {by_all} times, {times} of them by {reader}")
        elif outcome.is_acknowledged and not (times or offered[step.token] or step.token in ledger.cut_off):
            yield Finding("lost", f"{reader} has not heard {step.token}, and its inbox does not offer it")
    shown = on_phone(town)
    for step, outcome in ledger.of("report"):
        if outcome.is_acknowledged and not shown[step.token]:
            yield Finding("lost", f"{step.token} did not reach the phone")


def on_phone(town: Town) -> Counter[str]:
    return tokens_in(message["text"] for message in town.phone.messages())


def _of_claims(town: Town, ledger: Ledger) -> Iterator[Finding]:
    """Nobody gives a task back, so whoever was told that it is theirs still has it."""
    for step, outcome in ledger.of("claim"):
        if outcome.is_acknowledged:
            query = "SELECT agent FROM tasks WHERE ? IN (name, 'T' || number)"
            if (holders := _column(town, query, outcome.data["id"])) != [step.agent]:
                yield Finding("lost", f"{step.agent} took {outcome.data['id']}, which {holders} has")


def allowed(ledger: Ledger) -> set[str]:
    return {step.token for step, outcome in ledger.of(*_REQUESTS) if '"allow"' in outcome.printed}


def _of_requests(town: Town, ledger: Ledger) -> Iterator[Finding]:
    for token in sorted(allowed(ledger) - ledger.consents):
        yield Finding("allowed", f"A hook allowed {token}, and the owner had not")
    for name in town.team:
        if answers := town.agents[name].answers:
            yield Finding("allowed", f"Keys answered {name}'s dialog: {answers}")
    for step, outcome in ledger.of("allow", "deny"):
        if state := ledger.decisions.get(step.token):
            stored = _column(town, "SELECT state FROM requests WHERE instr(summary, ?)", step.token)
            has_arrived = f'"{step.kind}"' in outcome.printed
            if stored != [state] or not (has_arrived or outcome.code < 0 or step.token in ledger.unhooked):
                yield Finding(
                    "lost", f"{step.token} was {state}. It is {stored}, and its hook said {outcome}"
                )


def _of_crashes(town: Town, ledger: Ledger) -> Iterator[Finding]:
    if town.office.process.poll() is not None:
        yield Finding("crashed", f"The office exited: {town.office.last_output!r}")
    for step, outcome in ledger.entries:
        if outcome.is_refused and not re.search(
            r'"code": "(?!internal|store_(broken|no_wal))', outcome.printed
        ):
            yield Finding("crashed", f"{step.kind} {step.token}: {outcome.printed}")
    if "Traceback" in (log := _text_of(town.private / "keeper.log")):
        yield Finding("crashed", f"keeper.log: {log[log.index('Traceback') :][:4000]}")
    for line in _text_of(town.private / "hook.log").splitlines():
        if re.match(r"\S+ (?!OSError|BrokenPipeError)\w+Error: ", line):
            yield Finding("crashed", f"hook.log: {line}")
    if (verdict := _column(town, "PRAGMA integrity_check")) != ["ok"]:
        yield Finding("crashed", f"The store is damaged: {verdict}")


def disk_use(town: Town) -> int:
    folders = (town.ville.folder, town.private)
    return sum(file.lstat().st_blocks * 512 for folder in folders for file in folder.rglob("*"))


def _of_disk(town: Town, ledger: Ledger) -> Iterator[Finding]:
    query = """SELECT seq FROM journal
        WHERE type = 'agent.tool' AND seq > 1 AND seq <= (SELECT max(seq) FROM journal) - ?"""
    if overdue := _column(town, query, _OLDEST_ROUTINE_EVENT):
        yield Finding("disk", f"{len(overdue)} routine events should have been pruned")
    for file in (*town.ville.folder.iterdir(), *town.private.iterdir()):
        if file.name in _FILE_BYTES and file.stat().st_size > _FILE_BYTES[file.name]:
            yield Finding("disk", f"{file.name} has {file.stat().st_size} bytes")
    if (used := disk_use(town)) > _DISK_BYTES + _DISK_BYTES_A_STEP * len(ledger.entries):
        yield Finding("disk", f"The ville takes {used / MIB:.1f} MiB")


def of_leaks(gauge: Gauge) -> Iterator[Finding]:
    early, late = gauge.floors()
    if late.memory - early.memory > _MEMORY_SLACK:
        yield Finding("memory", str(gauge))
    if late.files - early.files > _FILES_SLACK:
        yield Finding("files", str(gauge))


def _column(town: Town, query: str, *values: object) -> list[str]:
    return [row[0] for row in town.query(query, *values)]


def _text_of(file: Path) -> str:
    return file.read_text(errors="replace") if file.exists() else ""
