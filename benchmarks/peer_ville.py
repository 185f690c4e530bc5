"""The same ville in the peer's own files, with just enough of a herdr for the peer to run."""

import contextlib
import json
import shlex
import socketserver
import threading
from collections.abc import Iterator
from pathlib import Path

from benchmarks.history import MESSAGES, TASKS, team_of
from tests.support.sandbox import Sandbox


@contextlib.contextmanager
def peer_ville(scripts: Path, *, agents: int = 3, copies: int = 1) -> Iterator[Sandbox]:
    """`copies` says how many times it has the sample history. Its herdr says that all agents are idle."""
    with Sandbox(scripts) as sandbox:
        sandbox.init_git()
        sandbox.tmv("new", "--yes")
        _write_history(sandbox.project, copies)
        with _herdr(sandbox, team_of(agents)):
            status = sandbox.json("status")
            if (len(status["agents"]), len(status["cards"])) != (agents, len(TASKS) * copies):
                raise RuntimeError(f"The peer does not see its team and tasks: {status['errors']}")
            yield sandbox


def _write_history(project: Path, copies: int) -> None:
    rows = [
        f"| T{number} | {title} | {column} | {holder or '-'} |\n"
        for number, (title, column, holder) in enumerate(TASKS * copies, 1)
    ]
    (project / "TASKS.md").write_text("| id | title | status | agent |\n|---|---|---|---|\n" + "".join(rows))
    messages = [
        {"time": "2026-01-01T09:00:00+00:00", "from": sender, "to": recipient, "text": text, "via": "send"}
        for sender, recipient, text in MESSAGES
    ]
    (project / ".tomville/messages.jsonl").write_text(
        "".join(f"{json.dumps(m)}\n" for m in messages) * copies
    )


@contextlib.contextmanager
def _herdr(sandbox: Sandbox, team: list[str]) -> Iterator[None]:
    """The peer lists and prompts agents through the program, and follows events on the socket."""
    agents = [
        {
            "name": name,
            "agent": "claude",
            "agent_status": "idle",
            "terminal_id": f"term_{number}",
            "workspace_id": "w1",
            "tab_id": f"w1:t{number}",
            "pane_id": f"w1:p{number}",
            "cwd": str(sandbox.project),
            "focused": False,
            "revision": 1,
        }
        for number, name in enumerate(team, 1)
    ]

    def printed(**result: object) -> str:
        return f"echo {shlex.quote(json.dumps({'id': 'cli', 'result': result}))}"

    sandbox.install(
        "herdr",
        f"""case "$1 $2" in
            "agent list") {printed(type="agent_list", agents=agents)} ;;
            "agent prompt") {printed(type="agent_prompted", agent=agents[1])} ;;
            *) exit 2 ;;
        esac""",
    )
    address = str(sandbox.root / "herdr.sock")
    sandbox.env |= {"HERDR_ENV": "1", "HERDR_PANE_ID": "w1:p1", "HERDR_SOCKET_PATH": address}
    with socketserver.ThreadingUnixStreamServer(address, _QuietSubscription) as server:
        server.daemon_threads = True
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield
        finally:
            server.shutdown()


class _QuietSubscription(socketserver.StreamRequestHandler):
    """Accepts a subscription, so that the peer does not fall back on polling, and sends no event."""

    def handle(self) -> None:
        with contextlib.suppress(ConnectionError):
            if request := self.rfile.readline():
                reply = {"id": json.loads(request)["id"], "result": {"type": "subscription_started"}}
                self.wfile.write(json.dumps(reply).encode() + b"\n")
                self.rfile.read()
