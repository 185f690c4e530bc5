"""A model server that plays scripts for Claude Code and Codex, and records what they send it."""

import contextlib
import json
import re
import socket
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any, NamedTuple

from tests.support import messages_api, responses_api
from tests.support.script import SHORT_REPLY, Entry, Fail, Pause, Reply, Rule, Step, next_turn
from tests.support.waiting import PATIENCE_SECONDS, wait_for

# The CLIs are set up to send `TOMVILLE_AGENT` in this header.
AGENT_HEADER = "X-Test-Agent"

_APIS = {api.PATH: api for api in (messages_api, responses_api)}


class Request(NamedTuple):
    """One call to the model. It holds the whole conversation so far."""

    cli: str
    agent: str | None
    conversation: list[Entry]
    body: dict[str, Any]

    @property
    def system_text(self) -> str:
        """System and developer text, with CLAUDE.md or AGENTS.md."""
        return "\n".join(self._texts("system"))

    @property
    def user_texts(self) -> list[str]:
        """Prompts, hook feedback and reminders, oldest first."""
        return self._texts("user")

    @property
    def tool_results(self) -> list[str]:
        return self._texts("result")

    def _texts(self, kind: str) -> list[str]:
        return [entry.text for entry in self.conversation if entry.kind == kind]


class ScriptedModel:
    def __init__(self, listener: socket.socket) -> None:
        self.url = "http://{}:{}".format(*listener.getsockname())
        self.requests: list[Request] = []
        self._rules: list[tuple[str | None, Rule]] = []
        self._server = _Server(listener, self)
        threading.Thread(target=self._server.serve_forever, args=(0.05,), daemon=True).start()

    def on(self, pattern: str, *steps: Step, agent: str | None = None) -> None:
        """Play `steps`, one a model turn, when an incoming text matches. The first rule that matches wins.

        `agent` keeps the rule to one agent's name, or to one CLI (`claude`, `codex`).
        """
        self._rules.append((agent, Rule(re.compile(pattern, re.DOTALL), steps)))

    def requests_from(self, agent: str) -> list[Request]:
        return [request for request in self.requests if _is_from(request, agent)]

    def wait_for_text(
        self, text: str, agent: str | None = None, timeout: float = PATIENCE_SECONDS
    ) -> Request:
        """Wait until `text` has reached the model, from a user or a tool, and return that request."""
        __tracebackhide__ = True

        def heard(request: Request) -> list[str]:
            return request.user_texts + request.tool_results if _is_from(request, agent) else []

        def all_heard() -> str:
            return "\n".join(dict.fromkeys(part for request in self.requests for part in heard(request)))

        wait_for(all_heard, timeout, f"{text!r} to reach the model", until=lambda seen: text in seen)
        return next(request for request in self.requests if any(text in part for part in heard(request)))

    def reply_to(self, request: Request) -> Reply:
        self.requests.append(request)
        rules = [rule for agent, rule in self._rules if _is_from(request, agent)]
        turn = next_turn(request.conversation, rules)
        for pause in turn.pauses:
            pause.until.wait(pause.seconds)
        return turn.reply

    def close(self) -> None:
        for _, rule in self._rules:
            for step in rule.steps:
                if isinstance(step, Pause):
                    step.until.set()
        self._server.shutdown()
        self._server.server_close()


def _is_from(request: Request, agent: str | None) -> bool:
    return agent in (None, request.agent, request.cli)


class _Server(ThreadingHTTPServer):
    def __init__(self, listener: socket.socket, model: ScriptedModel) -> None:
        super().__init__(listener.getsockname(), _Handler, bind_and_activate=False)
        self.socket.close()
        self.socket = listener
        self.model = model


class _Handler(BaseHTTPRequestHandler):
    server: _Server

    def handle(self) -> None:
        # A CLI hangs up when it is interrupted or killed.
        with contextlib.suppress(ConnectionError):
            super().handle()

    def do_POST(self) -> None:
        length = int(self.headers["Content-Length"])
        sent = self.rfile.read(length)
        api = _APIS.get(self.path.partition("?")[0])
        if api is None or len(sent) < length:
            self.send_error(404)
            return
        body = json.loads(sent)
        if api.is_housekeeping(body):
            reply: Reply = SHORT_REPLY
        else:
            agent = self.headers[AGENT_HEADER] or None
            reply = self.server.model.reply_to(Request(api.CLI, agent, [*api.read_conversation(body)], body))
        if isinstance(reply, Fail):
            error = {"type": "error", "error": {"type": "api_error", "message": "scripted failure"}}
            self._respond(reply.status, "application/json", json.dumps(error))
        else:
            events = (f"event: {e['type']}\ndata: {json.dumps(e)}\n\n" for e in api.stream(reply, body))
            self._respond(200, "text/event-stream", "".join(events))

    def _respond(self, status: int, content_type: str, text: str) -> None:
        self.send_response(status)
        self.send_header("Content-Type", content_type)
        self.send_header("Content-Length", str(len(text.encode())))
        self.end_headers()
        self.wfile.write(text.encode())

    def log_message(self, format: str, *args: Any) -> None:
        """Requests are recorded, not printed."""
