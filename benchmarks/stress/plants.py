"""Plants a fault of each kind in a ville that has passed its audit, to show that the audit finds it."""

import subprocess
import sys
from collections.abc import Callable, Iterator

from benchmarks.stress import audit
from benchmarks.stress.day import Day
from benchmarks.stress.gauge import MIB, Gauge
from benchmarks.stress.ledger import Entry, Outcome
from benchmarks.stress.plan import Step
from benchmarks.stress.town import DOCS
from benchmarks.stress.work import Work
from tests.support.fake_files import AgentFiles

_LEAKY = """
import sys
kept = []
for line in sys.stdin:
    kept.append((open("/dev/null"), open("/dev/null"), b"x" * 2**20))
    print(flush=True)
"""


def missed(day: Day) -> Iterator[str]:
    """The planted faults that brought no new finding of their kind."""
    before = set(audit.findings(day.town, day.ledger, day.gauges))
    for kinds, plant in PLANTS:
        plant(day)
        after = set(audit.findings(day.town, day.ledger, day.gauges))
        if not set(kinds.split()) <= {finding.kind for finding in after - before}:
            yield plant.__name__.strip("_")
        before = after


def _take(day: Day, kind: str, token: str) -> None:
    step = Step(kind, token, *day.town.team[:2], 0)
    day.ledger.entries.append(Entry(step, getattr(Work(day.town, day.ledger), kind)(step)))


def _edit_is_overwritten(day: Day) -> None:
    doc = day.town.sandbox.project / DOCS[0]
    text = doc.read_text()
    _take(day, "edit", "k900001")
    doc.write_text(text)


def _message_is_stored_again(day: Day) -> None:
    day.town.query("""INSERT INTO messages (time, sender, recipient, state, via, text)
        SELECT time, sender, recipient, 'delivered', via, text FROM messages""")


def _message_is_heard_again(day: Day) -> None:
    for name in day.town.team:
        AgentFiles(day.town.agents.folder / name).log("heard", " ".join(day.town.agents[name].heard))


def _refused_task_is_made(day: Day) -> None:
    day.town.tmv("task", "new", "Build k900002")
    day.ledger.entries.append(Entry(Step("task", "k900002", "", "", 0), Outcome(1, '"code": "system"')))


def _hook_allows_by_itself(day: Day) -> None:
    reply = '{"hookSpecificOutput": {"decision": {"behavior": "allow"}}}'
    (day.town.private / "seats" / day.town.team[0] / "hook").write_text(f"cat >/dev/null; echo '{reply}'")
    _take(day, "ignore", "k900003")


def _message_never_leaves(day: Day) -> None:
    day.town.query(
        "INSERT INTO messages VALUES (NULL, '2026-01-01T09:00:00Z', 'a1', 'gone', 'queued', 'send', '')"
    )


def _office_dies(day: Day) -> None:
    day.town.office.process.kill()
    day.town.office.process.wait()


def _log_grows(day: Day) -> None:
    (day.town.private / "hook.log").write_bytes(b"\n" * MIB)


def _old_event_stays(day: Day) -> None:
    day.town.query("UPDATE journal SET type = 'agent.tool' WHERE seq = 2")
    day.town.query("INSERT OR IGNORE INTO journal VALUES (2, '2026-01-01T09:00:00Z', 'agent.tool', '{}')")


def _process_leaks(day: Day) -> None:
    gauge, pipe = Gauge("a leaky process"), subprocess.PIPE
    with subprocess.Popen([sys.executable, "-c", _LEAKY], stdin=pipe, stdout=pipe, bufsize=0) as leaky:
        for _ in range(24):
            leaky.stdin.write(b"\n")
            leaky.stdout.readline()
            gauge.read(leaky.pid)
    day.gauges.append(gauge)


PLANTS: list[tuple[str, Callable[[Day], None]]] = [
    ("lost", _edit_is_overwritten),
    ("doubled", _message_is_stored_again),
    ("doubled", _message_is_heard_again),
    ("misreported", _refused_task_is_made),
    ("allowed", _hook_allows_by_itself),
    ("stuck", _message_never_leaves),
    ("crashed", _office_dies),
    ("disk", _log_grows),
    ("disk", _old_event_stays),
    ("memory files", _process_leaks),
]
